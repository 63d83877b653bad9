import orjson

from namesakes.evaluate import read_gold
from namesakes.kb.stack import open_stack
from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.tagger import Tagger, shipped_tagger
from namesakes.mentions.tagger.features import TEMPLATES
from namesakes.ml.weights import load_weights
from namesakes.records import KINDS
from namesakes.resources.lexicon import CASING_STEPS, NamePrior, Table, spelling_slots
from namesakes.training import lexicon
from namesakes.training.spans import train_tagger
from namesakes.training.tagger import Passage, fitted, labelled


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


def test_the_tagger_learns_its_examples():
    english = Passage("Ask Vorn Quill at Tarn.", [LabelledSpan(4, 14, "person")], [])
    chinese = Passage(
        "陈雅婷昨天到了青岭。",
        [LabelledSpan(0, 3, "person"), LabelledSpan(7, 9, "location")],
        [3, 5, 6],
    )
    dictionary = shipped_tagger().dictionary
    weights = fitted(*labelled([english, chinese], dictionary), TEMPLATES, epochs=8)
    found = Tagger(weights, dictionary)([english.text, chinese.text])
    assert [tagging.spans for tagging in found] == [english.names, chinese.names]
    assert found[1].word_starts == [0, 3, 5, 6, 7, 9]


def test_a_pupil_learns_from_the_teacher_and_from_anchors(tmp_path):
    def gold(text, lang, marks):
        rows = ({"id": str(n), "text": text, "lang": lang, "mentions": marks} for n in range(6))
        (tmp_path / f"{lang}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
        return read_gold(tmp_path / f"{lang}.jsonl")

    (tmp_path / "list.csv").write_text(
        "id,name,types\nx,Salt for the Road,film\n", encoding="utf-8"
    )
    [kb] = open_stack([tmp_path / "list.csv"])
    english = "Yesterday Mr Peter Adeyemi said that he saw Salt for the Road in London."
    anchors = gold(english, "en", [{"start": 44, "end": 61, "gold": "x", "kb": next(iter(kb)).id}])
    chinese = "陈雅婷昨天到了上海。"
    marks = [{"start": 0, "end": 3, "kind": "PER"}, {"start": 7, "end": 9, "kind": "LOC"}]
    train_tagger(anchors, kb, [chinese], gold(chinese, "zh", marks), tmp_path / "out.npz")
    found = Tagger.from_arrays(load_weights(tmp_path / "out.npz"))([english, chinese])
    assert found[0].spans == [(13, 26, "person"), (44, 61, "work"), (65, 71, "location")]
    assert found[1].spans == [(0, 3, "person"), (7, 9, "location")]
