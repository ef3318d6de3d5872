"""Turns a request into the subject that the stages work on."""

import asyncio
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from factlight import CheckRequest, Depth, Document, Recheck
from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import examine
from factlight_server.inputs.files.videos import FileRequest
from factlight_server.inputs.links import with_link_as_url
from factlight_server.inputs.pictures import bytes_of, open_picture
from factlight_server.inputs.subject import Subject
from factlight_server.settings import Settings
from factlight_server.sources.pages.extract import Page, extract_page
from factlight_server.sources.search.web import Web
from factlight_server.store.uploads import Uploads
from factlight_server.text.captions import Times, spoken_words
from factlight_server.text.dates import date_if_clear, read_date

_MAX_TITLE_CHARS = 2000


def is_link(request: CheckRequest) -> bool:
    """Whether the page has to be fetched."""
    request = with_link_as_url(request)
    sent = (request.title, request.text, request.html, request.video)
    is_bare = not request.frames and not any(part and not part.isspace() for part in sent)
    return request.kind == "article" and is_bare and bool((request.url or "").strip())


async def subject_of(request: CheckRequest, settings: Settings, web: Web, owner: str = "") -> Subject:
    request = with_link_as_url(request)
    subject = await asyncio.to_thread(_as_sent, request, settings, owner)
    if subject.kind != "article" or subject.text:
        return subject
    if is_link(request):
        return await fetched(replace(subject, link=subject.url), settings, web)
    if request.html and not request.html.isspace():
        return _with_page(subject, await web.extractor.run(partial(extract_page, url=subject.url), request.html))
    if not subject.title:
        raise InvalidInput("Nothing to check: send a title, a text, a page, a link or an image.")
    return subject


async def fetched(subject: Subject, settings: Settings, web: Web) -> Subject:
    """With the page that is at its link now."""
    if settings.offline or subject.private:
        cause = "the server is in offline mode (see FACTLIGHT_OFFLINE)" if settings.offline else "the check is private"
        raise InvalidInput(f"The page was not fetched because {cause}. Paste its text instead.")
    return _with_page(replace(subject, title="", url=""), await web.read_page(subject.link))


def _with_page(subject: Subject, page: Page) -> Subject:
    title, url = subject.title or page.title[:_MAX_TITLE_CHARS], subject.url or page.url
    is_listing = page.is_listing or bool(page.wall)
    made_on = subject.made_on or date_if_clear(page.date)
    return replace(
        subject, title=title, text=page.text, url=url, made_on=made_on, is_listing=is_listing, wall=page.wall
    )


def _as_sent(request: CheckRequest, settings: Settings, owner: str) -> Subject:
    title, url, claim = ((value or "").strip() for value in (request.title, request.url, request.claim))
    # Sentences and spans are counted from the start of the text as it was sent.
    text = (request.text or "").rstrip()
    if request.own_evidence_only and not request.evidence:
        raise InvalidInput("`own_evidence_only` weighs only the documents in `evidence`, and none was sent.")
    if request.image:
        open_picture(bytes_of(request.image))
    kind = "claim" if request.image and not (title or text or url or request.html) else request.kind
    frames, video = _footage(request, settings, owner)
    kind = "video" if frames or video else kind
    times: Times = []
    if kind != "article":
        title = title or claim or text.strip()[:_MAX_TITLE_CHARS]
        text, times = spoken_words(request.transcript or "" if kind == "video" else "")
        if not (title or text or request.image or frames or video):
            raise InvalidInput(f"Nothing to check: a {kind} needs some words as its title.")
    return Subject(
        kind=kind,
        depth=_depth(request.depth, request.persuasion, request.every_claim),
        title=title,
        text=text,
        url=url,
        claim=claim,
        question=(request.question or "").strip(),
        made_on=read_date(request.made_on) if request.made_on else None,
        image=request.image or "",
        frames=frames,
        frame_times=request.frame_times,
        video=video,
        medium=examine(Path(video)) if video else "video",
        times=times,
        comments=request.comments if kind == "video" else [],
        documents=[_with_iso_date(document) for document in request.evidence],
        owner=owner,
        private=request.private,
        background=request.background,
        persuasion=request.persuasion,
        every_claim=request.every_claim,
        own_evidence_only=request.own_evidence_only,
        also_search=request.also_search,
        refresh=request.refresh,
    )


def revised(subject: Subject, changes: Recheck) -> Subject:
    if changes.draft is not None:
        subject = _with_draft(subject, changes.draft.strip())
    claim = (changes.claim or "").strip() or subject.claim
    persuasion = subject.persuasion and not changes.depth if changes.persuasion is None else changes.persuasion
    every_claim = changes.every_claim
    if every_claim is None:
        every_claim = subject.every_claim and changes.depth != "screen" and not changes.claim
    depth = "auto" if changes.persuasion or (every_claim and subject.depth == "screen") else subject.depth
    return replace(
        subject,
        depth=_depth(changes.depth or depth, persuasion, every_claim),
        persuasion=persuasion,
        every_claim=every_claim,
        title=claim if claim and subject.kind == "claim" else subject.title,
        claim=claim,
        also_search=subject.also_search if changes.also_search is None else changes.also_search,
        private=subject.private if changes.private is None else changes.private,
        background=False,
        refresh=False,
    )


def _with_draft(subject: Subject, draft: str) -> Subject:
    """Its first line is the headline if the earlier one had one."""
    if not (draft and subject.is_draft):
        raise InvalidInput(
            "`draft` needs some words, and a check that was made with `every_claim` and `own_evidence_only`."
        )
    title, _, text = draft.partition("\n") if subject.title else ("", "", draft)
    if len(title) > _MAX_TITLE_CHARS:
        title, text = "", draft
    return replace(subject, kind="article", title=title.strip(), text=text.strip(), link="")


def _footage(request: CheckRequest, settings: Settings, owner: str) -> tuple[list[str], str]:
    """The frames, or the path of the video's file."""
    if isinstance(request, FileRequest):
        return [], request.file
    if request.video and request.frames:
        raise InvalidInput("Send either `frames` or a `video`, not both.")
    if request.frame_times and len(request.frame_times) != len(request.frames):
        raise InvalidInput("`frame_times` needs one time for each of `frames`.")
    for number, frame in enumerate(request.frames, 1):
        try:
            open_picture(bytes_of(frame))
        except InvalidInput as error:
            raise InvalidInput(f"Frame {number}: {error}") from error
    return request.frames, str(Uploads(settings.home).file(request.video, owner)) if request.video else ""


def _depth(asked: Depth, persuasion: bool, every_claim: bool) -> Depth:
    if every_claim and asked == "screen":
        raise InvalidInput("Every claim is checked against evidence, which the depth `screen` leaves out.")
    return "panel" if persuasion and asked == "auto" else asked


def _with_iso_date(document: Document) -> Document:
    return replace(document, date=read_date(document.date).isoformat() if document.date else None)
