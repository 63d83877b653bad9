import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from namesakes.cluster import Settings, assign, candidate_pairs, merge, score_pairs, split, vote
from namesakes.cluster.blocks import blocks
from namesakes.cluster.profiles import LIMITS
from namesakes.cluster.stage2_polysemy import NEVER, agglomerate
from namesakes.errors import NamesakesError
from namesakes.options import MODES

NAMES = [
    "Ida Pell",
    "I. Pell",
    "Pell",
    "Tom Pell",
    "Pell Mining",
    "PM",
    "陈慧兰",
    "Chen Huilan",
    "?",
]
WORDS = ["glacier", "radar", "opera", "tenor", "copper", "mine", "ferry", "harbour", "ballot"]

collections = st.lists(
    st.fixed_dictionaries(
        {
            "name": st.sampled_from(NAMES),
            "text": st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join),
            "kind": st.sampled_from(["person", "organization", None]),
            "link": st.none() | st.tuples(st.sampled_from(["Q1", "Q2"]), st.floats(0.1, 1)),
        }
    ),
    max_size=25,
)


def rows(table):
    return sorted(tuple(row.values()) for row in table.to_pylist())


@settings(max_examples=25)
@given(collections, st.sampled_from(MODES), st.randoms(use_true_random=False))
def test_order_and_partitioning_do_not_matter(notes, fields, mode, random):
    chains = [notes.chain(**given, chain=at, doc=f"d{at}") for at, given in enumerate(fields)]
    chosen = Settings(mode=mode)

    def run(parts):
        grouped = notes.grouped(chains)
        keys = grouped["group"].to_numpy() % parts
        done = [split(grouped.filter(keys == part), chosen, part=4) for part in range(parts)]
        members, profiles, index = map(pa.concat_tables, zip(*done, strict=True))
        keys = index["key"].to_numpy() % parts
        pairs = pa.concat_tables(
            candidate_pairs(index.filter(keys == part)) for part in range(parts)
        )
        merges, suggestions = merge(score_pairs(pairs, profiles, chosen), profiles, chosen)
        return members, vote(profiles, merges), suggestions

    members, placements, suggestions = run(1)
    random.shuffle(chains)
    assert list(map(rows, run(3))) == list(map(rows, (members, placements, suggestions)))
    assert sorted(members["chain"].to_pylist()) == list(range(len(chains)))
    assert set(members["profile"].to_pylist()) == set(placements["profile"].to_pylist())
    assigned = assign(notes.grouped(chains), chosen).to_pylist()
    linked = {(row["kb"], row["cluster"]) for row in assigned if row["kb"]}
    assert len(linked) == len(dict(linked))
    for table in (members, placements):
        assert all(0 <= value <= 1 for value in table["confidence"].to_pylist())


@given(st.integers(2, 30), st.integers(0, 999))
def test_agglomeration_is_average_link(count, seed):
    chances = np.random.default_rng(seed).random(count * (count - 1) // 2, np.float32)
    ours = agglomerate(np.array([0, count]), chances, np.float32([0.55]))[0]
    theirs = fcluster(linkage(1 - chances, "average"), 0.45, "distance")
    assert (np.equal.outer(ours, ours) == np.equal.outer(theirs, theirs)).all()


def test_a_forbidden_pair_is_never_joined():
    clusters = agglomerate(np.array([0, 3]), np.float32([0.9, NEVER, 0.99]), np.float32([0.1]))[0]
    assert clusters.tolist() == [0, 1, 1]


def test_a_very_common_name_is_rejoined_and_its_profiles_are_bounded(notes):
    texts = "glacier radar ice Svalbard expedition", "opera tenor aria Verona festival"
    chains = [notes.chain("Paul Martin", f"{texts[at % 2]} x{at}y") for at in range(900)]
    grouped = notes.grouped(chains)
    profiles = split(grouped, Settings())[1]
    assert len(profiles) > 2
    assert max(map(len, profiles["document"].to_pylist())) <= LIMITS["document"]
    assert assign(grouped, Settings()).sort_by("chain")["cluster"].to_pylist() == [0, 1] * 450


def test_a_near_miss_is_a_suggestion(notes):
    names = "R. Thornquist", "Rachel Thornquist", *["Robert Thornquist"] * 12
    grouped = notes.grouped([notes.chain(name, "glacier radar ice Svalbard") for name in names])
    _, profiles, index = split(grouped, Settings())
    edges = score_pairs(candidate_pairs(index), profiles, Settings())
    (suggestion,) = merge(edges, profiles, Settings())[1].to_pylist()
    clusters = assign(grouped, Settings()).sort_by("chain")["cluster"]
    assert clusters[suggestion["profile"]] != clusters[suggestion["other"]]
    assert suggestion["probability"] > 0.5


def test_blocks_are_bounded_and_only_the_least_likely_edge_is_cut():
    edges = pa.table({"profile": [1, 2, 3], "other": [2, 3, 4], "probability": [0.9, 0.1, 0.8]})
    a, b, c, d = blocks(edges, most=3)["block"].to_pylist()
    assert a == b != c == d
    assert len(blocks(edges)["block"].unique()) == 1


def test_an_unknown_mode_is_refused():
    with pytest.raises(NamesakesError, match="inductive"):
        Settings(mode="fuzzy")
