import numpy as np

from namesakes.ml.linear import step_dense, step_sparse


def test_dense_and_sparse_steps_follow_adagrad():
    gradients = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)
    expected = -(0.1 * gradients / np.sqrt(1 + np.cumsum(gradients**2, axis=0))).sum(axis=0)
    (dense, sparse), squares = np.zeros((2, 3), np.float32), np.ones((2, 3), np.float32)
    for gradient in gradients:
        step_dense(dense, squares[0], gradient, 0.1)
    step_sparse(sparse, squares[1], np.tile(np.arange(3), 5), gradients.ravel(), 0.1)
    np.testing.assert_allclose([dense, sparse], [expected, expected], atol=1e-6)
