"""The blend's other two members. Each learns all hours at once, and so shares among them."""

from dataclasses import dataclass
from typing import Self

import lightgbm
import numpy as np

from loadbook.algorithms.perceptron import Perceptron
from loadbook.models.blend.inputs import Rows


@dataclass
class Network:
    updates: int
    seed: int

    def fit(self, rows: Rows, y: np.ndarray) -> Self:
        network = Perceptron(updates=self.updates, seed=self.seed)
        table = _pooled(rows)
        self.centre_, self.spread_ = table.mean(axis=0), y.std() or 1.0
        self.network_ = network.fit(table - self.centre_, y / self.spread_)
        return self

    def predict(self, rows: Rows) -> np.ndarray:
        return self.spread_ * self.network_.predict(_pooled(rows) - self.centre_)


@dataclass
class Trees:
    """They forecast each hour's mean."""

    trees: int
    seed: int

    def fit(self, rows: Rows, y: np.ndarray) -> Self:
        settings = {
            "learning_rate": 0.12,
            "max_bin": 63,
            "feature_fraction": 0.3,
            "seed": self.seed,
        }
        quiet = {"num_threads": 1, "force_col_wise": True, "deterministic": True, "verbose": -1}
        table = lightgbm.Dataset(_pooled(rows), y.mean(axis=1))
        self.booster_ = lightgbm.train(settings | quiet, table, self.trees)
        return self

    def predict(self, rows: Rows) -> np.ndarray:
        return np.asarray(self.booster_.predict(_pooled(rows), num_threads=1))[:, None]


def _pooled(rows: Rows) -> np.ndarray:
    angles = 2 * np.pi * (rows.start + rows.lead)[:, None] / 24 * np.arange(1, 4)
    return np.column_stack([rows.inputs, np.sin(angles), np.cos(angles), np.log1p(rows.lead) / 3])
