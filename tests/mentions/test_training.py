import re
from pathlib import Path
from random import Random

import numpy as np
import orjson
import pytest

from namesakes.kb.stack import open_stack
from namesakes.mentions.tagger import Tagger, Tagging
from namesakes.mentions.tagger.features import gaps, token_rows
from namesakes.mentions.tagger.tokens import LABELS, tokenise
from namesakes.ml.crf import odds_of
from namesakes.ml.weights import load_weights
from namesakes.records import KINDS
from namesakes.resources.lexicon import CASING_STEPS, NamePrior, Table, spelling_slots
from namesakes.training import lexicon
from namesakes.training.tagger.augment import Augmenter
from namesakes.training.tagger.passages import marked, read_passages, unmarked, write_passages

WRITTEN = Path(lexicon.__file__).parent / "tagger" / "written"


def test_the_lexicon_learns_names_casing_and_spelling(tmp_path, monkeypatch):
    rows = [f"Ana {last},person" for last in ("Brekke", "Osei", "Vance")]
    rows += [f"{town} Mills,organization" for town in ("Quarn", "Ashby", "Halden")]
    (tmp_path / "list.csv").write_text("\n".join(["name,types", *rows]), encoding="utf-8")
    monkeypatch.setattr(lexicon, "LEAST_MASS", 1)
    texts = {"en": ["It is the quiet one, and the quiet one met the Brekke family."], "zh": []}
    lexicon.train_lexicon(open_stack([tmp_path / "list.csv"])[0], texts, tmp_path / "out.npz")
    arrays = load_weights(tmp_path / "out.npz")
    assert Table.from_arrays(arrays, "names").get("anaosei") == NamePrior("person", 0, True).code()
    assert list(map(Table.from_arrays(arrays, "casing").get, ["quiet", "brekke"])) == [
        CASING_STEPS,
        0,
    ]
    scores = arrays["spelling"][spelling_slots(["nordvik", "mills"])].sum(axis=0)
    assert KINDS[scores.argmax()] == "organization"


PASSAGES = [
    unmarked("Ask {T Dr.} {P Vorn Quill} at {L Tarn}. {P Quill} has left {O Tarn Mills}."),
    unmarked("Nobody at {O Halden Glass} had met {P Ida Marsh} in {L Oslo}."),
    unmarked("{P 陈雅婷}昨天到了{L 青岭}。"),
]


def test_marked_text_is_read_back(tmp_path):
    write_passages(tmp_path / "marked.txt", PASSAGES)
    assert read_passages(tmp_path / "marked.txt") == PASSAGES


def test_a_public_sets_titles_and_articles_are_taken_off(tmp_path):
    text = "Mrs. Marsh joined the Tidal Council."
    marks = [{"start": 0, "end": 10, "kind": "PER"}, {"start": 18, "end": 35, "kind": "ORG"}]
    (tmp_path / "set.jsonl").write_bytes(orjson.dumps({"id": "a", "text": text, "mentions": marks}))
    [passage] = read_passages(tmp_path / "set.jsonl")
    assert marked(passage) == "{T Mrs.} {P Marsh} joined the {O Tidal Council}."


@pytest.mark.parametrize("path", sorted(WRITTEN.glob("*/*.txt")), ids=lambda path: path.stem)
def test_the_written_texts_are_well_marked(path):
    assert not any(re.search(r"\{[A-Z] ", passage.text) for passage in read_passages(path))


def test_augmentation_keeps_every_name_in_its_place():
    augmented, texts = Augmenter(PASSAGES, Random(0)), set()
    for passage in PASSAGES * 200:
        varied = augmented(passage)
        texts.add(varied.text)
        assert [name.label for name in varied.names] == [name.label for name in passage.names]
        bounds = [bound for name in varied.names for bound in name[:2]]
        assert bounds == sorted(bounds) and bounds[-1] <= len(varied.text)
        assert all(varied.text[start:end].strip() for start, end, _ in varied.names)
    assert len(texts) > 50


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_student_learns_its_examples_and_ships_what_it_learned(lang, monkeypatch):
    torch = pytest.importorskip("torch")
    from namesakes.training.tagger import student

    monkeypatch.setattr(student, "_USUAL_SET", 300)
    vectors = np.array([[0] * 4, [3] * 4], np.int8)
    learner = student.Student(lang, Table.to_arrays("words", {"met": 1}) | {"vectors": vectors}, 32)
    learner.train([PASSAGES], epochs=60)
    arrays = learner.arrays()
    tagger = Tagger.from_arrays(lang, arrays)
    for passage in PASSAGES:
        tokens = tokenise(passage.text + "\n\n")
        scores = tagger.scores(token_rows(tokens), gaps(tokens))
        spans, labels = Tagging(tokens.starts, tokens.ends, odds_of(scores)).candidates(0.5)
        found = zip(spans.tolist(), labels.argmax(axis=1), strict=True)
        assert [(*span, LABELS[label]) for span, label in found] == passage.names

        batch = learner.batch([passage])
        embedded = arrays["embeddings"][batch.slots].sum(axis=1) / student._EMBEDDING_STEPS
        learned = learner.scores(batch, torch.from_numpy(embedded).float(), learning=False)
        assert scores == pytest.approx(learned.detach().numpy(), abs=0.1)
