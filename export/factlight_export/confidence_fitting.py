"""`factlight train confidence`: fits the confidence of the panel's verdicts on the checks of labelled rows."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from sklearn.linear_model import LogisticRegression

from factlight_export.labelled import labelled_checks
from factlight_server.errors import InvalidInput
from factlight_server.stages.panel.confidence import Calibration, Curve, leanings

_LEAST_ROWS = 10


def fit_confidence(files: Sequence[Path], out: Path) -> None:
    labels, features = [], []
    for label, check in labelled_checks(files):
        if check.evidence and check.evidence.items:
            labels.append(label)
            features.append(leanings(check.evidence, check.panel.judge if check.panel else None))
    if min(labels.count("real"), labels.count("fake")) < _LEAST_ROWS:
        raise InvalidInput(f"It takes at least {_LEAST_ROWS} real and {_LEAST_ROWS} fake rows that have evidence.")

    def curve(verdict: str) -> Curve:
        fitted = LogisticRegression(C=10).fit(features, [label == verdict for label in labels])
        bias, evidence, judge = (round(float(weight), 3) for weight in (*fitted.intercept_, *fitted.coef_[0]))
        return Curve(bias=bias, evidence=evidence, judge=judge)

    out.write_bytes(
        msgspec.json.format(msgspec.json.encode(Calibration(real=curve("real"), fake=curve("fake")))) + b"\n"
    )
    print(f"Fitted on {len(labels)} checks. Use it with FACTLIGHT_PANEL_CONFIDENCE={out.resolve()}")
