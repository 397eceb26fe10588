"""Chronos-2, a pretrained model from Amazon. It needs the ``chronos`` extra."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from math import ceil
from typing import Any, Self

import numpy as np

from loadbook.errors import LoadbookError
from loadbook.forecaster import QUANTILES, Forecaster
from loadbook.horizon import Horizon
from loadbook.series import LoadSeries
from loadbook.windows import Windows


@dataclass(kw_only=True)
class Chronos2(Forecaster):
    """Reads the last ``context`` steps, with temperature and days off. It is not trained.

    ``weights`` is a name on Hugging Face, or a folder.
    """

    context: int = 2048
    weights: str = "amazon/chronos-2"

    @property
    def lookback_days(self) -> int:
        return ceil(self.context / self.steps_per_day_)

    @property
    def needed_days(self) -> int:
        return 1  # it takes NaN as missing

    def fit(self, history: LoadSeries, horizon: Horizon) -> Self:
        self.steps_per_day_ = history.steps_per_day
        return self

    def predict(self, windows: Windows) -> np.ndarray:
        return self.predict_with_quantiles(windows)[..., 0]

    def predict_with_quantiles(self, windows: Windows) -> np.ndarray:
        past, future = _covariates(windows.past), _covariates(windows.future)
        tasks = [
            {
                "target": load[-self.context :],
                "past_covariates": {name: past[name][row, -self.context :] for name in past},
                "future_covariates": {name: future[name][row] for name in future},
            }
            for row, load in enumerate(windows.past["load"])
        ]
        # Small batches bound the memory.
        forecasts, _ = _pipeline(self.weights).predict_quantiles(
            tasks, windows.shape[1], [0.5, *QUANTILES.values()], batch_size=24
        )
        return np.concatenate(forecasts)


def _covariates(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    weather = {name: inputs[name] for name in inputs if name == "temperature"}
    return weather | {"day_off": np.maximum(inputs["weekend"], inputs["holiday"])}


@cache
def _pipeline(weights: str) -> Any:
    if not find_spec("chronos"):
        raise LoadbookError('chronos-2 needs its extra: in a clone, run pip install ".[chronos]".')
    from chronos import Chronos2Pipeline

    return Chronos2Pipeline.from_pretrained(weights)
