import json
from random import Random

import numpy as np
import pytest

from namesakes.evaluate import read_gold
from namesakes.kb.base import KnowledgeBase
from namesakes.link import meaning
from namesakes.link.candidates import find_candidates
from namesakes.link.entry_cache import EntryTable
from namesakes.link.queries import batches
from namesakes.link.usage import type_key, word_key
from namesakes.mentions import find_mentions
from namesakes.ml.weights import load_weights
from namesakes.training.labelled import documents_table

TRADES = {
    "pilot": "flew the aircraft to the airport runway",
    "surgeon": "operated on a patient at the hospital",
    "singer": "recorded an album of songs with the band",
}


@pytest.fixture(scope="module")
def world(write_dump):
    """Dumps of invented people, three to a name, and pages that link to them."""
    random = Random(0)

    def word():
        return "".join(random.choices(["ka", "lo", "mir", "ven", "tas", "dun", "rel"], k=3)).title()

    names = sorted({f"{word()} {word()}" for _ in range(40)})
    pages = {
        f"{name} ({trade})": f"'''{name}''' is a {trade} who {deed}."
        for name in names
        for trade, deed in TRADES.items()
    }
    for number in range(220):
        trade = random.choice(list(TRADES))
        pages[f"Report {number}"] = " ".join(
            f"The {trade} [[{name} ({trade})|{name}]] {TRADES[trade]}."
            for name in random.sample(names, 4)
        )
    return write_dump("en", pages), names


@pytest.fixture
def built(cli, world, tmp_path):
    assert cli("kb", "build", world[0], "-o", tmp_path / "kb").status == 0
    assert cli("train", "corpus", world[0], "-o", tmp_path / "anchors.jsonl").status == 0
    return tmp_path / "kb", tmp_path / "anchors.jsonl"


def test_a_linker_trained_from_dumps_tells_namesakes_apart(cli, link, world, built, tmp_path):
    (dump, names), (folder, anchors), model = world, built, tmp_path / "linker.npz"
    assert cli("train", "linker", anchors, "--dumps", dump, "-o", model).status == 0
    for trade, deed in TRADES.items():
        found = link(
            f"The {trade} {names[0]} {deed}.", names[0], KnowledgeBase(folder), model=model
        )
        assert found["candidates"][0] == f"enwiki:{names[0]} ({trade})"


def test_real_documents_teach_a_linker_alone(cli, link, world, built, tmp_path):
    (folder, anchors), model, few = built, tmp_path / "linker.npz", tmp_path / "few.jsonl"
    few.write_text(anchors.read_text().splitlines()[0])
    assert cli("train", "linker", few, "--kb", folder, "--real", anchors, "-o", model).status == 0
    text, name = f"The singer {world[1][0]} {TRADES['singer']}.", world[1][0]
    found = link(text, name, KnowledgeBase(folder), model=model)
    assert found["candidates"][0] == f"enwiki:{name} (singer)"


def test_meaning_learns_which_context_goes_with_which_entry(cli, built, tmp_path, monkeypatch):
    folder, anchors = built
    pages = [json.loads(line) for line in anchors.read_text().splitlines()]
    alone = [page | {"mentions": page["mentions"][:1]} for page in pages]  # too few for the linker
    anchors.write_text("\n".join(map(json.dumps, alone)))
    assert cli("train", "meaning", folder, anchors, "-o", tmp_path / "meaning.npz").status == 0
    monkeypatch.setattr(meaning, "_table", lambda: load_weights(tmp_path / "meaning.npz"))
    kb = KnowledgeBase(folder)
    (page,) = [page for page in read_gold(anchors) if page.document.id == "Report 0"]
    (queries,) = batches(find_mentions(documents_table([page.document]))[1])
    found = find_candidates(queries, kb)
    found = found.take(queries.reported[found.query] & found.features["by_unqualified"])
    fits = meaning.fits(found, found.row >= 0, queries, EntryTable(kb, np.unique(found.row)))
    assert len(found) == len(TRADES)
    for fit in fits.values():
        assert kb.names(found.row)[fit.argmax()] == page.mentions[0].kb


def test_too_few_labels_are_refused(cli, built, tmp_path):
    folder, anchors = built
    anchors.write_text(anchors.read_text().splitlines()[0])
    outcome = cli("train", "linker", anchors, "--kb", folder, "-o", tmp_path / "linker.npz")
    assert outcome.status == 1
    assert "training needs" in outcome.err
    assert not (tmp_path / "linker.npz").exists()


def test_usage_learns_which_word_goes_with_which_type(cli, built, tmp_path):
    folder, anchors = built
    pages = [json.loads(line) for line in anchors.read_text().splitlines()]
    alone = [page | {"mentions": page["mentions"][:1]} for page in pages]  # too few for the linker
    anchors.write_text("\n".join(map(json.dumps, alone)))
    assert cli("train", "usage", folder, anchors, "-o", tmp_path / "usage.npz").status == 0
    table = load_weights(tmp_path / "usage.npz")
    (row,) = table["associations"][table["words"] == word_key("after", "flew")]
    assert table["types"][np.argmax(row)] == type_key(["pilot"])


def test_the_background_weighs_rare_terms_higher(cli, built, tmp_path):
    from namesakes.text.terms import terms

    (tmp_path / "zh.jsonl").write_text('{"id": 1, "text": "医院的医生"}', "utf-8")
    out = tmp_path / "background.npz"
    assert cli("train", "background", built[0], tmp_path / "zh.jsonl", "-o", out).status == 0
    table = load_weights(out)
    (pilot,) = table["idf"][:-1][table["terms"] == terms("pilot")[0]]
    assert 0 < pilot < table["idf"][-1]
