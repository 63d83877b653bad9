"""Whatever stops a run, nothing is lost or doubled, and the same command resumes."""

import json
import signal
import subprocess
import sys

import pytest

import namesakes
from namesakes import NamesakesError, analysis, cluster, entities
from namesakes.cluster import incremental, name_features
from namesakes.project.editor import Editor

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits")

# Runs the command line, and kills itself at the given call of a method.
KILLED_AT = """
import os, pkgutil, sys
from namesakes.cli import main
place, method, call, *arguments = sys.argv[1:]
owner, calls = pkgutil.resolve_name(place), []
original = getattr(owner, method)
def fatal(*given, **named):
    calls.append(method)
    if len(calls) == int(call):
        os.kill(os.getpid(), 9)
    return original(*given, **named)
setattr(owner, method, fatal)
main(arguments)
"""


def everything(folder):
    with namesakes.open_project(folder) as p:
        return p.counts, list(p.documents()), list(p.mentions()), list(p.entities())


@pytest.fixture
def states(news, tmp_path):
    """A project before and after its second run."""
    found = []
    for each in (2, 3):
        namesakes.run(news.collection(each), project=tmp_path / "calm", kb="none")
        found.append(everything(tmp_path / "calm"))
    return found


@pytest.fixture
def command(news, tmp_path):
    """The second run."""
    rows = [
        {"id": d.id, "text": d.text, "lang": "en", "mentions": [{"start": a, "end": b}]}
        for d in news.collection(3)
        for a, b in d.spans
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["run", str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "project")]


@posix
def test_kills_while_working_and_while_publishing(add, news, states, command, cli, store_url):
    add(news.collection(2), store=store_url)
    for moment in (["os", "fsync", "12"], ["namesakes.project.editor:Editor", "finish", "1"]):
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, *moment, *command])
        assert killed.returncode == -signal.SIGKILL
        assert everything(command[-1]) == states[0]
    status, _, err = cli(*command)
    assert (status, "Finding" in err, "Telling" in err) == (0, False, False)
    assert everything(command[-1]) == states[1]


@posix
@pytest.mark.parametrize("room", [3_000, 60_000])  # too little for work files, or for the store
def test_a_disk_that_takes_no_more(add, news, states, command, cli, room):
    import resource

    add(news.collection(2))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        status, _, err = cli(*command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (status, command[-1] in err.splitlines()[-1]) == (1, True)
    assert everything(command[-1]) == states[0]
    assert cli(*command).status == 0
    assert everything(command[-1]) == states[1]


def test_a_lost_database_connection(add, news, either_way, states, command, cli, mongo):
    add(news.collection(2), store=f"{mongo.url}?serverSelectionTimeoutMS=2000")
    with pytest.MonkeyPatch.context() as patch:
        add_entities = Editor.add_entities
        patch.setattr(Editor, "add_entities", lambda *given: mongo.kill() or add_entities(*given))
        status, _, err = cli(*command)
    mongo.start()
    assert (status, "Cannot use the store" in err) == (1, True)
    assert everything(command[-1]) == states[0]
    assert cli(*command).status == 0
    assert everything(command[-1]) == states[1]


@pytest.mark.parametrize("lost", ["database", "documents", "file"])
def test_a_project_whose_results_are_gone_does_not_start_again(
    add, news, command, cli, mongo, tmp_path, lost
):
    from pymongo import MongoClient

    add(news.collection(1), store=None if lost == "file" else mongo.url.replace("/tests", "/lost"))
    (tmp_path / "project" / "results.sqlite").unlink(missing_ok=True)
    with MongoClient(mongo.url) as client:
        for name in client.lost.list_collection_names():
            if lost in name or lost == "database":
                client.lost.drop_collection(name)
    for status, _, err in (cli(*command), cli("export", command[-1])):
        assert (status, "are gone from" in err) == (1, True)


def test_a_password_reaches_no_message_and_no_file(
    news, command, cli, mongo, tmp_path, monkeypatch
):
    from pymongo import MongoClient

    with MongoClient(mongo.url) as client:
        client.tests.command("createUser", "ann", pwd="s3cret/word", roles=["readWrite"])
    urls = [mongo.url.replace("//", f"//ann:s3cret{rest}@") for rest in ("", "/word", "%2Fword")]
    outcomes = [cli(*command, "--kb", "none", "--store", url) for url in urls]
    outcomes += [cli("export", command[-1]), cli("export", command[-1], "--store", urls[2])]
    monkeypatch.setenv("NAMESAKES_STORE_PASSWORD", "s3cret/word")
    outcomes.append(cli("export", command[-1]))
    assert [outcome.status for outcome in outcomes] == [1, 1, 0, 1, 0, 0]
    assert "s3cret" not in str(outcomes)
    assert not [path for path in (tmp_path / "project").iterdir() if b"s3cret" in path.read_bytes()]


@pytest.mark.parametrize(
    ("module", "stage", "column"),
    [
        (analysis.link, "link_chains", "name"),
        (cluster, "split", "name"),
        (entities, "describe_entities", "text"),
    ],
)
def test_a_document_that_crashes_a_stage_is_skipped(
    news, monkeypatch, tmp_path, module, stage, column
):
    sound = getattr(module, stage)

    def fragile(table, *given, **named):
        if "Poison Pill" in table[column].to_pylist():
            raise IndexError("out of range")
        return sound(table, *given, **named)

    monkeypatch.setattr(module, stage, fragile)
    good = namesakes.run(news.collection(), kb="none")
    result = namesakes.run(
        [*news.collection(), news.about(0, "bad", "Poison Pill")], project=tmp_path, kb="none"
    )
    assert list(map(str, result.skipped)) == [
        "bad: it could not be processed (IndexError: out of range)"
    ]
    assert result.mentions == good.mentions
    changed = namesakes.run(
        [news.about(0, "0a", "Poison Pill"), news.about(0, "0b")], project=tmp_path
    )
    assert (changed.mentions, len(changed.skipped)) == (good.mentions, 1)
    with pytest.raises(NamesakesError, match="None of the documents"):
        namesakes.run(news.about(0, "bad", "Poison Pill"), project=tmp_path)


def test_a_name_that_crashes_stage_3_is_skipped(add, news, either_way, monkeypatch, tmp_path):
    def fragile(name, other, kind):
        if name != other and "I. Thornquist" in (name.written, other.written):
            raise IndexError("out of range")
        return sound(name, other, kind)

    before, sound = add(news.collection()), name_features.match_probability
    name_features._name_row.cache_clear()
    monkeypatch.setattr(name_features, "match_probability", fragile)
    monkeypatch.setattr(incremental, "compatible", fragile)
    documents = [news.about(2, "bad", "I. Thornquist"), news.about(2, "2z")]
    result = namesakes.run(documents, project=tmp_path / "project")
    assert list(map(str, result.skipped)) == [
        "bad: it could not be processed (IndexError: out of range)"
    ]
    assert {m.doc: m.entity for m in result.mentions} == before | {"2z": before["2a"]}


def test_a_folder_with_an_unfinished_download_is_left_alone(news, tmp_path):
    (tmp_path / "film.mp4.partial").touch()
    with pytest.raises(NamesakesError, match="left alone"):
        namesakes.run(news.collection(), project=tmp_path)
    assert (tmp_path / "film.mp4.partial").exists()
