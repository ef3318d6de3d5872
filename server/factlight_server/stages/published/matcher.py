"""Which of the fact checks that were found are about what a text is about."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import astuple

from factlight_server.models.session import Floats
from factlight_server.stages.published.signals import Signals, are_rivals

SHIPPED = Path(__file__).with_name("matcher.json")
SHIPPED_ACROSS = Path(__file__).with_name("matcher_across.json")


class Matcher(msgspec.Struct, frozen=True, kw_only=True):
    bias: float
    weights: Signals
    shown_from: float

    def strengths(self, signals: Sequence[Signals], vectors: Sequence[Floats]) -> list[float]:
        """Each one's chance against its rivals, and against there being no match at all."""
        if not signals:
            return []
        odds = np.exp(self.bias + np.array(list(map(astuple, signals))) @ np.array(astuple(self.weights)))
        # Of several checks of one claim, the best is the rival of them all.
        of_the_best = ~are_rivals(vectors)[odds.argmax()]
        rivals = np.where(of_the_best, odds[~of_the_best].sum(), odds.sum() - odds)
        return list(map(float, odds / (1 + odds + rivals)))


@cache
def shipped_matcher(file: Path = SHIPPED) -> Matcher:
    return msgspec.json.decode(file.read_bytes(), type=Matcher)
