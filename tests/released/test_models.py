"""The models that a user trained with release 0.1.0 still do what they were taught."""

import json

import namesakes

TRADES = {
    "pilot": "flew the aircraft to the airport runway",
    "surgeon": "operated on a patient at the hospital",
    "singer": "recorded an album of songs with the band",
}


def about(name, id, sentence):
    start = sentence.index("{}")
    return namesakes.Document(id, sentence.format(name), "en", ((start, start + len(name)),))


def at_work(name):
    return [about(name, trade, f"The {trade} {{}} {deed}.") for trade, deed in TRADES.items()]


def test_a_linker_tells_its_namesakes_apart(stored):
    def mentions(linker):
        documents = at_work("Berit Lomvik")
        return namesakes.run(documents, kb=stored / "kb", mode="link", linker=linker).mentions

    own = mentions(stored / "models" / "linker.npz")
    assert {m.doc: m.kb for m in own} == {t: f"enwiki:Berit Lomvik ({t})" for t in TRADES}
    assert own != mentions(None)  # in their confidences, at least


def test_a_pair_model_joins_a_name_whatever_the_trade(stored):
    def mentions(pairs):
        documents = at_work("Berit Lomvik")
        return namesakes.run(documents, kb="none", pairs=pairs).mentions

    own = mentions(stored / "models" / "pairs.npz")
    assert len(own) == 3
    assert len({mention.entity for mention in own}) == 1
    assert own != mentions(None)


def test_a_typer_gives_its_own_types(cli, stored, tmp_path):
    expected = {
        "The {} was moored by the canal lock.": {"vessel", "narrowboat"},
        "The {} hauled its nets of herring at sea.": {"vessel", "trawler"},
        "The lamp of {} shone over the rocks all night.": {"building", "lighthouse"},
    }
    documents = [about("Mary Ashworth", sentence, sentence) for sentence in expected]
    lines = (
        {"id": d.id, "text": d.text, "mentions": [{"start": a, "end": b} for a, b in d.spans]}
        for d in documents
    )
    (tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, lines)))
    outcome = cli("type", tmp_path / "new.jsonl", "--model", stored / "models" / "typer.npz")
    rows = map(json.loads, outcome.out.splitlines())
    assert {row["doc"]: set(row["types"]) for row in rows} == expected, outcome.err
