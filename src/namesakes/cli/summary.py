"""What `namesakes run` ends with: the main entities, the counts, and what to try next."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from subprocess import list2cmdline

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from namesakes._util.printable import counted, printable
from namesakes.cli.terminal import say
from namesakes.options import STARTER
from namesakes.project import Project, open_project
from namesakes.runs import Intake

_ROWS = 20
_NOTICES = 5
_WIDEST = 110


def print_summary(folder: Path, intake: Intake, store: str | None) -> None:
    """The table is the result, and goes to standard output. The rest are messages."""
    with open_project(folder, store) as project:
        if project.counts["entities"]:
            console = Console(width=None if sys.stdout.isatty() else _WIDEST)
            with console.capture() as capture:  # rich would answer a broken pipe in its own way
                console.print(_table(project, min(console.width, _WIDEST)))
            print(capture.get(), end="", flush=True)
        for line in (*_facts(project, intake), "", *_next_steps(project, folder)):
            say(line)


def _table(project: Project, width: int) -> Table:
    table = Table(
        Column("Name", max_width=width // 3, no_wrap=True),
        Column("Also called", ratio=2, no_wrap=True),
        Column("What", ratio=3, no_wrap=True),
        Column("Link", max_width=12, no_wrap=True),
        Column("Docs", justify="right", no_wrap=True),
        box=box.SIMPLE_HEAD,
        width=width,
        pad_edge=False,
        collapse_padding=True,
    )
    for entity in project.entities(_ROWS):
        others = [name for name in (*entity.names.values(), *entity.aliases) if name != entity.name]
        cells = (
            entity.name,
            others[0] if others else "",
            entity.description or entity.types[0],
            entity.source or "new",
            f"{entity.document_count:,}",
        )
        table.add_row(*(Text(printable(cell)) for cell in cells))
    return table


def _facts(project: Project, intake: Intake) -> list[str]:
    counts = project.counts
    languages = sorted(project.languages.items(), key=lambda pair: (-pair[1], pair[0]))
    kbs = [
        f"{kb['name']} ({counted(kb['entries'], 'entry', 'entries')})"
        for kb in project.store.head["knowledge_bases"]
    ]
    lines = [
        f"{counted(counts['entities'], 'entity', 'entities')} "
        f"({counts['linked']:,} linked, {counts['entities'] - counts['linked']:,} new) "
        f"from {counted(counts['mentions'], 'mention')} "
        f"in {counted(counts['documents'], 'document')} "
        f"({', '.join(f'{number:,} {lang}' for lang, number in languages)}).",
        f'Knowledge base: {" over ".join(kbs)}. "New" means only that it is not in there.'
        if kbs
        else "Knowledge base: none, so every entity is new.",
    ]
    if intake.added < counts["documents"] or intake.removed:
        kept = counts["documents"] - intake.added - len(intake.replaced)
        lines.append(
            f"Documents: {intake.added:,} added, {len(intake.replaced):,} replaced, "
            + f"{len(intake.removed):,} removed, " * bool(intake.removed)
            + f"{kept:,} kept from earlier runs."
        )
    if intake.skipped:
        lines.append(f"Skipped {counted(len(intake.skipped), 'input')}: see the messages above.")
    return lines + _attention(project) if intake.notices else lines


def _attention(project: Project) -> list[str]:
    notices = project.corrections.needing_attention()
    numbers = {number for notice in notices for number in notice.corrections}
    verb = "needs" if len(numbers) == 1 else "need"
    return [
        f"{counted(len(numbers), 'correction')} {verb} attention, on the page Corrections:",
        *(
            f"  {notice.summary}: "
            + (f"{notice.doc} has changed around" if notice.doc else "no entry is clearly")
            + f" {notice.text!r}"
            for notice in notices[:_NOTICES]
        ),
    ]


def _next_steps(project: Project, folder: Path) -> list[str]:
    lines = [
        "Next, search and correct it in your browser, or get the who's who as a spreadsheet:",
        _command("serve", folder),
        _command("export", folder, "--format", "csv", "-o", "whos-who.csv"),
    ]
    if project.options.kb == (STARTER,):
        lines += [
            "The starter knows few people. To link to Simple English Wikipedia instead:",
            _command("kb", "download", "simple", "-o", "simple-kb"),
            _command("run", "-o", folder, "--kb", "simple-kb"),
        ]
    return lines


def _command(*arguments: str | Path) -> str:
    """A line to paste, which works also where this environment is not on the PATH."""
    beside_python = shutil.which("namesakes", path=Path(sys.executable).parent)
    program = beside_python if shutil.which("namesakes") is None and beside_python else "namesakes"
    words = [program.removeprefix(f"{Path.cwd()}{os.sep}"), *map(str, arguments)]
    return "  " + (list2cmdline(words) if sys.platform == "win32" else shlex.join(words))
