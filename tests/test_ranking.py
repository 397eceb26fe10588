import numpy as np
import pandas as pd
import pytest

from loadbook.evaluation.ranking import confidence_set, daily_errors, relative
from loadbook.evaluation.significance import diebold_mariano, holm_p_values

NOISE = np.random.default_rng(0).normal(size=(300, 3))
LOSSES = pd.DataFrame(10 + NOISE - NOISE.mean(axis=0) + [0, 0.02, 1], columns=["a", "b", "c"])


def test_relative_error_is_a_geometric_mean_over_series():
    errors = {("x", "a"): 1, ("x", "naive"): 2, ("y", "a"): 10, ("y", "naive"): 80}
    rows = pd.DataFrame(
        {"series": series, "model": model, "origin": day, "actual": 0, "forecast": error * noise}
        for (series, model), error in errors.items()
        for day, noise in zip(
            pd.date_range("2020", periods=99), LOSSES.sample(99, random_state=error).a, strict=True
        )
    )
    means = rows.groupby(["model", "series"]).forecast.mean()
    found = relative(daily_errors(rows), "naive").loc["a"]
    assert found.ratio == pytest.approx(np.sqrt((means["a"] / means["naive"]).prod()))
    assert 0.22 < found.low < found.ratio < found.high < 0.28


def test_holms_correction_multiplies_the_least_p_value_by_their_number():
    raw = min(diebold_mariano(LOSSES[name], LOSSES.c)[1] for name in "ab")
    found = holm_p_values(LOSSES)
    assert found.min(axis=None) == pytest.approx(3 * raw, abs=0)
    assert found.a.b == found.b.a == pytest.approx(diebold_mariano(LOSSES.a, LOSSES.b)[1])


def test_the_confidence_set_keeps_near_ties_and_drops_the_worse():
    assert confidence_set(LOSSES) == ["a", "b"]
