"""The LSTM forecaster of Chen et al."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from sklearn.preprocessing import MinMaxScaler

from loadbook.errors import LoadbookError
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.series import LoadSeries
from loadbook.windows import Windows, examples

KNOWN = ("temperature", "month", "day", "hour", "weekday", "weekend", "holiday")


@dataclass(kw_only=True)
class LSTM(Forecaster):
    """Reads the last ``length`` hours, and gives the whole horizon at once.

    With ``sees_target_day``, the temperature and calendar channels run one horizon ahead of
    the load, so that the sequence ends with those of the steps to forecast.
    Training examples start at each origin, or ``stride_hours`` apart if that is given.
    """

    length: int = 168
    units: tuple[int, ...] = (50, 100)
    learning_rate: float = 0.01
    epochs: int = 20
    batch_size: int = 16
    sees_target_day: bool = True
    stride_hours: int | None = None
    max_examples: int = 2000
    seed: int = 0

    @property
    def lookback_days(self) -> int:
        return ceil(self.length / 24)

    def fit(self, history: LoadSeries, horizon: Horizon) -> Self:
        from loadbook.algorithms.lstm import StackedLSTM  # Numba is slow to import

        origins = horizon.origins(history)
        if self.stride_hours:
            stride = self.stride_hours * history.steps_per_day // 24
            origins = np.arange(origins[0], len(history), stride)
        origins = np.random.default_rng(self.seed).permutation(origins)[: self.max_examples]
        sequences, load = examples(history, horizon, origins, self.lookback_days, self.sequences)
        known = np.isfinite(load).any(axis=1) & np.isfinite(sequences).all(axis=(1, 2))
        if not known.any():
            raise LoadbookError(f"{history.name}: the history has no example for the LSTM.")
        sequences, load = sequences[known], load[known]

        self.input_scaler_ = MinMaxScaler().fit(sequences.reshape(-1, sequences.shape[-1]))
        self.load_scaler_ = MinMaxScaler().fit(load.reshape(-1, 1))
        self.network_ = StackedLSTM(
            self.units, self.learning_rate, self.epochs, self.batch_size, self.seed
        ).fit(_scale(sequences, self.input_scaler_), _scale(load, self.load_scaler_))
        return self

    def predict(self, windows: Windows) -> np.ndarray:
        scaled = self.network_.predict(_scale(self.sequences(windows), self.input_scaler_))
        return (scaled - self.load_scaler_.min_) / self.load_scaler_.scale_

    def sequences(self, windows: Windows) -> np.ndarray:
        """The network's input, of shape (origins, length, channels)."""
        known = {name: windows.past[name] for name in KNOWN if name in windows.past}
        channels = [windows.past["load"]]
        if "temperature" in known and self.sees_target_day:
            channels.append(known["temperature"])  # the weather that came with that load
        for name, past in known.items():
            channels.append(
                np.hstack([past, windows.future[name]]) if self.sees_target_day else past
            )
        steps = self.length * windows.steps_per_day // 24
        stacked = np.stack([channel[:, -steps:] for channel in channels], axis=-1)
        # Steps shorter than an hour become further channels, so the sequence keeps its length.
        return stacked.reshape(len(stacked), self.length, -1)


def _scale(values: np.ndarray, scaler: MinMaxScaler) -> np.ndarray:
    """Like ``scaler.transform``, for any number of axes."""
    return (values * scaler.scale_ + scaler.min_).astype("float32")
