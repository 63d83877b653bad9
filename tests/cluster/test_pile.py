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


def in_one_circle(notes, counts):
    """Each name's entities, among notes on sixty other people who all know each other."""
    random = Random(0)
    forms = [name for name, count in counts.items() for _ in range(count)]
    chains = [
        notes.chain(name[0], TOPICS[at % 3], neighbours=random.sample(CIRCLE, 2), names=[*name])
        for at, name in enumerate(form.split(", ") for form in forms)
    ]
    others = collection(notes, lambda random: random.sample(CIRCLE, 2))[3:]
    clusters = notes.assigned(chains + others)["cluster"]
    found = {name: set() for name in counts}
    for form, cluster in zip(forms, clusters, strict=False):
        found[form].add(cluster)
    return list(found.values())


def test_a_man_and_his_namesake_with_a_middle_name_are_two(notes):
    plain, fuller = in_one_circle(notes, {"Thomas Hale": 40, "Thomas Edward Hale": 8})
    assert len(plain) == len(fuller) == 1
    assert plain != fuller


def test_initials_go_to_the_one_whose_middle_name_they_fit_however_common_a_rival_is(notes):
    counts = {"Edith Quarrie": 1400, "Edmund Arthur Quarrie": 120, "E. A. Quarrie": 30}
    edith, edmund, initials = in_one_circle(notes, counts)
    assert initials == edmund != edith


def test_given_names_alone_in_one_document_do_not_split_their_bearer(notes):
    counts = {"Edmund Arthur Quarrie": 9, "E. A. Quarrie": 9}
    counts["Edmund Arthur Quarrie, Edmund Arthur"] = 3
    assert len(set.union(*in_one_circle(notes, counts))) == 1


def test_a_name_that_gathered_the_pages_does_not_make_them_close_knit(notes):
    random, chains = Random(0), []
    for page in range(30):
        names = ["Ysolde Tarrowby", invented(random), invented(random)]
        chains += [
            notes.chain(name, doc=f"page {page}", neighbours=[it for it in names if it != name])
            for name in names
        ]
    pages = notes.grouped(chains)
    assert Pile.of([pages], "doc").familiarity(pages)[0] == 0


def test_a_heroine_in_every_chapter_is_as_familiar_as_her_circle(notes):
    random, chains = Random(0), []
    for chapter in range(30):
        names = ["Hester", *random.sample(CIRCLE, 3)]
        chains += [
            notes.chain(name, doc=f"part {chapter}", neighbours=[it for it in names if it != name])
            for name in names
        ]
    story = notes.grouped(chains)
    assert Pile.of([story], "doc").familiarity(story)[0] > 0.4
