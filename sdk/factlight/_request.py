"""What a caller sends."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["article", "claim", "video"]
Depth = Literal["auto", "screen", "evidence", "panel"]
Verdict = Literal["real", "fake", "uncertain"]
Badge = Literal["real", "fake", "uncertain", "warning", "checked_before", "failed"]
Rated = Literal[
    "true", "false", "misleading", "missing_context", "miscaptioned", "satire", "mixed", "unproven", "outdated"
]
Label = Literal["real", "fake", "uncertain", "satire"]

Title = Annotated[str, Meta(max_length=2_000)]
Text = Annotated[str, Meta(max_length=500_000)]
Url = Annotated[str, Meta(max_length=8_000)]
Reference = Annotated[str, Meta(min_length=1, max_length=200, description="Your own id for the check.")]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
DataUrl = Annotated[str, Meta(pattern=r"^data:image/", description="An image as a data URL.")]


class Document(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A document of the caller's own, to be weighed as evidence."""

    text: Text
    url: Url = ""
    title: Title | None = None
    date: Annotated[str, Meta(max_length=64, description="When it was published, such as 2026-03-01.")] | None = None


class CheckRequest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What to check. It needs words, a `url`, an `image` or footage; a claim's words go in `title`."""

    kind: Kind = "article"
    depth: Depth = "auto"
    title: Title | None = None
    text: Text | None = None
    url: Url | None = None
    html: Annotated[str, Meta(max_length=5_000_000)] | None = None
    claim: Annotated[Title, Meta(description="Check this claim instead of finding one in the article.")] | None = None
    question: Annotated[Title, Meta(description="The question that the text answers.")] | None = None
    made_on: Annotated[str, Meta(max_length=64, description="When the claim was made, such as 2026-03-01.")] | None = (
        None
    )
    image: DataUrl | None = None
    frames: Annotated[list[DataUrl], Meta(max_length=64)] = []
    frame_times: Annotated[list[Seconds], Meta(max_length=64, description="When each of `frames` shows.")] = []
    video: (
        Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", description="The id of an uploaded video or sound.")] | None
    ) = None
    transcript: Text | None = None
    comments: Annotated[list[Text], Meta(max_length=500)] = []
    evidence: Annotated[list[Document], Meta(max_length=100)] = []
    private: Annotated[bool, Meta(description="Send nothing to an outside service.")] = False
    refresh: Annotated[bool, Meta(description="Ignore the cache.")] = False
    background: Annotated[bool, Meta(description="Nobody is waiting: let other checks go first.")] = False
    persuasion: Annotated[bool, Meta(description="Mark persuasion. At depth `auto`, also ask the panel.")] = False
    every_claim: Annotated[bool, Meta(description="Check each sentence that is worth checking.")] = False
    own_evidence_only: Annotated[bool, Meta(description="Weigh only the documents in `evidence`.")] = False
    also_search: Annotated[bool, Meta(description="Search outside although `evidence` is sent.")] = False
    reference: Reference | None = None


class Recheck(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a new check of the same input is to differ. What is left out stays as it was."""

    depth: Depth | None = None
    claim: Title | None = None
    draft: Annotated[Text, Meta(description="An edited draft, to be checked against the same sources.")] | None = None
    private: bool | None = None
    persuasion: bool | None = None
    every_claim: bool | None = None
    also_search: bool | None = None


class Feedback(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A reader's correction: what the check should have said."""

    label: Label
    note: Annotated[str, Meta(max_length=2_000)] = ""


class RulingRequest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An editor's rating. Its `claim`, `note` and `sources` go into the library, where every key's checks find them."""

    rating: Rated
    note: Annotated[str, Meta(max_length=2_000)] = ""
    sources: Annotated[
        list[Annotated[str, Meta(max_length=2_000, pattern=r"^https?://\S+$")]], Meta(max_length=10)
    ] = []
    claim: Annotated[Title, Meta(description="What is rated, if not the check's own claim.")] | None = None


class Post(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A post of a feed, to be looked up and not stored. `url` is its own address, and `links` those that it gives."""

    text: Title = ""
    url: Url = ""
    image: DataUrl | None = None
    links: Annotated[list[Url], Meta(max_length=10)] = []


class Posts(Struct, frozen=True, kw_only=True):
    """Those in view."""

    posts: Annotated[list[Post], Meta(max_length=40)]


class Batch(Struct, frozen=True, kw_only=True):
    """Several checks in one request."""

    checks: Annotated[list[CheckRequest], Meta(max_length=100)]
