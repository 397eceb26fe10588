# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["loadbook", "mlforecast"]
#
# [tool.uv.sources]
# loadbook = { path = "..", editable = true }
# ///
"""mlforecast with LightGBM, tuned for each series on the year before its test year.

`make record-mlforecast` records its forecasts for the comparison. Given a series' name, it
backtests the recorded settings with mlforecast's own `cross_validation`, which `costs.py` times.
"""

import sys
from dataclasses import asdict, dataclass
from itertools import product

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean
from mlforecast.target_transforms import Differences

from loadbook import Forecaster, backtest, score
from loadbook.data.comparison import TEST_DAYS, WITH_PEERS, hourly
from loadbook.evaluation.backtest import plan
from loadbook.evaluation.metrics import mape
from loadbook.evaluation.recording import Recording
from loadbook.horizon import Horizon

CALENDAR = ["hour", "weekday", "month", "day", "holiday"]


@dataclass
class Peer(Forecaster):
    recursive: bool  # also reads the last hours, and so its own forecasts
    difference: int  # forecasts the change over this many hours
    trees: int
    leaves: int

    lookback_days = 16

    def engine(self, threads=1):
        settings = {
            "learning_rate": 0.05,
            "colsample_bytree": 0.7,
            "verbose": -1,
            "n_jobs": threads,
        }
        trees = LGBMRegressor(n_estimators=self.trees, num_leaves=self.leaves, **settings)
        return MLForecast(
            {"forecast": trees},
            freq=1,
            lags=[1, 2, 3] * self.recursive + [24, 25, 48, 72, 144, 168, 336],
            lag_transforms={24: [RollingMean(24), RollingMean(168)]},
            target_transforms=[Differences([self.difference])] if self.difference else None,
        )

    def fit(self, history, horizon):
        self.engine_ = self.engine().fit(whole(history), static_features=[])
        return self

    def predict(self, windows):
        # Each origin is a series of its own, so that one call forecasts them all.
        known = {
            name: np.hstack([windows.past[name], ahead]) for name, ahead in windows.future.items()
        }
        table, lookback = long_table(known), windows.past["load"].shape[1]
        past = table[table.ds < lookback].assign(y=windows.past["load"].ravel())
        found = self.engine_.predict(24, new_df=past, X_df=table[table.ds >= lookback])
        return found["forecast"].to_numpy().reshape(windows.shape)


def long_table(inputs):
    """mlforecast's layout, from arrays of shape (series, hours)."""
    columns = {name: inputs[name] for name in CALENDAR}
    for name in {"holiday", "temperature"} & set(inputs):
        by_hour = pd.DataFrame(inputs[name].T)
        columns |= {f"{name}_{lag}": by_hour.shift(lag).T for lag in (0, 24, 168)}
        if name == "temperature":
            columns |= {f"mean_{span}": by_hour.rolling(span).mean().T for span in (3, 8, 24, 72)}
            columns["warming"] = by_hour.diff(24).T
            columns["warming_hour"] = by_hour.diff(1).T
    series, hours = np.indices(inputs["hour"].shape)
    columns = dict(sorted(columns.items())) | {"unique_id": series, "ds": hours}
    return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()})


def whole(series):
    inputs = {name: values[None] for name, values in series.inputs.items()}
    return long_table(inputs).assign(y=series.filled_load)


def record():
    grid = product((False, True), (0, 24), ((400, 31), (1000, 63)))
    peers = [Peer(recursive, difference, *size) for recursive, difference, size in grid]
    for name in WITH_PEERS:
        series, models = hourly(name), dict(enumerate(peers))
        tried = backtest(series[: -24 * TEST_DAYS], models, test_days=TEST_DAYS, store=None)
        errors = score(tried, by=["model"]).mape
        best = peers[errors.idxmin()]
        print(name, errors.round(2).tolist(), best, flush=True)
        (job,) = plan(series, {"": best}, TEST_DAYS, Horizon()).values()
        RECORDING.result(job, {"model": "mlforecast", **asdict(best)})


def cross_validate(name):
    (settings,) = (
        fit["settings"]
        for fit in RECORDING.fits().values()
        if fit["series"] == name and fit["settings"].pop("model") == "mlforecast"
    )
    engine = Peer(**settings).engine(threads=-1)
    table = whole(hourly(name))
    found = engine.cross_validation(table, TEST_DAYS, h=24, refit=False, static_features=[])
    print(mape(found.y.to_numpy(), found.forecast.to_numpy()))


RECORDING = Recording("peers", command="make record-mlforecast")
cross_validate(sys.argv[1]) if sys.argv[1:] else record()
