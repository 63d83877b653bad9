"""Pair models are known by their features' ids, whichever version trained them."""

from dataclasses import replace

import numpy as np
import pytest

import namesakes
from namesakes.cluster import Settings, split
from namesakes.cluster.feature_table import FEATURES
from namesakes.cluster.features import merge_features
from namesakes.cluster.model import SHIPPED, Model, check_model, model_for
from namesakes.cluster.profiles import Pairs, Profiles
from namesakes.errors import NamesakesError
from namesakes.ml.weights import WEIGHTS, save_weights


def test_the_table_and_the_shipped_model_have_the_features_that_are_computed(notes):
    profiles = Profiles.from_table(split(notes.grouped([notes.chain("Ida Pell")]), Settings())[1])
    computed = merge_features(profiles, Pairs(*np.zeros((4, 1), np.int64)), Settings())
    assert computed.keys() == FEATURES.keys() == Model.load(SHIPPED).merges.weights.keys()
    assert len({feature.label for feature in FEATURES.values()}) == len(FEATURES)


def test_a_model_of_format_1_loads_by_id(tmp_path):
    arrays = {"membership": np.float32([1, 0])}
    for stage, count in (("pairs", 72), ("merges", 76)):
        arrays[f"{stage}_features"] = np.array([f"label {at}" for at in range(count)])
        arrays[f"{stage}_weights"] = np.arange(count, dtype=np.float32).repeat(2).reshape(-1, 2)
        arrays[f"{stage}_thresholds"] = np.float32([0.5, 0.5])
    save_weights(tmp_path / "old.npz", arrays, format=1)
    Model.load(tmp_path / "old.npz").save(tmp_path / "new.npz")
    for name in ("old.npz", "new.npz"):
        model = Model.load(tmp_path / name)
        assert [model.pairs.weights[id][0] for id in ("bias", "other_gender")] == [0, 26]
        assert model.merges.weights["larger_size"][0] == 75


def test_a_model_with_other_features_keeps_conflicts_and_gets_one_note(tmp_path, caplog):
    shipped, path = Model.load(SHIPPED), tmp_path / "pairs.npz"

    def changed(classifier):
        weights = classifier.weights | {"retired": np.float32([9, 9]), "bias": np.float32([1, 2])}
        del weights["other_gender"]
        return replace(classifier, weights=weights)

    replace(shipped, pairs=changed(shipped.pairs), merges=changed(shipped.merges)).save(path)
    model = model_for(Settings(pairs=path))
    for classifier in (model.pairs, model.merges):
        assert classifier.weights["bias"].tolist() == [1, 2]
        assert (classifier.weights["other_gender"] < -5).all()
        assert "retired" not in classifier.weights
    result = namesakes.Annotator(kb="none", pairs=path)("Dr. Ida Pell spoke.", "Ida Pell left.")
    assert len(result.entities) == 1
    assert caplog.text.count("retraining") == 1


def test_a_model_with_todays_features_gets_no_note(caplog):
    check_model(SHIPPED)
    assert not caplog.text


def test_a_model_of_another_part_is_refused():
    with pytest.raises(NamesakesError, match="train pairs"):
        check_model(WEIGHTS / "rarity.npz")
