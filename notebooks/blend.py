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
# # The blend, step by step
#
# `blend` is Loadbook's default model. It takes what works in the three papers, a kernel machine, trees, a
# network and optimal weights, and joins it to what the field has long known about load. One
# configuration serves every series. This chapter builds it up, and then takes each part out again.
#
# We stay on the *validation* year, the one before the test year of {doc}`the comparison <comparison>`,
# which has the blend's test scores. The exhibits are from a recorded run on seven series. Below each you can
# unfold what this page has just computed: under `quick`, on one series.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
record = False

# %% tags=["hide-input"]
from dataclasses import replace

import numpy as np
import pandas as pd

from loadbook import LoadSeries, backtest, by_name, score
from loadbook.data.comparison import TEST_DAYS, WITH_PEERS, hourly
from loadbook.display.page import Page
from loadbook.display.plots import ranking, trends
from loadbook.evaluation.ranking import daily_errors, relative
from loadbook.models.blend import Blend, Kernel
from loadbook.models.blend.kernel import SCALES

page = Page("blend", profile, record, led_by_record=True)

# %%
names = WITH_PEERS if profile == "paper" else ["bigdeal-1"]
series = [hourly(name)[: -24 * TEST_DAYS] for name in names]


def run(models, series=series):
    tables = (
        backtest(one, models, test_days=TEST_DAYS, store=page) for one in series
    )
    return pd.concat(tables, ignore_index=True)


# %% [markdown]
# ## 1. A regression for each hour
#
# The target is the logarithm of the load, less its mean over the day before the origin. So the model
# learns changes in per cent, and a series that grows does not leave its range. (The logarithm is bent
# near zero, so that a net load may be zero or negative.)
#
# Three in the morning and six in the evening answer differently to everything, so each hour gets its own
# ridge regression. Each temperature enters as a broken line, since both cold and heat raise the load.
# Table 1 lists the inputs. A first solve gives every day's leave-one-out error for free, and a second
# gives less weight to the days on which it was large: outages, storms and faults of the meter.

# %%
alone = {"updates": 0, "trees": 0, "feedback_days": 0}
steps = {"1. Linear": Blend(kernel=Kernel(gaussian=0, drift=0), **alone)}

# %% tags=["hide-input"]
page.table(
    pd.DataFrame(SCALES, ["Linear", "Gaussian"], dtype=float).T.rename_axis(
        "Input"
    ),
    "Table 1",
    "The inputs, and the factor by which each kernel multiplies them. T is the temperature. A day's "
    "kind is workday, Saturday, or Sunday and holiday; like days are last week's of the same kind.",
)

# %% [markdown]
# ## 2. Interactions
#
# A hot afternoon matters more on a workday, and more after a hot week. The Gaussian kernel of
# {doc}`Cui et al. <mg-kelm>` finds such things, but falls back to the mean in weather that it has not seen. The sum
# of both kernels has both virtues. With $u$ and $v$ the inputs times the two columns of Table 1,
#
# $$k = u \cdot u' + g \exp(-\lVert v - v' \rVert^2).$$

# %%
steps["2. Gaussian kernel"] = Blend(kernel=Kernel(drift=0), **alone)

# %% [markdown]
# ## 3. Learning from recent errors
#
# A kernel machine is also a Gaussian process, and so it knows how its errors on any two days go together.
# Let $\Sigma$ be that covariance among the last 42 days, $s$ their covariance with tomorrow, $R$ the ridge, and
# $e$ the errors that were made on them. Then tomorrow's error is expected to be
#
# $$s^\top (\Sigma + R)^{-1} e,$$
#
# and we add that to the forecast. If last Tuesday was the first hot day since the fit, its error corrects the
# next hot day. Nothing is fitted again, and nothing after the origin is read. But the blend does learn
# from the test period as it passes, as Chronos-2 does from its context.

# %%
steps["3. Recent errors"] = Blend(kernel=Kernel(drift=0), updates=0, trees=0)

# %% [markdown]
# ## 4. Time itself
#
# Load drifts for reasons that no input shows. A third kernel says that errors are alike from one day to
# the next, over months, and at the same time of year. The fit then takes drift for what it is, and step 3
# follows it.

# %%
steps["4. Kernel over time"] = Blend(updates=0, trees=0)

# %% [markdown]
# ## 5. A network, trees and weights
#
# A machine for one hour sees each holiday once a year. A small network with an absolute loss, and LightGBM,
# learn from all hours at once. The three are weighted 0.85, 0.10 and 0.05, and those weights move a fifth of
# the way to the optimal ones of {doc}`Chen et al. <lstm-lightgbm>`, found on held-out days. Step 3 then corrects the
# weighted forecast.

# %%
steps["5. Network and trees"] = Blend()
forecasts = run(steps | {"lightgbm": by_name("lightgbm")})
mape = score(forecasts).mape.unstack("series").loc[["lightgbm", *steps], names]

# %% tags=["hide-input"]
mape["Geometric mean"] = np.exp(np.log(mape).mean(axis=1))
page.table(
    mape.rename_axis("Step"),
    "Table 2",
    "MAPE (%) in the validation year, as each part is added. The paper's LightGBM is for scale.",
)

# %% [markdown]
# ## Taking parts out
#
# What a part adds depends on what is there already. So we also take each from the whole.


# %%
def changed(one, temperature=True, holidays=True):
    frame = one.frame if temperature else one.frame[["load"]]
    return LoadSeries.from_frame(frame, one.name, one.holidays if holidays else [])


cuts = {
    "No recent errors": Blend(feedback_days=0),
    "No Gaussian kernel": Blend(kernel=Kernel(gaussian=0)),
    "No kernel over time": Blend(kernel=Kernel(drift=0)),
    "No network": Blend(updates=0),
    "No trees": Blend(trees=0),
    "Optimal weights alone": Blend(trust=1),
    "Fixed weights alone": Blend(trust=0),
}
if profile == "quick":
    cuts = dict(list(cuts.items())[:2])
ablation = [
    run({"The blend": Blend()} | cuts),
    run(
        {"No temperature": Blend()},
        [changed(one, temperature=False) for one in series],
    ),
    run({"No holidays": Blend()}, [changed(one, holidays=False) for one in series]),
]
effects = relative(
    daily_errors(pd.concat(ablation, ignore_index=True)), "The blend"
)

# %% tags=["hide-input"]
page.figure(
    ranking({"": effects}, "MAE relative to the whole blend"),
    "Fig. 1",
    "The ablation, as geometric means over the series, with 95% bootstrap intervals. No constant was "
    "tuned again without its part, so this overstates what the part alone is worth.",
    alt="A ranked dot plot of the error without each part, with the values written beside the dots.",
)
both = pd.concat(ablation).query("model in ['The blend', 'No recent errors']")
days = (both.origin - both.groupby("series").origin.transform("min")).dt.days
by_age = score(
    both.assign(weeks=4 * (days // 28) + 2), ["weeks", "model"]
).mape.unstack()
page.figure(
    trends(by_age.iloc[:, ::-1], "Weeks since the fit", "MAPE (%)"),
    "Fig. 2",
    "The error as the fit ages, in blocks of four weeks.",
    alt="Two curves of error over a year, with and without the correction by recent errors.",
)
mean = mape["Geometric mean"]
page.finding(
    f"In the validation year of {len(series)} series, a linear model for each hour has a MAPE of "
    f"{mean.iloc[1]:.2f}%. A Gaussian kernel makes that {mean.iloc[2]:.2f}, learning from recent errors "
    f"{mean.iloc[3]:.2f}, a kernel over time {mean.iloc[4]:.2f}, and a network and trees {mean.iloc[5]:.2f}."
)

# %% [markdown]
# ## Where the constants come from
#
# Table 1 and the kernels' other constants were fitted once, by gradient descent on the absolute day-ahead
# error, and then rounded. That search is not part of the book. It used 21 tasks:
#
# - The validation years above. **So this page's scores are a little flattered; the comparison's are the test.**
# - The last years of `gefcom-5`, `gefcom-16` and `bigdeal-2`, of a Chinese area with daily temperature, and a
#   year of a PJM zone with none.
# - Nine histories of two to nine months, from Spain, Britain, Texas and China, and from earlier years of
#   Victoria, New England, Switzerland, `gefcom-12` and `bigdeal-2`.
#
# ## Exercises
#
# ### Exercise 1: how long a memory?
#
# Try `feedback_days` of 1 and 7, without the network and trees. Compare with Table 2.

# %% tags=["solution"]
lean = Blend(updates=0, trees=0)
memories = {days: replace(lean, feedback_days=days) for days in (1, 7)}
print(score(backtest(series[0], memories, test_days=TEST_DAYS), ["model"]).mape)

# %% [markdown]
# ### Exercise 2: a new factory
#
# Raise the load by a fifth for the last 60 days. How many days does the blend need to follow?

# %% tags=["solution"]
frame = series[0][-24 * 300 :].frame.copy()
frame.loc[frame.index[-24 * 60 :], "load"] *= 1.2
rows = backtest(replace(series[0], frame=frame), {"": lean}, test_days=60)
bias = 100 * (rows.forecast / rows.actual - 1)
print(bias.groupby(rows.origin).mean().head(7).round(1).tolist())

# %% [markdown]
# ### Exercise 3: leave one out, for free
#
# For the kernel matrix $K$ with its ridge, let $\alpha = K^{-1} y$. Check that $\alpha_i / (K^{-1})_{ii}$
# is the error at row $i$ of a fit without that row.

# %% tags=["solution"]
x, y = np.random.default_rng(0).normal(size=(2, 30))
gram = np.exp(-((x[:, None] - x) ** 2)) + 0.1 * np.eye(30)
inverse = np.linalg.inv(gram)
refitted = y[0] - gram[0, 1:] @ np.linalg.solve(gram[1:, 1:], y[1:])
print(refitted, (inverse @ y)[0] / inverse[0, 0])

# %% [markdown]
# ### Exercise 4: a project on weather stations
#
# The blend gets the mean of all stations. Can you choose or weight them better, without looking ahead?
#
# Hints:
#
# - `load(name, station=n)` gives one station.
# - Rank the stations on the validation year with `vanilla`, which is quick, and average the best few.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
