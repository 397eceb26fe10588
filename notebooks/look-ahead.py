# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% tags=["remove-cell"]
# On Colab, this installs Loadbook. Anywhere else it does nothing.
import subprocess
import sys
from importlib.metadata import version

ADDRESS = ""  # `make address` writes it

if "google.colab" in sys.modules:
    if not ADDRESS:
        raise RuntimeError("Set ADDRESS, above, to the git URL of this book.")
    keep = [f"{name}=={version(name)}" for name in ("numpy", "tensorflow")]
    pip = [sys.executable, "-m", "pip", "install", f"git+{ADDRESS}", *keep]
    install = subprocess.run(pip, capture_output=True, text=True)
    if install.returncode:
        raise RuntimeError(f"Loadbook did not install:\n{install.stderr}")

# %% [markdown]
# # Look-ahead
#
# A backtest *looks ahead* if a forecast depends on anything that was unknown when it would have been
# made. Nobody puts tomorrow's load among the inputs on purpose. It gets in through a step that seems
# to be mere preparation, and that is run on all the data before the split: scaling, filling gaps,
# smoothing or decomposing. This chapter shows the leak at work, and how to test a model for it.

# %% tags=["parameters"]
# Both profiles are the same here.
profile = "quick"  # @param ["quick", "paper"]
record = False

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from loadbook import Forecaster, LoadSeries, backtest, load, score
from loadbook.algorithms.vmd import vmd
from loadbook.display.markup import as_text
from loadbook.display.page import Page
from loadbook.display.plots import curves
from loadbook.models.look_ahead import WholeSeriesLookAhead
from loadbook.models.mg_kelm import MultiGranular

page = Page("look-ahead", profile, record)

# %% [markdown]
# ## A mode's past keeps changing
#
# Stand at one midnight, and decompose the two weeks before it into three modes by variational mode
# decomposition (VMD). Then wait some hours, and decompose again with the new data added. The load
# before midnight is the same each time. Is the slowest mode?

# %%
series = load("gefcom-3")["2007-06-01":"2007-08-31"]
origin = series.time.get_loc("2007-07-10 00:00")
megawatts = series.load / 1000

slow_mode = {}
for waited in (0, 6, 12, 48):
    modes = vmd(megawatts[origin - 336 : origin + waited]).modes
    slow_mode[waited] = modes[0, :336][-48:]  # the two days before the origin

# %% tags=["hide-input"]
figure, axis = plt.subplots()
for waited, values in slow_mode.items():
    label = f"{waited} hours later" if waited else "at the origin"
    axis.plot(np.arange(-48, 0), values, label=label)
axis.set(xlabel="Hours from the origin", ylabel="Slowest mode (MW)")
axis.legend(title="Decomposed")
moved = abs(slow_mode[48] - slow_mode[0])
page.figure(
    figure,
    "Fig. 1",
    f"The same 48 hours of one mode, as four decompositions give them. Two more days of data move "
    f"the last value by {moved[-1]:.1f} MW, and the first by {moved[0]:.1f} MW.",
    alt="Four curves of the same mode, which agree two days before the origin and fan out near it.",
)

# %% [markdown]
# The only thing that differs between the curves is load from *after* the origin. So the difference is
# information about the future, written into the past. A model that reads whole-series modes gets it,
# even though its window ends before the origin.
#
# ## Forecasting the unforecastable
#
# White noise is a sharp test. Each value is drawn afresh, so no forecast can beat the mean, and an
# honest model has an R² of about zero or less. We give the same model the same noise twice. Only the
# moment of decomposition differs.

# %%
hours = pd.date_range("2020-01-01", periods=200 * 24, freq="h")
values = np.random.default_rng(0).normal(100, 10, len(hours))
noise = LoadSeries.from_frame(pd.DataFrame({"load": values}, hours), "noise")

settings = {"modes": 8, "mode_windows": (24,) * 8, "recombine": "sum"}
models = {
    "Whole-series VMD": WholeSeriesLookAhead(whole=noise, **settings),
    "Trailing VMD": MultiGranular(**settings),
}
forecasts = backtest(noise, models, test_days=40, horizon="1h", store=page)

# %% tags=["hide-input"]
scores = score(forecasts, by=["model"])[["rmse", "r2"]].rename_axis("Model")
page.table(
    scores.set_axis(["RMSE", "R²"], axis="columns"),
    "Table 1",
    "Forecasts of white noise with a standard deviation of 10, one step ahead, from eight modes.",
)
lines = forecasts.pivot(index="time", columns="model", values="forecast")
lines = lines.assign(Actual=noise.frame.load)[["Actual", *models]]
page.figure(
    curves({"": lines.iloc[:72]}, "Noise (no unit)"),
    "Fig. 2",
    "The first three days of those forecasts.",
    alt="Random values and two forecasts of them. Table 1 gives the errors.",
)
page.finding(
    "White noise cannot be forecast. Yet a model that decomposes the whole series first scores an "
    f"R² of {scores.r2['Whole-series VMD']:.2f} on it. With the past alone it scores "
    f"{as_text(scores.r2['Trailing VMD'])}."
)

# %% [markdown]
# Each mode is narrow in frequency, so it is smooth and easy to extend. But it was made smooth with the
# very values that are being forecast. Any skill on noise measures the leak, and nothing else.
#
# ## Test a model of your own
#
# You need not find a leak to detect it. Change the data from an origin on, run the whole pipeline
# again, and see whether that origin's forecast moves. A second check compares a forecast made alone
# with the one made in a batch, since a later origin's past holds an earlier one's answer. Loadbook's
# test suite runs these same two functions on every named model.

# %%
from loadbook.evaluation.lookahead import (
    LookAheadError,
    check_future_is_unseen,
    check_origins_are_independent,
)


class Yesterday(Forecaster):
    def fit(self, history, horizon):
        return self

    def predict(self, windows):
        return windows.lagged_load(days=1)


def report(model):
    try:
        check_future_is_unseen(model, series)
        check_origins_are_independent(model, series)
    except LookAheadError as error:
        return f"Leak: {error}"
    return "No leak was found."


print(report(Yesterday()))

# %% [markdown]
# If anything is computed from the series before the model is fitted, pass a *function* from the series
# to the model. Then the check repeats that step on the changed data too. Otherwise the model would
# carry the old future inside it, and pass.

# %%
print("Trailing:", report(MultiGranular()))
print("Whole:", report(lambda series: WholeSeriesLookAhead(whole=series)))

# %% [markdown]
# A pass is evidence and not proof. It covers the origins that were tried, and it cannot see choices
# that *you* made while looking at the test period.

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: more modes, more leak?
#
# Repeat the whole-series row of Table 1 with 2, 4 and 12 modes. Explain the trend.

# %% tags=["solution"]
for count in (2, 4, 12):
    leaky = WholeSeriesLookAhead(
        whole=noise, modes=count, mode_windows=(24,) * count, recombine="sum"
    )
    found = score(backtest(noise, {"": leaky}, test_days=40, horizon="1h"))
    print(f"{count} modes: R² {found.r2.item():.2f}")
# Each mode leaks one band of frequencies. More modes cover more of the spectrum.

# %% [markdown]
# ### Exercise 2: an innocent smoother
#
# A centred mean of three values also reads the future. Regress each value of the noise on the 24
# smoothed values before it, with a centred mean and with a trailing one. Score the second half.

# %% tags=["solution"]
from sklearn.linear_model import LinearRegression

for centred in (True, False):
    smooth = pd.Series(values).rolling(3, center=centred).mean()
    lags = pd.concat([smooth.shift(lag) for lag in range(1, 25)], axis=1)
    train, test = slice(30, 2400), slice(2400, None)
    fit = LinearRegression().fit(lags[train], values[train])
    print(f"Centred {centred}: R² {fit.score(lags[test], values[test]):.2f}")
# The last centred mean holds a third of the very value that is forecast.

# %% [markdown]
# ### Exercise 3: a leak between origins
#
# Write a model that scales yesterday's load so that its mean is that of all the rows of
# `windows.past["load"]`. Predict whether it leaks, and then ask `report`.


# %% tags=["solution"]
class Rescaled(Yesterday):
    def predict(self, windows):
        yesterday = super().predict(windows)
        level = yesterday.mean(axis=1, keepdims=True)
        return yesterday / level * windows.past["load"].mean()


print(report(Rescaled()))
# The rows are origins, and a later row's past is an earlier row's future.

# %% [markdown]
# ### Exercise 4: a project on other leaks
#
# Rank three common leaks by the harm that they do: scaling by the whole series' range, filling gaps
# by interpolation, and choosing a weather station by its test error. Which can the checks find?
#
# Hints:
#
# - Write each as a function from the series to a model, with an honest twin.
# - Measure the harm as the twin's error less the leaky one's, on several zones.
# - Interpolation leaks only where a gap touches an origin, so make some that do.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
