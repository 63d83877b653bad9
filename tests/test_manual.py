"""The manual's examples work as typed, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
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
MEMO = "The pilot Adaeze Okonkwo met Dana Thorsby in Lisbon."


def tokens(page):
    blocks = MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fenced(page, *languages):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info in languages]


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
    for folder in ("my-documents", "letters"):
        Path(folder).mkdir()
        shutil.copy(EXAMPLE / "footbridge-closed.txt", folder)
        Path(folder, "memo.txt").write_text(MEMO)
    Path("known.csv").write_text("name\nDana Thorsby\n")
    Path("notes.jsonl").write_text('{"id": "1", "text": "Li Na flew to Nairobi."}\n')


@pytest.mark.parametrize(
    "page", [page for page in PAGES if fenced(page, "python") and page not in RUN_WITH_THEIR_PARTS]
)
def test_python_examples_run(page, desk):
    documents = pa.Table.from_pylist([{"doc": "memo", "text": MEMO, "lang": "en"}], DOCUMENTS)
    names = {"documents": documents, "kbs": []}
    for example in fenced(page, "python"):
        exec(example, names)


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md"])
def test_the_first_steps_run(page, desk, cli):
    """Up to the first that downloads. The server has its own test."""
    steps = takewhile(lambda step: "download" not in step, commands(page))
    for step in (step for step in steps if step[0] != "serve"):
        outcome = cli(*step)
        assert outcome.status == 0, outcome.err
    assert "Adaeze Okonkwo" in Path("whos-who.csv").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_server_answers_the_manuals_requests(desk, cli):
    page = "docs/front-end.md"
    cli("run", "letters", "-o", "project")
    Path("report.pdf").touch()  # it is read after the answer
    serve = [sys.executable, "-m", "namesakes", *commands(page)[0], "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert "<title>Namesakes" in httpx.get(address, timeout=60, trust_env=False).text
            answers = [
                subprocess.check_output(
                    ["curl", "--silent", "--fail", "--noproxy", "*"]
                    + [word.replace("http://127.0.0.1:8000/", address) for word in request],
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
    parser, spans = _parser(), (t.content for t in tokens(page) if t.type == "code_inline")
    in_sentences = [shlex.split(span)[1:] for span in spans if span.startswith("namesakes ")]
    for arguments in commands(page) + in_sentences:
        try:
            parser.parse_args(arguments)
        except SystemExit as stop:
            fault = capsys.readouterr().err
            is_short = arguments in in_sentences and "arguments are required" in fault
            assert stop.code == 0 or is_short, f"{arguments}: {fault}"


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    targets = (token.attrGet("href") or token.attrGet("src") for token in tokens(page))
    for link in map(urlsplit, filter(None, targets)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()
