import os

import numpy as np
import pyarrow as pa
import pytest

from namesakes._util.digests import digest
from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.link import check, entry_cache, link_chains, linker, meaning, queries
from namesakes.link.model import FEATURE_SET, GENERAL, Model, Scorer
from namesakes.mentions import find_mentions
from namesakes.ml.weights import WEIGHTS, load_weights, save_weights
from namesakes.options import EXAMPLE
from namesakes.records import DOCUMENTS
from namesakes.text.detect import detect_language

FOOTBALLER = Entry("list:f", "Tom Reid", description="Scottish footballer who plays as a striker")
CHEMIST = Entry("list:c", "Tom Reid", description="Professor of chemistry who studies polymers")


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("Striker Tom Reid scored twice in the cup match, and the club won the league.", "list:f"),
        ("Professor Tom Reid runs the chemistry laboratory that made the new polymer.", "list:c"),
    ],
)
def test_context_chooses_between_namesakes(link, make_kb, text, id):
    found = link(text, "Tom Reid", make_kb(FOOTBALLER, CHEMIST))
    assert found["kb"] == id
    assert found["probabilities"] == sorted(found["probabilities"], reverse=True)
    assert sum(found["probabilities"]) + found["nil"] <= 1


def test_meaning_is_spent_on_doubtful_chains_and_needs_no_shared_word(link, make_kb, monkeypatch):
    kb, seen, fits = make_kb(FOOTBALLER, CHEMIST), [], meaning.fits
    monkeypatch.setattr(meaning, "fits", lambda *given: seen.append(fits(*given)) or seen[-1])
    for text, id in [
        ("The goalkeeper beat Tom Reid to the ball in the penalty area.", "list:f"),
        ("The molecules that Tom Reid synthesised dissolve in acid.", "list:c"),
    ]:
        assert link(text, "Tom Reid", kb)["candidates"][0] == id
        assert not np.isnan(seen[-1]["passage_fit"]).any()
    monkeypatch.setattr(linker, "SETTLED", 1e-9)
    link(text, "Tom Reid", kb)
    assert np.isnan(seen[-1]["passage_fit"]).all()


def test_a_list_of_bare_names_links_them(link, make_kb):
    kb = make_kb(Entry("list:1", "Ingrid Valdemarsen"), Entry("list:2", "Corvane Holdings"))
    text = "Ingrid Valdemarsen sold her shares in Corvane Holdings Ltd last year."
    assert link(text, "Ingrid Valdemarsen", kb)["kb"] == "list:1"
    assert link(text, "Corvane Holdings Ltd", kb)["kb"] == "list:2"


@pytest.mark.parametrize("state", ["Oregon", "Ore.", "Massachusetts", "Mass."])
def test_the_next_word_chooses_between_places(link, starter, state):
    id = link(f"She opened a shop in Salem, {state}, last year.", "Salem", starter)["kb"]
    entry = starter.get([id])[id]
    assert state[:3] in entry.description


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mr. Lincoln, who runs the corner shop, was out.", "Lincoln"),
        ("Darwin said he had studied finches and the evolution of species.", "Darwin"),
        ("John Smith called. No message.", "John Smith"),
        ("Sevilla Inc. reported a loss on sales of paper.", "Sevilla Inc."),
        ("They stayed at the Quarn Hotel Miami Beach in Florida.", "Quarn Hotel Miami Beach"),
        ("The European Tidal Cup was held in Europe.", "European Tidal Cup"),
        ("He joined the Financial Ombudsman Service.", "Financial Ombudsman Service"),
        ("She lives in South London.", "South London"),
        ("The Cabinet met on Monday, and the government fell.", "Cabinet"),
        ("Fasting ends with Lent, the priest said.", "Lent"),
        ("Dentist James Cook pulled the tooth and gave his patient a filling.", "James Cook"),
    ],
)
def test_the_starter_leaves_false_friends_alone(link, starter, text, name):
    assert link(text, name, starter)["kb"] is None


@pytest.mark.parametrize("name", ["U.S. Census Bureau", "United States Census Bureau"])
def test_a_body_may_bear_the_name_of_its_country(link, starter, name):
    found = link(f"The {name} counted the population of the states.", name, starter)
    assert [entry.name for entry in starter.get(found["candidates"]).values()] == ["Census Bureau"]


def test_a_firm_is_not_the_person_that_it_is_named_after(link, make_kb):
    kb = make_kb(Entry("list:1", "Ingrid Valdemarsen", kind="person"))
    assert not link("Ingrid Valdemarsen Inc. grew.", "Ingrid Valdemarsen Inc.", kb)["candidates"]


def test_initials_link_only_where_the_list_gives_them(link, make_kb):
    text = "The minister told RT that the talks went well."
    assert not link(text, "RT", make_kb(Entry("list:1", "Ruth Talbot")))["candidates"]
    assert link(text, "RT", make_kb(Entry("list:2", "Radio Tromsø", aliases=["RT"])))["kb"]


def test_no_syllable_of_a_name_is_a_middle_name(link, make_kb):
    kb = make_kb(Entry("list:1", "Pham Duc"), Entry("list:2", "Ingrid Valdemarsen"))
    text = "Pham Van Duc met Ingrid Maria Valdemarsen on Monday."
    assert link(text, "Pham Van Duc", kb)["candidates"] == []
    assert link(text, "Ingrid Maria Valdemarsen", kb)["kb"] == "list:2"


def test_a_team_is_not_its_town(link, starter):
    sport = "The striker scored two goals before halftime, and the coach praised his squad."
    assert link(f"Aberdeen were the better side. {sport}", "Aberdeen", starter)["kb"] is None
    assert link(f"They played in Aberdeen, Scotland. {sport}", "Aberdeen", starter)["kb"]


def test_links_do_not_depend_on_the_other_documents(starter, monkeypatch):
    rows = [
        {"doc": path.name, "text": (text := path.read_text("utf-8")), "lang": detect_language(text)}
        for path in sorted(EXAMPLE.iterdir())
    ]
    _, chains = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))
    together = link_chains(chains, [starter])
    assert together["chain"] == chains["chain"]
    assert together["kb"].null_count < len(together) - 10
    monkeypatch.setattr(queries, "BATCH", 1)
    monkeypatch.setattr(entry_cache, "MOST_REMEMBERED", 3)
    assert link_chains(chains[::-1], [starter])[::-1] == together
    assert len(link_chains(chains[:0], [starter])) == 0


def test_a_model_file_is_read_once_until_it_changes(tmp_path):
    path = tmp_path / "linker.npz"
    Model.load(None).save(path)
    first = Model.load(path).linkers[GENERAL]
    assert Model.load(path).linkers[GENERAL] is first
    os.utime(path, ns=(0, 0))
    assert Model.load(path).linkers[GENERAL] is not first


def test_a_common_name_links_to_its_famous_bearer_on_their_topic(link, starter):
    text = "The economist Adam Smith argued for free trade and private enterprise."
    assert link(text, "Adam Smith", starter)["kb"] is not None


def test_the_first_knowledge_base_that_links_wins(link, make_kb, starter):
    mine = make_kb(Entry("list:1", "Portugal", kind="location", description="country in Europe"))
    text = "They flew from Portugal to Canada."
    assert link(text, "Portugal", mine, starter)["kb"] == "list:1"
    assert link(text, "Canada", mine, starter)["kb"] == link(text, "Canada", starter)["kb"]
    assert link(text, "Canada", starter)["kb"] is not None
    assert link(text, "Canada")["kb"] is None


def test_a_model_of_another_part_is_refused(link, make_kb):
    with pytest.raises(NamesakesError, match="train linker"):
        link("Tom Reid left.", "Tom Reid", make_kb(CHEMIST), model=WEIGHTS / "background.npz")


def test_a_linker_with_other_features_links_and_gets_a_note(link, starter, tmp_path, caplog):
    path = tmp_path / "linker.npz"
    Model.load(None).save(path)
    check(path)
    assert not caplog.text
    arrays = load_weights(path)
    columns = arrays["general_ranker_columns"]
    arrays["general_ranker_columns"] = np.where(columns == "near_topic", "retired", columns)
    save_weights(path, arrays | {"feature_set": np.array(FEATURE_SET - 1)})
    check(path)
    assert link("They flew to Portugal.", "Portugal", starter, model=path)["kb"] is not None
    assert caplog.text.count("retraining") == 1


def test_a_change_of_features_is_a_new_feature_set(link, starter, monkeypatch):
    computed, log_odds = set(), Scorer.log_odds

    def recording(scorer, candidates):
        computed.update(candidates.features)
        return log_odds(scorer, candidates)

    monkeypatch.setattr(Scorer, "log_odds", recording)
    link("They flew to Portugal.", "Portugal", starter)
    assert (FEATURE_SET, digest(sorted(computed))[:8]) == (3, "f5a8bdc5")
    for steps in Model.load(None).linkers.values():
        assert all(computed.issuperset(scorer.columns) for scorer in steps.values())


@pytest.mark.parametrize("name", ["国务院", "国防部", "外交部"])
def test_a_body_that_many_countries_have_is_not_the_starters_one(link, starter, name):
    assert link(f"{name}今天在北京召开会议，研究经济工作。", name, starter)["kb"] is None
    assert link("美国国务院发言人在华盛顿表示欢迎。", "美国国务院", starter)["kb"]


def test_a_relative_with_one_name_more_is_no_candidate(link, make_kb):
    kb = make_kb(Entry("list:1", "Ingrid Valdemarsen", kind="person"))
    name = "Astrid Ingrid Valdemarsen"
    assert not link(f"Mrs. {name} wrote on Monday.", name, kb)["candidates"]
