"""Kernel ridge regression that resists outliers, and learns from later errors without a refit."""

from typing import Self

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

HUBER = 1.8  # errors beyond this many times the median lose weight


class RobustKernel:
    """A Gaussian process, given as kernel matrices. ``y`` has a column for each output."""

    def fit(self, gram: np.ndarray, y: np.ndarray, ridge: np.ndarray) -> Self:
        """Solve twice: for each row's leave-one-out error, then with less weight on large ones."""
        self.mean_ = y.mean(axis=0)
        y = y - self.mean_
        # Leaving row i out gives the error dual_i / inv(gram + ridge)_ii, with no further fit.
        inverse = lapack.dtrtri(_root(gram, ridge), lower=True, overwrite_c=True)[0]
        self.errors_ = inverse.T @ (inverse @ y) / np.einsum("ij,ij->j", inverse, inverse)[:, None]
        self.limit_ = HUBER * np.median(np.abs(self.errors_).mean(axis=1)) + 1e-9
        self.root_ = _root(gram, ridge * self._doubt(self.errors_))
        self.dual_ = cho_solve((self.root_, True), y, check_finite=False)
        return self

    def predict(self, cross: np.ndarray) -> np.ndarray:
        """``cross`` is the kernel between the new rows and the training rows."""
        return self.mean_ + cross @ self.dual_

    def covariance(self, cross: np.ndarray, gram: np.ndarray) -> np.ndarray:
        """How the new rows' errors go together. ``gram`` is the kernel among those rows."""
        explained = solve_triangular(self.root_, cross.T, lower=True, check_finite=False)
        return gram - explained.T @ explained

    def correction(
        self, covariance: np.ndarray, rows: np.ndarray, errors: np.ndarray, ridge: np.ndarray
    ) -> np.ndarray:
        """The error to expect of a row, given the errors of some others; NaN ones are left out.

        Each line of ``rows`` has that row, then the others, as places in ``covariance`` and
        ``ridge``. ``errors`` has the shape (lines, others, outputs).
        """
        known = np.isfinite(errors).all(axis=-1)
        errors, others = np.where(known[..., None], errors, 0), rows[:, 1:]
        shared = covariance[rows[:, :, None], others[:, None, :]] * known[:, None, :]
        among, diagonal = shared[:, 1:] * known[:, :, None], np.arange(others.shape[1])
        # These errors are not yet corrected, so larger ones are usual than in the fit.
        among[:, diagonal, diagonal] += ridge[others] * self._doubt(errors / 1.3)
        return (shared[:, :1] @ np.linalg.solve(among, errors))[:, 0]

    def _doubt(self, errors: np.ndarray) -> np.ndarray:
        return np.maximum(np.abs(errors).mean(axis=-1) / self.limit_, 1)


def _root(gram: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    padded = gram.copy()
    padded[np.diag_indices_from(padded)] += ridge
    return cholesky(padded.T, lower=True, overwrite_a=True, check_finite=False)
