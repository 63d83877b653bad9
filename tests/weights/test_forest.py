import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from namesakes.errors import NamesakesError
from namesakes.ml.trees import Forest
from namesakes.ml.weights import load_weights, save_weights


def test_a_saved_forest_predicts_as_scikit_learn_does(tmp_path):
    random = np.random.default_rng(0)
    rows = random.integers(0, 20, (600, 4)).astype(np.float32)
    rows[random.random(rows.shape) < 0.2] = np.nan
    labels = np.isnan(rows[:, 0]) | (rows[:, 1] > rows[:, 2])
    save_weights(tmp_path / "model", Forest.fit(rows, labels, max_iter=20).to_arrays("trees"))
    forest = Forest.from_arrays(load_weights(tmp_path / "model"), "trees")
    reference = HistGradientBoostingClassifier(max_iter=20, random_state=0).fit(rows, labels)
    assert forest.log_odds(rows) == pytest.approx(reference.decision_function(rows), abs=1e-4)


@pytest.mark.parametrize("content", [b"", b"not a model", b"PK\x03\x04cut off"])
def test_a_file_that_is_no_model_is_named(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(NamesakesError, match="model"):
        load_weights(tmp_path / "model")


def test_another_format_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", format=99)
    with pytest.raises(NamesakesError, match="format"):
        load_weights(tmp_path / "model.npz")
