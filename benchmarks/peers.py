# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["loadbook", "mlforecast"]
#
# [tool.uv.sources]
# loadbook = { path = "..", editable = true }
# ///
"""Time our backtests beside other libraries' on the same task. Run it with `make bench`.

Both sides fit once and forecast each test day from its midnight. Imports are not timed.
"""

import os
import warnings
from functools import partial
from importlib.metadata import version

os.environ["TQDM_DISABLE"] = "1"  # read when tqdm is imported

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from mlforecast import MLForecast
from timing import timed

from loadbook import backtest, by_name, environment, load
from loadbook.evaluation.metrics import mape


def ours(name, series, days):
    return backtest(series, {name: by_name(name)}, test_days=days, store=None).forecast


def statsmodels_vanilla(series, days):
    table = pd.DataFrame(series.inputs).assign(load=series.load)
    table = table.assign(T=(table.temperature - 60) / 20, trend=table.trend / 365)
    formula = "load ~ trend + C(weekday) * C(hour) + (T + I(T**2) + I(T**3)) * (C(month) + C(hour))"
    return smf.ols(formula, table[: -24 * days]).fit().predict(table[-24 * days :])


def mlforecast_lightgbm(series, days):
    table = pd.DataFrame(series.inputs).drop(columns=["trend", "weekday"])
    table = table.assign(unique_id=0, ds=series.time, y=series.load)
    trees = by_name("lightgbm").regressor()
    forecaster = MLForecast({"trees": trees}, freq="h", lags=[24])
    return forecaster.cross_validation(table, days, h=24, refit=False, static_features=[]).trees


def measure(task, series, days, repeats):
    # A slice has nothing precomputed.
    seconds, forecast = timed(lambda: task(series[:], days), repeats)
    return seconds, mape(series.load[-24 * days :], np.asarray(forecast))


PEERS = {
    "vanilla": ("statsmodels", statsmodels_vanilla, 3),
    "lightgbm": ("mlforecast", mlforecast_lightgbm, 3),
}
TASKS = [(load("bigdeal-2")[-500 * 24 :], 100), (load("gefcom-12"), 364)]

warnings.simplefilter("ignore")
print(f"Commit {environment.commit()}, {environment.machine()}\n")
print("| Model | Peer | Days (tested) | Ours (s) | Peer (s) | Ratio | MAPE, ours / peer (%) |")
print("|---|---|--:|--:|--:|--:|--:|")
for name, (peer, theirs, repeats) in PEERS.items():
    for series, days in TASKS:
        our_time, our_error = measure(partial(ours, name), series, days, repeats)
        their_time, their_error = measure(theirs, series, days, repeats)
        print(
            f"| `{name}` | {peer} {version(peer)} | {len(series) // 24:,} ({days}) "
            f"| {our_time:.3f} | {their_time:.3f} | {their_time / our_time:.1f} "
            f"| {our_error:.2f} / {their_error:.2f} |"
        )
