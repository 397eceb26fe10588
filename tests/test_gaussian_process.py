import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from loadbook.algorithms.gaussian_process import SubsetGaussianProcess, surprise

INPUTS = np.random.default_rng(0).normal(size=(60, 3))
TARGET = np.sin(2 * INPUTS[:, 0]) + 0.3 * INPUTS[:, 1]


def test_the_likelihood_and_its_gradient_are_scikit_learns():
    kernel = ConstantKernel(2.0) * RBF([0.7, 1.5, 4.0]) + WhiteKernel(0.2)
    theirs = GaussianProcessRegressor(kernel, optimizer=None).fit(INPUTS, TARGET)
    likelihood, gradient = theirs.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    value, slope = surprise(kernel.theta, INPUTS, TARGET)
    assert value + 30 * np.log(2 * np.pi) == pytest.approx(-likelihood)
    np.testing.assert_allclose(slope, -gradient, rtol=1e-6)


def test_a_useless_input_gets_the_longest_scale():
    kernel = SubsetGaussianProcess().fit(INPUTS, TARGET).process_.kernel_
    wavy, straight, useless = kernel.k1.k2.length_scale
    assert wavy < straight < useless
