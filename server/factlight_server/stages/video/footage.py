"""From a title and frames to the `footage` result: its finding, its reasons to stay quiet, and its trace."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from factlight import Footage, Notice, TraceFrame, Verdict, WeighedWord
from factlight_server import notices
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.pictures import as_data_url
from factlight_server.models.session import Floats
from factlight_server.stages.video.context import Context
from factlight_server.stages.video.hypergraph import FRAME
from factlight_server.stages.video.model import Scored, VideoModel
from factlight_server.stages.video.scenes import is_blank, rounds_of
from factlight_server.text.language import is_english
from factlight_server.text.words import terms

_LEAST_TITLE_WORDS = 3
# Chinese has no spaces.
_LEAST_TITLE_CHARS = 6
_ARTICLE = re.compile(r"\b(?:an?|the|is|are)\b", re.IGNORECASE)
_PARTICULAR = re.compile(r"\d|\W[A-Z]")
_THUMBNAIL = (144, 144)
_WORDS_A_FRAME = 3
Encode = Callable[[Sequence[Image.Image]], Floats]


def footage_of(
    model: VideoModel, title: str, context: Sequence[Context], frames: Sequence[Frame], encode: Encode
) -> Footage:
    pieces = [Context("title", title), *context]
    texts = [model.encoder.text(piece.text) for piece in pieces]
    pictures, reading = [frame.picture for frame in frames], model.design.reading
    for read in rounds_of(pictures, reading):
        vectors = encode([pictures[at] for at in read])
        scored = model.score([text.vectors for text in texts], vectors)
        if reading and abs(scored.p_fake - 0.5) >= reading.clear_from:
            break
    words = [(word, piece.source) for piece, text in zip(pieces, texts, strict=True) for word in text.words]

    design, p_fake = model.design, scored.p_fake
    abstention = _reason_to_abstain(model, title, frames, vectors)
    if abstention is None and design.real_below <= p_fake <= design.fake_above:
        abstention = notices.UNSURE_OF_FOOTAGE()
    if abstention is None and design.labels == "mismatch":
        abstention = _beyond_knowing(model, title, vectors, is_mismatch=p_fake > design.fake_above)
    side: Verdict = "uncertain" if abstention else "fake" if p_fake > design.fake_above else "real"
    return Footage(
        p_mismatch=round(p_fake, 4),
        finding={"fake": "mismatch", "real": "match", "uncertain": "unsure"}[side],
        verdict=side if design.labels == "authenticity" else "uncertain",
        abstention=abstention,
        trace=_trace(scored, frames, read, words),
        model=model.version,
    )


def explain(footage: Footage) -> str:
    if footage.abstention:
        return footage.abstention.message
    if footage.verdict != "uncertain":
        like = "known misinformation" if footage.verdict == "fake" else "ordinary reporting"
        return f"The video looks like {like}. No fact in it has been checked."
    if footage.finding == "mismatch":
        return "The footage does not seem to show what the title says. That alone does not make the title false."
    return "The footage seems to show what the title says. Where and when it was filmed has not been checked."


def _reason_to_abstain(model: VideoModel, title: str, frames: Sequence[Frame], vectors: Floats) -> Notice | None:
    design = model.design
    if all(is_blank(frame.picture) for frame in frames):
        return notices.BLANK_FOOTAGE()
    if design.english_only and title and not is_english(title):
        return notices.NOT_ENGLISH(part="title")
    if len(title.split()) < _LEAST_TITLE_WORDS if design.english_only else len(title) < _LEAST_TITLE_CHARS:
        return notices.SHORT_TITLE()
    if model.shows_talking(vectors, design.talking_from):
        return notices.TALKING_FOOTAGE()
    return None


def _only_describes(title: str) -> bool:
    """As "A man feeds the ducks" does. A headline has names or figures, or leaves out its articles."""
    return bool(_ARTICLE.search(title)) and not _PARTICULAR.search(title)


def _beyond_knowing(model: VideoModel, title: str, vectors: Floats, *, is_mismatch: bool) -> Notice | None:
    if not is_mismatch:
        # Most false captions describe their photo well.
        return notices.ONE_PICTURE() if len(vectors) == 1 else None
    # The head learnt from descriptions, and a headline says more than can be seen.
    may_be_talk = not _only_describes(title) and model.shows_talking(vectors, model.design.maybe_talking_from)
    return notices.MAYBE_TALKING() if may_be_talk else None


def _trace(
    scored: Scored, frames: Sequence[Frame], read: Sequence[int], words: Sequence[tuple[str, str]]
) -> list[TraceFrame]:
    """A word weighs on a frame by their hyperedge's weight, times the frame's share in that hyperedge."""
    graph = scored.graph
    first_edge = graph.incidence.shape[1] - len(graph.anchors)
    trace = []
    # The ablation without video has no frame nodes.
    nodes = dict(zip(read, np.flatnonzero(graph.kinds == FRAME), strict=False))
    for at, frame in enumerate(frames if nodes else []):
        node = nodes.get(at)
        weights: dict[tuple[str, str], float] = defaultdict(float)
        for edge, anchor in enumerate(graph.anchors, first_edge):
            word, source = words[graph.rows[anchor]]
            if node is not None and graph.incidence[node, edge] and terms(word):
                weights[word, source] += float(scored.edge_weights[edge] * scored.shares[node, edge])
        heaviest = sorted(weights.items(), key=lambda item: -item[1])[:_WORDS_A_FRAME]
        small = frame.picture.copy()
        small.thumbnail(_THUMBNAIL)
        trace.append(
            TraceFrame(
                seconds=frame.seconds,
                weight=0 if node is None else round(float(scored.frame_weights[node]), 4),
                thumbnail=as_data_url(small, quality=70),
                words=[WeighedWord(word=word, source=source, weight=round(by, 5)) for (word, source), by in heaviest],
            )
        )
    return trace
