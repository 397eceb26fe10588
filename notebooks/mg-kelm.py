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
# # VMD with a kernel ELM
#
# Load is a slow drift with the weather, a daily wave, and faster ripples, all added together.
# Cui, Wen, Yu, Ou, Chen and Gu {cite}`cui` propose to take it apart first. They split the load into
# three *modes*, use chaos theory to decide how far back to look in each, forecast each with its own
# kernel machine, and add up the forecasts. They call this *multi-granularity* (MG) forecasting.
#
# The paper does not say whether the series is decomposed before or after the test period is set
# aside, and that may decide the result. So we run everything under both protocols:
#
# - **Whole-series:** decompose all the data once, then split. Each value of a mode then depends on
#   later load, so this *looks ahead*. No operator could make these forecasts.
# - **Trailing:** at each origin, decompose only the hours before it.
#
# We do not know which the authors used. The next chapter, *Look-ahead*, shows how the leak works.
# For the outcome alone, go to [the verdicts](#verdicts). Exhibits carry the paper's numbers, and are
# rebuilt from its text, since our copy lacks them; those numbered S1, S2 … are our additions.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
dataset = "bigdeal-1"  # or "entsoe-ch", which is downloaded
record = False  # `make record` sets this, to keep the results
elm_repeats = 20  # under `paper`; a recorded run may make fewer
lstm_repeats = 20
lstm_window = 168  # the longest that an MG-LSTM may read; a shorter one saves hours
quick_lstms = 0  # 1 leaves the LSTMs as under `quick`

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from vmdpy import VMD

from loadbook import LoadbookError, backtest, load, score
from loadbook.algorithms import chaos
from loadbook.algorithms.vmd import vmd
from loadbook.display.diagrams import diagram
from loadbook.display.page import Page
from loadbook.display.plots import curves
from loadbook.evaluation.claims import checked, described, tested
from loadbook.evaluation.significance import daily_losses, excess
from loadbook.horizon import Horizon
from loadbook.models.kelm import Windowed
from loadbook.models.learners import Kernel, RandomUnits, Recurrent
from loadbook.models.look_ahead import WholeSeriesLookAhead
from loadbook.models.mg_kelm import MultiGranular

page = Page("mg-kelm", profile, record)

# %% [markdown]
# The `paper` profile uses the printed settings, and its 120 LSTM fits want a GPU. The `quick` profile
# makes the cuts below. They leave the LSTMs far from trained, so read their scores in the recorded
# tables, which stand under the ones that this page computed.

# %%
PROFILES = pd.DataFrame(
    {
        "Runs of each ELM and kernel ELM": {"quick": 3, "paper": elm_repeats},
        "Runs of each LSTM": {"quick": 1, "paper": lstm_repeats},
        "LSTM epochs": {"quick": 2, "paper": 150},
        "Training rows, drawn at random": {"quick": 4000, "paper": 15_000},
        "Longest window of an MG-LSTM, in hours": {
            "quick": 36,
            "paper": lstm_window,
        },
        "Landmarks of the kernel ELM": {"quick": 400, "paper": 2000},
        "Pairs of width and C tried": {"quick": 3, "paper": 9},
        "Trailing spans tried, doubling from 192 hours": {"quick": 2, "paper": 5},
    }
)
if quick_lstms:
    of_lstms = PROFILES.columns.str.contains("LSTM")
    PROFILES.loc["paper", of_lstms] = PROFILES.loc["quick", of_lstms]
sizes = PROFILES.loc[profile].tolist()
runs, lstm_runs, epochs, examples, longest, landmarks, pairs, spans = sizes
page.table(
    PROFILES.T.rename_axis("Setting"), "Table S1", "What the quick profile cuts."
)

# %% [markdown]
# ## The method
#
# The method has three parts, which we take in turn.

# %% tags=["hide-input"]
boxes = {
    "load": (0.6, 1.9, "data", "load"),
    "vmd": (1.6, 1.9, "step", "VMD"),
    "sum": (6.5, 1.9, "step", "sum"),
    "out": (7.45, 1.9, "data", "forecast"),
}
paths = ["load vmd", "sum out"]
for y, name in [(2.8, "slow"), (1.9, "middle"), (1.0, "fast")]:
    boxes[name] = (2.7, y, "data", f"{name}\nmode")
    boxes[f"{name}-window"] = (4.0, y, "step", "window from\nchaos analysis")
    boxes[f"{name}-model"] = (5.4, y, "model", "kernel\nELM")
    paths.append(f"vmd {name} {name}-window {name}-model sum")
boxes["weather"] = (
    4.0,
    0.25,
    "data",
    "Each kernel ELM also reads a window of temperature",
)
page.figure(
    diagram(boxes, paths, height=3.25),
    "Fig. 3",
    "The three stages: decompose, choose each mode's window, forecast and add.",
    alt="Load is split by VMD into a slow, a middle and a fast mode. Each gets its own window "
    "and kernel ELM, and the three forecasts are summed.",
)

# %% [markdown]
# ### Variational mode decomposition
#
# VMD looks for $K$ modes that nearly add up to the signal $f$, each as narrow as it can be around
# its own frequency $\omega_k$. It works on spectra, and repeats two updates until nothing moves.
# Each mode becomes what the others leave, passed through a filter around its centre; then the centre
# moves to the mode's mean frequency:
#
# $$
# \hat u_k(\omega) = \frac{\hat f(\omega) - \sum_{j \ne k} \hat u_j(\omega)}
#                         {1 + \alpha (\omega - \omega_k)^2}, \qquad
# \omega_k = \frac{\sum_\omega \omega\, |\hat u_k(\omega)|^2}{\sum_\omega |\hat u_k(\omega)|^2}.
# $$
#
# A large $\alpha$ makes the filters narrow. They are symmetric in time, so a mode's value now is an
# average of the load before *and after* now. What no filter passes is left over, as a *residual*.
#
# ### Windows from chaos theory
#
# A deterministic system can be rebuilt from delayed copies of one of its variables,
# $(x_t, x_{t-\tau}, \dots, x_{t-(m-1)\tau})$. The paper takes the span of that vector as the window.
#
# - The **delay** $\tau$ is the first minimum of the mutual information
#   $I(\tau) = H[x_t] + H[x_{t+\tau}] - H[x_t, x_{t+\tau}]$, where $H$ is entropy.
# - The **dimension** $m$ grows until few nearest neighbours are *false*: close in $m$ dimensions,
#   but far apart once another is added.
# - The largest **Lyapunov exponent** $\lambda$ is the rate at which neighbours drift apart. If it is
#   positive the paper calls the series chaotic, and sets the window to $T = (m-1)\tau$. If not, or if
#   $\tau$ or $m$ does not exist, the window is 24 hours.
#
# ### Extreme learning machines
#
# An ELM is a network whose hidden units are fixed at random, so that the output weights $\beta$ are
# one least-squares solve. Our units are Gaussian, $k(x, c) = \exp(-d(x, c) / w^2)$, where $d$ is the
# mean squared difference and $w$ a width. The *kernel* ELM puts a unit on every training row:
#
# $$
# \hat y(x) = \sum_i \beta_i\, k(x, x_i), \qquad \beta = (K + I / C)^{-1} y, \qquad
# K_{ij} = k(x_i, x_j).
# $$
#
# This is kernel ridge regression, and $C$ sets how closely it fits. For 15,000 rows $K$ would take
# 1.8 GB, so we keep units only on some random *landmark* rows, and still fit all rows.

# %% tags=["hide-input"]
boxes = {
    "mode": (1.2, 1.9, "data", "the mode's last\n$T$ values"),
    "weather": (1.2, 0.7, "data", "temperature, up to\nthe target hour"),
    "sum": (5.6, 1.3, "step", "weighted\nby $\\beta$"),
    "out": (7.1, 1.3, "data", "the mode at\nthe target hour"),
}
paths = ["sum out"]
for y, name, text in [
    (2.25, "a", "unit 1"),
    (1.3, "b", "unit 2"),
    (0.35, "c", "unit $n$"),
]:
    boxes[name] = (3.8, y, "model", f"Gaussian {text}")
    paths += [f"mode {name} sum", f"weather {name}"]
page.figure(
    diagram(boxes, paths, height=2.6),
    "Fig. 4",
    "The model for one mode. Only the output weights are learned.",
    alt="A window of the mode and a window of temperature feed Gaussian units, whose weighted "
    "sum is the forecast of the mode.",
)

# %% [markdown]
# ## The data
#
# The paper uses hourly load and temperature from ENTSO-E, from 1 January 2015, with 15,000 training
# and 2,000 test samples. It names no country, so any data set is a stand-in, and a claim that fails
# here is *not seen on this data* rather than refuted. We take the first 17,000 hours from that date.
# The last 2,000 or so training hours double as validation data, on which we make every choice. The
# paper feeds its models temperature forecasts; we have observations, so the scores are *ex post*.
#
# A forecast starts at every hour. "At 7 steps" means that we score its seventh hour alone.

# %%
series = load(dataset)["2015-01-01":][:17_000]
if len(series) < 17_000 or series.steps_per_day != 24:
    raise LoadbookError(f"{dataset} does not have 17,000 hours from 2015 on.")
TEST_DAYS, VALIDATION_DAYS = 84, 83
first_test = series.dates.searchsorted(series.dates.unique()[-TEST_DAYS])
known = series[:first_test]  # the test period is cut off
unit = "MW" if dataset == "entsoe-ch" else "load units"  # BigDEAL states none
print(f"{first_test:,} hours to learn from, {len(series) - first_test:,} to test.")


def on(data, model):
    """A copy of the model. If it looks ahead, it does so within this data."""
    model = replace(model, max_examples=examples)
    return replace(model, whole=data) if hasattr(model, "whole") else model


def forecast(model, steps, data=series, seeds=1):
    """The forecasts for the test period or, if data is `known`, for validation."""
    model = on(data, model)
    days = VALIDATION_DAYS if data is known else TEST_DAYS
    task = {"test_days": days, "horizon": f"{steps}h", "every_step": True}
    table = backtest(data, {"": model}, **task, seeds=seeds, store=page)
    return table.query(f"step == {steps}")


def validate(model, steps):
    return score(forecast(model, steps, known)).iloc[0]


def best(models, steps):
    return min(models, key=lambda model: validate(model, steps).rmse)


# %% [markdown]
# ## The modes
#
# The trailing protocol needs one decomposition for every hour, so we wrote a fast VMD of our own.
# First we check it against the package `vmdpy`, on the standardised training load.

# %%
x = (known.filled_load - known.filled_load.mean()) / known.filled_load.std()
ours = vmd(x, n_modes=3, alpha=2000)

even = len(x) // 2 * 2  # vmdpy drops the last sample of an odd length
theirs, _, centres = VMD(x[:even], alpha=2000, tau=0, K=3, DC=0, init=1, tol=1e-7)
gap = np.abs(vmd(x[:even]).modes - theirs[np.argsort(centres[-1])]).max()
print(f"Largest difference from vmdpy: {gap:.1e} standard deviations.")
print("The modes' periods, in hours:", (1 / ours.frequencies).round(1))

# %% tags=["hide-input"]
MODES = ["Mode 1", "Mode 2", "Mode 3"]
signals = {"Load": x, **dict(zip(MODES, ours.modes, strict=True))}
shown = pd.DataFrame(
    signals | {"Residual": x - ours.modes.sum(axis=0)}, known.time.tz_localize(None)
)
figure, axes = plt.subplots(5, figsize=(8, 5), sharex=True)
for axis, (name, values) in zip(
    axes, shown.iloc[-28 * 24 : -14 * 24].items(), strict=True
):
    axis.plot(values, color="black" if name == "Load" else "C1")
    axis.set(ylabel=name)
axes[-1].set(xlabel="Date")
figure.supylabel("Standard deviations of the load", fontsize=10)
page.figure(
    figure,
    "Fig. S1",
    "Two weeks of the training load, its three modes, and what they leave. Each has its own scale.",
    alt="Five curves over two weeks: the load, a slow mode, two oscillating modes and a residual.",
)

# %% [markdown]
# ### Are they chaotic?
#
# A positive exponent is a weak sign of chaos, because noise also pushes neighbours apart. So beside
# each series we analyse 19 *surrogates*: the same values, shuffled so as to keep the spectrum and
# nothing else. They are linear noise by construction. If the series were no different, its exponent
# would fall outside their range only one time in ten. White noise and a sine are there as controls.

# %%
signals["Temperature"] = known.inputs["temperature"]
noise = np.random.default_rng(0).normal(size=len(x))
controls = {"White noise": noise, "Pure sine": np.sin(np.arange(len(x)) / 3.7)}
analyses = {
    name: chaos.analyse(values) for name, values in (signals | controls).items()
}

surrogate_range = {}
for name, values in signals.items():
    delay, dimension, exponent = analyses[name]
    if exponent is not None:
        copies = (chaos.surrogate(values[-2000:], seed) for seed in range(19))
        exponents = [chaos.lyapunov(copy, delay, dimension) for copy in copies]
        surrogate_range[name] = min(exponents), max(exponents)

# A window must fit within the shortest stretch that we will decompose.
estimated = {name: min(analyses[name].window(), 168) for name in signals}

# %% tags=["hide-input"]
rows = {
    name: {
        "τ (hours)": str(found.delay or "none"),
        "m": str(found.dimension or "none"),
        "λ (per hour)": "none"
        if found.exponent is None
        else f"{found.exponent:.3g}",
        "Surrogates' λ": " to ".join(
            f"{end:.3g}" for end in surrogate_range.get(name, [])
        ),
        "Window (hours)": str(estimated.get(name, "")),
    }
    for name, found in analyses.items()
}
page.table(
    pd.DataFrame(rows).T.rename_axis("Series"),
    "Table 1",
    "Delay, dimension, largest Lyapunov exponent and window, from the training hours. We cap a window at 168 hours.",
)

# %% [markdown]
# ## How long should the windows be?
#
# The paper starts with a kernel ELM on the undecomposed load. It gives neither $C$ nor the width, so
# every machine in this chapter gets the same small search for them, separately for each horizon.

# %%
WIDTHS, COSTS = [2.0, 4.0, 8.0], [1e3, 1e5, 1e7]
GRID = list(
    product(WIDTHS, COSTS) if pairs == 9 else zip(WIDTHS, COSTS, strict=True)
)


def tuned(model, steps):
    learners = [replace(model.learner, width=w, cost=c) for w, c in GRID]
    return best([replace(model, learner=learner) for learner in learners], steps)


plain = Windowed(learner=Kernel(landmarks), load_window=25, temperature_window=26)
kelm = {steps: tuned(plain, steps) for steps in (1, 5, 7)}

WINDOWS = [2, 4, 8, 12, 16, 20, 22, 23, 24, 25, 26, 27, 28, 32, 40, 48]
by_load = {
    w: replace(kelm[1], load_window=w, temperature_window=24) for w in WINDOWS
}
by_weather = {w: replace(kelm[5], temperature_window=w) for w in WINDOWS if w >= 5}
load_curve = pd.DataFrame({w: validate(m, 1) for w, m in by_load.items()}).T
weather_curve = pd.DataFrame({w: validate(m, 5) for w, m in by_weather.items()}).T

# %% tags=["hide-input"]
METRICS = {"rmse": f"RMSE ({unit})", "mae": f"MAE ({unit})", "r2": "R²"}


def mark(axis, curve, best_window, other_window):
    axis.plot(curve, ".-", color="C1")
    axis.plot(best_window, curve[best_window], "*", color="C0", markersize=13)
    axis.plot(
        other_window, curve[other_window], "ko", fillstyle="none", markersize=13
    )


for label, curve, name, printed, held in [
    (
        "Fig. 1",
        load_curve,
        "Load",
        25,
        "1 step ahead, with 24 hours of temperature",
    ),
    (
        "Fig. 2",
        weather_curve,
        "Temperature",
        26,
        "5 steps ahead, with 25 hours of load",
    ),
]:
    figure, axes = plt.subplots(1, 3, figsize=(8, 2.6))
    for axis, (metric, title) in zip(axes, METRICS.items(), strict=True):
        winner = (
            curve[metric].idxmax() if metric == "r2" else curve[metric].idxmin()
        )
        mark(axis, curve[metric], winner, printed)
        axis.set(xlabel=f"{name} window (hours)", ylabel=title)
    page.figure(
        figure,
        label,
        f"Validation error against the {name.lower()} window, {held}. The star is our best "
        f"window, and the circle the paper's, {printed}.",
        alt=f"RMSE, MAE and R² against the {name.lower()} window. RMSE is least at "
        f"{curve.rmse.idxmin()} hours.",
    )

# %% [markdown]
# ## Giving the trailing protocol its best chance
#
# A trailing decomposition is least reliable at its end, which is just where a forecast begins. It
# would be unfair to try it only one way. We vary three things:
#
# - how many **hours** are decomposed;
# - whether a copy of the last day is appended first, to **extend** the end past the origin;
# - how the modes become a forecast: by the paper's **sum**; with a further model for the
#   **residual**; or by one **joint** model that reads all the parts and forecasts the load.
#
# The last two forms are ours, so they may also swap the chaos windows for day-long ones.
# Training rows are decomposed just as test rows are. A model that learned from smooth, whole-series
# modes would never have seen the ragged ends that it must forecast from.

# %%
chaos_windows = {
    "mode_windows": tuple(estimated[name] for name in MODES),
    "temperature_window": estimated["Temperature"],
}
WAYS = ["sum", "residual", "joint"]
chances, trailing = {}, {}
for steps, way in product((1, 7), WAYS):
    start = MultiGranular(
        learner=kelm[steps].learner, recombine=way, **chaos_windows
    )
    options = product([192 * 2**k for k in range(spans)], [False, True])
    models = [replace(start, span=span, extend=extend) for span, extend in options]
    chances[steps, way] = {
        (m.span, m.extend): validate(m, steps).rmse for m in models
    }
    chosen = best(models, steps)
    if way != "sum":
        day_long = replace(chosen, mode_windows=(24,) * 3, temperature_window=26)
        chosen = best([chosen, day_long], steps)
    trailing[steps, way] = tuned(chosen, steps)

# %% tags=["hide-input"]
table = pd.DataFrame(
    {f"{steps} h, {way}": found for (steps, way), found in chances.items()}
)
page.table(
    table.rename({False: "no", True: "yes"}, level=1).rename_axis(
        ["Hours", "Extended"]
    ),
    "Table S2",
    f"Validation RMSE ({unit}) of the trailing MG-KELM, 1 and 7 hours ahead. Each column's "
    "best goes on to the search for width and C, and then to the test.",
)

# %% [markdown]
# ### A window for each mode
#
# Now each mode is forecast on its own, one step ahead, with windows of many lengths. Under the
# trailing protocol a mode's true value is its last one in the decomposition made an hour later.

# %%
look_ahead = partial(WholeSeriesLookAhead, whole=known, span=192, **chaos_windows)
whole = {
    (steps, way): tuned(look_ahead(learner=Kernel(landmarks), recombine=way), steps)
    for steps, way in product((1, 7), WAYS)
}
PROTOCOLS = {"whole-series": whole, "trailing": trailing}
MODE_WINDOWS = sorted(
    {2, 4, 6, 9, 12, 18, 24, 36, 48, 72, *chaos_windows["mode_windows"]}
)


def mode_forecaster(model, data, days):
    """A function that forecasts one mode over the last days of the data."""
    model = on(data, model)
    split = data.dates.searchsorted(data.dates.unique()[-days])
    model.prepare(data[:split], Horizon(1, "h"))
    ends = np.arange(24 * model.lookback_days, len(data) + 1)
    parts = model.parts_before(data, ends, max(MODE_WINDOWS) + 1)
    origins = ends[:-1]
    weather = model.stacked(model.weather, data, Horizon(1, "h"), origins)
    late = origins >= split
    early = np.random.default_rng(0).permutation(np.flatnonzero(~late))[:examples]

    def forecast_mode(k, window, seed=0):
        inputs, target = [parts[:-1, k, -window - 1 :], *weather], parts[1:, k, -1:]
        predict = model.learner.learn(
            [i[early] for i in inputs], target[early], seed
        )
        error = predict([i[late] for i in inputs]) - target[late]
        return pd.Series(error[:, 0] * model.spreads_["load"], data.dates[split:])

    return forecast_mode


mode_curves = {}
for protocol, models in PROTOCOLS.items():
    errors = mode_forecaster(models[1, "sum"], known, VALIDATION_DAYS)
    mode_curves[protocol] = pd.DataFrame(
        {
            k: {w: np.sqrt(np.mean(errors(k, w) ** 2)) for w in MODE_WINDOWS}
            for k in range(3)
        }
    )

# %% tags=["hide-input"]
figure, axes = plt.subplots(2, 3, figsize=(8, 4.6), sharex=True)
for row, (protocol, found) in zip(axes, mode_curves.items(), strict=True):
    for k, axis in enumerate(row):
        mark(axis, found[k], found[k].idxmin(), estimated[MODES[k]])
        axis.set(title=f"{MODES[k]}, {protocol}", xscale="log")
        axis.set_xticks([2, 6, 24, 72], ["2", "6", "24", "72"])
figure.supxlabel("The mode's window (hours)", fontsize=10)
figure.supylabel(f"Validation RMSE of the mode ({unit})", fontsize=10)
page.figure(
    figure,
    "Fig. 5",
    "Each mode's error against its window. The star is the best window, and the circle the "
    "one from chaos analysis. Note how the scales of the two rows differ.",
    alt="Six curves of RMSE against window length: three modes under each of the two protocols.",
)

# %% [markdown]
# ## The comparison
#
# The paper's title says *kernel* ELM, but its experiment has an ELM of 100 units. We build both.

# %% tags=["hide-input"]
learners = {
    "ELM": "100 Gaussian units",
    "LSTM": "100 units, gradients clipped at 1",
    "KELM": "kernel ELM (our addition)",
}
rows = {
    prefix + name: {"Input": inputs, "Learner": learner}
    for name, learner in learners.items()
    for prefix, inputs in [("", "the load"), ("MG-", "each of three modes")]
}
page.table(
    pd.DataFrame(rows)
    .T.rename_axis("Arm")
    .set_index(["Input", "Learner"], append=True),
    "Table 2",
    "The arms of the experiment.",
)

# %%
lstm = Recurrent(units=100, epochs=epochs, max_examples=examples)
lstm_windows = {
    "mode_windows": tuple(min(estimated[name], longest) for name in MODES),
    "temperature_window": min(estimated["Temperature"], longest),
}
results = {}
for steps in (1, 7):
    arms = {
        ("none", "ELM"): tuned(replace(plain, learner=RandomUnits(100)), steps),
        ("none", "LSTM"): replace(plain, learner=lstm),
        ("none", "KELM"): kelm[steps],
    }
    for protocol, models in PROTOCOLS.items():
        summed = models[steps, "sum"]
        arms[protocol, "MG-ELM"] = tuned(
            replace(summed, learner=RandomUnits(100)), steps
        )
        arms[protocol, "MG-LSTM"] = replace(summed, learner=lstm, **lstm_windows)
        arms[protocol, "MG-KELM"] = summed
        arms[protocol, "MG-KELM, residual"] = models[steps, "residual"]
        arms[protocol, "MG-KELM, joint"] = models[steps, "joint"]
    results[steps] = {
        arm: forecast(model, steps, seeds=lstm_runs if "LSTM" in arm[1] else runs)
        for arm, model in arms.items()
    }


def trimmed_scores(forecasts):
    """The paper's rule: drop the best run and the worst, and average the rest."""
    scores = score(forecasts, by=["seed"]).sort_values("rmse")
    return (scores.iloc[1:-1] if len(scores) > 2 else scores).mean()


scores = {
    steps: pd.DataFrame({arm: trimmed_scores(run) for arm, run in found.items()}).T
    for steps, found in results.items()
}

# %% tags=["hide-input"]
first_day = series.dates[first_test] + pd.Timedelta(days=1)


def one_day(steps, protocol):
    arms = [
        ("none", "ELM"),
        ("none", "LSTM"),
        (protocol, "MG-ELM"),
        (protocol, "MG-LSTM"),
    ]
    lines = {"Actual": series.frame.load}
    lines |= {
        arm[1]: results[steps][arm].query("seed == 0").set_index("time").forecast
        for arm in arms
    }
    return (
        pd.DataFrame(lines)
        .tz_localize(None)
        .sort_index()
        .loc[str(first_day.date())]
    )


for steps, table_label, figure_label in [
    (1, "Table 3", "Fig. 6"),
    (7, "Table 4", "Fig. 7"),
]:
    ahead = "one step ahead" if steps == 1 else f"{steps} steps ahead"
    table = scores[steps][list(METRICS)].assign(
        r2=scores[steps].r2.map("{:.4f}".format)
    )
    table = table.rename({"whole-series": "whole-series (looks ahead)"}, level=0)
    page.table(
        table.rename(columns=METRICS).rename_axis(["Decomposition", "Arm"]),
        table_label,
        f"Test error {ahead}. Where there are three runs or more, the best and the worst are "
        "dropped and the rest averaged.",
    )
    panels = {
        "Whole-series decomposition (looks ahead)": one_day(steps, "whole-series"),
        "Trailing decomposition": one_day(steps, "trailing"),
    }
    page.figure(
        curves(panels, f"Load ({unit})"),
        figure_label,
        f"The second test day, each hour forecast {ahead} ({profile} profile, first run). The "
        "ELM and the LSTM are the same in both panels.",
        alt=f"A day of load and the four arms' forecasts {ahead}, under each protocol. "
        f"{table_label} gives their errors.",
    )

# %% [markdown]
# ### Three modes, and temperature left whole
#
# The paper makes two more choices without showing evidence. We vary each in the MG-KELM, 7 steps
# ahead. So that only one thing changes, every mode here has a window of 24 hours. Temperature is
# known up to the target hour, so under both protocols its decomposition ends there.

# %%
variants = {}
for protocol, models in PROTOCOLS.items():
    with_modes = {
        f"{count} modes": replace(
            models[7, "sum"], modes=count, mode_windows=(24,) * count
        )
        for count in (2, 3, 4, 5)
    }
    both = replace(with_modes["3 modes"], decompose_temperature=True)
    with_modes["3 modes, and of temperature too"] = both
    variants[protocol] = {
        name: forecast(model, 7, seeds=runs) for name, model in with_modes.items()
    }

# %% tags=["hide-input"]
columns = {
    protocol: {name: trimmed_scores(run).rmse for name, run in found.items()}
    for protocol, found in variants.items()
}
page.table(
    pd.DataFrame(columns).rename_axis("Decomposition"),
    "Table S3",
    f"Test RMSE ({unit}), 7 steps ahead.",
)

# %% [markdown]
# ## Verdicts
#
# A claim about the modes is judged under each protocol. Most rules use the *excess* of one model over
# another: how much larger its daily mean absolute error is on the test days, in per cent of the
# other's mean. "Best" and "little" get a margin of 5%, and "near" one of 10%. Each measurement is a
# mean over days and runs, with its 95% interval in brackets. A shortened window for the MG-LSTMs counts as
# cut training, even at the printed epochs. {doc}`/book/verdicts` gives the rules in full.

# %% tags=["hide-input"]
claim = partial(tested, own_data=False)
as_printed = epochs >= 150 and longest >= 168
lstm_claim = partial(claim, full_training=as_printed)


def daily(forecasts, power=1):
    return daily_losses(
        forecasts, (forecasts.forecast - forecasts.actual).abs() ** power
    )[""]


def window_claim(name, printed, models, curve, steps):
    chosen = curve.rmse.idxmin()
    losses = [
        daily(forecast(models[w], steps, seeds=runs)) for w in (printed, chosen)
    ]
    return claim(
        f"The best {name} window is {printed} hours.",
        "Its excess over the window that is best on validation",
        {f"Over {chosen} hours": excess(*losses)},
        below=5,
    )


exponents = {name: analyses[name].exponent for name in ["Load", *MODES]}
positive = [name for name, exponent in exponents.items() if (exponent or 0) > 0]
unlike_noise = [
    name
    for name in positive
    if not surrogate_range[name][0] <= exponents[name] <= surrogate_range[name][1]
]
claims = [
    window_claim("load", 25, by_load, load_curve, 1),
    window_claim("temperature", 26, by_weather, weather_curve, 5),
    checked(
        "The load and each mode have a positive Lyapunov exponent.",
        "All four exponents exist and are above 0. This is the paper's test of chaos.",
        f"Positive for: {', '.join(positive) or 'none'}.",
        passed=len(positive) == 4,
        own_data=False,
    ),
    checked(
        "The load and each mode are chaotic.",
        "All four exponents are positive, and outside the range of their 19 surrogates. Chaos "
        "needs at least this much; even this would not prove it.",
        f"Both are true for: {', '.join(unlike_noise) or 'none'}.",
        passed=len(unlike_noise) == 4,
        own_data=False,
    ),
]
mae = {
    steps: {arm: daily(run) for arm, run in found.items()}
    for steps, found in results.items()
}
mse = {arm: daily(run, power=2) for arm, run in results[1].items()}

for protocol, models in PROTOCOLS.items():
    under = (
        f"With {protocol} VMD{' (looks ahead)' * (protocol == 'whole-series')}, "
    )
    errors, found = (
        mode_forecaster(models[1, "sum"], series, TEST_DAYS),
        mode_curves[protocol],
    )
    choices = {
        "best": found.idxmin(),
        "shared": [found.sum(axis=1).idxmin()] * 3,
        "estimated": chaos_windows["mode_windows"],
    }
    by_mode = {
        (choice, k): pd.DataFrame({s: errors(k, w, s) for s in range(runs)})
        .abs()
        .groupby(level=0)
        .mean()
        for choice, windows in choices.items()
        for k, w in enumerate(windows)
    }
    total = {
        choice: sum(by_mode[choice, k] for k in range(3)) for choice in choices
    }

    elm, mg_elm, mg_lstm = (
        ("none", "ELM"),
        (protocol, "MG-ELM"),
        (protocol, "MG-LSTM"),
    )
    rivals = [elm, ("none", "LSTM"), mg_lstm]
    way = min(WAYS, key=lambda way: validate(models[7, way], 7).rmse)
    strongest = (protocol, "MG-KELM" if way == "sum" else f"MG-KELM, {way}")
    counts = {name: daily(run) for name, run in variants[protocol].items()}
    day = one_day(7, protocol)
    likeness = day.drop(columns="Actual").corrwith(day.Actual)

    claims += [
        claim(
            under + "the best window differs by mode.",
            "Summed over the modes, the excess of the best shared window over each mode's own best",
            {"Shared": excess(total["shared"], total["best"])},
            above=0,
        ),
        claim(
            under + "the estimated windows are near the best.",
            "For each mode, the estimated window's excess over the best on validation",
            {
                MODES[k]: excess(by_mode["estimated", k], by_mode["best", k])
                for k in range(3)
            },
            below=10,
        ),
        claim(
            under + "MG-ELM is more accurate than the ELM at 1 step.",
            "The ELM's excess over it",
            {"ELM": excess(mae[1][elm], mae[1][mg_elm])},
            above=0,
        ),
        lstm_claim(
            under + "MG-ELM is the best of the four arms at 1 step.",
            "Each other arm's excess over it, in absolute and in squared error (which decides both RMSE and R²),",
            {arm[1]: excess(mae[1][arm], mae[1][mg_elm]) for arm in rivals}
            | {
                f"{arm[1]}, squared": excess(mse[arm], mse[mg_elm])
                for arm in rivals
            },
            above=0,
        ),
        lstm_claim(
            under + "all four arms are worse at 7 steps than at 1.",
            "Each arm's excess at 7 steps over itself at 1",
            {arm[1]: excess(mae[7][arm], mae[1][arm]) for arm in [mg_elm, *rivals]},
            above=0,
        ),
        claim(
            under + "MG-ELM stays more accurate than the ELM at 7 steps.",
            "The ELM's excess over it",
            {"ELM": excess(mae[7][elm], mae[7][mg_elm])},
            above=0,
        ),
        lstm_claim(
            under + "MG-LSTM stays more accurate than the LSTM at 7 steps.",
            "The LSTM's excess over it",
            {"LSTM": excess(mae[7]["none", "LSTM"], mae[7][mg_lstm])},
            above=0,
        ),
        claim(
            under
            + "decomposing improves the kernel ELM at 7 steps, given its best chance.",
            "The plain KELM's excess over the form of MG-KELM that is best on validation",
            {
                f"Over the {way} form": excess(
                    mae[7]["none", "KELM"], mae[7][strongest]
                )
            },
            above=0,
        ),
        claim(
            under + "three modes suit the load.",
            "The excess of three modes over each other number",
            {
                f"Over {n}": excess(counts["3 modes"], counts[f"{n} modes"])
                for n in (2, 4, 5)
            },
            below=5,
        ),
        claim(
            under + "decomposing the temperature matters little.",
            "The excess of doing so over not doing so",
            {
                "Decomposed": excess(
                    counts["3 modes, and of temperature too"], counts["3 modes"]
                )
            },
            above=-5,
            below=5,
        ),
        described(
            under
            + "the plain ELM's curve at 7 steps is furthest from the load's shape.",
            "Correlation with the load on the day of Fig. 7: "
            + ", ".join(f"{name} {value:.3f}" for name, value in likeness.items())
            + ".",
        ),
    ]

rmse = scores[7].rmse
finding = (
    f"The paper does not say whether it decomposes before or after splitting. On {dataset}, 7 hours "
    f"ahead, a plain kernel ELM has an RMSE of {rmse['none', 'KELM']:.1f} {unit}. The paper's method "
    f"has {rmse['whole-series', 'MG-KELM']:.1f} if the whole series is decomposed, which looks "
    f"ahead, and {rmse['trailing', 'MG-KELM']:.1f} if only the past is."
)
if min(runs, lstm_runs) < 20:
    finding += f" The paper has 20 runs of each arm; here each ELM has {runs} and each LSTM {lstm_runs}."
if epochs < 150:
    finding += f" The LSTMs had {epochs} epochs, not the printed 150."
if max(chaos_windows["mode_windows"]) > longest:
    finding += f" The MG-LSTMs read at most {longest} hours, and the MG-ELMs up to {max(chaos_windows['mode_windows'])}."
page.verdicts(claims, finding)

# %% [markdown]
# Read the two halves together. A claim that holds only with whole-series VMD owes its support to the
# leak. That would be a finding about the protocol on this data, and not proof of what the authors did.
#
# ## Where the paper is silent
#
# | Point | What we chose |
# |---|---|
# | Whether the series is decomposed before or after the split | Both, side by side. |
# | Which country, and which 17,000 of the 20,400 or so hours that its dates span | The `dataset` parameter; the first 17,000. |
# | VMD's $\alpha$ | 2000, as is customary. The centres start evenly spaced, and the modes are not forced to sum to the load. |
# | What to do with the residual | The faithful arms drop it. Tables 3 and 4 also show a model for it. |
# | "Kernel ELM", or "100 hidden units" | Both. We read "100 hidden layers" as units, and centre them on random training rows. |
# | Kernel width and $C$ | Searched on validation data, for each arm and horizon. |
# | Equation 13's window holds $k + 1$ values | We follow it: a window of $T$ hours has both its ends, and so $T + 1$ values. |
# | Equation 14's $h$ is undefined | The temperature window ends at the target hour. |
# | The windows of the plain arms | The paper's best: 25 hours of load and 26 of temperature. |
# | The chaos analysis | On the training hours only, for both protocols. Mutual information has 16 bins and delays up to 168. A neighbour is false at a ratio of 15, and "few" is 1%. The dimension and exponent use the last 2,000 hours. Windows are capped at 168. |
# | Forecasting 7 steps | Directly, with one output for each step, and not by feeding forecasts back. |
# | The LSTM's "sigmoid activation" | That of its gates. The windows are two channels of one sequence. Adam at a rate of 0.005, in batches of 64; it gets no search. |
# | Which run is "best" and "worst" | By RMSE. The verdicts use all the runs. |
# | The day in Figs. 6 and 7 | The first test day whose every hour has a 7-step forecast. |

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: narrower filters
#
# Decompose the last 2,000 hours of `x` with $\alpha$ = 20, 2,000 and 200,000. What happens to the
# modes' periods, and to the residual?

# %% tags=["solution"]
for alpha in (20, 2000, 200_000):
    parts = vmd(x[-2000:], n_modes=3, alpha=alpha)
    left_over = (x[-2000:] - parts.modes.sum(axis=0)).var() / x[-2000:].var()
    periods = (1 / parts.frequencies).round(1).tolist()
    print(f"alpha {alpha}: periods {periods} h, residual {left_over:.1%}")
# Narrower filters pass less, so more of the variance is in no mode at all.

# %% [markdown]
# ### Exercise 2: too many modes
#
# Add two sines, with periods of 24 and 7 hours, and a little noise. Ask VMD for one, two and four
# modes. Can you tell the right number from the output?

# %% tags=["solution"]
t = np.arange(1680)
tones = np.sin(2 * np.pi * t / 24) + 0.5 * np.sin(2 * np.pi * t / 7)
tones += np.random.default_rng(0).normal(0, 0.1, len(t))
for count in (1, 2, 4):
    parts = vmd(tones, n_modes=count)
    periods, spreads = 1 / parts.frequencies, parts.modes.std(axis=1)
    print(f"{count}: periods {periods.round(1)}, sizes {spreads.round(2)}")
# VMD always gives as many modes as you ask for. A spare one is tiny, or shares
# a period with another.

# %% [markdown]
# ### Exercise 3: real chaos
#
# The logistic map $x_{t+1} = 4 x_t (1 - x_t)$ is chaotic, with an exponent of $\ln 2$. Estimate that
# with `chaos.lyapunov`, at a delay of 1 and a dimension of 2, following neighbours for 5 steps.
# Do the same for a few surrogates.
# Which result is evidence of chaos?

# %% tags=["solution"]
orbit = [0.3]
for _ in range(1999):
    orbit.append(4 * orbit[-1] * (1 - orbit[-1]))
orbit = np.array(orbit)
print(f"The map: {chaos.lyapunov(orbit, 1, 2, 5):.2f}; ln 2 is {np.log(2):.2f}")
for seed in range(3):
    print(f"Surrogate: {chaos.lyapunov(chaos.surrogate(orbit, seed), 1, 2, 5):.2f}")
# The surrogates are noise, and their exponents are positive too. So the sign is
# no evidence; only the difference from them is.

# %% [markdown]
# ### Exercise 4: a project on the edge
#
# Trailing VMD is least reliable at the end of its window, just where the forecast reads it.
# `MultiGranular` softens that by appending a copy of the last day. Can you do better, and does it
# then beat the plain kernel ELM?
#
# Hints:
#
# - Subclass it, and override `parts`. Try appending last week's day, or a forecast.
# - Compare with `validate`, and keep the test period for one last run.
# - Run the checks of {doc}`the next chapter <look-ahead>` on your model.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
