import gzip
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.project import is_project
from namesakes.read import Item, Skipped, accept, find_files, read_file
from namesakes.records import Document


def read(*paths):
    """The documents by id, and the messages."""
    files, skipped = find_files(paths, is_project)
    items = [*skipped, *(item for file in files for item in read_file(file))]
    documents = {item.document.id: item.document for item in items if isinstance(item, Item)}
    return documents, [str(item) for item in items if isinstance(item, Skipped)]


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_a_folder_gives_ids_relative_to_itself():
    write("in/a.txt", "One")
    write("in/2024/B.MD", "# Two")
    write("in/c.txt.gz", gzip.compress("三".encode()))
    write("in/d.jsonl.gz", gzip.compress(b'{"id": 4, "text": "Four"}\n\n{"text": "Five"}'))
    documents, messages = read(Path("in"))
    texts = {id: document.text for id, document in documents.items()}
    assert texts == {
        "a.txt": "One",
        "2024/B.MD": "# Two",
        "c.txt.gz": "三",
        "4": "Four",
        "d.jsonl.gz:3": "Five",
    }
    assert messages == []


def test_text_is_kept_as_written_but_for_the_byte_order_mark():
    documents, _ = read(write("a.txt", "\ufeffOne\r\ntwo"))
    assert documents["a.txt"].text == "One\r\ntwo"


def test_json_lines_give_language_and_spans_and_nothing_else():
    spans = [{"start": 4, "end": 7, "gold": "X"}, {"start": 0.0, "end": 3}, {"start": 4, "end": 7}]
    record = {"id": "a", "text": "Ann\u2028Bob", "lang": "zh-TW", "mentions": spans}
    lines = (
        "\ufeff"
        + json.dumps(record, ensure_ascii=False)
        + '\r\n{"id":"b","text":"x","mentions":[]}'
    )
    documents, _ = read(write("a.jsonl", lines))
    assert documents["a"] == Document("a", "Ann\u2028Bob", "zh", ((0, 3), (4, 7)))
    assert documents["b"].spans == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "x", "text": ', "not valid JSON"),
        (b'["x"]', "JSON object"),
        (b'{"id": "x"}', '"text" is missing'),
        (b'{"id": null, "text": "a"}', '"id" is missing'),
        (b'{"id": "", "text": "a"}', '"id" is empty'),
        (b'{"id": "x", "text": " "}', "empty"),
        (b'{"id": "x", "text": "a", "lang": "../en"}', "language code"),
        (b'{"id": "x", "text": "a", "mentions": [[0, 1]]}', '"start" and "end"'),
        (b'{"id": "x", "text": "a", "mentions": [{"start": 0, "end": 2}]}', "from 0 to 2"),
        (b'{"id": "x", "text": "a", "mentions": [{"start": "0", "end": 1}]}', "whole numbers"),
    ],
)
def test_a_bad_line_is_named_and_its_neighbours_are_read(line, cause):
    path = write("a.jsonl", b'{"id": "a", "text": "A"}\n' + line + b'\n{"id": "b", "text": "B"}\n')
    documents, (message,) = read(path)
    assert list(documents) == ["a", "b"]
    assert message.startswith("a.jsonl, line 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "a.txt: the document is empty"),
        ("a.jsonl", "\n", "a.jsonl: the file is empty"),
        ("a.txt", "Ann".encode("utf-16-le"), "a.txt, line 1: binary data, a NUL, or UTF-16"),
        ("a.jsonl", "{}\n{}\n".encode("utf-16-le"), "a.jsonl: binary data, a NUL, or UTF-16"),
        ("a.json", '[\n{"text": "A"},\n]', "a.json: not valid JSON"),
        ("a.pages", "x", "a.pages: unsupported format; save it as .docx"),
        ("a.xyz", "x", "a.xyz: unsupported format; use text, PDF"),
        ("a.txt.gz", gzip.compress(b"Ann")[:-9], "a.txt.gz: the gzip data is damaged"),
    ],
)
def test_a_bad_file_gets_one_message(name, content, message):
    documents, (said,) = read(write(name, content))
    assert not documents
    assert said.startswith(message)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_has_a_document_in_each_record(encoding, indent):
    saved = json.dumps([{"id": "a", "text": "Ann"}, 7, "Bob", {"text": "Cy"}], indent=indent)
    documents, messages = read(write("a.json", saved.encode(encoding)))
    texts = {id: document.text for id, document in documents.items()}
    assert texts == {"a": "Ann", "a.json:3": "Bob", "a.json:4": "Cy"}
    assert messages == ["a.json, record 2: it is neither an object nor a text"]


def test_a_maildir_gives_the_messages_of_all_its_folders():
    names = ["cur/1710000000.M1.host:2,S", ".Sent/cur/1710000001.M2.example.txt"]
    for name in names:
        write(f"mail/{name}", "From: ann@example.org\nSubject: Hello\n\nBob")
    write("mail/dovecot.index", b"\0")
    documents, messages = read(Path("mail"))
    assert ({id: it.title for id, it in documents.items()}, messages) == (
        dict.fromkeys(names, "Hello"),
        [],
    )


def test_a_cut_off_archive_keeps_its_first_lines():
    packed = gzip.compress(b"".join(b'{"id": %d, "text": "A"}\n' % n for n in range(5000)))
    documents, (message,) = read(write("a.jsonl.gz", packed[: len(packed) // 2]))
    assert 0 < len(documents) < 5000
    assert f"line {len(documents)}: nothing after this can" in message


def test_missing_paths_and_empty_folders_are_named():
    Path("empty").mkdir()
    assert read(Path("nowhere"), Path("empty"))[1] == [
        "empty: the folder holds no files to read",
        "nowhere: no such file or folder",
    ]


def test_projects_and_hidden_files_are_left_out_with_a_note(caplog):
    caplog.set_level("INFO")
    for name in ("a.txt", ".git/b.txt", "._a.txt", "out/namesakes.json", "out/c.txt"):
        write(f"in/{name}", "Text")
    documents, messages = read(Path("in"))
    assert (list(documents), messages) == (["a.txt"], [])
    assert (".git" in caplog.text, "._a" in caplog.text) == (True, False)
    assert "is a Namesakes project" in caplog.text


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_loops_pipes_and_repeated_paths_do_no_harm():
    write("in/a.txt", "Text")
    Path("in/loop").symlink_to(".")
    os.mkfifo("in/pipe.txt")
    files, skipped = find_files([Path("in/a.txt"), Path("in")], is_project)
    assert [file.name for file in files] == ["a.txt"]
    assert list(map(str, skipped)) == ["in/pipe.txt: not a regular file"]


@given(st.text(max_size=8), st.lists(st.tuples(st.integers(-1, 9), st.integers(-1, 9)), max_size=2))
def test_accepted_spans_always_slice_to_text(text, spans):
    item = accept(Document("a", text, spans=tuple(spans)), "here")
    sound = bool(text.strip()) and all(0 <= start < end <= len(text) for start, end in spans)
    assert isinstance(item, Item) == sound


@pytest.mark.parametrize(("tag", "lang"), [("ENG", "en"), ("cmn", "zh"), ("und", None)])
def test_a_three_letter_code_names_the_same_language(tag, lang):
    assert accept(Document("a", "Ada", tag), "here").document.lang == lang


def test_a_country_code_is_no_language():
    assert "not a language code" in accept(Document("a", "Ada", "cn"), "here").reason


@pytest.mark.parametrize("mentions", [{}, ""])
def test_mentions_that_are_no_list_do_not_silence_a_document(mentions):
    Path("a.jsonl").write_text(json.dumps({"id": "a", "text": "Ada", "mentions": mentions}))
    documents, (message,) = read(Path("a.jsonl"))
    assert not documents
    assert "must be a list" in message


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024-03", "2024-03"),
        ("2024-03-09T10:30:00Z", "2024-03-09T10:30:00+00:00"),
        ("2024/3/9", "2024-03-09"),
        ("2024年3月9日", "2024-03-09"),
        ("19.03.2024", "2024-03-19"),
        ("3/19/2024 10:30", "2024-03-19"),
        ("9th March 2024", "2024-03-09"),
        ("Mar. 9, 2024", "2024-03-09"),
        (2024, "2024"),
        ("01/02/2024", None),
        ("2024-02-30", None),
        (1710101010123, None),
        ({}, None),
    ],
)
def test_a_date_is_made_iso_or_left_out_with_a_note(written, date, caplog):
    caplog.set_level("INFO")
    line = json.dumps({"id": "a", "text": "Ada", "title": "Memo", "date": written})
    documents, _ = read(write("a.jsonl", line))
    assert documents["a"] == Document("a", "Ada", title="Memo", date=date)
    assert ("Left out the date" in caplog.text) == (date is None)


@pytest.mark.parametrize("fields", [{"title": 7}, {"date": "soon"}, {"pages": (0, 9)}])
def test_a_callers_bad_title_date_or_pages_is_named(fields):
    assert f'"{next(iter(fields))}"' in accept(Document("a", "Ada", **fields), "here").reason
