"""Rows and messages are known by their content, and a document keeps its id."""

from email.message import EmailMessage
from random import Random

import pytest

import namesakes

ROWS = [
    "The welder Jo Benk was arrested at the docks on Monday.",
    "Judge Jo Benk heard a case about a stolen ferry.",
    "A cellist called Ilse Varnhagen gave her last concert.",
    "Nobody saw where the banker Tobias Renner had gone.",
]


@pytest.fixture
def run(tmp_path, finder):
    """Saves files, runs on them, and gives each document's text by its id."""
    finder("Jo Benk")

    def run(files, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, newline="")
        paths = [tmp_path / name for name in files]
        namesakes.run(paths, project=tmp_path / "project", kb="none", **options)
        with namesakes.open_project(tmp_path / "project") as project:
            return {document.id: document.text for document in project.documents()}

    return run


def table(*rows, header="text"):
    return "\n".join([header, *rows])


def mailbox(*messages):
    """Each is a Message-ID or None, a body, and perhaps an attachment."""
    texts = []
    for id, body, *attached in messages:
        message = EmailMessage()
        message["Message-ID" if id else "X-Note"] = f"<{id}@example.org>"
        message.set_content(body)
        for text in attached:
            message.add_attachment(text, filename="note.txt")
        texts.append(f"From ann Sat Mar  9 10:00:00 2024\n{message}\n")
    return "".join(texts)


def test_rows_are_sorted_deleted_and_inserted_in_a_file_that_moves(run, tmp_path, store_url):
    before = run({"a/log.csv": table(*ROWS)}, store=store_url)
    assert list(before) == [f"log.csv:{line}" for line in range(2, 6)]
    (tmp_path / "a/log.csv").unlink()
    after = run({"b/sorted.csv": table("A new first row.", *sorted(ROWS[1:]))})
    assert after == before | {"log.csv:6": "A new first row."}
    assert run({}, remove=str(tmp_path / "b/sorted.csv")) == {}


def test_a_row_is_edited_only_where_that_is_clear(run):
    invoices = [f"Invoice {number} was paid to Jo Benk in March." for number in (1041, 1042, 1043)]
    before = run({"log.csv": table(*ROWS, *invoices[:2])})
    typo, longer = ROWS[0].replace("Monday", "Munday"), f"{ROWS[1]} It took a week."
    other = "Nobody saw where the diver Nils Ostrander went."
    after = run({"log.csv": table(longer, typo, ROWS[2], other, *invoices[1:])})
    edited = {"log.csv:2": typo, "log.csv:3": longer}
    assert after == before | edited | {"log.csv:8": other, "log.csv:9": invoices[2]}


def test_a_row_is_edited_between_its_neighbours_however_alike_they_are(run, caplog):
    invoices = [f"Invoice {number} was paid to Jo Benk in March." for number in range(1041, 1046)]
    before = run({"log.csv": table(*invoices)})
    invoices[2] = invoices[2].replace("Jo Benk", "[withheld]")
    with caplog.at_level("INFO"):
        after = run({"log.csv": table(*invoices[1:])})
    assert after == before | {"log.csv:4": invoices[2]}
    assert "keeps 1 document that log.csv no longer has" in caplog.text


def test_every_row_of_a_long_table_is_edited(run):
    words = " ".join(ROWS).lower().split()
    rows = [" ".join(Random(n).sample(words, 15)) + " in Leds" for n in range(600)]
    run({"log.csv": table(*rows)})
    rows = [row.replace("Leds", "Leeds") for row in rows]
    after = run({"log.csv": table(*rows)})
    assert after == {f"log.csv:{line}": row for line, row in enumerate(rows, 2)}


def test_a_form_that_is_filled_in_again_replaces_nothing(run):
    invoices = [f"Invoice {number} was paid to Jo Benk in March." for number in range(1041, 1047)]
    run({"log.csv": table(*invoices[:3])})
    assert sorted(run({"log.csv": table(*invoices[3:])}).values()) == invoices


@pytest.mark.parametrize("moving", [False, True])
def test_columns_come_and_go_and_line_ends_change(run, tmp_path, moving):
    rows = [ROWS[0], ROWS[0], '"a\nb\nc"', ROWS[1]]
    ids = run({"0/log.csv": table(*rows)}).keys()
    versions = [
        table(*(f"{row},{number}" for number, row in enumerate(rows)), header="text,id"),
        table(*rows[::-1]),
        table(*(f"{row},2024-03-09" for row in rows), header="text,date").replace("\n", "\r\n"),
    ]
    for number, version in enumerate(versions, 1):
        (tmp_path / f"{(number - 1) * moving}/log.csv").unlink()
        assert run({f"{number * moving}/log.csv": version}).keys() == ids


def test_a_second_download_with_another_column_is_the_same_table(run, tmp_path):
    before = run({"log.csv": table(*ROWS)})
    (tmp_path / "log.csv").unlink()
    dated = table(*(f"{row},2024-03-09" for row in ROWS), header="text,date")
    assert run({"log (1).csv": dated}) == before


def test_a_table_with_the_same_stock_answers_is_another_table(run, tmp_path):
    run({"a/log.csv": table("1,None.", "2,None.", f"3,{ROWS[0]}", header="id,text")})
    (tmp_path / "a/log.csv").unlink()
    after = run({"b/log.csv": table("1,None.", "2,None.", f"3,{ROWS[1]}", header="id,text")})
    assert {ROWS[0], ROWS[1]} <= set(after.values())


def test_a_renamed_file_is_the_same_document_and_a_copy_is_not(run, tmp_path):
    before = run({"a.txt": ROWS[0]})
    (tmp_path / "a.txt").unlink()
    assert run({"b.txt": ROWS[0]}) == before
    assert run({"b.txt": ROWS[1]}) == {"a.txt": ROWS[1]}
    assert run({"c.txt": ROWS[1]}) == {"a.txt": ROWS[1], "c.txt": ROWS[1]}


def test_a_message_id_that_two_messages_share_replaces_neither(run):
    run({"in.mbox": mailbox(("a", ROWS[0]), ("a", ROWS[1]))})
    after = run({"in.mbox": mailbox(("a", ROWS[1]), ("a", ROWS[2]))})
    assert list(after.values()) == ROWS[:3]


def test_a_message_replaces_none_for_sharing_its_subject_and_day(run):
    def sent(body):
        headers = "Subject: Re: crane\nDate: Sat, 9 Mar 2024 10:00:00 +0000"
        return f"From ann Sat Mar  9 10:00:00 2024\n{headers}\n\n{body}\n"

    run({"in.mbox": sent(ROWS[0])})
    assert len(run({"in.mbox": sent(ROWS[2])})) == 2


def test_rows_that_share_an_id_do_not_swap(run):
    rows = [f"7,{ROWS[0]}", f"7,{ROWS[1]}"]
    before = run({"log.csv": table(*rows, header="id,text")})
    assert run({"log.csv": table(*rows[::-1], header="id,text")}) == before


def test_a_copy_that_differs_replaces_nothing(run):
    rows = [f"{number},{text}" for number, text in enumerate(ROWS)]
    before = run({"a/log.csv": table(*rows, header="id,text")})
    after = run({"b/log.csv": table(*rows[1:], "0,Another text.", header="id,text")})
    assert after == before | {"log.csv/0": "Another text."}


@pytest.mark.parametrize("ids", ["abc", [None] * 3])
def test_messages_keep_their_ids_when_the_first_is_deleted(run, ids):
    first, second, third = zip(ids, ROWS, strict=False)
    before = run({"in.mbox": mailbox(first, (*second, "Attached."), third)})
    assert list(before) == ["in.mbox:1", "in.mbox:2", "in.mbox:2/note.txt", "in.mbox:3"]
    after = run({"in.mbox": mailbox((*second, "Attached."), third, (None, ROWS[0] + " Yes."))})
    assert after == before | {"in.mbox:4": ROWS[0] + " Yes."}


def test_a_message_is_known_by_its_message_id(run):
    run({"in.mbox": mailbox(("a", ROWS[0]), ("b", ROWS[1]))})
    after = run({"in.mbox": mailbox(("b", "Redacted."), ("c", ROWS[0]))})
    assert after == {"in.mbox:1": ROWS[0], "in.mbox:2": "Redacted.", "in.mbox:3": ROWS[0]}


@pytest.mark.parametrize("edited", ["a.txt", "c.txt"])
def test_a_moved_folder_with_one_edited_file_holds_it_once(run, tmp_path, edited):
    texts = dict(zip(("a.txt", "b.txt", "c.txt"), ROWS, strict=False))
    run({f"old/{name}": text for name, text in texts.items()})
    (tmp_path / "old").rename(tmp_path / "new")
    texts[edited] = ROWS[3]
    assert run({f"new/{name}": text for name, text in texts.items()}) == texts
    assert run({}, remove=str(tmp_path / "new" / edited)).keys() == texts.keys() - {edited}


def test_another_folders_file_of_the_same_name_replaces_nothing(run, tmp_path):
    run({"may/a.txt": ROWS[0], "may/b.txt": ROWS[1]})
    (tmp_path / "may").rename(tmp_path / "filed")
    after = run({"june/a.txt": ROWS[0], "june/b.txt": ROWS[2]})
    assert after == {"a.txt": ROWS[0], "b.txt": ROWS[1], "june/b.txt": ROWS[2]}


def test_a_file_or_an_addition_is_removed_in_one_step(run, cli, tmp_path):
    lines = "\n".join(f'{{"id": "m{number}", "text": "{ROWS[number]}"}}' for number in range(2))
    run({"a.txt": ROWS[0], "memos.jsonl": lines})
    run({"a.txt": ROWS[1], "b.txt": ROWS[2], "log.csv": table(*ROWS)})
    with namesakes.open_project(tmp_path / "project") as project:
        assert [(a.document, a.documents) for a in project.additions()] == [
            ("b.txt", 5),
            ("a.txt", 3),
        ]
    assert "5 documents" in cli("remove", tmp_path / "project", "b.txt", "--whole", "addition").err
    assert run({}, remove="m1", whole="file") == {"a.txt": ROWS[1]}
