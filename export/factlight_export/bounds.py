"""Where a model may be sure."""

import numpy as np
from numpy.typing import NDArray


def sure_below(
    doubt: NDArray[np.float64], wrong: NDArray[np.bool_], error_rate: float, also_wrong: NDArray[np.bool_] | None = None
) -> float:
    """The widest bound under which errors stay within the rate, counting any sure answers given elsewhere.

    One more error than seen is counted, so that a handful of lucky rows proves nothing.
    """
    order = np.argsort(doubt)
    errors, answers = (0, 0) if also_wrong is None else (also_wrong.sum(), len(also_wrong))
    rates = (errors + np.cumsum(wrong[order]) + 1) / (answers + np.arange(len(order)) + 2)
    within = doubt[order][(rates <= error_rate) & (doubt[order] < 0.5)]
    return float(within[-1]) if len(within) else 0.0
