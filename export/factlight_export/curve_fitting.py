"""Logistic regression, with a bound on the sign of some weights."""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import astuple
from scipy.optimize import minimize
from scipy.special import expit

from factlight_server.models.curve import Curve, SignalsT

LEAST_ROWS = 10
_SHRINKAGE = 0.3


def fit_curve(
    rows: Sequence[tuple[SignalsT, bool]],
    error_rate: float,
    *,
    rising: Collection[str],
    falling: Collection[str],
    weights: Sequence[float] = (),
) -> Curve[SignalsT]:
    """Whatever the rows happen to show, more evidence for a side may never count against it, nor the reverse."""
    inputs, right = np.array([(1, *astuple(found)) for found, _ in rows]), np.array([one for _, one in rows])

    counts = np.array(weights or [1] * len(rows))

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ slopes
        cost = counts @ (np.logaddexp(0, logits) - right * logits) + _SHRINKAGE * slopes @ slopes / 2
        return float(cost), inputs.T @ (counts * (expit(logits) - right)) + _SHRINKAGE * slopes

    kind = type(rows[0][0])
    names = kind.__struct_fields__
    bounds = [(None, None), *((0 if name in rising else None, 0 if name in falling else None) for name in names)]
    bias, *slopes = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(3).tolist()
    return Curve(bias=bias, weights=kind(**dict(zip(names, slopes, strict=True))), error_rate=error_rate)
