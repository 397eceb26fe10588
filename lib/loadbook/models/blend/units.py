"""The units in which the blend sees a series, whatever its own."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from loadbook.series import LoadSeries
from loadbook.windows import Windows


@dataclass(frozen=True)
class Units:
    """Load becomes its logarithm, in units of its usual change. Temperature is standardised.

    The logarithm is ``arcsinh(load / bend)``, which bends near zero so as to exist for any load.
    """

    bend: float
    middle: float
    change: float
    temperature: tuple[float, float]

    @classmethod
    def of(cls, history: LoadSeries) -> Self:
        observed = history.load[np.isfinite(history.load)]
        # For a load that often reaches zero, a wide bend keeps the scale nearly linear.
        bend = (np.abs(observed).mean() or 1) * (0.1 if np.quantile(observed, 0.02) > 0 else 3)
        logs = np.arcsinh(history.filled_load / bend)
        logs, two_days = logs[np.isfinite(logs)], 2 * history.steps_per_day
        change = 0.8 * np.sqrt(np.mean(np.square(logs[two_days:] - logs[:-two_days])))
        weather = history.frame.get("temperature", history.frame["load"] * 0)
        return cls(bend, logs.mean(), max(change, 1e-4), (weather.mean(), weather.std() or 1))

    def log(self, load: np.ndarray) -> np.ndarray:
        return (np.arcsinh(load / self.bend) - self.middle) / self.change

    def load(self, logs: np.ndarray) -> np.ndarray:
        return self.bend * np.sinh(self.middle + self.change * logs)

    def applied(self, windows: Windows) -> Windows:
        past, future = windows.past | {"load": self.log(windows.past["load"])}, dict(windows.future)
        mean, spread = self.temperature
        for inputs in (past, future) if "temperature" in future else ():
            inputs["temperature"] = (inputs["temperature"] - mean) / spread
        return replace(windows, past=past, future=future)
