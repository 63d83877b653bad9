import lightgbm
import numpy as np
import pytest

from namesakes.errors import NamesakesError
from namesakes.ml.trees import Forest
from namesakes.ml.weights import load_weights, save_weights


def test_a_saved_forest_predicts_as_lightgbm_does(tmp_path):
    random = np.random.default_rng(0)
    rows = random.integers(-10, 10, (2000, 4)).astype(np.float32) / 7
    unseen = np.where(random.random(rows.shape) < 0.2, np.nan, rows)
    rows[:, :2] = unseen[:, :2]  # the other columns are never missing in training
    labels = np.isnan(rows[:, 0]) | (rows[:, 1] > rows[:, 2])
    parameters = {"objective": "binary", "num_iterations": 20, "num_threads": 1, "verbosity": -1}
    booster = lightgbm.train(parameters, lightgbm.Dataset(rows, labels))
    save_weights(tmp_path / "model", Forest.from_dump(booster.dump_model()).to_arrays("trees"))
    forest = Forest.from_arrays(load_weights(tmp_path / "model"), "trees")
    assert forest.log_odds(unseen) == pytest.approx(
        booster.predict(unseen, raw_score=True), abs=1e-4
    )


@pytest.mark.parametrize("content", [b"", b"not a model", b"PK\x03\x04cut off"])
def test_a_file_that_is_no_model_is_named(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(NamesakesError, match="model"):
        load_weights(tmp_path / "model")


def test_another_format_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", format=99)
    with pytest.raises(NamesakesError, match="format"):
        load_weights(tmp_path / "model.npz")
