"""The Python API."""

import re
from pathlib import Path

import pytest

import namesakes
from namesakes import Document, NamesakesError


def test_strings_in_typed_objects_out():
    texts = [
        "The pilot Adaeze Okonkwo spoke. Okonkwo left.",
        " ",
        "We met the pilot Adaeze Okonkwo.",
    ]
    result = namesakes.run(texts, kb="none")
    (entity,) = result.entities
    assert isinstance(entity, namesakes.Entity)
    assert (entity.name, entity.kind, entity.documents) == ("Adaeze Okonkwo", "person", ("0", "2"))
    assert re.fullmatch("NIL-[0-9a-f]{12}", entity.id)
    assert [mention.entity for mention in result.mentions] == [entity.id] * 3
    assert list(map(str, result.skipped)) == ["document 1: the document is empty"]


@pytest.mark.parametrize("mode", ["inductive", "deductive", "link"])
def test_given_mentions_are_reported_once_each(mode):
    spans = ((0, 14), (8, 14), (0, 14))
    document = Document("a", "Bank of Lisbon hired Adaeze Okonkwo.", spans=spans)
    mentions = namesakes.run(document, mode=mode).mentions
    assert [mention.text for mention in mentions] == ["Bank of Lisbon", "Lisbon"]


def test_a_project_takes_documents_but_not_strings(tmp_path):
    result = namesakes.run([Document("a", "We met Adaeze Okonkwo.")], project=tmp_path, kb="none")
    with namesakes.open_project(tmp_path) as project:
        assert list(project.entities()) == result.entities != []
    with pytest.raises(NamesakesError, match="Document"):
        namesakes.run(["text"], project=tmp_path)


def test_the_annotator_agrees_with_a_project(tmp_path):
    files = sorted(namesakes.EXAMPLE.iterdir())
    documents = [Document(file.name, file.read_bytes().decode()) for file in files]
    assert namesakes.Annotator()(*documents) == namesakes.run(documents, project=tmp_path)
    assert namesakes.Annotator()("it rained.").mentions == []


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    page = Path(__file__).parents[1] / "docs" / "getting-started.md"
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), {})
    assert "Adaeze Okonkwo" in capsys.readouterr().out
