"""The task of Shi et al.: from an image of four weeks' load to the load ahead, regime by regime."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from loadbook.errors import LoadbookError
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.series import LoadSeries
from loadbook.windows import Windows, lacks_weather, training_origins, windows

SIDE = 28
MIN_REGIME_DAYS = 60  # a regime with fewer learns from all days
MIN_DAYS = 14


@dataclass(frozen=True)
class Regime:
    """Days of similar operating conditions. A day off is a weekend day or a holiday."""

    day_off: bool | None = None
    months: tuple[int, ...] = tuple(range(1, 13))

    def holds(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        day_off = inputs["weekend"] + inputs["holiday"] > 0
        right_kind = True if self.day_off is None else day_off == self.day_off
        return np.isin(inputs["month"], self.months) & right_kind


WORKDAYS, WEEKENDS = Regime(day_off=False), Regime(day_off=True)


class Scene(NamedTuple):
    """All that a learner sees of some origins."""

    images: np.ndarray  # (origins, 28, 28)
    known: np.ndarray  # (origins, steps, inputs): the step, calendar and temperature
    days: np.ndarray  # (origins,): when each begins, for folds
    ends: np.ndarray  # (origins,): when each ends

    @property
    def pixels(self) -> np.ndarray:
        return self.images.reshape(len(self.images), -1)

    def at(self, origins: np.ndarray) -> "Scene":
        return Scene(*(part[origins] for part in self))


class ImageLearner(Protocol):
    """Its target is (origins, steps), and NaN where the load was not observed."""

    def fit(self, scene: Scene, target: np.ndarray, seed: int) -> Self: ...

    def predict(self, scene: Scene) -> np.ndarray: ...


@dataclass(kw_only=True)
class FromImage(Forecaster):
    """Fits a copy of the learner for each regime, on at most ``max_examples`` origins.

    An origin goes to the first regime that holds for it, or else to the last. The target is the
    change from the last observed day, since trees cannot leave the range that they have seen.
    """

    learner: ImageLearner
    regimes: tuple[Regime, ...] = (WORKDAYS, WEEKENDS)
    max_examples: int = 2000
    seed: int = 0

    min_history_days: ClassVar[int] = 56

    @property
    def lookback_days(self) -> int:
        return SIDE + 1

    @property
    def weather_days(self) -> int:
        return 1

    def fit(self, history: LoadSeries, horizon: Horizon) -> Self:
        observed = history.frame.drop(columns="holiday")
        self.means_, self.spreads_ = observed.mean(), observed.std().replace(0, 1)
        steps = np.arange(horizon.steps(history))
        origins = training_origins(history, horizon, horizon.origins(history), self.lookback_days)
        origins = origins[~lacks_weather(history, horizon, origins, self.weather_days)]
        origins = origins[np.isfinite(history.load[origins[:, None] + steps]).any(axis=1)]
        if history.dates[origins].nunique() < MIN_DAYS:
            raise LoadbookError(
                f"{history.name}: fewer than {MIN_DAYS} days have load and temperature, "
                f"and {self.lookback_days} days of history before them."
            )
        self.learners_ = []
        for regime in self.regimes:
            alike = origins[regime.holds(history.inputs)[origins]]
            if history.dates[alike].nunique() < MIN_REGIME_DAYS:
                alike = origins
            alike = np.sort(np.random.default_rng(0).permutation(alike)[: self.max_examples])
            scenes, bases = [], []
            for batch in windows(history, horizon, alike, self.lookback_days):
                scenes.append(self.scene(batch))
                bases.append(batch.lagged_load(1))
            scene = Scene(*map(np.concatenate, zip(*scenes, strict=True)))
            change = history.load[alike[:, None] + steps] - np.concatenate(bases)
            target = change / self.spreads_["load"]
            self.learners_.append(deepcopy(self.learner).fit(scene, target, self.seed))
        return self

    def predict(self, windows: Windows) -> np.ndarray:
        return windows.lagged_load(1) + self.ask(windows, lambda one, scene: one.predict(scene))

    def ask(self, windows: Windows, question: Callable[[Any, Scene], np.ndarray]) -> np.ndarray:
        """The answer of each origin's own learner, in units of load."""
        holds = [regime.holds(windows.future)[:, 0] for regime in self.regimes]
        chosen = np.select(holds, range(len(holds)), default=len(holds) - 1)
        scene, answers = self.scene(windows), np.empty(windows.shape)
        for regime in np.unique(chosen):
            answers[chosen == regime] = question(self.learners_[regime], scene.at(chosen == regime))
        return answers * self.spreads_["load"]

    def scene(self, windows: Windows) -> Scene:
        days = windows.future["trend"][:, 0]
        ends = days + windows.shape[1] / windows.steps_per_day
        return Scene(self.images(windows), self.known(windows), days, ends)

    def images(self, windows: Windows) -> np.ndarray:
        """A row for each of the last 28 days: its 24 hourly means, after the 4 before them."""
        load = windows.past["load"]
        hourly = load.reshape(len(load), -1, windows.steps_per_day // 24).mean(axis=2)
        images = sliding_window_view(hourly[:, 48 - SIDE :], SIDE, axis=1)[:, ::24]
        return (images - images.mean(axis=(1, 2), keepdims=True)) / self.spreads_["load"]

    def known(self, windows: Windows) -> np.ndarray:
        """Each step's inputs, all of about unit size."""
        future, steps = windows.future, windows.shape[1]
        turn = 2 * np.pi * future["hour"] / 24
        columns = [
            np.broadcast_to(np.arange(steps) / steps, windows.shape),
            np.sin(turn),
            np.cos(turn),
            future["weekday"] / 3,
            np.cos(2 * np.pi * (future["month"] - 1) / 12),
            *(np.maximum(day["weekend"], day["holiday"]) for day in [future, _base_day(windows)]),
        ]
        if "temperature" in future:
            then, ahead = (
                (values - self.means_["temperature"]) / self.spreads_["temperature"]
                for values in (windows.lagged("temperature", 1), future["temperature"])
            )
            columns += [then, ahead, ahead - then]
        return np.stack(columns, axis=-1).astype("float32")


def _base_day(windows: Windows) -> dict[str, np.ndarray]:
    return {name: windows.lagged(name, 1) for name in ("weekend", "holiday")}
