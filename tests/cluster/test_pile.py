"""How many people share a name depends on the collection."""

from random import Random

import pytest

from namesakes.cluster.pile import Pile

TOPICS = ["missed the morning ferry", "signed the lease on Tuesday", "grafted the pear trees"]
CIRCLE = [
    "Ysolde Tarrowby",
    "Hollinmere Grange",
    "Osbert Quennell",
    "Varley Brekke",
    "Ida Kvitfjord",
]


def invented(random):
    return " ".join("".join(random.choices("bdgkmprtvaeiou", k=7)).title() for _ in range(2))


def collection(notes, neighbours):
    """Three notes on John Smith, and then sixty on other people."""
    random = Random(0)
    names = ["John Smith"] * 3 + [invented(random) for _ in range(60)]
    return [
        notes.chain(name, TOPICS[at % 3], neighbours=neighbours(random))
        for at, name in enumerate(names)
    ]


@pytest.mark.parametrize(
    ("neighbours", "pattern"),
    [
        (lambda random: random.sample(CIRCLE, 2), "aaa"),
        (lambda random: [invented(random), invented(random)], "abc"),
    ],
    ids=["one circle", "strangers"],
)
def test_a_common_name_is_one_person_only_in_a_close_knit_collection(notes, neighbours, pattern):
    assert notes.pattern(*collection(notes, neighbours))[:3] == pattern


def test_pages_that_were_collected_for_one_name_say_nothing_of_it(notes):
    pages = notes.grouped([notes.chain("John Smith", neighbours=CIRCLE) for _ in range(50)])
    assert not Pile.of([pages], "doc").familiarity(pages).any()


def test_the_sample_does_not_depend_on_the_shards(notes):
    chains = notes.grouped(collection(notes, lambda random: random.sample(CIRCLE, 2)) * 6)
    whole, parts = Pile.of([chains], "doc"), Pile.of([chains[200:], chains[:200]], "doc")
    assert whole.familiarity(chains).tolist() == parts.familiarity(chains).tolist()
    assert 0.5 < whole.familiarity(chains).min() <= 1
