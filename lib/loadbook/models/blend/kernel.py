"""The blend's main member: a kernel machine for each hour of the origin and each lead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from loadbook.algorithms.robust_kernel import RobustKernel
from loadbook.models.blend.inputs import Rows

# How much each input may matter to the linear kernel and to the Gaussian one. These and the
# constants below were fitted to validation errors: the chapter on the blend says how.
SCALES = {
    "last step": (1.0, 0.045),
    "last hours": (0.33, 0.04),
    "last rise": (0.12, 0.06),
    "last day's rise": (0.2, 0),
    "last day": (0.16, 0.05),
    "level": (0.25, 0.1),
    "yesterday": (0.22, 0.04),
    "like days": (0.05, 0.02),
    "last week": (0.02, 0.02),
    "weekday": (0.09, 0.01),
    "kind": (0.2, 0.035),
    "yesterday's kind": (0.04, 0.02),
    "holiday": (0.04, 0.08),
    "day off": (0.28, 0.09),
    "bridge": (0.9, 0),
    "eve": (0.14, 0.05),
    "year's end": (0.3, 0.01),
    "feasts": (0.23, 0.14),
    "season": (0.09, 0.2),
    "half season": (0, 0.05),
    "T": (0.09, 0.13),
    "T, 3 hours": (0.2, 0.02),
    "T, 8 hours": (0.3, 0.13),
    "T, 3 days": (0, 0.09),
    "T just before": (0.11, 0.12),
    "T just after": (0.03, 0.16),
    "T of the day": (0.04, 0.12),
    "T at the origin": (0.08, 0.08),
    "T, last day": (0, 0.07),
    "T, last week": (0.02, 0.04),
    "warming": (0, 0.14),
    "warming in a day": (0, 0.03),
}


@dataclass(frozen=True)
class Kernel:
    """A sum of three: linear, to extrapolate; Gaussian, for interactions; and one over time.

    The last says that errors are alike from day to day, over months, and at one time of year.
    """

    gaussian: float = 2.0
    drift: float = 1.0
    ridge: float = 0.0104


class Machine:
    def __init__(self, kernel: Kernel, lead: int) -> None:
        # Further ahead, more is left to interactions, to drift and to chance.
        reach = min(lead + 1, 36) / 12
        self.gaussian, self.drift = kernel.gaussian * reach**0.5, kernel.drift * reach**0.45
        self.least_ridge = kernel.ridge * reach**0.2

    def fit(self, rows: Rows, y: np.ndarray) -> Self:
        self.scales_ = np.array([SCALES[name] for name in rows.names]).T
        is_temperature = np.char.startswith(rows.names, "T")
        self.bent_ = is_temperature & (self.scales_[0] > 0)
        self.centre_ = self._linear(rows).mean(axis=0)
        self.training_ = self._inputs(rows)
        self.solver_ = RobustKernel().fit(self._gram(*[self.training_] * 2), y, self.ridge(rows))
        return self

    def predict(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The forecasts, and the covariance of their errors."""
        inputs = self._inputs(rows)
        cross = self._gram(inputs, self.training_)
        return self.solver_.predict(cross), self.solver_.covariance(
            cross, self._gram(inputs, inputs)
        )

    def ridge(self, rows: Rows) -> np.ndarray:
        return self.least_ridge * (1 + 2.5 * rows.named("holiday"))  # no two holidays are alike

    def _linear(self, rows: Rows) -> np.ndarray:
        """Temperatures enter as broken lines, with knots near the quintiles of a normal curve."""
        bent, scales = rows.inputs[:, self.bent_], self.scales_[0, self.bent_]
        hinges = [np.maximum(bent - knot, 0) * scales for knot in (-0.9, -0.3, 0.3, 0.9)]
        return np.hstack([rows.inputs * self.scales_[0], *hinges])

    def _inputs(self, rows: Rows) -> tuple[np.ndarray, ...]:
        days = (rows.time - (rows.start + rows.lead) / 24).round().astype("int32")
        return self._linear(rows) - self.centre_, rows.inputs * self.scales_[1], days

    def _gram(self, first: tuple[np.ndarray, ...], second: tuple[np.ndarray, ...]) -> np.ndarray:
        (u, v, days), (other_u, other_v, other_days) = first, second
        gram = 2 * v @ other_v.T
        gram -= (v**2).sum(axis=1)[:, None] - np.log(self.gaussian + 1e-30)
        gram -= (other_v**2).sum(axis=1)
        np.exp(gram, out=gram)
        gram += u @ other_u.T

        apart = np.abs(days[:, None] - other_days)
        lag = np.arange(apart.max() + 1)
        from_anniversary = np.abs((lag + 182) % 365.25 - 182)
        alike = 0.015 * np.exp(-lag / 1.3) + 0.03 * np.exp(-lag / 300)
        alike += 0.007 * np.exp(-from_anniversary / 24)
        gram += (1 + self.drift * alike).take(apart)
        return gram


def in_threads(tasks: Iterable[Callable[[], Any]]) -> list[Any]:
    with threadpool_limits(1):  # the tasks take a core each
        return Parallel(-1, require="sharedmem")(delayed(task)() for task in tasks)
