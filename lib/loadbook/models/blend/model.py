"""The default model: kernel machines, a network and trees, corrected by their recent errors."""

from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import Self

import numpy as np

from loadbook.algorithms.weights import optimal_weights
from loadbook.errors import LoadbookError
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.models.blend.inputs import DAYS, Rows
from loadbook.models.blend.kernel import Kernel, Machine, in_threads
from loadbook.models.blend.members import Network, Trees
from loadbook.models.blend.recent import Recent
from loadbook.models.blend.units import Units
from loadbook.series import HOUR, LoadSeries
from loadbook.windows import Windows, lacks_weather, windows

LEADS = 1000  # a machine's key is the origin's hour × LEADS + its lead


@dataclass(kw_only=True)
class Blend(Forecaster):
    """Forecasts the log of the load, less its mean over the day before the origin.

    It learns from the last ``max_days``, or fewer for a horizon beyond a day. Each forecast is
    corrected by the errors of the last ``feedback_days`` that came after the fit.
    With no ``updates`` there is no network, and with no ``trees`` no trees. ``trust`` is the share
    of the members' weights that comes from this series' own held-out errors.
    """

    kernel: Kernel = field(default_factory=Kernel)
    max_days: int = 1280
    feedback_days: int = 42
    updates: int = 1500
    trees: int = 120
    trust: float = 0.2
    seed: int = 0

    @property
    def lookback_days(self) -> int:
        return DAYS + self.feedback_days + 2

    @property
    def needed_days(self) -> int:
        return DAYS

    def fit(self, history: LoadSeries, horizon: Horizon) -> Self:
        self.units_ = Units.of(history)
        rows, y = self._examples(history, horizon)
        self.end_ = history.inputs["trend"][-1]
        keys, counts = np.unique(LEADS * rows.start + rows.lead, return_counts=True)
        self.keys_ = keys[counts > np.median(counts) / 10]  # a clock change makes rare ones
        own = self._groups(rows)

        # Neighbouring days are alike, so they are held out together: three days in each 25.
        dates = np.unique(rows.time.astype(int), return_inverse=True)[1]
        held = (dates.max() - dates) % 25 > 21
        self.others_: list[Network | Trees] = [Network(self.updates, self.seed)] * bool(
            self.updates
        )
        self.others_ += [Trees(self.trees, self.seed)] * bool(self.trees)
        self.machines_ = {key: Machine(self.kernel, key % LEADS) for key in own}
        in_threads(
            [partial(member.fit, rows[~held], y[~held]) for member in self.others_]
            + [partial(self.machines_[key].fit, rows[at], y[at]) for key, at in own.items()]
        )
        errors = np.empty_like(y)
        for key, at in own.items():
            errors[at] = self.machines_[key].solver_.errors_
        others = [y[held] - member.predict(rows[held]) for member in self.others_ if held.any()]
        self.weights_ = self._weights([errors[held], *others])
        return self

    def predict(self, windows: Windows) -> np.ndarray:
        windows = self.units_.applied(windows)
        now = Rows.read(windows)
        since = self.end_ if self.feedback_days else np.inf
        recent = Recent.before(windows, now, self.feedback_days or 1, since)
        rows = Rows.joined([now, recent.rows])
        others = zip(self.weights_[1:], self.others_, strict=True)
        forecasts = sum((weight * member.predict(rows) for weight, member in others), rows.base)

        def finish(machine: Machine, own: np.ndarray) -> None:
            change, covariance = machine.predict(rows[own])
            forecasts[own] += self.weights_[0] * change
            targets = own[own < len(now.time)]
            sources = len(now.time) + recent.sources[targets]
            errors = recent.load[targets] - forecasts[sources]
            errors[~np.isin(sources, own)] = np.nan
            places = own.searchsorted(np.column_stack([targets, sources])).clip(max=len(own) - 1)
            ridge = machine.ridge(rows[own])
            forecasts[targets] += machine.solver_.correction(covariance, places, errors, ridge)

        forecasts, groups = forecasts.copy(), self._groups(rows).items()
        in_threads(partial(finish, self.machines_[key], own) for key, own in groups)
        logs = forecasts[: len(now.time)].reshape(windows.shape[0], -1)[:, : windows.shape[1]]
        return self.units_.load(logs)

    def _groups(self, rows: Rows) -> dict[int, np.ndarray]:
        """Each machine's rows: those with its key or, failing that, the nearest key."""
        keys, which = np.unique(LEADS * rows.start + rows.lead, return_inverse=True)
        nearest = self.keys_[np.abs(keys[:, None] - self.keys_).argmin(axis=1)][which]
        return {key: np.flatnonzero(nearest == key) for key in np.unique(nearest)}

    def _examples(self, history: LoadSeries, horizon: Horizon) -> tuple[Rows, np.ndarray]:
        origins = self._origins(history, horizon)
        batches = windows(history, horizon, origins, DAYS)
        rows = Rows.joined([Rows.read(self.units_.applied(batch)) for batch in batches])
        steps = origins[:, None] + np.arange(rows.base.size // len(origins))
        within = steps < horizon.ends(history, origins)[:, None]
        load = np.r_[history.load, np.nan][steps.clip(max=len(history))]
        y = self.units_.log(load).reshape(rows.base.shape) - rows.base
        known = (within.reshape(y.shape) & np.isfinite(y)).any(axis=1)
        rows, y = rows[known], y[known]
        return rows, np.where(np.isnan(y), np.nanmean(y, axis=1, keepdims=True), y)

    def _origins(self, history: LoadSeries, horizon: Horizon) -> np.ndarray:
        origins = horizon.origins(history)
        origins = origins[
            origins >= np.isfinite(history.load).argmax() + DAYS * history.steps_per_day
        ]
        origins = origins[~lacks_weather(history, horizon, origins, DAYS)]
        origins = origins[np.isfinite(history.load[origins])]
        if not len(origins):
            raise LoadbookError(f"{history.name}: every stretch of the history has too many gaps.")
        # Origins within one hour share their machines, which learn from one of them each day.
        origins = np.random.default_rng(0).permutation(origins)
        hours = history.time[origins].tz_localize(None).floor("h")
        origins = origins[np.unique(hours, return_index=True)[1]]
        # A machine's memory is the square of its rows, so more machines get fewer each.
        starts, leads = hours.hour.nunique(), ceil(horizon.steps(history) * history.step / HOUR)
        days = round(self.max_days * min(1, 25 / (starts * leads)) ** 0.5)
        return origins[-days * starts :]

    def _weights(self, errors: list[np.ndarray]) -> np.ndarray:
        """The usual weights, moved towards the optimal ones for these held-out errors."""
        usual = np.array([0.85, 0.1, 0.05])[[True, bool(self.updates), bool(self.trees)]]
        if len(errors) < 2:
            return usual / usual.sum()
        table = np.column_stack([member.ravel() for member in errors])
        # Scaled so that the squared errors, which the weights minimise, act like absolute ones.
        own = optimal_weights(table / np.sqrt(np.abs(table).mean(axis=1, keepdims=True) + 1e-12))
        return self.trust * own.clip(0) / own.clip(0).sum() + (1 - self.trust) * usual / usual.sum()
