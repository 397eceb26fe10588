import numpy as np
import pandas as pd
import pytest
from conftest import EVERY_MODEL, make_frame, make_series, tiny

from loadbook import LoadbookError, LoadSeries, backtest, by_name, score
from loadbook.models.baselines import NaiveWeek

NAIVE = {"naive": NaiveWeek()}


@pytest.mark.parametrize(
    ("horizon", "origins", "rows"),
    [("1d", 3, 72), ("24h", 3, 72), ("1h", 72, 72), ("6h", 12, 72), ("2d", 3, 120), ("7d", 3, 144)],
)
def test_origins_and_steps(horizon, origins, rows):
    series = make_series()
    table = backtest(series, NAIVE, test_days=3, horizon=horizon)
    assert (table.origin.nunique(), len(table)) == (origins, rows)
    assert table.origin[0] == pd.Timestamp("2021-02-10")
    assert (table.time == table.origin + pd.to_timedelta(table.step - 1, unit="h")).all()
    assert list(table.actual) == list(series.frame.load[table.time])
    assert list(table.forecast) == list(series.frame.load.shift(168)[table.time])


@pytest.mark.parametrize(
    ("start", "zone", "horizon", "hours"),
    [
        ("2021-02-28", "Europe/Zurich", "1d", [24, 23, 24]),
        ("2021-10-03", "Europe/Zurich", "1d", [24, 25, 24]),
        ("2021-10-03", "Europe/Zurich", "24h", [24, 24, 24]),
        ("2018-10-07", "America/Sao_Paulo", "1d", [24, 23, 24]),  # that day has no midnight
    ],
)
def test_days_on_which_the_clock_changes(start, zone, horizon, hours):
    series = make_series(start=start, days=30, tz=zone, step="30min")
    table = backtest(series, NAIVE, test_days=3, horizon=horizon)
    assert list(table.groupby("origin").size() / 2) == hours


def test_missing_load_is_filled_from_the_past_and_never_scored():
    frame = make_frame()
    gappy = frame.drop(pd.to_datetime(["2021-02-05 09:00", "2021-02-12 10:00"]))
    table = backtest(LoadSeries.from_frame(gappy), NAIVE, test_days=1)
    assert table.forecast[9] == frame.load["2021-02-04 09:00"]
    assert np.isnan(table.actual[10])
    assert score(table).n.item() == 23


def test_the_test_period_ends_with_the_last_load():
    frame = make_frame()
    frame.loc["2021-02-11":, "load"] = np.nan
    table = backtest(LoadSeries.from_frame(frame), NAIVE, test_days=1)
    assert list(table.origin.unique()) == [pd.Timestamp("2021-02-10")]


def test_a_long_gap_in_the_test_weather_is_refused():
    frame = make_frame(days=60)
    frame.loc["2021-02-20":, "temperature"] = np.nan
    with pytest.raises(LoadbookError, match=r"from 2021-02-27 .* in the temperature"):
        backtest(LoadSeries.from_frame(frame), {"vanilla": tiny("vanilla")}, test_days=10)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_model_runs_on_a_short_gappy_series_without_weather(name):
    frame = make_frame(days=70, step="15min", start="2021-01-25 07:15", tz="Europe/London")
    frame = frame[["load"]].sample(frac=0.9, random_state=0)
    frame = frame.sort_index().iloc[-(max(by_name(name).min_history_days, 28) + 4) * 96 :]
    table = backtest(LoadSeries.from_frame(frame), {name: tiny(name)}, test_days=3, horizon="7d")
    assert table.forecast.between(0, 3000).all()


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_model_runs_through_long_gaps_in_the_past_weather(name):
    frame = make_frame(days=200)
    frame.loc[:"2021-01-20", "temperature"] = np.nan
    frame.loc["2021-06-25":"2021-07-04", "temperature"] = np.nan  # among the validation days
    table = backtest(LoadSeries.from_frame(frame), {name: tiny(name)}, test_days=3)
    assert table.forecast.between(0, 3000).all()


def test_a_model_that_gives_nan_is_refused():
    class Broken(NaiveWeek):
        def predict(self, windows):
            return np.full(windows.shape, np.nan)

    with pytest.raises(LoadbookError, match="Broken did not give a number"):
        backtest(make_series(), {"broken": Broken()})


def test_seeds_repeat_the_backtest_with_each_seed():
    series, model = make_series(), tiny("elm")
    runs = backtest(series, {"": model}, test_days=2, seeds=2)
    first, second = (runs.forecast[runs.seed == seed].tolist() for seed in (0, 1))
    assert first != second
    assert second == backtest(series, {"": model.seeded(1)}, test_days=2).forecast.tolist()
    with pytest.raises(LoadbookError, match="at least 1"):
        backtest(series, {"": model}, seeds=0)
