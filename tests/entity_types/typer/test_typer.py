import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from namesakes.entity_types.typer import Settings, Typer
from namesakes.entity_types.typer.measures import set_score
from namesakes.entity_types.typer.settings import SOURCES
from namesakes.entity_types.typer.training import train_typer
from namesakes.errors import NamesakesError
from namesakes.ml.weights import load_weights, save_weights


def f1(typer, mentions):
    return set_score(typer.predict(mentions), [mention.types for mention in mentions]).f1


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.fixture
def model(typer, tmp_path):
    typer.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    "changes",
    [
        {"structure": "unstructured"},
        {"structure": "pairs", "set_size": False, "constraint": "co-occurrence"},
        {"most_weights": 200},
        {"sources": Settings().sources},
    ],
    ids=str,
)
def test_it_learns_unseen_names_and_its_file_predicts_the_same(invented, changes, tmp_path):
    settings = replace(invented.settings, **changes)
    typer = train_typer(invented.mentions(200, 0), invented.mentions(30, 1), settings)
    unseen = invented.mentions(30, 2)
    assert f1(typer, unseen) > 0.95
    assert len(typer.scorer.weights.conjunctions) <= settings.most_weights
    typer.save(tmp_path / "model")
    assert Typer.load(tmp_path / "model").predict(unseen) == typer.predict(unseen)


def test_pairs_keep_apart_types_that_never_go_together(invented):
    """Where the text cannot tell two sets apart, the pair model gives one of them, and no mix."""
    sets = [("animal", "bird", "swan"), ("craft", "boat", "yacht")]
    train = [invented.mention("We saw {} .", "it", sets[number % 2]) for number in range(2000)]
    settings = replace(invented.settings, structure="pairs")
    structure = train_typer(train, train[:2], settings).structure
    types = sorted(type for types in sets for type in types)
    weights = {
        (types[type], types[partner]): structure.weights[slot]
        for type, partner, slot in zip(
            structure.partners.owners, structure.partners.items, structure.slots, strict=True
        )
    }
    assert weights["bird", "swan"] > weights["bird", "yacht"] < weights["boat", "yacht"]


def test_an_entity_is_typed_from_all_its_mentions(typer, invented):
    mute = invented.mention("{}", "Oblak")
    sung = invented.mention("Last night {} sang at the opera .", "Oblak")
    together, nothing = typer.predict_entities([[mute, sung, sung], []])
    assert together.keys() == {"person", "singer"}
    assert list(together.values()) == sorted(together.values(), reverse=True)
    assert nothing == {}


def test_a_large_inventory_stays_sparse(invented):
    others = [f"type{number}" for number in range(10_331)]
    train, dev = invented.mentions(100, 0), invented.mentions(20, 1)
    typer = train_typer(train, dev, invented.settings, other_types=others)
    assert len(typer.types) > 10_331 > len(typer.structure.weights)
    assert f1(typer, invented.mentions(20, 2)) > 0.9


def test_train_and_type_in_chinese(cli, invented, tmp_path):
    frames = {"歌手{}昨晚演唱。": ("人", "歌手"), "{}的股价下跌。": ("公司",)}
    train, dev = (
        invented.write(tmp_path / f"{seed}.jsonl", invented.mentions(100, seed, frames, "zh"))
        for seed in (0, 1)
    )
    (graph := tmp_path / "graph.tsv").write_text("歌手\t人\n", "utf-8")
    model = tmp_path / "model"
    options = ["--graph", graph, "--constraint", "type-graph", "--sources", "words, spelling"]
    assert cli("train", "typer", train, "--dev", dev, "-o", model, *options).status == 0
    found = rows(cli("type", dev, "--model", model))
    gold = [json.loads(line)["mentions"][0]["types"] for line in dev.read_text().splitlines()]
    assert [{*row["types"]} for row in found] == [{*types} for types in gold]


def test_given_mentions_are_typed_as_given_and_gold_is_never_read(cli, model, tmp_path):
    text = "Shares in Oblak Mills fell on weak profits ."
    outputs = []
    for labels in ({}, {"types": ["river"], "gold": "x", "clues": ["river"]}):
        spans = [{"start": 10, "end": end, **labels} for end in (15, 21)]
        (path := tmp_path / "a.jsonl").write_text(
            json.dumps({"id": "a", "text": text, "mentions": spans})
        )
        outputs.append(rows(cli("type", path, "--model", model)))
    assert outputs[0] == outputs[1]
    assert [row["text"] for row in outputs[0]] == ["Oblak", "Oblak Mills"]
    assert {*outputs[0][1]["types"]} == {"organization", "company"}


def test_found_mentions_are_typed_per_sentence_or_per_entity(cli, model, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "Last night Maria Oblak sang at the opera. In the final Oblak scored two goals."
    )
    first, second = rows(cli("type", path, "--model", model))
    assert "singer" in first["types"] and "footballer" in second["types"]
    first, second = rows(cli("type", path, "--model", model, "--per", "entity"))
    assert (first["entity"], first["types"]) == (second["entity"], second["types"])
    assert cli("type", path, tmp_path / "absent", "--model", model).status == 3
    assert cli("type", tmp_path / "absent", "--model", model).status == 1


def test_without_a_model_roles_are_kept_and_nothing_is_made_up(cli, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "Tennis player Ana Oblak won. Gordon Varnak, a spokesman, declined. "
        "John Tessaly said so in France."
    )
    player, spokesman, nobody, country = rows(cli("type", path))
    assert player["types"][0] == "tennis player"
    assert (spokesman["types"][0], spokesman["scores"][0]) == ("spokesman", 1)
    assert (nobody["types"], nobody["scores"]) == (["person"], [])
    assert country["kb"] and "country" in country["types"]
    assert "needs --model" in cli("type", path, "--per", "sentence").err
    raw = rows(cli("type", path, "--model", "shipped"))
    assert [(row["kb"], "person" in row["types"]) for row in raw[:3]] == [(None, True)] * 3


def test_documents_keep_their_order_their_spans_and_ids_of_their_own(cli, tmp_path):
    given = {"text": "Ana Oblak met Jo Benk.", "mentions": [{"start": 4, "end": 9, "types": ["x"]}]}
    lines = (json.dumps({"id": id, **given}) + "\n" for id in "bab")
    (path := tmp_path / "a.jsonl").write_text("".join(lines))
    found = rows(outcome := cli("type", path))
    assert [row["doc"] for row in found[:2]] == ["b", "a"] and "line 3" in found[2]["doc"]
    assert [(row["text"], "x" in row["types"]) for row in found] == [("Oblak", False)] * 3
    assert "already used" in outcome.err


def test_a_parse_free_model_never_imports_spacy(model):
    script = (
        "import pathlib, sys; from namesakes.entity_types.typer import *;"
        "Typer.load(pathlib.Path(sys.argv[1])).predict([TypedMention('Oblak sang', 0, 5)]);"
        "sys.exit('spacy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, model], check=False).returncode == 0


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("typer", lambda about: np.frombuffer(b'{"version": 0}', np.uint8), "train it again"),
        ("conjoined", lambda types: types + 100, "damaged"),
        ("slots", lambda slots: slots[1:], "damaged"),
        ("calibration", lambda weights: weights[1:], "damaged"),
    ],
)
def test_an_old_or_damaged_model_is_refused(model, name, change, message):
    arrays = load_weights(model)
    save_weights(model, arrays | {name: change(arrays[name])})
    with pytest.raises(NamesakesError, match=message):
        Typer.load(model)


def test_a_model_runs_on_the_sources_that_have_not_changed(model, invented, monkeypatch, caplog):
    assert not Typer.load(model).lost_sources and not caplog.messages
    monkeypatch.setitem(SOURCES, "spelling", 2)
    monkeypatch.delitem(SOURCES, "wordnet")
    typer = Typer.load(model)
    assert typer.settings.sources == ("words", "sentence")
    assert f1(typer, invented.mentions(30, 2)) > 0.9
    (note,) = caplog.messages
    assert "(spelling, wordnet). Retraining will do better" in note
    for source in typer.settings.sources:
        monkeypatch.delitem(SOURCES, source)
    with pytest.raises(NamesakesError, match="train it again"):
        Typer.load(model)


def test_a_model_runs_without_the_vectors_of_a_changed_parser(invented, tmp_path, monkeypatch):
    settings = replace(invented.settings, sources=("words", "parse", "vectors"))
    trained = train_typer(invented.mentions(200, 0), invented.mentions(30, 1), settings)
    trained.save(tmp_path / "model")
    monkeypatch.setitem(SOURCES, "parse", 2)
    typer = Typer.load(tmp_path / "model")
    assert typer.lost_sources == ("parse", "vectors") and len(typer.scorer.centre)
    unseen = invented.mentions(30, 2)
    best = [next(iter(types)) for types in typer.predict(unseen)]
    assert all(type in mention.types for type, mention in zip(best, unseen, strict=True))


def test_bad_training_input_is_named(cli, invented, tmp_path):
    good = invented.write(tmp_path / "good.jsonl", invented.mentions(5, 0))
    bare = invented.write(tmp_path / "bare.jsonl", [invented.mention("{}", "Oblak")])
    loose = invented.write(tmp_path / "loose.jsonl", [invented.mention("{}", "Oblak", "river")])
    alien = invented.write(tmp_path / "alien.jsonl", [invented.mention("{}", "Oblak", ["swan"])])
    (graph := tmp_path / "graph.tsv").write_text("swan\tbird\n")
    for train, options, message in [
        (bare, [], 'no mention with a list of "types"'),
        (loose, [], '"types" must be a list'),
        (good, ["--sources", "parses"], "'parses' is not one of"),
        (good, ["--graph", graph], "No edge"),
        (alien, [], "none of the training set's types"),
        (good, ["--graph", graph, "--features", "pairs"], "--graph is used only"),
        (good, ["--features", "unstructured", "--constraint", "co-occurrence"], "model of sets"),
        (good, ["-o", good], "also an input"),
    ]:
        outcome = cli("train", "typer", train, "--dev", good, "-o", tmp_path / "model", *options)
        assert outcome.status == 1 and message in outcome.err
    assert not (tmp_path / "model").exists()
