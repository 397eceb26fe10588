"""A small network in NumPy, for an absolute loss and a quick start.

scikit-learn's has no absolute loss, and Keras takes longer to import than this takes to train.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from loadbook.algorithms.adam import Adam


@dataclass
class Perceptron:
    """ReLU layers, trained by Adam at a falling rate on inputs with added ``noise``."""

    units: tuple[int, ...] = (128, 64)
    updates: int = 2000
    batch_size: int = 256
    learning_rate: float = 0.004
    noise: float = 0.1
    decay: float = 0.5
    seed: int = 0

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """``y`` has a column for each output."""
        random = np.random.default_rng(self.seed)
        X, y = X.astype("float32"), y.astype("float32")
        self.layers_ = [
            (random.normal(0, inputs**-0.5, (inputs + 1, outputs))).astype("float32")
            for inputs, outputs in pairwise([X.shape[1], *self.units, y.shape[1]])
        ]  # a layer's last row is its bias
        adam = Adam(self.layers_, memory=0.99, epsilon=1e-8)
        batches = random.integers(len(X), size=(self.updates, self.batch_size))
        # Drawing fresh noise would cost more than the update.
        noises = self.noise * random.standard_normal((4096, X.shape[1]), "float32")
        for done, rows in enumerate(batches):
            noisy = X[rows] + noises[random.integers(len(noises), size=len(rows))]
            rate = self.learning_rate * (1 - done / self.updates)
            adam.update(self.gradients(noisy, y[rows]), rate, self.decay)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._activations(X)[-1]

    def gradients(self, X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """Of the mean absolute error, for each layer."""
        *inputs, output = self._activations(X)
        error, slopes = np.sign(output - y) / y.size, []
        for depth in reversed(range(len(inputs))):
            slopes.append(np.vstack([inputs[depth].T @ error, error.sum(axis=0)]))
            if depth:
                error = (error @ self.layers_[depth][:-1].T) * (inputs[depth] > 0)
        return slopes[::-1]

    def _activations(self, X: np.ndarray) -> list[np.ndarray]:
        values = [X]
        for layer in self.layers_:
            sums = values[-1] @ layer[:-1] + layer[-1]
            values.append(sums if layer is self.layers_[-1] else np.maximum(sums, 0))
        return values
