"""The three learners that Cui et al. compare, behind one call.

Each is given a few standardised windows, such as one of load and one of temperature, with a row
for each example.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from loadbook.algorithms.elm import ELM, KernelELM

Inputs = Sequence[np.ndarray]
Predictor = Callable[[Inputs], np.ndarray]


class Learner(Protocol):
    def learn(self, inputs: Inputs, target: np.ndarray, seed: int) -> Predictor: ...


@dataclass(frozen=True)
class Kernel:
    """The kernel ELM."""

    landmarks: int = 1000
    width: float = 4.0
    cost: float = 1e3

    def learn(self, inputs: Inputs, target: np.ndarray, seed: int) -> Predictor:
        return _side_by_side(KernelELM(self.landmarks, self.width, self.cost, seed), inputs, target)


@dataclass(frozen=True)
class RandomUnits:
    """The ELM with random Gaussian units."""

    units: int = 100
    width: float = 2.0
    cost: float = 1e3

    def learn(self, inputs: Inputs, target: np.ndarray, seed: int) -> Predictor:
        return _side_by_side(ELM(self.units, self.width, self.cost, seed), inputs, target)


@dataclass(frozen=True)
class Recurrent:
    """One LSTM layer, trained on at most ``max_examples`` random rows."""

    units: int = 100
    epochs: int = 8
    max_examples: int = 4000
    learning_rate: float = 0.005
    batch_size: int = 64

    def learn(self, inputs: Inputs, target: np.ndarray, seed: int) -> Predictor:
        from loadbook.algorithms.lstm import StackedLSTM  # Numba is slow to import

        kept = np.random.default_rng(seed).permutation(len(target))[: self.max_examples]
        network = StackedLSTM(
            (self.units,), self.learning_rate, self.epochs, self.batch_size, seed, clip_norm=1.0
        ).fit(_as_channels(inputs)[kept], target[kept])
        return lambda inputs: network.predict(_as_channels(inputs))


def _side_by_side(machine: Any, inputs: Inputs, target: np.ndarray) -> Predictor:
    machine.fit(np.hstack(inputs), target)
    return lambda inputs: machine.predict(np.hstack(inputs))


def _as_channels(inputs: Inputs) -> np.ndarray:
    """The windows as channels of one sequence. Zeros lead the shorter ones."""
    length = max(window.shape[1] for window in inputs)
    padded = [np.pad(window, ((0, 0), (length - window.shape[1], 0))) for window in inputs]
    return np.stack(padded, axis=-1).astype("float32")
