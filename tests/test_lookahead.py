import numpy as np
import pytest
from conftest import EVERY_MODEL, make_frame, make_series, tiny

from loadbook import LoadSeries, origins
from loadbook.evaluation import job
from loadbook.evaluation.lookahead import (
    LookAheadError,
    check_future_is_unseen,
    check_origins_are_independent,
)
from loadbook.models.baselines import NaiveWeek

CHECKS = [check_future_is_unseen, check_origins_are_independent]


def awkward_series():
    """Gaps touch the first origin, and the day of the middle one has 23 hours."""
    frame = make_frame(days=71, start="2021-01-18", tz="Europe/Zurich")
    frame.loc["2021-03-25 21:00":"2021-03-26 01:00", "load"] = np.nan
    frame.loc["2021-03-26 22:00":"2021-03-27 01:00", "temperature"] = np.nan
    return LoadSeries.from_frame(frame)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_no_model_looks_ahead(name, check):
    check(tiny(name), awkward_series())


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("horizon", ["30min", "5h", "36h", "3d"])
@pytest.mark.parametrize("name", ["dbn-lightgbm", "blend"])
def test_no_look_ahead_at_other_steps_and_horizons(name, horizon, check):
    check(tiny(name), make_series(step="30min"), horizon, test_days=4 if name == "blend" else 2)


def test_intervals_that_see_their_own_days_errors_are_caught(monkeypatch):
    def leaky(forecasts, held_out):
        return forecasts.assign(q95=np.maximum(forecasts.forecast, forecasts.actual))

    monkeypatch.setattr("loadbook.evaluation.backtest.conformal", leaky)
    with pytest.raises(LookAheadError):
        check_future_is_unseen(NaiveWeek(), make_series())


class ReadsTheNextOrigin(NaiveWeek):
    def predict(self, windows):
        return np.roll(windows.lagged_load(1), -1, axis=0)


class ScalesByTheBatch(NaiveWeek):
    def predict(self, windows):
        past = windows.past["load"]
        return super().predict(windows) * past.mean() / past.mean(axis=1, keepdims=True)


class ReadsLaterWeather(NaiveWeek):
    def predict(self, windows):
        return super().predict(windows) + np.roll(windows.future["temperature"], -1, axis=0)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("model", [ReadsTheNextOrigin, ScalesByTheBatch, ReadsLaterWeather])
def test_a_leaking_model_is_caught(model, check):
    with pytest.raises(LookAheadError):
        check(model(), make_series())


def test_training_on_one_step_too_many_is_caught(monkeypatch):
    def leaky(model, series, horizon, start):
        return origins.fit_before(model, series, horizon, start + 1)

    monkeypatch.setattr(job, "fit_before", leaky)
    with pytest.raises(LookAheadError):
        check_future_is_unseen(tiny("vanilla"), make_series())


def test_filling_gaps_by_interpolation_is_caught(monkeypatch):
    monkeypatch.setattr(LoadSeries, "_filled", lambda self, name: self.frame[name].interpolate())
    with pytest.raises(LookAheadError):
        check_future_is_unseen(tiny("lightgbm"), awkward_series())
