"""A stack of LSTM layers. A CPU trains it by the loops of ``recurrence``, and a GPU by Keras."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from sklearn.utils import assert_all_finite, gen_batches
from threadpoolctl import threadpool_limits

from loadbook.algorithms import recurrence
from loadbook.algorithms.adam import Adam, batches


class Trace(NamedTuple):
    """What a layer computed, each as (length, batch, ...)."""

    inputs: np.ndarray
    gates: np.ndarray
    outputs: np.ndarray  # these two start with the state before the sequence
    memory: np.ndarray


@dataclass
class StackedLSTM:
    """LSTM layers, then a dense layer that gives every step of the forecast at once.

    It learns by Adam, on the mean squared error. A target of NaN adds nothing to that.
    """

    units: tuple[int, ...]
    learning_rate: float
    epochs: int
    batch_size: int
    seed: int
    clip_norm: float | None = None

    def fit(self, sequences: np.ndarray, targets: np.ndarray) -> Self:
        """Learn from sequences (samples, length, channels) and targets (samples, outputs).

        Targets of shape (samples, length, outputs) ask for an output at every position.
        """
        sequences, targets = sequences.astype("float32"), targets.astype("float32")
        self.positions_ = np.s_[:] if targets.ndim == 3 else -1
        self.weights_ = self._first_weights(sequences.shape[-1], targets.shape[-1])
        (self._train_in_keras if _has_gpu() else self._train)(sequences, targets)
        return self

    def predict(self, sequences: np.ndarray) -> np.ndarray:
        parts = (sequences[rows].astype("float32") for rows in gen_batches(len(sequences), 16))
        with threadpool_limits(1):
            return np.concatenate([self._forward(part)[0] for part in parts])

    def _first_weights(self, channels: int, outputs: int) -> list[np.ndarray]:
        """Keras's usual ones, in its order: each layer's kernel, recurrent kernel and bias."""
        random = np.random.default_rng(self.seed)

        def glorot(*shape: int) -> np.ndarray:
            return random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape))

        weights = []
        for inputs, n in pairwise([channels, *self.units]):
            orthogonal, triangle = np.linalg.qr(random.normal(size=(4 * n, n)))
            recurrent = (orthogonal * np.sign(triangle.diagonal())).T
            weights += [glorot(inputs, 4 * n), recurrent, np.repeat([0, 1, 0, 0], n)]
        weights += [glorot(self.units[-1], outputs), np.zeros(outputs)]
        return [part.astype("float32", order="C") for part in weights]

    def _train(self, sequences: np.ndarray, targets: np.ndarray) -> None:
        adam = Adam(self.weights_, memory=0.999, epsilon=1e-7)
        # Two threads share each batch. More would make the rounding depend on the machine.
        with threadpool_limits(1), ThreadPoolExecutor(1) as helper:
            for rows in batches(len(targets), self.epochs, self.batch_size, self.seed, "LSTM"):
                x, y = sequences[rows], targets[rows]
                other = helper.submit(self._gradients, x[1::2], y[1::2])
                halves = zip(self._gradients(x[::2], y[::2]), other.result(), strict=True)
                gradients = [(a + b) / y.size for a, b in halves]
                if self.clip_norm:
                    gradients = [g / max(1, np.linalg.norm(g) / self.clip_norm) for g in gradients]
                adam.update(gradients, self.learning_rate)

    def _forward(self, sequences: np.ndarray) -> tuple[np.ndarray, list[Trace]]:
        assert_all_finite(sequences)  # the compiled loops would turn a NaN into a number
        inputs, traces = np.ascontiguousarray(sequences.swapaxes(0, 1)), []
        for depth, n in enumerate(self.units):
            kernel, recurrent, bias = self.weights_[3 * depth : 3 * depth + 3]
            gates = _times(inputs, kernel)
            outputs, memory = np.zeros((2, len(inputs) + 1, len(sequences), n), "float32")
            recurrence.forward(gates, recurrent, bias, outputs, memory)
            traces.append(Trace(inputs, gates, outputs, memory))
            inputs = outputs[1:]
        dense, bias = self.weights_[-2:]
        return inputs.swapaxes(0, 1)[:, self.positions_] @ dense + bias, traces

    def _gradients(self, sequences: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Of the sum of squared errors, for each array of weights."""
        answers, traces = self._forward(sequences)
        error = np.where(np.isnan(targets), 0, 2 * (answers - targets))
        last = traces[-1].outputs[1:]
        gradients = _slopes(error, last.swapaxes(0, 1)[:, self.positions_])
        d_outputs = np.zeros_like(last)
        d_outputs.swapaxes(0, 1)[:, self.positions_] = error @ self.weights_[-2].T
        for depth, (inputs, gates, outputs, memory) in reversed(list(enumerate(traces))):
            kernel, recurrent, _ = self.weights_[3 * depth : 3 * depth + 3]
            recurrence.backward(gates, recurrent, memory, d_outputs)
            gradients = _slopes(gates, inputs, outputs[:-1]) + gradients
            if depth:
                d_outputs = _times(gates, kernel.T)
        return gradients

    def _train_in_keras(self, sequences: np.ndarray, targets: np.ndarray) -> None:
        from loadbook.algorithms.networks import keras, squared_error

        layers = [keras.layers.LSTM(n, return_sequences=True) for n in self.units[:-1]]
        layers.append(keras.layers.LSTM(self.units[-1], return_sequences=targets.ndim == 3))
        dense = keras.layers.Dense(targets.shape[-1])
        network = keras.Sequential([keras.Input(sequences.shape[1:]), *layers, dense])
        network.set_weights(self.weights_)
        network.compile(
            keras.optimizers.Adam(self.learning_rate, clipnorm=self.clip_norm), squared_error
        )
        for rows in batches(len(targets), self.epochs, self.batch_size, self.seed, "LSTM"):
            network.train_on_batch(sequences[rows], targets[rows])
        self.weights_ = network.get_weights()


def _times(values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """``values @ matrix`` as one large product, which is quicker than one for each step."""
    return np.tensordot(values, matrix, 1)


def _slopes(error: np.ndarray, *read: np.ndarray) -> list[np.ndarray]:
    """The gradient of the weights on each array that was ``read``, and then of the bias."""
    rows, *read_rows = (part.reshape(-1, part.shape[-1]) for part in (error, *read))
    return [*(part.T @ rows for part in read_rows), np.ones(len(rows), "float32") @ rows]


def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # Keras takes seconds to import
        return False
    from loadbook.algorithms.networks import device

    return device() == "GPU"
