"""One fit and its forecasts: the unit that is cached and recorded."""

import time
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from loadbook import environment
from loadbook.forecaster import QUANTILES, Forecaster
from loadbook.horizon import Horizon
from loadbook.origins import fit_before, targets, with_quantiles
from loadbook.series import LoadSeries
from loadbook.windows import lacks_weather


class Result(NamedTuple):
    forecasts: np.ndarray  # a row for each step: the forecast, and any quantiles of the model's own
    seconds: float
    device: str


@dataclass(frozen=True)
class Job:
    """Fit a model before position ``start``, then forecast from every origin to the end."""

    model: Forecaster
    series: LoadSeries
    horizon: Horizon
    start: int

    def candidates(self) -> np.ndarray:
        return self.horizon.origins(self.series, self.start)

    @property
    def origins(self) -> np.ndarray:
        """The candidates that have the temperature that the model needs."""
        origins = self.candidates()
        return origins[~lacks_weather(self.series, self.horizon, origins, self.model.weather_days)]

    @property
    def history_days(self) -> int:
        """The days' worth of complete steps that the fit gets."""
        return self.series.complete[: self.start].sum() // self.series.steps_per_day

    def rehearsal(self) -> "Job":
        """The job that forecasts the history's last 8 weeks, but at most a quarter of it."""
        history = self.series[: self.start]
        days = history.dates[history.complete].unique()
        first = days[-int(np.clip(len(days) // 4, 1, 56))]
        return Job(self.model, history, self.horizon, int(history.dates.searchsorted(first)))

    def run(self) -> Result:
        began = time.perf_counter()
        fitted = fit_before(self.model, self.series, self.horizon, self.start)
        forecasts = with_quantiles(fitted, self.series, self.horizon, self.origins)
        return Result(forecasts, time.perf_counter() - began, environment.device())

    def table(self, forecasts: np.ndarray) -> pd.DataFrame:
        names = ["forecast", *(f"own_{name}" for name in QUANTILES)]
        columns = dict(zip(names, forecasts.T, strict=False))
        return targets(self.series, self.horizon, self.origins).assign(**columns)

    def description(self, settings: dict[str, Any] | None = None) -> dict[str, Any] | None:
        """All that decides the result, given our code; None if other code has a part in it."""
        try:
            settings = settings or _settings(self.model)
        except TypeError:
            return None
        return {
            "settings": settings,
            "series": self.series.name,
            "data": self.series.digest,
            "start": self.series.time[self.start].isoformat(),
            "horizon": str(self.horizon),
        }


class Store(Protocol):
    """Gives a job's result, and runs the job only if it must."""

    def result(self, job: Job) -> Result: ...


def _settings(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [_settings(item) for item in value]
    if isinstance(value, LoadSeries):
        return value.digest
    if is_dataclass(value) and type(value).__module__.startswith("loadbook."):
        settings = {field.name: _settings(getattr(value, field.name)) for field in fields(value)}
        return {"model": type(value).__name__, **settings}
    raise TypeError(f"{value!r} is not known by its settings alone.")
