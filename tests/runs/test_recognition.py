"""Rows and messages are known by their content, and a document keeps its id."""

from email.message import EmailMessage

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
            (tmp_path / name).write_text(text)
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
