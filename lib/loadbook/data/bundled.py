"""The data sets inside the package. ``data/README.md`` says where they come from."""

from datetime import date

import pandas as pd

from loadbook.data.calendars import public_holidays
from loadbook.errors import LoadbookError
from loadbook.files import BUNDLED

FOLDER = BUNDLED / "data"
SIZES = {"gefcom": 20, "bigdeal": 3}
NAMES = [f"{family}-{number}" for family, size in SIZES.items() for number in range(1, size + 1)]
SUMMARY = ", ".join(f"{family}-1 to {family}-{size}" for family, size in SIZES.items())


def read(name: str, station: int | None) -> pd.DataFrame:
    """The load, with one station's temperature or the mean of all, in °F."""
    family, number = name.split("-")
    table = pd.read_parquet(FOLDER / f"{family}.parquet")
    stations = table.filter(regex=r"^temperature_")
    if station is not None:
        if f"temperature_{station}" not in stations:
            raise LoadbookError(f"{name} has stations 1 to {stations.shape[1]}, not {station}.")
        stations = stations[[f"temperature_{station}"]]
    # The last bit of pandas' own mean varies by version, and recorded fits are known by a hash.
    temperature = stations.to_numpy().mean(axis=1)
    return pd.DataFrame({"load": table[f"load_{number}"], "temperature": temperature})


def forecast_temperature() -> pd.Series:
    """BigDEAL's temperature forecasts for 2018: the mean of the stations."""
    table = pd.read_parquet(FOLDER / "bigdeal.parquet").filter(like="forecast_temperature")
    return pd.Series(table.to_numpy().mean(axis=1), table.index)


def holidays(name: str) -> list[date]:
    if name.startswith("gefcom"):
        return list(pd.read_csv(FOLDER / "gefcom-holidays.csv", parse_dates=["date"])["date"])
    return public_holidays("US", range(2015, 2019))  # BigDEAL comes with no list of its own
