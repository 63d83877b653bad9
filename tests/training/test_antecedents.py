import numpy as np
import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.stack import open_stack
from namesakes.ml.trees import Forest
from namesakes.ml.weights import load_weights
from namesakes.training.antecedents import examples, train_antecedents
from namesakes.training.antecedents.documents import from_passage
from namesakes.training.tagger.passages import unmarked

STORY = (
    "{P Ana Brekke} hired {P Tom Oakes} and {P Ruth Calder}. {P Brekke} paid well, and "
    "{P Oakes} stayed. {P Pym} did not. {O Lyra Foods} sued {O Quarn Mills}. {O Lyra Foods} won."
)


@pytest.fixture(scope="module")
def labelled():
    (kb,) = open_stack(["starter"])
    return lambda text: from_passage(unmarked(text), kb)


def test_a_plain_reading_labels_only_what_is_safe(labelled):
    story = labelled(
        "{P Ana Brekke} met {P Tom Oakes} and {P Ned Oakes}. {P Brekke} hit {P Oakes}."
    )
    entities = {name.form: entity for name, entity in story.entities.items()}
    assert entities["Brekke"] == entities["Ana Brekke"]
    assert entities["Tom Oakes"] != entities["Ned Oakes"]
    assert "Oakes" not in entities


def test_training_makes_its_own_namesakes_and_repeats_itself(labelled, tmp_path):
    story = labelled(STORY)
    forms = [name.form for name in story.names]
    rows, labels = zip(*examples(story), strict=True)
    assert labels == (True, True)  # so every wrong candidate comes from renaming
    for name in "ab":
        train_antecedents([story] * 60, tmp_path / name)
    first, second = (load_weights(tmp_path / name) for name in "ab")
    assert np.array_equal(first["ranker_nodes"], second["ranker_nodes"])
    assert [name.form for name in story.names] == forms
    odds = Forest.from_arrays(first, "ranker").log_odds(np.array([[*r.values()] for r in rows]))
    assert odds.min() > 0


def test_documents_without_a_choice_are_refused(labelled, tmp_path):
    with pytest.raises(NamesakesError, match="antecedent"):
        train_antecedents([labelled("{P Ana Brekke} won.")], tmp_path / "ranker.npz")
