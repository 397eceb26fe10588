"""A Gaussian process for more rows than an exact one can hold."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits


class SubsetGaussianProcess(RegressorMixin, BaseEstimator):
    """An exact process on a random subset of standardised rows, since its cost is cubic.

    The kernel has a length scale for each input. They maximise the marginal likelihood
    of a smaller subset still.
    """

    def __init__(self, rows: int = 3000, kernel_rows: int = 400, seed: int = 0) -> None:
        self.rows = rows
        self.kernel_rows = kernel_rows
        self.seed = seed

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        many = np.random.default_rng(self.seed).permutation(len(inputs))[: self.rows]
        few = many[: self.kernel_rows]
        smooth = RBF(np.full(inputs.shape[1], 3.0), length_scale_bounds=(0.3, 100))
        kernel = ConstantKernel() * smooth + WhiteKernel(0.1, noise_level_bounds=(1e-3, 1))
        sample = inputs[few], target[few]
        with threadpool_limits(1):  # SciPy's threads would fight NumPy's
            best = minimize(surprise, kernel.theta, sample, jac=True, bounds=kernel.bounds)
        kernel.theta = best.x
        self.process_ = GaussianProcessRegressor(kernel, optimizer=None)
        self.process_.fit(inputs[many], target[many])
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self.process_.predict(inputs)


def surprise(theta: np.ndarray, inputs: np.ndarray, target: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the log marginal likelihood, up to a constant, and its gradient.

    ``theta`` holds the logarithms of the kernel's size, length scales and noise. scikit-learn
    would build a matrix for each length scale, where one product serves them all.
    """
    size, *lengths, noise = np.exp(theta)
    scaled = inputs / lengths
    smooth = size * rbf_kernel(scaled, gamma=0.5)
    covariance = smooth + noise * np.eye(len(target))
    inverse = np.linalg.inv(covariance)
    weights = inverse @ target
    d_covariance = (inverse - np.outer(weights, weights)) / 2
    d_smooth = d_covariance * smooth
    d_lengths = 2 * (d_smooth.sum(axis=1) @ scaled**2 - np.sum(d_smooth @ scaled * scaled, axis=0))
    value = (target @ weights + np.linalg.slogdet(covariance)[1]) / 2
    return value, np.array([d_smooth.sum(), *d_lengths, noise * d_covariance.trace()])
