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
# # Load, baselines and backtests
#
# *Load* is the power that a grid's customers draw. Supply must match it at every moment, and large
# plants take hours to start, so an operator needs tomorrow's load today. That is *short-term load
# forecasting*. This chapter shows what load looks like, how far simple rules get, and how to measure a
# forecast without fooling yourself. The other chapters assume no more than this.

# %% tags=["parameters"]
# Both profiles are the same here.
profile = "quick"  # @param ["quick", "paper"]
record = False

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np

from loadbook import Forecaster, backtest, by_name, load, score
from loadbook.display.page import Page
from loadbook.display.plots import curves
from loadbook.evaluation.metrics import mape, percentage_error
from loadbook.evaluation.significance import daily_losses, diebold_mariano
from loadbook.horizon import Horizon

page = Page("first-steps", profile, record)

# %% [markdown]
# ## What load looks like
#
# We use one zone of a US utility, from the Global Energy Forecasting Competition 2012
# {cite}`gefcom2012`. A *series* holds a frame with a row for each hour. The load is in kW, and the
# temperature in °F.

# %%
series = load("gefcom-1")["2004-01-01":"2007-12-31"]
hours = series.frame.assign(MW=series.load / 1000)
page.table(
    series.frame.head(3).rename(index=str), "Table 1", "The first three hours."
)

# %% [markdown]
# ### The day, the week and the year

# %% tags=["hide-input"]
figure, axes = plt.subplot_mosaic(
    [["day", "week"], ["year", "year"]], figsize=(8, 5)
)
for name, month in {"January": 1, "April": 4, "July": 7}.items():
    kept = hours.MW[hours.index.month == month]
    axes["day"].plot(kept.groupby(kept.index.hour).mean(), label=name)
axes["day"].set(title="The mean day", xlabel="Hour", xticks=range(0, 24, 6))
axes["day"].legend(ncols=3, loc="upper center", columnspacing=0.8, fontsize=9)
axes["day"].set_ylim(10, 35)
week = hours.MW.groupby(hours.index.day_of_week + hours.index.hour / 24).mean()
axes["week"].plot(week, color="black")
axes["week"].set(title="The mean week", xlabel="Day, marked at its start")
axes["week"].set_xticks(range(7), ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
axes["year"].plot(hours.MW.resample("D").mean(), color="black", linewidth=0.8)
axes["year"].set(title="Four years of daily means", xlabel="Date")
figure.supylabel("Load (MW)", fontsize=10)
page.figure(
    figure,
    "Fig. 1",
    "Three rhythms. The shape of the day itself changes with the season.",
    alt="A January day has a morning and an evening peak, and a July day one afternoon peak. "
    "The week repeats the day seven times. Each year peaks in winter and in summer.",
)

# %% [markdown]
# Load is lowest at night. In winter it peaks when people get up and when they come home; in summer it
# follows the afternoon heat. The calendar gives us all of that in advance. It does not give us the
# jagged swings from one day to the next.
#
# ### Temperature and holidays

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2))
days = hours.resample("D").mean()
left.plot(days.temperature, days.MW, ".", color="C1", markersize=3, alpha=0.6)
left.set(xlabel="Daily mean temperature (°F)", ylabel="Daily mean load (MW)")
november = hours[(hours.index.month == 11) & (hours.index.day_of_week == 3)]
for holiday, name in {True: "Thanksgiving", False: "Other Thursdays"}.items():
    kept = november.MW[november.holiday == holiday]
    right.plot(kept.groupby(kept.index.hour).mean(), label=name)
right.set(
    xlabel="Hour", ylabel="Mean load in November (MW)", xticks=range(0, 24, 6)
)
right.set_ylim(12, 24)
right.legend(ncols=2, loc="upper center", columnspacing=0.8, fontsize=9)
page.figure(
    figure,
    "Fig. 2",
    "Left: heating and cooling both raise the load. Right: a holiday has a shape of its own.",
    alt="Daily load against temperature forms a V. On Thanksgiving the morning peak comes "
    "later and higher than on other November Thursdays.",
)

# %% [markdown]
# Those swings are the weather. The V means that a straight line in temperature would miss nearly all
# of it. Holidays are hard for another reason: each comes once a year, so there are few to learn from.
#
# ## Baselines
#
# An error of 5% is neither good nor bad until we know what a simple rule gets. This book uses two.
#
# - `naive-week` repeats the load of a week before. It knows the day and the week, and no weather.
# - `vanilla`, Tao Hong's benchmark, is a linear regression on the trend, the calendar and a cubic in
#   temperature. It knows the weather, and no recent load.
#
# We add `lightgbm`, boosted trees that see both. `backtest` fits each on the first three years, and
# forecasts each day of 2007 from its midnight.

# %%
models = {name: by_name(name) for name in ("naive-week", "vanilla", "lightgbm")}
forecasts = backtest(series, models, test_days=365, store=page)

# %% tags=["hide-input"]
lines = forecasts.pivot(index="time", columns="model", values="forecast")
lines = lines.assign(Actual=hours.load)[["Actual", *models]] / 1000
page.figure(
    curves({"": lines["2007-04-02":"2007-04-08"]}, "Load (MW)"),
    "Fig. 3",
    "A week in which the weather turns cold. Last week's load cannot know.",
    alt="Load rises through a week in April. Two forecasts follow it, and last week's stays low.",
)

# %% [markdown]
# ## Metrics
#
# For loads $y_t$ and forecasts $\hat y_t$, with errors $e_t = y_t - \hat y_t$:
#
# | Metric | Formula | What to know |
# |---|---|---|
# | MAE | $\operatorname{mean}\, \lvert e_t \rvert$ | In the load's unit. |
# | RMSE | $\sqrt{\operatorname{mean} e_t^2}$ | The same, but large errors count for more. |
# | MAPE | $100 \operatorname{mean}\, \lvert e_t / y_t \rvert$ | Comparable between series, but useless where load nears zero. |
# | R² | $1 - \operatorname{mean} e_t^2 / \operatorname{var} y_t$ | Compares with a constant, which is easy to beat. |

# %%
scores = score(forecasts, by=["model"])[["mae", "rmse", "mape", "r2"]]
scores.columns = ["MAE (kW)", "RMSE (kW)", "MAPE (%)", "R²"]
page.table(scores.rename_axis("Model"), "Table 2", "Errors a day ahead, over 2007.")

# %% [markdown]
# These scores are *ex post*: the models were given the temperature that was later observed. A real
# forecast has only a weather forecast, and does worse.
#
# ## Why a backtest rolls
#
# A forecast's *origin* is the first hour not yet observed, and its *horizon* is how far it reaches. A
# backtest moves the origin through the test period, and shows the model only what came before each.

# %% tags=["hide-input"]
figure, axis = plt.subplots(figsize=(8, 2.1))
origins = np.arange(4)
parts = {
    "Fitted on": (0, 8, "0.75", ""),
    "Observed since: an input only": (8, origins, "C5", "//"),
    "Forecast and scored": (8 + origins, 1, "C0", ""),
}
for name, (start, length, colour, hatch) in parts.items():
    axis.barh(
        origins + 1, length, left=start, color=colour, hatch=hatch, label=name
    )
axis.set(xlabel="Day", ylabel="Origin", yticks=origins + 1, ylim=(4.6, 0.4))
figure.legend(loc="outside upper center", ncols=3)
page.figure(
    figure,
    "Fig. 4",
    "A rolling origin. The model is fitted once, and each forecast starts a day later.",
    alt="Four bars with the same fitted stretch. In each, the forecast day lies one day later.",
)

# %% [markdown]
# There are two tempting short cuts. The first is to score one day, or one week. How much would that
# depend on which we chose?

# %%
daily = daily_losses(forecasts, percentage_error(forecasts))
wins = (daily["vanilla"] < daily["lightgbm"]).sum()
best, worst = daily["lightgbm"].min(), daily["lightgbm"].max()
print(f"LightGBM's MAPE on one day runs from {best:.1f}% to {worst:.1f}%.")
print(f"The vanilla regression beats it on {wins} of {len(daily)} days.")

# %% [markdown]
# A chosen day could support either ranking. So we score many days, and ask whether the mean difference
# is more than chance. The Diebold-Mariano test does that, and allows for bad days coming in runs.

# %%
statistic, p_value = diebold_mariano(daily["lightgbm"], daily["vanilla"])
print(f"Statistic {statistic:.1f} (negative favours LightGBM), p = {p_value:.1g}")

# %% [markdown]
# The second short cut is to hold out random hours, as one would with unrelated rows. Here the same
# trees are scored on the same hours of 2007, once with their neighbours in the training data.

# %%
rows, target = models["lightgbm"].training_rows(series, Horizon())
in_2007 = np.arange(len(rows)) >= len(rows) - 365 * 24
held_out = in_2007 & (np.random.default_rng(0).random(len(rows)) < 0.2)

for name, train in {
    "The past only": ~in_2007,
    "All other hours": ~held_out,
}.items():
    trees = models["lightgbm"].regressor().fit(rows[train], target[train])
    error = mape(target[held_out], trees.predict(rows[held_out]))
    print(f"{name}: MAPE {error:.2f}%")

# %% [markdown]
# The second model has seen the rest of each day that it "forecasts", and the days after it. No
# operator has that. This is
# *look-ahead*, and it has {doc}`a chapter of its own <look-ahead>`.

# %% tags=["remove-input"]
year = scores["MAPE (%)"]
page.finding(
    f"On one zone over a year, repeating last week errs by {year['naive-week']:.0f}%, a regression "
    f"on the weather by {year['vanilla']:.1f}% and boosted trees by {year['lightgbm']:.1f}%. On a "
    f"single day the trees err by anything from {best:.0f}% to {worst:.0f}%, so one day ranks nothing."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: another zone
#
# Repeat Table 2 for `gefcom-12`. Which metrics can you compare between the two zones?

# %% tags=["solution"]
other = load("gefcom-12")["2004-01-01":"2007-12-31"]
print(score(backtest(other, models, test_days=365), by=["model"]).round(2))
# MAPE and R² have no unit, so they compare. MAE and RMSE grow with the zone.

# %% [markdown]
# ### Exercise 2: when is it hard?
#
# Find each model's MAPE for each month of 2007. Which model depends most on the season?

# %% tags=["solution"]
by_month = daily.groupby(daily.index.month).mean()
print(by_month.round(1))
print("Widest range:", (by_month.max() - by_month.min()).idxmax())

# %% [markdown]
# ### Exercise 3: a baseline of your own
#
# Write a `Forecaster` that repeats yesterday. Its `fit(history, horizon)` returns `self`, and its
# `predict(windows)` can use `windows.lagged_load(days)`. It gets the day of the week wrong. Does it
# still beat `naive-week`?


# %% tags=["solution"]
class Yesterday(Forecaster):
    def fit(self, history, horizon):
        return self

    def predict(self, windows):
        return windows.lagged_load(days=1)


pair = {"yesterday": Yesterday(), "last week": by_name("naive-week")}
print(score(backtest(series, pair, test_days=365), by=["model"]).mape.round(2))
# Yesterday wins where the weather matters more than the day of the week.

# %% [markdown]
# ### Exercise 4: a project on weather forecasts
#
# How much worse is a real forecast than an ex post one? Spoil the temperature of 2007, and plot each
# model's MAPE against the size of the spoiling.
#
# Hints:
#
# - `LoadSeries.from_frame(frame)` makes a series from a changed copy of `series.frame`.
# - A weather forecast errs in the same direction for hours. Compare one error for each day with one
#   for each hour.
# - Does it help to spoil the training temperature too?

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
