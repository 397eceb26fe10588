"""Gradient descent in batches, by Adam's rule."""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm


class Adam:
    """Moves each weight by the running mean of its gradient, over its running root mean square."""

    def __init__(self, weights: list[np.ndarray], memory: float, epsilon: float) -> None:
        """``memory`` is the share of the mean square that an update keeps."""
        self.weights, self.memory, self.epsilon, self.updates = weights, memory, epsilon, 0
        self.means = [np.zeros_like(part) for part in weights]
        self.squares = [np.zeros_like(part) for part in weights]

    def update(self, gradients: list[np.ndarray], rate: float, decay: float = 0.0) -> None:
        """Change the weights in place. ``decay`` also shrinks them towards zero."""
        self.updates += 1
        # Both running means start at zero, and this makes up for it.
        size = rate * (1 - self.memory**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for part, gradient, mean, square in zip(
            self.weights, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += (1 - self.memory) * (gradient**2 - square)
            part -= size * mean / (np.sqrt(square) + self.epsilon) + rate * decay * part


def batches(count: int, epochs: int, size: int, seed: int, name: str) -> Iterator[np.ndarray]:
    """The rows of each batch, shuffled anew in every epoch, under a progress bar."""
    random = np.random.default_rng(seed)
    for _ in tqdm(range(epochs), name, unit="epoch", leave=False, position=0):
        yield from np.split(random.permutation(count), range(size, count, size))
