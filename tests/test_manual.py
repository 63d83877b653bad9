"""The manual's examples work as typed, and its links lead somewhere."""

import argparse
import mailbox
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
import openpyxl
import pyarrow as pa
import pytest
from markdown_it import MarkdownIt

from namesakes.cli import _parser
from namesakes.options import EXAMPLE
from namesakes.records import DOCUMENTS

ROOT = Path(__file__).parents[1]
PAGES = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/*.md"))
PAGES += ["README.md", "CONTRIBUTING.md"]
RUN_WITH_THEIR_PARTS = ("docs/getting-started.md", "docs/integrations.md")
EVERYDAY = ["README.md"] + [
    f"docs/{name}.md"
    for name in (
        "getting-started",
        "files",
        "your-list",
        "screening",
        "starter",
        "evaluation",
        "scaling",
    )
]
NEEDS_MORE = {"serve", "download", "--scheduler", "--store", "-"}  # each has tests of its own
MEMO = "The pilot Adaeze Okonkwo met Dana Thorsby in Lisbon."


def tokens(page):
    blocks = MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fenced(page, *languages):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info in languages]


def spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def commands(page, program="namesakes"):
    """The arguments of each use of a program in a page's blocks of shell."""
    text = "\n".join(fenced(page, "sh", "")).replace("\\\n", " ")
    lines = re.findall(rf"(?:^|\| ){program} ([^|>&\n]*(?:&\w[^|>\n]*)?)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    titles = [found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A working folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    for folder in ("my-documents", "documents", "letters", "more-letters"):
        Path(folder).mkdir()
        shutil.copy(EXAMPLE / "footbridge-closed.txt", folder)
        Path(folder, "memo.txt").write_text(MEMO)
    Path("more-letters", "old.txt").write_text("Tobias Renner left.")
    Path("more-letters", "more.jsonl").write_text('{"id": "memo-7", "text": "Li Na stayed."}\n')
    Path("notes.jsonl").write_text('{"id": "1", "text": "Li Na flew to Nairobi."}\n')
    Path("known.csv").write_text("name\nDana Thorsby\n")
    Path("suspects.csv").write_text(fenced("docs/your-list.md", "csv")[0], "utf-8")
    Path("gold.jsonl").write_text(fenced("docs/evaluation.md", "json")[0])
    mailbox.mbox("inbox.mbox").add(f"Subject: Memo\n\n{MEMO}")
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["A2"] = "text", MEMO
    workbook.save("reports.xlsx")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if fenced(page, "python") and page not in RUN_WITH_THEIR_PARTS]
)
def test_python_examples_run(page, desk):
    documents = pa.Table.from_pylist([{"doc": "memo", "text": MEMO, "lang": "en"}], DOCUMENTS)
    names = {"documents": documents, "kbs": []}
    for example in fenced(page, "python"):
        exec(example, names)


@pytest.mark.parametrize("page", EVERYDAY)
def test_everyday_commands_run(page, desk, cli):
    cli("kb", "build", "suspects.csv", "-o", "simple-kb")  # in place of the download
    steps = [step for step in commands(page) if NEEDS_MORE.isdisjoint(step)]
    assert steps
    for step in steps:
        outcome = cli(*step)
        assert outcome.status == 0, (step, outcome.err)
        if "whos-who.csv" in step:
            assert "Adaeze Okonkwo" in Path("whos-who.csv").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_server_answers_the_manuals_requests(desk, cli):
    page = "docs/front-end.md"
    cli("run", "letters", "-o", "project")
    Path("report.pdf").touch()  # it is read after the answer
    serve = [sys.executable, "-m", "namesakes", *commands(page)[0], "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = server.stdout.readline().strip()
            entry = httpx.get(printed, follow_redirects=True, timeout=60, trust_env=False)
            assert "<title>Namesakes" in entry.text
            address, token = printed.partition("?")[0], Path("project/serve.token").read_text()
            answers = [
                subprocess.check_output(
                    ["curl", "--silent", "--fail", "--noproxy", "*"]
                    + [
                        word.replace("http://127.0.0.1:8000/", address).replace("$TOKEN", token)
                        for word in request
                    ],
                    text=True,
                )
                for request in commands(page, "curl")
            ]
        finally:
            server.terminate()
    found, annotated, job = answers
    assert "Dana Thorsby" in found and "Nairobi" in annotated and "report.pdf" in job


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse(page, capsys):
    """One in a sentence may leave out arguments that it requires."""
    parser = _parser()
    in_sentences = [shlex.split(span)[1:] for span in spans(page) if span.startswith("namesakes ")]
    for arguments in commands(page) + in_sentences:
        try:
            parser.parse_args(arguments)
        except SystemExit as stop:
            fault = capsys.readouterr().err
            is_short = arguments in in_sentences and "arguments are required" in fault
            assert stop.code == 0 or is_short, f"{arguments}: {fault}"


def options_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            yield from (option for one in action.choices.values() for option in options_of(one))


@pytest.mark.parametrize("page", [page for page in PAGES if page != "docs/benchmarks.md"])
def test_the_options_named_exist(page):
    named = {span.split()[0] for span in spans(page) if span.startswith("--")}
    assert named - set(options_of(_parser())) == set()


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_named_exist(page):
    """A page may give only the end of a path, and a placeholder for a part of it."""
    source = re.compile(r"[\w/*<>]+\.py|[\w/*<>]*rules/\S+|scripts/\S+")
    words = (word for span in spans(page) for word in span.split())
    patterns = {re.sub(r"<\w+>", "*", word) for word in words if source.fullmatch(word)}
    places = [ROOT, *(ROOT / "src").glob("**/")]
    assert [p for p in patterns if not any(any(place.glob(p)) for place in places)] == []


def test_the_readmes_figures_are_those_of_the_benchmarks():
    readme, benchmarks = (
        (ROOT / p).read_text("utf-8") for p in ("README.md", "docs/benchmarks.md")
    )
    figures = re.findall(r"\| (\d+\.\d|\d+(?= s\b))", readme)
    assert len(figures) > 5
    assert [figure for figure in figures if f"| {figure} |" not in benchmarks] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    targets = (token.attrGet("href") or token.attrGet("src") for token in tokens(page))
    for link in map(urlsplit, filter(None, targets)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()
