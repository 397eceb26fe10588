import numpy as np
import pandas as pd
import pytest
from conftest import make_series
from scipy.stats import norm
from sklearn.metrics import mean_pinball_loss

from loadbook import backtest, by_name, score
from loadbook.evaluation.intervals import conformal
from loadbook.forecaster import QUANTILES


def with_noise(spread, days=400):
    """Forecasts of 100, with normal errors whose spread is a function of day and hour."""
    time = pd.date_range("2021-01-01", periods=24 * days, freq="h")
    day, hour = np.divmod(np.arange(len(time)), 24)
    actual = np.random.default_rng(0).normal(100, spread(day, hour))
    rows = pd.DataFrame({"origin": time.normalize(), "time": time, "step": hour + 1})
    rows = rows.assign(model="", actual=actual, forecast=100.0)
    return conformal(rows[day >= 56], held_out=rows[day < 56])


def test_each_step_gets_the_true_quantiles():
    found = with_noise(lambda day, hour: 2 + hour / 4)
    spread = 2 + (found.step - 1) / 4
    for name, level in QUANTILES.items():
        ratios = ((found[name] - 100) / spread / norm.ppf(level)).groupby(found.step).mean()
        assert ratios.mean() == pytest.approx(1, abs=0.05)
        assert ratios.between(0.8, 1.25).all()
    assert found[:24].notna().all(axis=None)


def test_coverage_comes_back_after_errors_triple():
    found = with_noise(lambda day, hour: np.where(day < 200, 2, 6))
    assert score(found[found.time > "2021-08-10"], ["model"]).coverage.item() == pytest.approx(
        90, abs=2
    )


def test_the_scores_of_intervals():
    found = with_noise(lambda day, hour: 3 + 0 * day, days=70)
    scores = score(found, ["model"]).iloc[0]
    losses = [
        mean_pinball_loss(found.actual, found[q], alpha=level) for q, level in QUANTILES.items()
    ]
    assert scores.pinball == pytest.approx(np.mean(losses))
    assert scores.coverage == pytest.approx(
        100 * ((found.q05 < found.actual) & (found.actual < found.q95)).mean()
    )


def test_a_model_that_needs_all_its_history_has_intervals_from_its_second_day():
    found = backtest(make_series(days=10), {"": by_name("naive-week")}, test_days=3, intervals=True)
    assert list(found.q05.notna()) == [False] * 24 + [True] * 48
