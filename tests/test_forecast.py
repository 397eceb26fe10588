import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, make_series, read, tiny

from loadbook import LoadbookError, backtest, by_name, forecast, load
from loadbook.display.report import ranking

VALUES = ["forecast", "q05", "q10", "q25", "q75", "q90", "q95"]


def unobserved_from(frame, time):
    return frame.assign(load=frame.load.mask(frame.index >= pd.Timestamp(time, tz=frame.index.tz)))


@pytest.mark.parametrize(
    ("name", "horizon", "issue_time"),
    [
        ("blend", "1d", None),
        ("blend", "1d", "10:00"),
        ("blend", "3d", None),
        ("blend", "1h", None),
        ("lightgbm", "7d", "10:00"),
        ("kelm", "24h", "10:00"),
    ],
)
def test_forecast_equals_backtest_from_a_raw_file_whatever_comes_later(name, horizon, issue_time):
    frame = make_frame(days=80, start="2021-08-22", tz="Europe/Zurich")  # 31 October is long
    frame.loc["2021-10-30 09:00":"2021-10-30 09:00", "load"] = 0
    frame.loc["2021-10-30 23:00":"2021-10-30 23:00", "load"] = 9000
    origin = f"2021-10-30 {issue_time}" if issue_time else "2021-10-31"
    options = {"horizon": horizon, "issue_time": issue_time}
    now = read(unobserved_from(frame, origin).to_csv())
    found = forecast(now, tiny(name), **options)

    later = frame.assign(load=unobserved_from(frame, origin).load.fillna(0))
    table = backtest(
        read(later.to_csv()), {"": tiny(name)}, test_days=10, intervals=True, **options
    )
    expected = table[table.origin == table.origin[0]]
    assert list(found.time) == list(expected.time)
    np.testing.assert_allclose(found[VALUES], expected[VALUES], rtol=1e-6)


@pytest.mark.parametrize(
    ("day", "issue_time", "rows"),
    [
        ("2021-03-28", None, 46),
        ("2021-10-31", None, 50),
        ("2021-03-28", "10:00", 46),
        ("2021-10-31", "10:00", 50),
        ("2021-11-01", "10:00", 48),
    ],
)
def test_a_day_on_which_the_clock_changes_has_its_own_number_of_forecasts(day, issue_time, rows):
    start = pd.Timestamp(day) - pd.Timedelta(days=60)
    series = make_series(days=60, start=start, step="30min", tz="Europe/London")
    found = forecast(series, by_name("naive-week"), issue_time=issue_time)
    assert list(found.time.dt.strftime("%F")) == [day] * rows


def test_an_issue_time_leaves_the_same_gap_in_every_forecast():
    series = make_series()
    table = backtest(series, {"": by_name("naive-week")}, test_days=3, issue_time="10:00")
    assert list(table.time) == list(series.time[-72:])
    assert (table.origin == table.time.dt.normalize() - pd.Timedelta("14h")).all()
    assert list(table.forecast) == list(series.load[-240:-168])


@pytest.mark.parametrize(("horizon", "rows"), [("1d", 24), ("5h", 5), ("1h", 1), ("7d", 168)])
def test_a_forecast_goes_on_from_the_last_load_at_any_hour(horizon, rows):
    frame = make_frame(days=70)
    found = forecast(
        load(unobserved_from(frame, "2021-03-04 13:00")), tiny("blend"), horizon=horizon
    )
    actual = frame.load["2021-03-04 13:00":][:rows]
    assert list(found.time) == list(actual.index)
    assert np.abs(found.forecast.to_numpy() / actual - 1).mean() < 0.03
    assert (np.diff(found[["q05", "q10", "q25", "forecast", "q75", "q90", "q95"]]) >= 0).all()


def test_without_future_temperature_the_model_is_trained_without_any():
    frame = make_frame(days=56)
    found = forecast(load(frame), tiny("blend"))
    assert "trained without temperature" in found.attrs["notes"][0]
    assert found.equals(forecast(load(frame[["load"]]), tiny("blend")))
    with pytest.raises(LoadbookError, match="on 55 days, and needs 8 weeks"):
        forecast(load(frame[:-24]), tiny("blend"))


def test_the_reports_skill_is_against_last_week():
    series, models = (
        make_series(days=60),
        {name: by_name(name) for name in ("naive-week", "vanilla")},
    )
    table = ranking(series, backtest(series, models, test_days=20))
    assert list(table.index) == ["vanilla", "naive-week"]
    skill = 100 * (1 - table.MAE / table.MAE["naive-week"])
    assert list(table["Skill against last week (%)"]) == pytest.approx(list(skill))
    assert table["Worse than the best?"]["naive-week"].startswith("yes")
