import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from namesakes.ml.linear import logistic_regression, step_dense, step_sparse


def test_dense_and_sparse_steps_follow_adagrad():
    gradients = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)
    expected = -(0.1 * gradients / np.sqrt(1 + np.cumsum(gradients**2, axis=0))).sum(axis=0)
    (dense, sparse), squares = np.zeros((2, 3), np.float32), np.ones((2, 3), np.float32)
    for gradient in gradients:
        step_dense(dense, squares[0], gradient, 0.1)
    step_sparse(sparse, squares[1], np.tile(np.arange(3), 5), gradients.ravel(), 0.1)
    np.testing.assert_allclose([dense, sparse], [expected, expected], atol=1e-6)


@pytest.mark.parametrize(("count", "scale"), [(3, 1), (50, 30), (3000, 0.1), (3000, 10)])
def test_logistic_regression_agrees_with_scikit_learn(count, scale):
    random = np.random.default_rng(count)
    rows = random.normal(1, scale, (count, 4))
    labels = random.logistic(size=count) < rows @ [1, -2, 0.5, 0]
    labels[:2] = True, False
    theirs = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(rows, labels)
    np.testing.assert_allclose(logistic_regression(rows, labels), theirs.coef_[0], rtol=1e-6)
