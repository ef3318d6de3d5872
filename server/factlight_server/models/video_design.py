"""The choices of a HyperClaim model that serving has to repeat. A model's manifest holds them."""

from typing import Literal

import msgspec


class Sampling(msgspec.Struct, frozen=True, kw_only=True):
    frames: int = 16
    # The paper takes every 30th frame, which sees only a video's start. 0 spreads the frames over its time.
    every: int = 0
    # Pieces of transcript, on-screen text and comments.
    texts: int = 8


class Reading(msgspec.Struct, frozen=True, kw_only=True):
    """How few of the sampled frames may do."""

    # So many are read, round by round, until p_fake is this far from a half.
    rounds: tuple[int, ...] = (4, 8, 16)
    clear_from: float = 0.25
    # Frames whose thumbnails differ by less, in levels of 255, are one scene.
    same_below: float = 6


class Forge(msgspec.Struct, frozen=True, kw_only=True):
    """H-Forge, with the values of Table 9. The two thresholds are Qwen's; training fits them to another encoder."""

    least_similarity: float = 0.14
    least_margin: float = 0.003
    margin_weight: float = 0.1
    anchors: int = 48
    claim_share: float = 0.35
    frames_per_anchor: int = 2
    window: int = 3
    # With SigLIP, single tokens tell less than the whole sentence.
    sentence_nodes: bool = True
    uses_frames: bool = True
    uses_evidence: bool = True


class VideoDesign(msgspec.Struct, frozen=True, kw_only=True):
    encoder: Literal["siglip", "qwen"] = "siglip"
    # What the labels meant: that the title is another video's, or that the video is misinformation.
    labels: Literal["mismatch", "authenticity"] = "mismatch"
    english_only: bool = True
    sampling: Sampling = Sampling()
    # None reads every frame.
    reading: Reading | None = None
    forge: Forge = Forge()
    # The head is sure beyond these two.
    real_below: float = 0
    fake_above: float = 1
    # From this score on, the footage is of people talking.
    talking_from: float | None = None
    # From this lower one it may be, and a headline gets no mismatch.
    maybe_talking_from: float | None = None
