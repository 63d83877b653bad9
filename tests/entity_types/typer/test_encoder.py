"""With tiny models of random weights, built here."""

from dataclasses import replace

import numpy as np
import pytest

from namesakes.entity_types.typer import Typer
from namesakes.entity_types.typer.features import HINTS, Featurizer, Hint
from namesakes.entity_types.typer.measures import set_score
from namesakes.entity_types.typer.training import train_typer
from namesakes.errors import NamesakesError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = "last night sang opera final scored goals barges sail sea shares fell and any other rivers"


def tiny(folder, kind):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split()]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    model = kind(transformers.BertConfig(vocab_size=len(vocabulary), num_hidden_layers=2, **sizes))
    if words := model.get_output_embeddings():
        words.bias.data[vocabulary.index("rivers")] = 9
    model.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", ["BertForMaskedLM", "BertModel"])
def test_the_set_model_learns_from_an_encoder_alone(invented, tmp_path, kind):
    encoder = tiny(tmp_path, getattr(transformers, kind))
    settings = replace(invented.settings, sources=("wordnet",), encoder=encoder, epochs=10)
    train_typer(invented.mentions(300, 0), invented.mentions(30, 1), settings).save(tmp_path / "m")
    unseen = invented.mentions(30, 2)
    found = Typer.load(tmp_path / "m").predict(unseen)
    assert set_score(found, [mention.types for mention in unseen]).f1 > 0.9


def test_a_guess_hints_at_its_type_and_a_mask_in_the_text_is_only_text(invented, tmp_path):
    featurizer = Featurizer(
        ["city", "river"], (), "en", tiny(tmp_path, transformers.BertForMaskedLM)
    )
    mentions = [invented.mention("[MASK] sail {} " + "sea " * 900, "Oblak")] * 2
    features = featurizer([*mentions, invented.mention("{}", "\u200b")])
    assert features.hints.lists()[0] == [HINTS + Hint.GUESS, HINTS + Hint.GUESS_STRENGTH]
    assert np.isfinite(features.vectors).all()


def test_a_folder_without_an_encoder_is_named(invented, tmp_path):
    with pytest.raises(NamesakesError, match="cannot be loaded"):
        Featurizer(["city"], (), "en", str(tmp_path))(invented.mentions(1, 0))
