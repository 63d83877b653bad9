"""Short forms in a project: additions, corrections, display names and explanations."""

import pytest

import namesakes
from namesakes.project import open_project
from namesakes.records import Document

COMPANY = "Jasper Quill and Odette Marrable came over from Pellbrook to Wenlow Hall."
STORY = [
    "Mrs. Hester Tarrow poured the tea. Hester was tired, and Hester said so.",
    "Hester walked in the garden, and Hester sang.",
    "Mr. Tarrow read the paper. Mr. Tarrow said nothing.",
    "Mr. Tarrow rode to the market.",
    "Miss Tarrow played the piano. Miss Tarrow was proud.",
    "Miss Tarrow wrote a letter.",
]
UNTITLED = STORY[0].removeprefix("Mrs. ")


def chapters(texts, first=0):
    return [Document(str(at), f"{text} {COMPANY}") for at, text in enumerate(texts, first)]


def leads(result):
    """The first mention of each document."""
    return {mention.doc: mention for mention in reversed(result.mentions)}


@pytest.fixture
def tell(tmp_path):
    return lambda documents=(), **more: namesakes.run(
        documents, project=tmp_path / "project", kb="none", **more
    )


def test_each_of_a_family_has_a_name_of_its_own(tell):
    result = tell(chapters(STORY))
    names = {entity.id: entity.name for entity in result.entities}
    shown = [names[leads(result)[str(at)].entity] for at in range(len(STORY))]
    assert shown == 2 * ["Hester Tarrow"] + 2 * ["Mr. Tarrow"] + 2 * ["Miss Tarrow"]


def test_a_new_documents_short_forms_go_to_existing_entities(tell, either_way):
    before = leads(tell(chapters(STORY)))
    later = ["Hester laughed aloud.", "Mr. Tarrow frowned.", "Miss Tarrow blushed."]
    after = leads(tell(chapters(later, first=10)))
    assert [after[doc].entity for doc in ("10", "11", "12")] == [before[x].entity for x in "024"]


def test_a_later_full_name_keeps_the_id_of_its_short_form(tell, either_way):
    before = leads(tell(chapters([STORY[1], "Hester wrote a letter, and Hester sealed it."])))
    after = leads(tell(chapters([UNTITLED], first=10)))
    assert {mention.entity for mention in after.values()} == {before["0"].entity}


@pytest.mark.xfail(reason="the ranker of antecedents doubts a bare given name after Mrs.")
def test_a_given_name_joins_a_titled_full_name_within_its_document():
    mentions = namesakes.run(chapters(STORY[:1]), kb="none", mode="link").mentions
    assert mentions[0].entity == mentions[1].entity


def test_a_headlines_surname_is_the_person_named_below_it():
    text = "Okonjo resigns\nFinance Minister Ada Okonjo resigned on Monday, her office said."
    headline, body = namesakes.run([text], kb="none").mentions
    assert headline.entity == body.entity


def test_a_corrected_short_form_holds_and_takes_later_mentions(tell, either_way, tmp_path):
    before = leads(tell(chapters(STORY)))
    with open_project(tmp_path / "project") as project:
        project.corrections.rename(before["2"].entity, "The squire")
    result = tell(chapters(["Mr. Tarrow frowned."], first=10))
    (squire,) = (entity for entity in result.entities if entity.name == "The squire")
    assert (squire.id, set(squire.documents)) == (before["2"].entity, {"2", "3", "10"})


def test_an_explanation_gives_the_facts(tell, tmp_path):
    found = leads(tell(chapters([UNTITLED, *STORY[1:]])))
    with open_project(tmp_path / "project") as project:
        joined, apart = (project.explain(found[a], found[b]) for a, b in ("01", "24"))
    assert joined.joined
    assert "“Hester” is a short form" in joined.reason
    points = " ".join(joined.points)
    assert "named in full in 1 document, and also called Hester in 1 of them" in points
    assert "Jasper Quill" in points or "Odette Marrable" in points
    assert not apart.joined
    assert "Its usual title is “Miss”, which rules it out." in apart.points
