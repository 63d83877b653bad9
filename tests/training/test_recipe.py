"""The recipe's running and reuse of steps, on two quick steps, and the shipped weights' records."""

from dataclasses import replace

import pytest

from namesakes._util.digests import digest, files_digest
from namesakes.errors import NamesakesError
from namesakes.ml.weights import WEIGHTS, checksums, load_weights, read_manifest
from namesakes.training.recipe import STEPS, Recipe, Step

TWO_STEPS = (
    Step("kb", "kb build {data}/list.csv -o {out}/kb"),
    Step(
        "usage",
        "train usage {kb}/kb {data}/anchors.jsonl -o {out}/usage.npz",
        code="training/tables.py",
        needs="kb",
        weights="usage",
    ),
)
ANCHORS = (
    '{"id": "p", "text": "%s Quillon today", "mentions": [{"start": 3, "end": 10, "kb": "q"}]}'
)


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "list.csv").write_text("id,name,types\nq,Quillon,city\n")
    (tmp_path / "anchors.jsonl").write_text(ANCHORS % "in")
    return Recipe(tmp_path, tmp_path / "weights", tmp_path / "work", steps=TWO_STEPS)


def test_only_the_steps_whose_inputs_changed_run_again(recipe):
    usage = recipe.out / "usage.npz"
    assert recipe.build(workers=2) == ["kb", "usage"]
    first, inputs = load_weights(usage), read_manifest(usage)["inputs"]
    assert (list(inputs["data"]), list(inputs["needs"])) == (["anchors.jsonl"], ["kb"])
    assert replace(recipe, work=recipe.data / "another machine").build() == []

    (recipe.data / "anchors.jsonl").write_text(ANCHORS % "at")
    assert replace(recipe).build() == ["usage"]
    assert load_weights(usage)["words"].tolist() != first["words"].tolist()

    usage.write_bytes(usage.read_bytes()[:-100])
    assert read_manifest(usage) == {}


def test_weights_that_are_rebuilt_the_same_leave_later_steps_fresh(recipe):
    (recipe.data / "first.jsonl").write_text(ANCHORS % "in")
    kb, usage = TWO_STEPS
    command = usage.command.replace("anchors", "first").replace("usage.npz", "first.npz")
    first = replace(usage, name="first", command=command, weights="first")
    recipe = replace(recipe, steps=(kb, first, replace(usage, needs="kb first")))
    assert recipe.build() == ["kb", "first", "usage"]
    (recipe.data / "first.jsonl").write_text(ANCHORS % "in" + "\n")
    assert replace(recipe).build() == ["first"]


def test_a_failed_step_is_named_and_stops_those_that_need_it(recipe):
    (recipe.data / "list.csv").write_text("")
    with pytest.raises(NamesakesError, match="step kb failed"):
        recipe.build(workers=2)
    assert not any(recipe.out.iterdir())


def test_missing_data_and_unknown_steps_are_named_before_any_work(cli, tmp_path):
    command = "train", "all", tmp_path, "-o", tmp_path / "weights"
    assert "wikipedia: No such file" in cli(*command).err
    assert "not 'taggre'" in cli(*command, "--step", "taggre").err


def test_each_step_names_code_that_exists_and_steps_that_come_before_it():
    for at, step in enumerate(STEPS):
        assert files_digest(*step.code.split()) != files_digest()
        assert {*step.needs.split()} <= {earlier.name for earlier in STEPS[:at]}


def test_every_shipped_weight_is_the_recipes_and_was_built_on_the_others():
    steps = {name: step for step in STEPS for name in step.weights.split()}
    assert {file.stem for file in WEIGHTS.glob("*.npz")} == steps.keys()
    inputs = {
        it.name: read_manifest(WEIGHTS / f"{name}.npz")["inputs"] for name, it in steps.items()
    }
    for step in steps.values():
        made = inputs[step.name]
        assert (made["command"], made["seed"]) == (step.command, 0)
        for need in (it for it in steps.values() if it.name in made["needs"]):
            arrays = [checksums(WEIGHTS / f"{name}.npz") for name in need.weights.split()]
            assert made["needs"][need.name] == digest(arrays), f"{step.name} predates {need.name}"
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 60e6
