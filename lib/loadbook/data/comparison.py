"""The series on which the book compares all methods."""

from dataclasses import replace

import pandas as pd

from loadbook.data import NAMES, bundled, downloaded, load
from loadbook.series import HOUR, LoadSeries

TEST_DAYS = 364
# Zone 7 is a copy of zone 3, and zone 2 a multiple of it.
DISTINCT = [name for name in NAMES if name not in ("gefcom-2", "gefcom-7")]
WITH_PEERS = ["gefcom-3", "gefcom-1", "bigdeal-1", "bigdeal-3", "iso-ne", "vic-elec", "entsoe-ch"]


def hourly(name: str) -> LoadSeries:
    """A data set as hourly means on the local clock. ``iso-ne`` is cut to its first four years."""
    series = load(name)[:"2006-12-30"] if name == "iso-ne" else load(name)
    frame = series.frame.tz_localize(None).resample(HOUR).mean()
    return LoadSeries.from_frame(frame, name, series.holidays)


def ex_ante(name: str) -> LoadSeries:
    """A BigDEAL series whose models, in 2018, see only a forecast of the coming temperature."""
    series = hourly(name)
    frame = series.frame.assign(forecast_temperature=bundled.forecast_temperature())
    return replace(series, frame=frame)


def swiss_operator() -> pd.Series:
    """The day-ahead forecast that the operator published for ``entsoe-ch``."""
    frame, _ = downloaded.entsoe_ch("Day-ahead Total Load Forecast")
    return frame["load"].tz_localize(None).resample(HOUR).mean()
