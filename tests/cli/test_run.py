"""The main job through the command line, with real parts."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import namesakes
from namesakes.project.folder import Folder

LETTER = "The harbour pilot Adaeze Okonkwo met Tobias Lindqvist in Lisbon. Okonkwo then left."
REPLY = "Tobias Lindqvist wrote to the harbour pilot Adaeze Okonkwo from Lisbon on Monday."


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def write_marked(name, *texts):
    """JSON Lines in which each whole text is a given mention."""
    rows = [
        {"id": n, "text": t, "mentions": [{"start": 0, "end": len(t)}]} for n, t in enumerate(texts)
    ]
    write(name, "\n".join(map(json.dumps, rows)))


def held():
    with namesakes.open_project("out") as project:
        return {document.id: document.text for document in project.documents()}


@pytest.fixture
def run(cli):
    return lambda *arguments: cli("run", *arguments, "-o", "out", "--kb", "none")


@pytest.fixture
def export(cli):
    return lambda format: list(
        map(json.loads, cli("export", "out", "--format", format).out.splitlines())
    )


def test_the_example_with_all_defaults(cli, export):
    status, out, err = cli("run", "--example", "-o", "out")
    assert status == 0
    assert "National Security Council" in out
    assert "GeoNames" in out
    assert "namesakes export out --format csv" in err
    assert "kb download simple" in err

    texts, mentions, entities = held(), export("mentions"), export("entities")
    assert list(mentions[0])[:9] == [
        *("doc", "start", "end", "text", "entity", "kb", "wikipedia", "confidence", "types")
    ]
    by_id = {entity["id"]: entity for entity in entities}
    for mention in mentions:
        entity = by_id[mention["entity"]]
        assert texts[mention["doc"]][mention["start"] : mention["end"]] == mention["text"]
        assert mention["kb"] == (None if entity["id"].startswith("NIL-") else entity["id"])
        assert entity["kind"] in mention["types"]
        assert 0 <= mention["confidence"] <= 1
    assert sum(entity["mentions"] for entity in entities) == len(mentions)
    assert any(e["kb"] and e["names"].keys() >= {"en", "zh"} for e in entities)
    assert all(
        row["entity"] != row["other"] and row["other"] in by_id for row in export("suggestions")
    )
    with namesakes.open_project("out") as project:
        bearers = [it for it in project.entities() if it.name == "Dana Thorsby"]
    assert sorted("quartet-tour.txt" in it.documents for it in bearers) == [False, True]


def test_bad_inputs_are_named_and_the_rest_is_done(run):
    write("in/good.txt", LETTER)
    write("in/empty.txt", "")
    write("in/rows.jsonl", '{"id": "a", "text": "Oslo"}\n{broken\n{"id": "a", "text": "Rome"}\n')
    status, _, err = run("in", "nowhere")
    assert status == 3
    for message in (
        "nowhere: no such",
        "empty.txt: the document is empty",
        "line 2: not valid JSON",
    ):
        assert message in err
    assert "rows.jsonl, line 3: the id 'a' is already used by" in err
    assert "Skipped 4 inputs" in err
    assert held() == {"a": "Oslo", "good.txt": LETTER}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no documents"),
        ([], "no documents"),
        (["a.txt", "--workers", "0"], "1 or more"),
        (["a.txt", "--kb", "nowhere"], "knowledge base"),
        (["a.txt", "--web-site", "http://127.0.0.1/api.php"], "needs --web"),
        (["a.txt", "--web", "--web-site", "api.php"], "takes an address"),
        (["a.txt", "--pairs", "a.txt"], "model"),
        (["a.txt", "--linker", "nowhere"], "model"),
    ],
)
def test_a_run_that_cannot_work_makes_nothing(cli, arguments, cause):
    write("a.txt", LETTER)
    status, _, err = cli("run", *arguments, "-o", "out")
    assert status == 1
    assert cause in err.splitlines()[-1]
    assert not Path("out").exists()


def test_a_text_without_names_gives_an_empty_result(run, export):
    write("a.txt", "it rained all day.")
    assert run("a.txt").status == 0
    assert export("entities") == []


def test_documents_accumulate_and_changed_ones_replace_the_old(run, export):
    write("in/a.txt", LETTER)
    write("in/b.txt", "Nothing yet from Reykjavik.")
    run("in")
    Path("in/a.txt").unlink()
    write("in/b.txt", REPLY)
    write("in/c.txt", "More news.")
    status, _, err = run("in")
    assert status == 0
    assert "1 added, 1 replaced, 1 kept" in err
    assert held() == {"a.txt": LETTER, "b.txt": REPLY, "c.txt": "More news."}
    assert "Reykjavik" not in {mention["text"] for mention in export("mentions")}


def test_files_with_one_name_are_all_kept_under_lasting_ids(run):
    for folder in "abc":
        write(f"{folder}/notes.txt", f"from {folder}")
    run("b", "a")
    run("c")
    run("b/notes.txt", "c", "a")
    assert held() == {"notes.txt": "from a", "b/notes.txt": "from b", "c/notes.txt": "from c"}


def test_a_moved_folder_is_not_doubled(run):
    write("in/a.txt", LETTER)
    run("in")
    Path("in").rename("moved")
    run("moved")
    assert held() == {"a.txt": LETTER}


def test_options_are_remembered_and_nothing_is_done_twice(run, cli, export):
    write("a.txt", LETTER)
    run("a.txt")
    first = export("mentions")
    assert "Telling namesakes apart" not in cli("run", "a.txt", "-o", "out").err
    assert export("mentions") == first != []
    assert "read again" in cli("run", "-o", "out", "--kb", "starter").err
    assert any(mention["kb"] for mention in export("mentions"))


def test_documents_are_removed_by_id_or_path(run, cli):
    for name, text in (("a", LETTER), ("b", REPLY), ("c", "More news.")):
        write(f"in/{name}.txt", text)
    run("in")
    assert "no document 'd.txt'" in cli("remove", "out", "a.txt", "d.txt").err
    assert cli("remove", "out", "a.txt", "in/c.txt").status == 0
    assert held() == {"b.txt": REPLY}
    assert cli("remove", "out", "b.txt").status == 0
    assert held() == {}


def test_the_list_and_exports_among_the_documents_are_not_read(cli):
    write("in/notes/a.txt", LETTER)
    write("in/list.csv", "name,notes\nJo Benk,a private remark about a source of ours")
    assert cli("run", "in", "-o", "out", "--kb", "in/list.csv").status == 0
    for format in ("csv", "mentions-csv"):
        cli("export", "out", "--format", format, "-o", f"in/{format}.csv")
    assert cli("run", "in", "-o", "out").err.count("it is an export") == 2
    assert list(held()) == ["notes/a.txt"]
    assert "but it has 'notes/a.txt'" in cli("remove", "out", "a.txt").err


def test_a_project_inside_the_input_is_not_read(run):
    write("a.txt", LETTER)
    assert [run(".").status, run(".").status] == [0, 0]
    assert list(held()) == ["a.txt"]


def test_a_folder_that_is_no_project_is_left_alone(run, cli):
    write("out/a.txt", LETTER)
    for status, _, err in (run("out"), cli("export", "out")):
        assert status == 1
        assert "is not a Namesakes project" in err
    assert list(Path("out").iterdir()) == [Path("out/a.txt")]


def test_a_second_run_at_once_is_refused(run):
    write("a.txt", LETTER)
    with Folder(Path("out")).running():
        status, _, err = run("a.txt")
    assert (status, "Another run" in err) == (1, True)
    assert run("a.txt").status == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_project_and_its_exports_are_private(run, cli):
    write("a.txt", LETTER)
    run("a.txt")
    cli("export", "out", "-o", "who.csv")
    paths = [Path("out"), Path("who.csv"), *Path("out").rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_names_stay_text_in_the_terminal_and_the_spreadsheet(run, cli, export):
    names = ["[red]Ann[/red] :smile:", "Bob\x1b[2J\x9bLee", "=SUM(A1)", "Kim;@cmd", "张启华"]
    write_marked("a.jsonl", *names)
    table = run("a.jsonl").out
    assert names[0] in table
    sheet = cli("export", "out", "--format", "csv").out
    assert not {"\x1b", "\x9b"} & set(
        table + sheet + cli("export", "out", "--format", "mentions").out
    )
    assert [mention["text"] for mention in export("mentions")] == names
    assert sheet.startswith("\ufeffname,")
    quotations = {row["quotation"] for row in csv.DictReader(io.StringIO(sheet))}
    assert {"'=SUM(A1)", "Kim;'@cmd", "张启华"} <= quotations


def test_a_closed_pipe_is_quiet(run):
    write("a.txt", LETTER)
    run("a.txt")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "namesakes", "export", "out"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "namesakes", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name for name in ("numpy", "pyarrow", "spacy", "rich") if name in imported] == []


def test_an_export_that_cannot_be_what_its_name_says_is_refused(cli, run):
    write("a.txt", LETTER)
    run("a.txt")
    for name, cause in [("x.xlsx", "would hold CSV"), ("no/x.csv", "error: no/x.csv: No such")]:
        status, _, err = cli("export", "out", "-o", name)
        assert (status, Path(name).exists()) == (1, False)
        assert cause in err


def test_equally_common_entities_are_in_order_of_name(run, export):
    write_marked("a.jsonl", "Zoltan Quarn", "Mira Ostrow", "Ada Okafor", "Tobias Renner")
    run("a.jsonl")
    names = [entity["name"] for entity in export("entities")]
    assert names == ["Ada Okafor", "Mira Ostrow", "Tobias Renner", "Zoltan Quarn"]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_interrupted_run_says_how_to_go_on():
    command = [sys.executable, "-m", "namesakes", "run", "-", "-o", "out", "--kb", "none"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as waiting:
        while waiting.poll() is None and not Path("out", "namesakes.json").exists():
            time.sleep(0.05)
        waiting.send_signal(signal.SIGINT)
        assert b"The same command goes on" in waiting.communicate()[1]
    assert waiting.returncode == 130


def test_the_bare_command_lists_the_commands(cli):
    outcome = cli()
    assert outcome.status == 0 and "find who is who" in outcome.out


def test_a_note_on_many_files_is_cut_short_and_a_different_one_is_not(run):
    text = "飞行员王伟在上海会见了律师，他们讨论了新的合同和港口的未来发展计划。"
    Path("in").mkdir()
    for number in range(6):
        Path("in", f"{number}.txt").write_text(f"{number} {text}", "gb18030")
    Path("in", "9.txt").write_text("Лётчик Иван Петров встретил адвоката в Москве.", "cp1251")
    err = run("in").err
    assert err.count("Read ") == 4 and "9.txt" in err and err.count("are not shown") == 1


@pytest.mark.parametrize("name", ["mentions.jsonl", "entities.jsonl", "mentions-csv.csv"])
def test_an_export_among_the_documents_is_named_and_not_read(cli, name):
    write("in/a.txt", LETTER)
    cli("run", "in", "-o", "out")
    cli("export", "out", "--format", Path(name).stem, "-o", f"in/{name}")
    status, _, err = cli("run", "in", "-o", "out")
    assert status == 3
    assert err.count("it is an export of results") == 1
