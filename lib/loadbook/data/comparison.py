"""The series on which the book compares all methods."""

from loadbook.data import NAMES, load
from loadbook.series import HOUR, LoadSeries

TEST_DAYS = 364
# Zone 7 is a copy of zone 3, and zone 2 a multiple of it.
DISTINCT = [name for name in NAMES if name not in ("gefcom-2", "gefcom-7")]
WITH_PEERS = ["gefcom-3", "gefcom-1", "bigdeal-1", "bigdeal-3", "iso-ne", "vic-elec", "entsoe-ch"]


def hourly(name: str) -> LoadSeries:
    """A data set as hourly means on the local clock. ``iso-ne`` is cut to its first four years."""
    series = load(name)[:"2006-12-30"] if name == "iso-ne" else load(name)
    frame = series.frame.tz_localize(None).resample(HOUR).mean()
    return LoadSeries.from_frame(frame, name, series.dates[series.frame["holiday"]].unique())
