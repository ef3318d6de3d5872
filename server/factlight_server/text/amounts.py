"""A figure with its unit, precision and hedge, and when one figure bears out or rules out another."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from factlight_server.text.units import PLACE, Unit

# Shares of a figure: how far rounding may have moved it, how far "about" reaches, and where doubt ends.
_ROUNDING, _ABOUT, _DOUBT = 0.05, 0.1, 0.2
_CONVERSION = 0.01
_FLOAT_ERROR = 1e-12


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    NEARLY = auto()
    JUST_OVER = auto()
    OVER = auto()
    AT_LEAST = auto()
    UNDER = auto()
    UP_TO = auto()


_FLOORS = (Hedge.OVER, Hedge.AT_LEAST)
_CEILINGS = (Hedge.UNDER, Hedge.UP_TO)


@dataclass(frozen=True)
class Amount:
    low: float
    high: float  # above `low` only in a range
    step: float
    unit: Unit
    hedge: Hedge = Hedge.NONE

    def comparable(self, given: "Amount") -> bool:
        return not self.unit.measures.isdisjoint(given.unit.measures)

    def borne_out_by(self, given: "Amount") -> bool:
        other = given._in(self.unit)
        low, high = other._stated()
        error = self._size * _FLOAT_ERROR
        if self.hedge in _FLOORS:
            strict = self.hedge is Hedge.OVER and other.hedge not in (Hedge.OVER, Hedge.JUST_OVER)
            return low > self.low + error if strict else low >= self.low - error
        if self.hedge is Hedge.UNDER:
            strict = other.hedge not in (Hedge.UNDER, Hedge.NEARLY)
            return high < self.high - error if strict else high <= self.high + error
        if self.hedge is Hedge.UP_TO:
            # "Up to 500 died" is true of three deaths only to a logician.
            return self.high - self._size / 2 <= high <= self.high + error
        if {self.hedge, other.hedge} == {Hedge.NEARLY, Hedge.JUST_OVER}:
            return False
        reach = self._rounding()
        if given.unit.size != self.unit.size:
            reach = max(reach, min(other.step / 2, self._size * _CONVERSION))
        below = 0 if self.hedge is Hedge.JUST_OVER else reach
        above = 0 if self.hedge is Hedge.NEARLY else reach
        return self.low - below - error <= low and high <= self.high + above + error

    def ruled_out_by(self, given: "Amount") -> bool:
        other = given._in(self.unit)
        (low, high), (other_low, other_high) = self._stated(), other._stated()
        gap = max(low - other_high, other_low - high)
        error = max(self._size, other._size) * _FLOAT_ERROR
        # The given figure's doubt is judged in its own unit, since a share of a temperature does not convert.
        doubt = max(self._doubt(), given._doubt() * given.unit.size / self.unit.size)
        return gap > error and gap >= doubt - error and not self.borne_out_by(given)

    @property
    def _size(self) -> float:
        return max(abs(self.low), abs(self.high))

    def _in(self, unit: Unit) -> "Amount":
        factor, shift = self.unit.size / unit.size, (self.unit.zero - unit.zero) / unit.size
        low, high = self.low * factor + shift, self.high * factor + shift
        return replace(self, low=low, high=high, step=self.step * factor, unit=unit)

    def _stated(self) -> tuple[float, float]:
        return -math.inf if self.hedge in _CEILINGS else self.low, math.inf if self.hedge in _FLOORS else self.high

    def _rounding(self) -> float:
        """How far off a figure may be and still be the one meant."""
        if self.hedge is Hedge.NONE:
            return min(self.step / 2, self._size * _ROUNDING)
        return max(min(self.step / 2, self._size * _ABOUT), self._size * _ROUNDING)

    def _doubt(self) -> float:
        """How far off a figure must be to be clearly another. A whole step, since writers also cut digits off."""
        if self.hedge in _FLOORS + _CEILINGS or self.unit == PLACE:
            return 0
        if self.hedge is Hedge.NONE:
            return min(self.step, self._size * _DOUBT)
        return self._size * _DOUBT
