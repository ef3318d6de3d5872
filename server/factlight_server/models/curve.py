"""A logistic model of a verdict's being right. The verdict is given where its chance of error is low enough."""

import math
from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec.structs import astuple

ErrorRate = Annotated[float, msgspec.Meta(ge=0, le=0.5)]
# A record of numbers. The weights are a record of the same kind.
SignalsT = TypeVar("SignalsT", bound=msgspec.Struct)

# The models' probabilities mean nothing more beyond this.
_SUREST = 0.9995


class Curve(msgspec.Struct, Generic[SignalsT], frozen=True, kw_only=True):
    bias: float
    weights: SignalsT
    error_rate: ErrorRate

    def chance(self, signals: SignalsT | None) -> float:
        """Nil without signals."""
        if signals is None:
            return 0.0
        logit = self.bias + sum(
            value * weight for value, weight in zip(astuple(signals), astuple(self.weights), strict=True)
        )
        return 0.5 + 0.5 * math.tanh(logit / 2)


def log_odds(probability: float) -> float:
    bounded = min(_SUREST, max(1 - _SUREST, probability))
    return math.log(bounded / (1 - bounded))


def percent(chance: float) -> int:
    """As a confidence, which is never 0 or 100."""
    return min(99, max(1, round(100 * chance)))
