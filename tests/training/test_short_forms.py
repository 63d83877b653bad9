"""The training of the rankers of short forms, on a small invented text."""

from collections import defaultdict
from itertools import product
from random import Random

import numpy as np
import pytest

from namesakes.cluster.resolve.model import SHIPPED, Rankers
from namesakes.errors import NamesakesError
from namesakes.text.terms import terms
from namesakes.training.short_forms import piles
from namesakes.training.short_forms.cast import STYLES, Casting
from namesakes.training.short_forms.fitting import train_rankers
from namesakes.training.short_forms.recasting import Recasting

GIVEN = ["Anna", "Mary", "Helen", "Peter", "Thomas", "Robert"]
SURNAMES = ["Zorbel", "Quennick", "Vashti", "Plimmer"]
WORDS = "mary anna helen alice peter thomas robert henry miller baker novak okafor lund ferris"
SPELLINGS = [(word, "米勒") for word in WORDS.split()]


def text(seed, sentences):
    random, people = Random(seed), [" ".join(name) for name in product(GIVEN, SURNAMES)]
    return " ".join(
        f"Then {a} spoke with {b} about the River Works Board."
        for a, b in (random.sample(people, 2) for _ in range(sentences))
    )


@pytest.fixture(scope="module")
def sources():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(piles, "STORY", 2000)
        patch.setattr(piles, "_CHAPTERS", (300, 300, 300))
        texts = [text(seed, 40 if seed < 3 else 4) for seed in range(12)]
        return piles.Sources.read([texts], SPELLINGS)


def test_a_pile_is_seeded_and_calls_its_people_in_several_ways(sources):
    (pile,), (again,) = sources.piles(1), sources.piles(1)
    assert pile == again
    names = defaultdict(set)
    for chain in pile:
        names[chain["identity"]].add(chain["name"])
    assert any(len(its) > 1 for identity, its in names.items() if identity)


def test_recast_people_leave_no_trace_of_their_old_names(sources):
    document = sources.stories[0][0]
    people = [chain for chain in document if chain["kind"] == "person"]
    old = {term for chain in people for term in terms(chain["name"])[-1:]}
    assert old & set(people[0]["doc_terms"])
    casting = Casting(sources.vocabulary(), STYLES["story"], Random(0))
    for chain in Recasting(casting, Random(0), linked=False)([people]):
        assert not old & {*chain["doc_terms"], *chain["near_terms"]}


def test_rankers_are_trained_saved_and_read_the_features_that_ship(sources, tmp_path):
    trained = train_rankers(sources.piles(4), say=lambda _: None)
    trained.save(tmp_path / "rankers.npz")
    loaded, shipped = Rankers.load(tmp_path / "rankers.npz"), Rankers.load(SHIPPED)
    assert np.array_equal(loaded.chains.forest.nodes, trained.chains.forest.nodes)
    assert loaded.chains.features == shipped.chains.features
    assert loaded.leftovers.features == shipped.leftovers.features


def test_texts_without_a_story_are_refused():
    with pytest.raises(NamesakesError, match="No text is a story"):
        piles.Sources.read([["Anna Zorbel spoke."]], SPELLINGS)
