"""Time inspect and forecast as whole commands, on small and large files: `make bench`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import LOADBOOK, whole_command

from loadbook import environment, load


def five_minutes(rows, zone=None):
    hourly = load("gefcom-17").frame.drop(columns="holiday").to_numpy()
    places = np.arange(rows) / 12 % (len(hourly) - 1)
    values = {
        name: np.interp(places, range(len(hourly)), hourly[:, k])
        for k, name in enumerate(["load", "temperature"])
    }
    time = pd.date_range("2010-01-01", periods=rows, freq="5min", tz=zone, name="time")
    return pd.DataFrame(values, time).round(2)


def to_forecast(zone, years=3):
    frame = load(f"gefcom-{zone}").frame.drop(columns="holiday").tail(24 * (365 * years + 1))
    return frame.assign(load=frame.load[:-24])


def tasks(folder):
    path, out = folder / "load.csv", ["-o", folder / "out.csv"]
    for rows in (100_000, 1_000_000):
        five_minutes(rows, "Europe/Zurich").to_csv(path)
        yield f"`inspect -o`, {rows:,} rows with offsets", ["inspect", path, *out]
    five_minutes(1_000_000).to_csv(path, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    yield "The same, day first, with decimal commas", ["inspect", path, *out]
    pd.concat({f"site {k}": five_minutes(20_000) for k in range(50)}, names=["site"]).to_csv(path)
    yield "The same, as 50 series", ["inspect", path, *out]
    to_forecast(11).to_csv(path)
    yield "`forecast`, three years of hours", ["forecast", path, *out, "--country", "US"]
    yield "The same, a week ahead", ["forecast", path, *out, "--horizon", "7d"]
    five_minutes(3 * 365 * 288).to_csv(path)
    yield "`forecast`, three years at 5 minutes", ["forecast", path, *out]
    pd.concat({zone: to_forecast(zone) for zone in range(11, 21)}, names=["zone"]).to_csv(path)
    yield "`forecast`, ten series of three years", ["forecast", path, *out, "--country", "US"]


print(f"Commit {environment.commit()}, {environment.machine()}\n", file=sys.stderr)
print("| Command | Seconds | Peak MB of one process |\n|---|--:|--:|")
with TemporaryDirectory() as folder:
    for name, arguments in tasks(Path(folder)):
        cost = whole_command([*LOADBOOK, *arguments])
        print(f"| {name} | {cost['seconds']} | {cost['megabytes']:,} |", flush=True)
