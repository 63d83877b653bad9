"""A correction stays with the person that the user saw, or says that it needs attention."""

import pytest

import namesakes
from namesakes import Document, pipeline
from namesakes.errors import StaleError
from namesakes.project.review import questions
from namesakes.runs import run

CASE = "The welder Jo Benk was arrested. Judge Jo Benk heard the case."


@pytest.fixture
def rerun(tmp_path, finder):
    """Runs on texts by id, and gives the open project."""
    finder(r"Jo Benk|(?:Sarah |Track )?Palin|Kanye West|Ye\b|王伟")
    (listed := tmp_path / "list.csv").write_text("name,description\nYe,town in Myanmar\n")

    def rerun(recluster=False, **texts):
        documents = [Document(*item) for item in texts.items()]
        namesakes.run(documents, project=tmp_path / "p", kb=listed, recluster=recluster)
        return namesakes.open_project(tmp_path / "p")

    return rerun


def names(project, doc):
    return [project.entity(mention.entity).name for mention in project.mentions(doc=doc)]


def test_labels_follow_their_words_or_are_listed_and_made_again(rerun, cli):
    fix = (project := rerun(a=CASE)).corrections
    welder, judge = fix.split([("a", 11, 18)]).entities
    fix.rename(welder, "SUSPECT")
    fix.rename(judge, "JUDGE")
    project = rerun(a=f"Update: Judge Jo Benk has retired. {CASE}")
    new, *old = project.mentions()
    assert [(m.entity, m.confidence) for m in old] == [(welder, 1), (judge, 1)]
    assert new.entity not in (welder, judge) or new.confidence < 1
    assert not fix.needing_attention()

    text = CASE.replace("The welder", "A thief, not") + " The welder Jo Benk went home."
    project = rerun(a=text)
    assert "SUSPECT" not in names(project, "a") and names(project, "a")[1] == "JUDGE"
    (notice,) = fix.needing_attention()
    assert (notice.corrections, notice.entity, notice.text) == ([1, 2], None, "Jo Benk")
    assert "The welder" in notice.context
    assert "2 corrections need attention" in cli("run", "-o", project.folder).err

    fix.redo(notice, "a", text.rindex("Jo"), text.rindex(" went"))
    assert not fix.needing_attention()
    assert names(rerun(recluster=True), "a")[1:] == ["JUDGE", "SUSPECT"]
    fix.undo()
    assert fix.needing_attention() == [notice]
    fix.dismiss(notice)
    assert not fix.needing_attention() and "SUSPECT" not in names(rerun(), "a")


def test_a_link_follows_a_row_that_has_no_id(rerun, tmp_path):
    def relisted(*rows):
        (tmp_path / "list.csv").write_text("\n".join(["name,description", *rows]))
        project = rerun(a="It was Jo Benk.")
        (entity,) = project.entities()
        return project.corrections, entity

    fix, entity = relisted("Jo Benk,welder in Leeds")
    fix.link(entity, "list:jo-benk")
    _, entity = relisted("Jo Benk,judge in Leeds", "Jo Benk,welder in Leeds since 2019")
    assert entity.description == "welder in Leeds since 2019" and not fix.needing_attention()
    _, entity = relisted("Jo Benk,judge in Leeds")
    assert entity.kb is None
    assert [(n.lost, n.entity) for n in fix.needing_attention()] == [("link", entity.id)]
    _, entity = relisted("Jo Benk,judge in Leeds", "Jo Anna Benk,welder in Leeds since 2019")
    assert entity.kb == "list:jo-anna-benk" and not fix.needing_attention()


@pytest.mark.parametrize("extending", [False, True])
def test_a_split_teaches_its_names(rerun, monkeypatch, extending):
    monkeypatch.setattr(run, "FEW_MENTIONS", 0 if extending else 999)
    monkeypatch.setattr(run, "MOST_DRIFT", 99)
    story = "{} spoke at the rally in Alaska about oil pipelines on day {}. Palin left."
    project = rerun(a=story.format("Sarah Palin", 1), b="A letter came for Track Palin.")
    fix, (track,), sarah = (
        project.corrections,
        project.mentions(doc="b"),
        project.search("sarah")[0],
    )
    if track.entity != sarah.id:
        fix.merge(track.entity, sarah)
    son, mother = fix.split([track]).entities

    def assign(work, placed, named):
        """As if the models could not tell the two apart."""
        return work.map(all_in, real(work, placed, named), into=["wrong"])[0]

    def all_in(table):
        rows = [row | {"entity": mother} if row["doc"] > "b" else row for row in table.to_pylist()]
        return table.from_pylist(rows, table.schema)

    real = pipeline.assign
    monkeypatch.setattr(pipeline, "assign", assign)
    project = rerun(c=story.format("Track Palin", 2), d=story.format("Sarah Palin", 3))
    assert [m.entity for m in project.mentions() if m.doc > "b"] == [son, son, mother, mother]


def test_a_taught_name_is_whole_where_the_finder_sees_only_a_part(rerun, finder):
    project = rerun(a="Sarah Palin spoke.", b="A letter came for Track Palin.")
    fix, (sarah, track) = project.corrections, project.mentions()
    if track.entity != sarah.entity:
        fix.merge(track.entity, sarah.entity)
    son, _ = fix.split([track]).entities
    finder(r"Palin")
    project = rerun(c="Track Palin came.", d="They sidetrack Palin, and then BackTrack Palin.")
    assert [(m.text, m.entity) for m in project.mentions(doc="c")] == [("Track Palin", son)]
    assert [m.text for m in project.mentions(doc="d")] == ["Palin", "Palin"]


def test_only_what_was_shown_is_checked(rerun):
    project = rerun(a=CASE, b="A note names Jo Benk.")
    fix, ids = project.corrections, {mention.entity for mention in project.mentions()}
    while len(ids) > 1:
        fix.as_seen(shown=[]).merge(ids.pop(), min(ids))
    before = [mention.confidence for mention in project.mentions()]
    fix.as_seen(shown=[("a", 11, 18)]).confirm(min(ids))
    assert [mention.confidence for mention in project.mentions()] == [1, 1, before[2]]
    fix.confirm(min(ids))
    assert questions(project, 9) == []
    project = rerun(a=f"{CASE} Later Jo Benk left.")
    assert [question.entities[0].id for question in questions(project, 9)] == [min(ids)]


def test_the_target_of_a_merge_wins(rerun):
    fix = (project := rerun(a="Kanye West sang.", b="Ye sang too.")).corrections
    west, ye = (mention.entity for mention in project.mentions())
    fix.link(ye, "list:ye")
    fix.rename("list:ye", "The town")
    fix.set_kind("list:ye", "location")
    assert "dropped the link" in fix.merge("list:ye", into=west).summary
    (entity,) = project.entities()
    assert (entity.id, entity.name, entity.kind) == (west, "Kanye West", "person")
    fix.undo()
    assert fix.merge("list:ye", into=west, link="entity").entities == ["list:ye"]
    fix.undo()
    with pytest.raises(StaleError, match="also change The town"):
        fix.as_seen({west: project.entity(west).version}).link(west, "list:ye")
    assert fix.link(west, "list:ye").summary.endswith("which merged it into The town")


def test_restoring_brings_the_link_back_and_a_rename_keeps_to_its_script(rerun):
    fix = (project := rerun(a="Ye is a town.", b="飞行员王伟在上海会见了律师。")).corrections
    ye, wang = (mention.entity for mention in project.mentions())
    fix.link(ye, "list:ye")
    (ignored,) = fix.ignore("list:ye").entities
    rerun(recluster=True)
    assert fix.confirm(ignored).entities == ["list:ye"]
    fix.rename(wang, "Wang Wei")
    assert project.entity(wang).names == {"en": "Wang Wei", "zh": "王伟"}
