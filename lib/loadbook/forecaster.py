"""The one interface that every model has."""

from abc import ABC, abstractmethod
from copy import copy
from typing import ClassVar, Self

import numpy as np

from loadbook.horizon import Horizon
from loadbook.series import LoadSeries
from loadbook.windows import Windows

QUANTILES = {"q05": 0.05, "q10": 0.1, "q25": 0.25, "q75": 0.75, "q90": 0.9, "q95": 0.95}


class Forecaster(ABC):
    """Fitted once on a history, then asked for many origins at once.

    Our models are dataclasses whose fields are their settings. As in scikit-learn,
    what ``fit`` learns goes in attributes that end in an underscore.
    """

    min_history_days: ClassVar[int] = 28

    @property
    def lookback_days(self) -> int:
        """How many days of the past ``predict`` is given."""
        return 7

    @property
    def needed_days(self) -> int:
        """How many of those must lie within the series. The rest may be NaN."""
        return self.lookback_days

    @property
    def weather_days(self) -> int:
        """How many of those days it needs the temperature of."""
        return self.needed_days

    @abstractmethod
    def fit(self, history: LoadSeries, horizon: Horizon) -> Self:
        """Learn from a history that ends before the first origin."""

    @abstractmethod
    def predict(self, windows: Windows) -> np.ndarray:
        """Forecast each origin from its own row alone. The result has ``windows.shape``."""

    def predict_with_quantiles(self, windows: Windows) -> np.ndarray:
        """On a last axis, the forecast and then, if the model has its own, the ``QUANTILES``."""
        return self.predict(windows)[..., None]

    def seeded(self, seed: int) -> Self:
        """A copy with another seed, if the model has one."""
        model = copy(self)
        if hasattr(model, "seed"):
            model.seed = seed
        return model
