"""Spans that the user marks, removes, resizes or cuts, and names that are never one."""

import json

import pytest

import namesakes
from namesakes import Document, NamesakesError, pipeline
from namesakes.errors import StaleError
from namesakes.export import FORMATS

TEXTS = {
    "a": "Tom Varga & Neil Prescott met Ada Okafor, who wrote to zed about REF 12.",
    "b": "Said Charlotte: zed is amazed, and zed owes Ada Okafor money under REF 7.",
}


@pytest.fixture
def project(tmp_path, finder):
    finder(r"Tom Varga & Neil Prescott|Said Charlotte|Ada Okafor|REF \d+")
    namesakes.run([Document(*item) for item in TEXTS.items()], project=tmp_path / "p", kb="none")
    with namesakes.open_project(tmp_path / "p") as opened:
        yield opened


def place(doc, words):
    return doc, TEXTS[doc].index(words), TEXTS[doc].index(words) + len(words)


def names(project):
    """Each mention's text with the name of its entity."""
    return [(m.text, project.entity(m.entity).name) for m in project.mentions()]


def rerun(project, *documents, **options):
    namesakes.run(documents, project=project.folder, **options)
    project.refresh()


def test_they_show_at_once_hold_under_another_finder_and_can_be_undone(project, finder):
    fix, before = project.corrections, names(project)
    fix.confirm(project.mention_row(*place("b", "Ada Okafor"))["entity"])
    fix.cut(place("a", "Tom Varga & Neil Prescott"), TEXTS["a"].index("&"))
    fix.resize(place("b", "Said Charlotte"), *place("b", " Charlotte")[1:])
    ada = project.mention_row(*place("a", "Ada Okafor"))["entity"]
    assert fix.mark(*place("a", "zed"), ada, everywhere=True).summary.endswith("2 other places")
    fix.unmark([place("a", "REF 12")])
    fix.never_a_name(r"REF \d", pattern=True)
    okafor, zed = ("Ada Okafor", "Ada Okafor"), ("zed", "Ada Okafor")
    halves = [(name, name) for name in ("Tom Varga", "Neil Prescott")]
    corrected = [*halves, okafor, zed, ("Charlotte", "Charlotte"), zed, zed, okafor]
    assert names(project) == corrected

    first, second = map(json.loads, b"".join(FORMATS["training"].chunks(project)).splitlines())
    marked = [TEXTS["a"][m["start"] : m["end"]] for m in first["mentions"] if m.get("marked")]
    assert marked == ["Tom Varga", "Neil Prescott", "zed"]
    removed = [TEXTS["b"][span["start"] : span["end"]] for span in second["removed"]]
    assert removed == ["Said Charlotte", "REF 7"]

    rerun(project, Document("c", "See REF 9."))
    assert names(project) == corrected
    finder(r"Varga & Neil|Okafor|to zed|REF \d+")
    rerun(project)
    assert names(project) == corrected
    for _ in fix.history():
        fix.undo()
    assert names(project) == before
    rerun(project)
    assert "REF 9" in dict(names(project))


def test_undoing_at_once_restores_everything(project):
    fix, before = project.corrections, (list(project.mentions()), list(project.entities()))
    removal = fix.never_a_name("Ada Okafor")
    fix.mark(*place("a", "Okafor"))
    with pytest.raises(NamesakesError, match="First undo correction 2"):
        fix.undo(removal.number)
    fix.undo()
    fix.undo()
    assert (list(project.mentions()), list(project.entities())) == before


def test_a_marked_name_may_join_its_entity_later(project, news, finder):
    finder("Ingrid Thornquist(?= drove.*2[ab])")
    rerun(project, *(Document(id, news.about(2, id).text) for id in ("2a", "2b", "2c")))
    (made,) = project.corrections.mark("2c", 11, 28).entities
    rerun(project, recluster=True)
    assert project.entity(made).mentions == 3


def test_a_mark_made_while_names_are_found_holds(project, monkeypatch):
    analyse = pipeline.analyse

    def interrupted(*given):
        if not project.corrections.history():
            project.corrections.mark(*place("a", "zed"))
        return analyse(*given)

    monkeypatch.setattr(pipeline, "analyse", interrupted)
    rerun(project, Document("a", "News. " + TEXTS["a"]))
    assert ("zed", "zed") in names(project)


def test_a_file_of_never_names_is_remembered(project, cli, tmp_path):
    (file := tmp_path / "never.txt").write_text("/REF .*/\nSaid Charlotte\n")
    assert cli("run", "-o", project.folder, "--never-names", file).status == 0
    rerun(project, Document("c", "See REF 9."))
    assert {text for text, _ in names(project)} == {"Tom Varga & Neil Prescott", "Ada Okafor"}


def test_bad_spans_change_nothing(project):
    fix, whole = project.corrections, place("b", "Said Charlotte")
    for attempt, cause in [
        (lambda: fix.mark("nowhere", 0, 1), "no document"),
        (lambda: fix.mark("a", 70, 99), "no words"),
        (lambda: fix.mark("a", 3, 4), "no words"),
        (lambda: fix.mark("a", -1, 4), "1 to 500"),
        (lambda: fix.resize(whole, 16, 19), "must overlap"),
        (lambda: fix.cut(whole, 0), "on each side"),
        (lambda: fix.unmark([]), "one or more"),
        (lambda: fix.never_a_name("(", pattern=True), "cannot be used"),
    ]:
        with pytest.raises(NamesakesError, match=cause):
            attempt()
    with pytest.raises(StaleError):
        fix.mark("a", 0, 3, text="Tim")
    assert fix.history() == []
