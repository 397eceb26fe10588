"""All that a model may see at an origin, the first interval not yet observed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from loadbook.errors import LoadbookError
from loadbook.horizon import Horizon
from loadbook.series import LoadSeries

BATCH, BATCH_STEPS = 512, 2**21  # the most origins and steps at a time, which bounds the memory


@dataclass(frozen=True)
class Windows:
    """Copies of the data around many origins, with one row for each origin.

    ``past`` holds the load and the series' inputs for the steps before the origin, and
    ``filled``, which is 1 where that load was not observed.
    ``future`` holds the inputs alone, from the origin to the end of the horizon.
    """

    past: dict[str, np.ndarray]
    future: dict[str, np.ndarray]
    steps_per_day: int

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of a forecast: (origins, steps)."""
        return self.future["hour"].shape

    def lagged_load(self, days: int, extra_steps: int = 0) -> np.ndarray:
        """The load ``days`` (and ``extra_steps``) before each step of the horizon.

        Where that is not yet observed, the latest load at the same time of day stands in.
        """
        return self.lagged("load", days, extra_steps)

    def lagged(self, name: str, days: int, extra_steps: int = 0) -> np.ndarray:
        """The same as :meth:`lagged_load`, for any entry of ``past``."""
        ahead = np.arange(self.shape[1])
        days_back = np.maximum(days, ahead // self.steps_per_day + 1)
        return self.past[name][:, ahead - days_back * self.steps_per_day - extra_steps]

    def steps_back(self, days: np.ndarray) -> np.ndarray:
        """For each origin, the steps back to its time on the clock on each of these days before."""
        steps = days * self.steps_per_day
        late = (self.past["hour"][:, -steps] - self.future["hour"][:, :1] + 12) % 24 - 12
        return steps + np.nan_to_num(late * self.steps_per_day / 24).round().astype(int)

    def earlier(self, rows: np.ndarray, steps_back: np.ndarray, lookback_days: int) -> "Windows":
        """The windows of origins that lie ``steps_back`` before those of these rows."""
        lookback, starts = (
            lookback_days * self.steps_per_day,
            self.past["load"].shape[1] - steps_back,
        )
        past, future = {}, {}
        for name, values in self.past.items():
            past[name] = sliding_window_view(values, lookback, axis=1)[rows, starts - lookback]
            if name in self.future:
                both = np.hstack([values, self.future[name]])
                future[name] = sliding_window_view(both, self.shape[1], axis=1)[rows, starts]
        return Windows(past, future, self.steps_per_day)


def windows(
    series: LoadSeries, horizon: Horizon, origins: np.ndarray, lookback_days: int
) -> Iterator[Windows]:
    """Yield the origins' windows, a batch at a time. Steps before the series are NaN."""
    lookback = lookback_days * series.steps_per_day
    observed = {"load": series.filled_load, "filled": np.isnan(series.load), **series.inputs}
    observed = {name: np.r_[np.full(lookback, np.nan), values] for name, values in observed.items()}
    # A model makes about a hundred numbers for each step ahead.
    size = int(np.clip(BATCH_STEPS // (lookback + 100 * horizon.steps(series)), 1, BATCH))
    for batch in np.split(origins, range(size, len(origins), size)):
        before = batch[:, None] + np.arange(lookback)
        # A day shorter than the longest repeats its last step, rather than show the next day's.
        last = horizon.ends(series, batch)[:, None] - 1
        ahead = np.minimum(batch[:, None] + np.arange(horizon.steps(series)), last)
        yield Windows(
            past={name: values[before] for name, values in observed.items()},
            future={name: values[ahead] for name, values in series.foreseen.items()},
            steps_per_day=series.steps_per_day,
        )


def lacks_weather(
    series: LoadSeries, horizon: Horizon, origins: np.ndarray, lookback_days: int
) -> np.ndarray:
    """Which origins' windows hold a temperature that is missing and could not be filled."""
    unknown = np.flatnonzero(np.isnan(series.inputs.get("temperature", [])))
    starts = origins - lookback_days * series.steps_per_day
    return unknown.searchsorted(starts) < unknown.searchsorted(horizon.ends(series, origins))


def training_origins(
    history: LoadSeries, horizon: Horizon, origins: np.ndarray, lookback_days: int
) -> np.ndarray:
    """Those origins whose windows and targets lie wholly in the history."""
    earliest = np.isfinite(history.load).argmax() + lookback_days * history.steps_per_day
    origins = origins[(origins >= earliest) & (origins + horizon.steps(history) <= len(history))]
    if not len(origins):
        raise LoadbookError(f"{history.name}: the history is too short for one training example.")
    return origins


def examples(
    history: LoadSeries,
    horizon: Horizon,
    origins: np.ndarray,
    lookback_days: int,
    features: Callable[[Windows], np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Training inputs and targets, from the ``training_origins`` among these.

    Targets have the shape (origins, steps), and are NaN where the load was not observed.
    """
    origins = training_origins(history, horizon, origins, lookback_days)
    inputs = [features(batch) for batch in windows(history, horizon, origins, lookback_days)]
    return np.concatenate(inputs), history.load[
        origins[:, None] + np.arange(horizon.steps(history))
    ]
