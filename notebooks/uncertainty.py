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
# # How sure is a forecast?
#
# An operator who buys reserve needs a range, and needs it to be honest: a 90% interval should hold the
# load nine times in ten. This chapter gives such intervals to any model, and compares them with two
# that come from inside a model: Monte Carlo dropout, and the quantiles of Chronos-2.
#
# The task is that of {doc}`the comparison <comparison>`. The exhibits are from a recorded run on its
# seven series with peers. Below each you can unfold what this page has just computed: under `quick`,
# one series, no LSTM or VMD, and a CNN that learns from fewer days.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
record = False

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from loadbook import backtest, by_name, score
from loadbook.data.comparison import TEST_DAYS, WITH_PEERS, hourly
from loadbook.display.page import Page
from loadbook.display.plots import trends
from loadbook.evaluation.intervals import LEVELS, conformal
from loadbook.evaluation.recording import Recording
from loadbook.forecaster import QUANTILES
from loadbook.models.cnn_deep_forest import Chain, WithDropoutIntervals

page = Page(
    "uncertainty",
    profile,
    record,
    led_by_record=True,
    shares_fits_with="comparison",
)

# %% [markdown]
# ## Intervals from a model's own errors
#
# *Conformal* prediction asks nothing of a model but its past errors. If nine in ten of those were
# smaller than some width, then so should the next be. Load bends that rule in three ways, and we
# answer each.
#
# 1. **Errors differ by step, and some weeks are hard.** So we divide each error by the one that was to be
#    expected: the recent mean at that step, raised or lowered by how the last few days went. We rank these
#    *scores* over the last year.
# 2. **The seasons change the rules.** So each step has its own level $\ell$, which starts at 0.9. After
#    each day it moves by $0.01\,(0.9 - \text{covered})$, where *covered* is 1 or 0. This is the adaptive
#    rule of {cite:t}`aci`.
# 3. **The first origin has no past errors.** So we rehearse: fit a second model without the last eight weeks
#    of the history, and take its errors on those weeks.
#
# An interval thus depends only on errors that were known at its origin.

# %%
full = profile == "paper"
series = [hourly(name) for name in (WITH_PEERS if full else ["bigdeal-1"])]
names = ["blend", "lightgbm", "vanilla", "naive-week"]
names += ["lstm-lightgbm", "mg-kelm"] * full
models = {name: by_name(name) for name in names}
models["cnn-deep-forest"] = WithDropoutIntervals(
    learner=Chain(), max_examples=2000 if full else 150
)
forecasts = pd.concat(
    backtest(one, models, test_days=TEST_DAYS, intervals=True, store=page)
    for one in series
)

# %% tags=["hide-input"]
rows = forecasts.query("series == 'bigdeal-1' and model == 'blend'").set_index(
    "time"
)
rows = rows["2018-01-08":"2018-01-14"]
figure, axis = plt.subplots()
for level, (low, high) in reversed(LEVELS.items()):
    look = {"color": "#0072B2", "alpha": 1.05 - level, "linewidth": 0}
    axis.fill_between(
        rows.index, rows[low], rows[high], label=f"{level:.0%}", **look
    )
axis.plot(rows.actual, color="black", linewidth=1, label="Actual")
axis.set(ylabel="Load", xlabel="Start of the interval")
axis.margins(x=0)
figure.legend(loc="outside upper center", ncols=4)
page.figure(
    figure,
    "Fig. 1",
    "The blend's intervals for a winter week of bigdeal-1. They are narrowest just after each "
    "midnight, when the forecast is made.",
    alt="A week of load inside three nested bands, which narrow at each midnight.",
)

# %% [markdown]
# ## Coverage, width and pinball loss
#
# Coverage alone is cheap: a wide enough interval covers anything. The *pinball loss* rewards a quantile
# for being both honest and close. For the level $\tau$ it is $\tau (y - q)$ if the load $y$ is above the
# quantile $q$, and $(1 - \tau)(q - y)$ if not. We average it over the quantiles at 5, 10, 25, 75, 90 and
# 95%.
#
# Two models have quantiles of their own. For {doc}`dropout <cnn-deep-forest>` they are those of a normal
# curve with the spread of the passes. Chronos-2's are recorded with its forecasts.


# %%
def own_quantiles(rows, name):
    return rows.assign(model=name, **{q: rows[f"own_{q}"] for q in QUANTILES})


chronos = pd.concat(Recording("peers").forecasts(one)["Chronos2"] for one in series)
dropout = forecasts[forecasts.model == "cnn-deep-forest"]
rivals = [
    own_quantiles(chronos, "Chronos-2's own"),
    own_quantiles(dropout, "Dropout's own"),
]
everything = pd.concat([forecasts, *rivals], ignore_index=True).dropna(
    subset="actual"
)
scores = score(everything)

# %% tags=["hide-input"]
mean_load = everything.groupby("series").actual.mean()
in_percent = 100 * scores[["width", "pinball"]].div(
    mean_load, axis=0, level="series"
)
coverage = scores.coverage.groupby("model")
table = pd.DataFrame(
    {
        "Coverage (%)": coverage.mean(),
        "Least": coverage.min(),
        "Most": coverage.max(),
        "Width": in_percent.width.groupby("model").mean(),
        "Pinball loss": in_percent.pinball.groupby("model").mean(),
    }
).sort_values("Pinball loss")
page.table(
    table.rename_axis("Model"),
    "Table 1",
    f"The 90% intervals on {len(series)} series, conformal unless they are called a model's own. "
    "Width and pinball loss are in per cent of the mean load.",
)
ours, theirs = (
    scores.xs(name, level="model") for name in ("blend", "Chronos-2's own")
)
pair = {
    "Coverage, blend (%)": ours.coverage,
    "Coverage, Chronos-2 (%)": theirs.coverage,
    "Width, ratio": ours.width / theirs.width,
    "Pinball loss, ratio": ours.pinball / theirs.pinball,
}
page.table(
    pd.DataFrame(pair).rename_axis("Series"),
    "Table 2",
    "The blend's conformal intervals beside Chronos-2's own. A ratio below 1 favours the blend.",
)

# %% [markdown]
# ## Right on average, or right each time?
#
# An interval can cover 90% of a year and still fail every evening, or all through the summer.

# %% tags=["hide-input"]
shown = everything[
    everything.model.isin(["blend", "Chronos-2's own", "Dropout's own"])
]
covered = 100 * shown.actual.between(shown.q05, shown.q95)
by_hour = covered.groupby([shown.time.dt.hour, shown.model]).mean().unstack()
figure = trends(by_hour.iloc[:, ::-1], "Hour of the day", "Coverage (%)")
figure.axes[0].axhline(90, color="black", linewidth=0.8, linestyle="-", zorder=1)
monthly = covered.groupby([shown.model, shown.series, shown.time.dt.month]).mean()
page.figure(
    figure,
    "Fig. 2",
    f"The coverage of the 90% intervals at each hour. Single months vary more: the blend's "
    f"coverage runs from {monthly['blend'].min():.0f} to {monthly['blend'].max():.0f}%.",
    alt="Three curves of coverage over the hours of the day, and a line at 90%.",
)
inside = table.loc[["Chronos-2's own", "Dropout's own"], "Coverage (%)"]
loss = np.exp(np.log(pair["Pinball loss, ratio"]).mean())
page.finding(
    f"On {len(series)} series, the blend's 90% conformal intervals cover "
    f"{ours.coverage.min():.1f} to {ours.coverage.max():.1f}% of the hours, with {loss:.2f} of the "
    f"pinball loss of Chronos-2. Chronos-2's own intervals cover {inside.iloc[0]:.0f}% on average, "
    f"and those of Monte Carlo dropout {inside.iloc[1]:.0f}%."
)

# %% [markdown]
# The intervals are symmetric, and they promise coverage over many days. They cannot know that tomorrow
# is the first heat wave of the year. With a real weather forecast they must also learn from errors
# that were made with one, or they will be too narrow.
#
# ## Exercises
#
# ### Exercise 1: the other levels
#
# Check the blend's 50% and 80% intervals.

# %% tags=["solution"]
blend = everything[everything.model == "blend"]
for level, (low, high) in LEVELS.items():
    print(
        f"{level:.0%}: {blend.actual.between(blend[low], blend[high]).mean():.1%}"
    )

# %% [markdown]
# ### Exercise 2: mend the dropout model
#
# How many times wider than dropout's own intervals are the conformal ones of the same forecasts?

# %% tags=["solution"]
print(
    f"""{table.Width["cnn-deep-forest"] / table.Width["Dropout's own"]:.1f} times"""
)
# Dropout measures doubt about the weights, and not the noise in the load.

# %% [markdown]
# ### Exercise 3: a sudden change
#
# Triple the blend's errors from day 200 on, make the intervals again with `conformal`, and follow
# their coverage week by week. How long do they take to recover?

# %% tags=["solution"]
rows = forecasts.query("series == 'bigdeal-1' and model == 'blend'").copy()
day = np.arange(len(rows)) // 24
rows["forecast"] += 2 * (rows.forecast - rows.actual) * (day >= 200)
again = conformal(rows[day >= 200], held_out=rows[day < 200])
hits = again.actual.between(again.q05, again.q95)
print(hits.groupby(np.arange(len(hits)) // 168).mean().head(6).round(2).tolist())

# %% [markdown]
# ### Exercise 4: a project on the daily peak
#
# An interval for each hour is not an interval for the day's peak. Make one that is.
#
# Hints:
#
# - Reduce each day to one row, with the largest forecast and the largest load.
# - Compare with the largest `q95` of the day. Which way does that err, and why?

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
