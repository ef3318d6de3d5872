"""What a check is about, once the page has been fetched and its article extracted."""

from datetime import date

import msgspec

from factlight import Depth, Document, Kind
from factlight_server.models.wording.debunks import is_debunk, is_fact_check_address

_POST_CHARS = 280


class Subject(msgspec.Struct, frozen=True, kw_only=True):
    """Stored with each check: a new field needs a default."""

    kind: Kind = "article"
    depth: Depth = "auto"
    title: str = ""
    text: str = ""
    url: str = ""
    # The address that was fetched, if the caller sent nothing else.
    link: str = ""
    claim: str = ""
    # What the text answers.
    question: str = ""
    made_on: date | None = None
    image: str = ""
    # A video's `text` is its transcript, and its footage is either frames or a file.
    frames: list[str] = []
    frame_times: list[float] = []
    video: str = ""
    # What that file is: `video`, `sound` or `still`.
    medium: str = "video"
    # Places in the transcript, each with its second.
    times: list[tuple[int, float]] = []
    comments: list[str] = []
    is_listing: bool = False
    # What the page showed in the place of an article, as a key of `notices.WALLS`.
    wall: str = ""
    documents: list[Document] = []
    # The id of the key that asked, if any.
    owner: str = ""
    private: bool = False
    background: bool = False
    persuasion: bool = False
    every_claim: bool = False
    own_evidence_only: bool = False
    also_search: bool = False
    # Sources are asked again, though their last answers are at hand.
    refresh: bool = False

    @property
    def is_debunk(self) -> bool:
        title, text = (self.post, self.post) if self.post else (self.title, self.text)
        return self.kind != "claim" and (is_fact_check_address(self.url) or is_debunk(title, text))

    @property
    def post(self) -> str:
        """A few words that came alone. Whether they came as the title or as the text changes nothing."""
        words = "" if self.kind != "article" or (self.title and self.text) else (self.title or self.text).strip()
        return words if len(words) <= _POST_CHARS else ""

    @property
    def is_of_one_claim(self) -> bool:
        """The caller named the claim, or sent nothing else, so the verdict accuses no article."""
        return self.kind == "claim" or bool(self.claim or self.post)

    @property
    def is_draft(self) -> bool:
        return self.every_claim and self.own_evidence_only

    @property
    def may_search(self) -> bool:
        """What comes with its own documents is often unpublished, so it goes outside only if the caller asks."""
        return not (self.private or self.own_evidence_only) and (self.also_search or not self.documents)

    @property
    def has_footage(self) -> bool:
        return bool(self.frames or (self.video and self.medium != "sound"))

    @property
    def is_recording(self) -> bool:
        """It has words of its own, or may have, and the caller has not put a claim in their place."""
        has_words = self.text or len(self.frames) > 1 or (self.video and self.medium != "still")
        return self.kind == "video" and bool(has_words) and not self.claim
