"""The spaCy component, found as users find it: by its entry point."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

TEXT = "The harbour pilot Adaeze Okonkwo met the painter Wanda Voss on Monday."


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    path = tmp_path_factory.mktemp("spacy") / "list.csv"
    path.write_text("id,name,kind,types\np7,Adaeze Okonkwo,person,harbour pilot\n")
    return str(path)


def pipeline(kb, lang="en", patterns=(), **config):
    nlp = spacy.blank(lang)
    if patterns:
        nlp.add_pipe("entity_ruler").add_patterns([{"label": a, "pattern": b} for a, b in patterns])
    nlp.add_pipe("namesakes", config={"kb": kb, **config})
    return nlp


def seen(doc):
    return [(span.text, span.label_, span.kb_id_) for span in doc.ents]


def test_it_finds_links_and_types(kb):
    doc = pipeline(kb)("🙂 " + TEXT)
    assert seen(doc) == [("Adaeze Okonkwo", "PERSON", "p7"), ("Wanda Voss", "PERSON", "NIL")]
    pilot, painter = doc.ents
    assert (pilot._.fine_types[0], pilot._.fine_types[-1]) == ("harbour pilot", "person")
    assert painter._.type_scores["painter"] > 0.5
    assert painter._.entity_id.startswith("NIL-")
    (copy,) = (
        DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(doc.vocab)
    )
    assert seen(copy) == seen(doc)


def test_given_entities_stay_as_they_are(kb):
    nlp = pipeline(kb, patterns=[("PILOT", "Adaeze Okonkwo"), ("DATE", "Monday")])
    doc, dated = nlp.pipe([TEXT, "Wanda Voss left on Monday."])
    assert seen(doc) == [("Adaeze Okonkwo", "PILOT", "p7"), ("Monday", "DATE", "NIL")]
    assert doc.ents[1]._.fine_types is None
    assert seen(dated) == [("Monday", "DATE", "NIL")]


def test_batches_give_what_single_texts_give(kb):
    nlp, texts = pipeline(kb), [TEXT, "", " \n", "it rained.", TEXT, "Dr. Wanda Voss spoke."]
    alone = [seen(nlp(text)) for text in texts]
    assert [seen(doc) for doc in nlp.pipe(texts, batch_size=4)] == alone
    assert list(map(len, alone)) == [2, 0, 0, 0, 2, 1]


def test_a_batch_can_be_clustered(kb, news):
    texts = [news.about(2, id).text for id in "ab"]
    docs = pipeline(kb, mode="inductive").pipe(texts)
    ids = [span._.entity_id for doc in docs for span in doc.ents if "Thornquist" in span.text]
    assert ids == [ids[0]] * 2


def test_chinese():
    doc = pipeline("starter", "zh")("外科医生张启华昨天抵达里斯本。")
    assert [(span.text, span.kb_id_ == "NIL") for span in doc.ents] == [
        ("张启华", True),
        ("里斯本", False),
    ]


def test_a_saved_pipeline_loads_in_another_process_which_starts_light(kb, tmp_path):
    pipeline(kb).to_disk(tmp_path)
    script = (
        "import sys, spacy\n"
        "spacy.blank('en').add_pipe('sentencizer')\n"
        "print(sorted(name for name in sys.modules if name.startswith('namesakes.')))\n"
        "print([span.kb_id_ for span in spacy.load(sys.argv[1])(sys.argv[2]).ents])"
    )
    out = subprocess.check_output([sys.executable, "-c", script, tmp_path, TEXT], text=True)
    assert out.splitlines() == [
        "['namesakes.errors', 'namesakes.integrations', 'namesakes.integrations.spacy']",
        "['p7', 'NIL']",
    ]


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs" / "integrations.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
        assert "Adaeze Okonkwo" in capsys.readouterr().out
