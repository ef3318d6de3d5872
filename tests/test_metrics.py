import pytest

from factlight_export.evaluation.metrics import Prediction, measure, wilson


def test_figures_of_a_worked_example():
    figures = measure(
        [
            Prediction("fake", "fake", 90, 0.9),
            Prediction("fake", "uncertain", 0, 0.4),
            Prediction("real", "uncertain", 0, 0.7),
            Prediction("real", "real", 80, 0.2),
            Prediction("real", "real", 90, 0.1),
        ]
    )
    expected = {"accuracy": 0.6, "precision": 0.5, "recall": 0.5, "f1": 0.5, "coverage": 0.6, "decided_accuracy": 1}
    assert {name: figures[name].value for name in expected} == pytest.approx(expected)
    assert figures["calibration_error"].value == pytest.approx((0.2 + 0.6 + 0.7 + 0.2) / 5)
    assert all(figure.low <= figure.value <= figure.high for figure in figures.values())


def test_the_lead_over_another_system_is_paired():
    same = [Prediction(gold, verdict, 50, rival=verdict) for gold in ("real", "fake") for verdict in ("real", "fake")]
    figures = measure(same * 10)
    assert figures["macro_f1"].low < figures["macro_f1"].high and figures["macro_f1_lead"][:3] == (0, 0, 0)


def test_an_interval_has_width_even_with_no_errors():
    assert wilson(0, 100)[:3] == pytest.approx((0, 0, 0.037), abs=0.001)
