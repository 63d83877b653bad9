"""Corrections show at once, outlive later runs, constrain them, and can be undone."""

import pytest

import namesakes
from namesakes import Document, NamesakesError
from namesakes.errors import BusyError, NotFoundError
from namesakes.project import corrections
from namesakes.project.folder import Folder
from namesakes.runs import run

LIST = "id,name,description\np7,Adaeze Okonkwo,harbour pilot\np8,Wanda Voss,painter\n"


@pytest.fixture
def project(news, tmp_path, store_url):
    (tmp_path / "list.csv").write_text(LIST)
    namesakes.run(
        news.collection(), project=tmp_path / "p", kb=tmp_path / "list.csv", store=store_url
    )
    with namesakes.open_project(tmp_path / "p") as opened:
        yield opened


@pytest.fixture
def later(project, news, monkeypatch):
    """Each document's entity after a run that extends the project, and after one that redoes it."""
    monkeypatch.setattr(run, "FEW_MENTIONS", 0)

    def after(*documents):
        for options in ({"inputs": documents or news.about(4, "4z")}, {"recluster": True}):
            namesakes.run(project=project.folder, **options)
            project.refresh()
            yield news.entities(project)

    return after


def state(project):
    return project.counts, project.facets, list(project.mentions()), list(project.entities())


def test_merge(project, news, later):
    was = news.entities(project)
    assert project.corrections.merge(was["0a"], into=was["1a"]).entities == [was["1a"]]
    assert project.entity(was["0a"]).mentions == 6
    for now in later(news.about(0, "0z")):
        assert {now[doc] for doc in ("0a", "0c", "0z", "1b")} == {was["1a"]}
    project.corrections.undo()
    assert news.entities(project).items() >= was.items()


def test_split_keeps_apart_and_draws_new_mentions(project, news, later):
    def chess(id):
        text = f"Ingrid Thornquist won the chess championship with a queen gambit, says {id}."
        return Document(id, text, "en", ((0, 17),))

    list(later(chess("x")))
    was = news.entities(project)
    if was["x"] != was["2a"]:
        project.corrections.merge(was["x"], into=was["2a"])
    chosen = project.mentions(doc="x")
    new, old = project.corrections.split(chosen).entities
    assert (old, project.entity(new).mentions, project.entity(old).mentions) == (was["2a"], 1, 3)
    for now in later(chess("y"), news.about(2, "2z")):
        assert [now[doc] for doc in ("x", "y", "2a", "2z")] == [new, new, old, old]


def test_mentions_that_look_alike_stay_split_and_only_one_side_keeps_the_link(project, later):
    new, _ = project.corrections.split(project.mentions(doc="3a")).entities
    for now in later():
        assert (now["3a"], now["3b"]) == (new, "p7")
    assert not [s for s in project.suggestions() if {s.entity, s.other} == {new, "p7"}]
    (first,), (second,) = project.mentions(doc="3a"), project.mentions(doc="3b")
    why = project.explain(first, second)
    assert (why.joined, why.reason, why.evidence) == (False, "A correction decided it.", None)


def test_link_unlink_rename_and_ignore(project, news, later):
    was = news.entities(project)
    project.corrections.link(was["0a"], "p8")
    project.corrections.rename("p7", "Captain  Ada")
    (unlinked,) = project.corrections.link("p7", None).entities
    project.corrections.ignore(was["2a"])
    for now in (news.entities(project), *later(news.about(2, "2z"))):
        assert (now["0a"], now["3a"]) == ("p8", unlinked)
        assert not {"2a", "2z"} & now.keys()
    assert (
        [e.id for e in project.search("capt ad")]
        == [e.id for e in project.search("okonkwo")]
        == [unlinked]
    )
    assert (project.entity("p7").name, project.entity(was["0a"]).name) == (
        "Captain Ada",
        "Wanda Voss",
    )
    assert project.search("thorn") == []
    assert project.counts["entities"] == len(list(project.entities())) == 4
    (ignored,) = project.search(facets=["status:ignored"])
    project.corrections.confirm(ignored.id)
    assert news.entities(project)["2z"] == was["2a"]


@pytest.mark.parametrize("kind", ["event", "other"])
def test_a_chosen_kind_holds_and_takes_the_old_types_away(project, news, later, kind):
    project.corrections.set_kind(project.entity("p7"), kind)
    assert project.entity("p7").types == (kind,)
    (unlinked,) = project.corrections.link("p7", None).entities
    for _ in later():
        assert [e.id for e in project.search(facets=[f"type:{kind}"])] == [unlinked]


@pytest.mark.parametrize(("choose", "value"), [("set_kind", "event"), ("rename", "Ada")])
def test_a_choice_is_undone_under_later_corrections(project, news, choose, value):
    fix, before, was = project.corrections, state(project), project.entity("p7")
    choice = getattr(fix, choose)("p7", value)
    fix.merge(news.entities(project)["0a"], into="p7")
    fix.confirm("p7")
    assert fix.undo(choice.number).entities == ["p7"]
    assert (project.entity("p7").name, project.entity("p7").kind) == (was.name, was.kind)
    assert news.entities(project)["0a"] == "p7"
    fix.undo()
    fix.undo()
    assert state(project) == before


def test_undoing_a_rename_leaves_a_later_one(project):
    fix = project.corrections
    first, second, _ = (fix.rename("p7", name) for name in ("Ada", "Bea", "Cy"))
    fix.undo(second.number)
    assert project.entity("p7").name == "Cy"
    assert fix.undo() and project.entity("p7").name == first.names[1]


@pytest.mark.parametrize("join", ["link", "merge"])
def test_a_later_link_outweighs_a_chosen_kind(project, news, later, join):
    fix, was = project.corrections, news.entities(project)
    fix.set_kind(was["1a"], "event")
    fix.merge(was["0a"], into=was["1a"])
    getattr(fix, join)(was["1a"], "p7")
    assert project.entity("p7").kind == "person"
    fix.undo()
    assert project.entity(was["1a"]).kind == "event"
    getattr(fix, join)(was["1a"], "p7")
    for _ in later():
        assert project.entity("p7").kind == "person"


def test_undo_restores_everything(project, news):
    was, fix = news.entities(project), project.corrections
    steps = [
        lambda: fix.rename(was["4a"], "Toby"),
        lambda: fix.merge(was["4a"], into="p7"),
        lambda: fix.split(project.mentions(doc="3b")),
        lambda: fix.split(project.mentions(doc="0b"), into="p7"),
        lambda: fix.link(was["2a"], "p7"),
        lambda: fix.keep_apart(was["0a"], was["1a"]),
        lambda: fix.ignore("p7"),
        lambda: fix.set_kind(was["4a"], "product"),
    ]
    states = []
    for step in steps:
        states.append(state(project))
        step()
    with pytest.raises(NamesakesError, match="First undo correction"):
        fix.undo(2)
    assert len(fix.history()) == len(steps)
    for expected in reversed(states):
        fix.undo()
        assert state(project) == expected
    with pytest.raises(NotFoundError):
        fix.undo()


def test_part_of_a_chain_is_split_off_and_stays_so_when_its_text_is_edited(tmp_path):
    text = "The pilot Ada Okafor met her brother. Okafor smiled."
    namesakes.run(Document("a", text), project=tmp_path, kb="none")
    with namesakes.open_project(tmp_path) as project:
        new, old = project.corrections.split([("a", 38, 44)]).entities
        assert [project.entity(id).name for id in (new, old)] == ["Okafor", "Ada Okafor"]
        assert project.entity(new).description is None
    edited = namesakes.run(Document("a", "At noon. " + text), project=tmp_path)
    assert [mention.entity for mention in edited.mentions] == [old, new]


def test_a_bad_correction_changes_nothing(project, news, monkeypatch):
    before, fix = state(project), project.corrections
    for attempt, cause in [
        (lambda: fix.merge("p7", "p7"), "one entity already"),
        (lambda: fix.merge("p7", "nobody"), "no entity 'nobody'"),
        (lambda: fix.link("p7", "Q0"), "no entry 'Q0'"),
        (lambda: fix.rename("p7", " "), "1 to 500"),
        (lambda: fix.split([]), "single entity"),
        (lambda: fix.split([("3a", 0, 1)]), "no mention"),
        (lambda: fix.split(project.mentions(entity="p7")), "all the mentions"),
    ]:
        with pytest.raises(NamesakesError, match=cause):
            attempt()
    monkeypatch.setattr(corrections, "PATIENCE", 0)
    with Folder(project.folder).editing(0), pytest.raises(BusyError):
        fix.confirm("p7")
    project.refresh()
    assert (state(project), fix.history()) == (before, [])


def test_what_is_no_entity_stays_so_until_it_is_confirmed(project, news, later):
    was, fix = news.entities(project), project.corrections
    fix.ignore(was["2a"])
    fix.split(list(project.mentions(entity=was["2a"]))[:1])
    fix.split(project.mentions(doc="0a"), into=was["2a"])
    fix.merge(was["1a"], into=was["2a"])
    for now in (news.entities(project), *later()):
        assert [doc for doc in now if doc[0] in "012"] == ["0b", "0c", "2a"]


def test_a_retired_id_follows_its_mentions_when_their_entry_goes_to_others(project, news):
    was, fix = news.entities(project), project.corrections
    fix.link(was["0a"], "p8")
    (unlinked,) = fix.link("p8", None).entities
    fix.link(was["1a"], "p8")
    assert [project.entity(was[doc]).id for doc in ("0a", "1a")] == [unlinked, "p8"]
    with pytest.raises(NamesakesError, match="First undo correction 3"):
        fix.undo(2)
    fix.undo()
    fix.undo()
    assert [project.entity(was[doc]).id for doc in ("0a", "1a")] == ["p8", was["1a"]]


def test_a_mention_that_returns_brings_back_no_overruled_correction(project, news, later):
    project.corrections.link("p7", None)
    list(later(news.about(4, "3a")))
    project.corrections.link(news.entities(project)["3b"], "p7")
    for now in later(news.about(3, "3a")):
        assert now["3a"] == now["3b"] == "p7"


def test_a_new_entity_stays_new_until_the_knowledge_base_changes(project, news, later, tmp_path):
    was = news.entities(project)
    project.corrections.split(project.mentions(entity="p7"), into=was["4a"])
    new, _ = project.corrections.split(project.mentions(doc="3a")).entities
    for now in later():
        assert now["3a"] == new
    (tmp_path / "more.csv").write_text("id,name,description\np9,Ingrid Thornquist,musher\n")
    project.corrections.confirm(was["2a"])
    assert namesakes.run(project=project.folder, kb=tmp_path / "more.csv").mentions[6].kb == "p9"
