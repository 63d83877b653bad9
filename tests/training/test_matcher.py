from random import Random

import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.ml.weights import load_weights
from namesakes.names.model import Model, in_order
from namesakes.names.parse import parse_name
from namesakes.training import matcher
from namesakes.training.matcher import bodies, chinese, people, words
from namesakes.training.matcher.sources import Bearer
from namesakes.training.personal_names import train_personal_names


def test_leads_show_what_a_nickname_is_short_for(tmp_path):
    def person(number, title, lead):
        surname = f"Tarn{'abcdefghijklmnopqrstuvwxyz'[number]}"
        text = f"{lead} {surname} (born 1950) is a diver. She lives in Oslo."
        return Entry(f"{title}{number}", f"{title} {surname}", text=text, kind="person")

    listed = [("Zibby", "Zebrina Rose"), ("Emma", "Emma Rose")]
    train_personal_names([person(n, *it) for n in range(24) for it in listed], tmp_path / "t.npz")
    found = load_weights(tmp_path / "t.npz")["nicknames"].tolist()
    assert ["zibby", "zebrina"] in found
    assert ["emma", "emily"] not in found


@pytest.fixture
def bearers(monkeypatch):
    for module, sizes in (
        (words, "_CHANGED _LOOK_ALIKES _ROMANISED"),
        (people, "_INVENTED _NATIVE"),
        (bodies, "_INVENTED"),
        (chinese, "_THINGS"),
    ):
        for size in sizes.split():
            monkeypatch.setattr(module, size, 200)
    monkeypatch.setattr(words, "_nicknames", list)
    random = Random(0)

    def word():
        return "".join(random.choices(["ta", "ren", "mo", "lin", "ska", "dor", "vi"], k=3)).title()

    def person():
        (first, middle), last = random.sample(given, 2), word()
        full_name = f"{first} {middle} {last}" if random.random() < 0.5 else None
        return Bearer(f"{first} {last}", "person", None, [], full_name)

    given = ["Mark", "Mary", "John", "Joan", "Emma", "Paul", "Rose", "Henry"]
    found = [person() for _ in range(150)]
    found += [Bearer(f"{word()} Harbour Works", "organization", None, []) for _ in range(150)]
    found += [Bearer("Chen Zhiming", "person", "陈志明", [])]
    return [*found, Bearer("Peter Carlsen", "person", "彼得·卡尔森", ["P. Carlsen"])]


def test_a_trained_matcher_tells_a_form_from_a_relative(bearers, tmp_path):
    matcher.train_matcher(bearers, []).save(tmp_path / "matcher.npz")
    model = Model.load(tmp_path / "matcher.npz")

    def probability(*names):
        return model.probability(
            *model.row(*in_order(*(parse_name(x, "en") for x in names)), "person")
        )

    assert (
        probability("Emma Hale", "Emma Rose Hale")
        > 0.5
        > probability("Emma Hale", "Rose Emma Hale")
    )


def test_too_few_entries_are_refused(bearers):
    with pytest.raises(NamesakesError, match="needs 100 people"):
        matcher.train_matcher(bearers[:50], [])
