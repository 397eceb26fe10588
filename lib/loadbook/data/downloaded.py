"""The data sets that are downloaded on request. ``data/README.md`` says where they come from."""

from collections.abc import Callable, Iterable
from datetime import date

import pandas as pd

from loadbook.data import clocks
from loadbook.data.calendars import public_holidays
from loadbook.data.download import fetch

FrameAndHolidays = tuple[pd.DataFrame, Iterable[date]]


def entsoe_ch(column: str = "Actual Total Load") -> FrameAndHolidays:
    years = range(2015, 2018)
    rows = pd.concat(pd.read_csv(fetch(f"entsoe-ch/entsoe_CH_{year}.csv")) for year in years)
    clock = clocks.interval_starts(rows["Time (CET/CEST)"], "%d.%m.%Y %H:%M")
    load = rows[f"{column} [MW] - BZN|CH"].to_numpy()
    frame = pd.DataFrame({"load": load}, clocks.localise(clock, "Europe/Zurich"))
    frame = frame[frame.index.notna()]  # the export has a blank row for the hour that spring skips
    weather = fetch("entsoe-ch/meteoswiss_nbcn_daily_temp_data.csv")
    daily = pd.read_csv(weather, index_col="date", parse_dates=True).mean(axis="columns")
    frame = frame.assign(temperature=clocks.by_local_date(daily, frame.index))
    return frame, public_holidays("CH-ZH", years)


def vic_elec() -> FrameAndHolidays:
    rows = pd.read_csv(fetch("vic-elec/vic_electricity.csv"), index_col="Time", parse_dates=True)
    frame = rows.rename(columns={"Demand": "load", "Temperature": "temperature"})
    return frame.tz_convert("Australia/Melbourne"), rows.loc[rows["Holiday"], "Date"].unique()


def iso_ne() -> FrameAndHolidays:
    rows = pd.read_csv(fetch("iso-ne/selected_data_ISONE.csv"))
    frame = rows.set_axis(clocks.hour_starts(rows["date"], rows["hour"]))
    # Every day has 24 rows, so autumn's repeated hour is the sum of two.
    hours_in_row = 1 + clocks.happens_twice(frame.index, "America/New_York")
    frame = frame.assign(load=frame["demand"] / hours_in_row)
    return frame, public_holidays("US", frame.index.year.unique())


SETS: dict[str, Callable[[], FrameAndHolidays]] = {
    "entsoe-ch": entsoe_ch,
    "vic-elec": vic_elec,
    "iso-ne": iso_ne,
}
