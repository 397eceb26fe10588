"""A series that is written in any layout, zone and step reads back the same."""

import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, read

# Each stretch holds a change of its zone's clock, if it has any.
CLOCKS = [
    (None, "2021-03-01"),
    ("Asia/Kolkata", "2020-02-20"),
    ("Europe/London", "2021-03-15"),
    ("Europe/Zurich", "2021-10-20"),
    ("America/Chicago", "2021-10-25"),
    ("America/New_York", "2021-03-01"),
    ("Australia/Melbourne", "2021-03-25"),
]
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%Y/%m/%d"]


def stamps(load, clock, step, date):
    return pd.DataFrame({"Time": clock.strftime(f"{date} %H:%M"), "Load": load.array})


def offsets(load, clock, step, date):
    return load.reset_index().sample(frac=1, random_state=0)


def utc(load, clock, step, date):
    time = load.index.tz_convert("UTC") if load.index.tz else clock
    return pd.DataFrame(
        {"Time": time.strftime("%Y-%m-%dT%H:%M" + "Z" * bool(time.tz)), "MW": load.array}
    )


def newest_first(load, clock, step, date):
    return stamps(load, clock, step, date)[::-1]


def ending_at_24(load, clock, step, date):
    times = (clock + step).strftime("%H:%M").str.replace("00:00", "24:00")
    return pd.DataFrame({"Date": clock.strftime(date), "Time": times, "Load": load.array})


def ending_instants(load, clock, step, date):
    ends = (load.index + step).tz_localize(None).strftime(f"{date} %H:%M")
    return pd.DataFrame({"Interval End": ends, "Load": load.array})


def intervals(load, clock, step, date):
    first, last = (time.strftime(f"{date} %H:%M") for time in (clock, clock + step))
    return pd.DataFrame({"MTU": first + " - " + last, "Forecast": 1.5, "Actual": load.array})


def clock_intervals(load, clock, step, date):
    spans = clock.strftime("%H:%M-") + (clock + step).strftime("%H:%M")
    return pd.DataFrame({"Day": clock.strftime(date), "Span": spans, "Load": load.array})


def periods(load, clock, step, date):
    number = load.groupby(clock.normalize()).cumcount().array + 1
    return pd.DataFrame({"Date": clock.strftime(date), "Period": number, "Load": load.array})


def calendar_parts(load, clock, step, date):
    parts = {name: getattr(clock, name) for name in ("year", "month", "day", "hour", "minute")}
    return pd.DataFrame(parts | {"load": load.array})


def row_a_day(load, clock, step, date):
    number = load.groupby(clock.normalize()).cumcount().array + 1
    days = (
        load.set_axis(pd.MultiIndex.from_arrays([clock.normalize(), number]))
        .unstack()
        .add_prefix("P")
    )
    return days.set_axis(days.index.strftime(date).rename("Date")).reset_index()


LAYOUTS = [stamps, offsets, utc, newest_first, ending_at_24, ending_instants, intervals]
LAYOUTS += [clock_intervals, periods, calendar_parts, row_a_day]


@pytest.mark.parametrize("minutes", [5, 15, 30, 60])
@pytest.mark.parametrize(("zone", "start"), CLOCKS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_series_reads_back_the_same(layout, zone, start, minutes):
    random = np.random.default_rng([LAYOUTS.index(layout), CLOCKS.index((zone, start)), minutes])
    step = pd.Timedelta(minutes=minutes)
    load = make_frame(days=20, start=start, step=step, tz=zone).load
    load.iloc[random.integers(1, len(load) - 1, 3)] = np.nan
    table = layout(load, load.index.tz_localize(None), step, DATES[random.integers(5)])
    sep, decimal = [",.", ";,", "\t."][random.integers(3)]
    text = table.to_csv(index=False, sep=sep, decimal=decimal)
    # Offsets need no zone to be named.
    series = read(text, timezone=None if layout is offsets else zone)
    assert series.time.equals(load.index.tz_convert(series.time.tz) if zone else load.index)
    assert series.time.tz_localize(None).equals(load.index.tz_localize(None))
    np.testing.assert_array_equal(series.load, load)


@pytest.mark.parametrize(("minutes", "form", "ends"), [(15, "T%H%M", 0), (30, "%H:%M", 1)])
def test_a_row_a_day_with_times_for_headers(minutes, form, ends):
    frame = make_frame(days=20, step=f"{minutes}min")
    names = frame.index[: 1440 // minutes].shift(ends).strftime(form)
    days = pd.DataFrame(frame.load.to_numpy().reshape(20, -1), frame.index[:: len(names)], names)
    series = read(days.assign(Total=days.sum(axis=1)).to_csv())
    assert list(series.frame) == ["load", "holiday"]  # T0015 is no temperature
    assert series.frame.load.equals(frame.load)
