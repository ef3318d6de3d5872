"""From a title and frames to the `footage` result: its finding, its reasons to stay quiet, and its trace."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PIL import ImageStat

from factlight import Footage, Notice, TraceFrame, Verdict, WeighedWord
from factlight_server import notices
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.pictures import as_data_url
from factlight_server.models.session import Floats
from factlight_server.stages.video.context import Context
from factlight_server.stages.video.hypergraph import FRAME
from factlight_server.stages.video.model import Scored, VideoModel
from factlight_server.text.language import is_english
from factlight_server.text.words import terms

_LEAST_TITLE_WORDS = 3
# Chinese has no spaces.
_LEAST_TITLE_CHARS = 6
_BLANK_SPREAD = 3
_THUMBNAIL = (144, 144)
_WORDS_A_FRAME = 3


def is_blank(frame: Frame) -> bool:
    return max(ImageStat.Stat(frame.picture.reduce(8)).stddev) < _BLANK_SPREAD


def footage_of(
    model: VideoModel, title: str, context: Sequence[Context], frames: Sequence[Frame], vectors: Floats
) -> Footage:
    pieces = [Context("title", title), *context]
    texts = [model.encoder.text(piece.text) for piece in pieces]
    scored = model.score([text.vectors for text in texts], vectors)
    words = [(word, piece.source) for piece, text in zip(pieces, texts, strict=True) for word in text.words]

    design, p_fake = model.design, scored.p_fake
    abstention = _reason_to_abstain(model, title, frames, vectors)
    if abstention is None and design.real_below <= p_fake <= design.fake_above:
        abstention = notices.UNSURE_OF_FOOTAGE()
    side: Verdict = "uncertain" if abstention else "fake" if p_fake > design.fake_above else "real"
    return Footage(
        p_mismatch=round(p_fake, 4),
        finding={"fake": "mismatch", "real": "match", "uncertain": "unsure"}[side],
        verdict=side if design.labels == "authenticity" else "uncertain",
        abstention=abstention,
        trace=_trace(scored, frames, words),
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
    if all(map(is_blank, frames)):
        return notices.BLANK_FOOTAGE()
    if design.english_only and title and not is_english(title):
        return notices.NOT_ENGLISH(part="title")
    if len(title.split()) < _LEAST_TITLE_WORDS if design.english_only else len(title) < _LEAST_TITLE_CHARS:
        return notices.SHORT_TITLE()
    if model.shows_talking(vectors):
        return notices.TALKING_FOOTAGE()
    return None


def _trace(scored: Scored, frames: Sequence[Frame], words: Sequence[tuple[str, str]]) -> list[TraceFrame]:
    """A word weighs on a frame by their hyperedge's weight, times the frame's share in that hyperedge."""
    graph = scored.graph
    first_edge = graph.incidence.shape[1] - len(graph.anchors)
    trace = []
    # The ablation without video has no frame nodes.
    for frame, node in zip(frames, np.flatnonzero(graph.kinds == FRAME), strict=False):
        weights: dict[tuple[str, str], float] = defaultdict(float)
        for edge, anchor in enumerate(graph.anchors, first_edge):
            word, source = words[graph.rows[anchor]]
            if graph.incidence[node, edge] and terms(word):
                weights[word, source] += float(scored.edge_weights[edge] * scored.shares[node, edge])
        heaviest = sorted(weights.items(), key=lambda item: -item[1])[:_WORDS_A_FRAME]
        small = frame.picture.copy()
        small.thumbnail(_THUMBNAIL)
        trace.append(
            TraceFrame(
                seconds=frame.seconds,
                weight=round(float(scored.frame_weights[node]), 4),
                thumbnail=as_data_url(small, quality=70),
                words=[WeighedWord(word=word, source=source, weight=round(by, 5)) for (word, source), by in heaviest],
            )
        )
    return trace
