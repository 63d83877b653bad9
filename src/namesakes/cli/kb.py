"""`namesakes kb`: build, download and inspect knowledge bases."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from namesakes._util.printable import counted, printable
from namesakes.cli import FAILED, OK, Subparsers, add_command
from namesakes.cli.contact import ask_for_contact
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from namesakes.kb.base import Hit, KnowledgeBase
    from namesakes.kb.entry import Entry


def register(subparsers: Subparsers) -> None:
    summary = "build, download and inspect knowledge bases"
    parser = subparsers.add_parser("kb", help=summary, description=summary)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    command = partial(add_command, commands)
    download = command("download", "download a Wikipedia and build from it", _download)
    download.add_argument(
        "names", nargs="+", metavar="NAME", help="simple (the quick choice), en, zh or another code"
    )
    download.add_argument("--mirror", metavar="URL", help="a faster copy of Wikimedia's site")
    download.add_argument("--keep-dumps", type=Path, metavar="DIR", help="keep the downloads here")
    build = command("build", "build from Wikimedia dumps, your lists or TAC KBP's XML", _build)
    build.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a folder, a dump file, CSV or JSON Lines"
    )
    for maker in (download, build):
        maker.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
        maker.add_argument(
            "--language",
            action="append",
            default=[],
            type=str.lower,
            metavar="CODE",
            help="also keep each entity's name in this language (repeatable)",
        )
        maker.add_argument("--workers", type=_count, metavar="N", help="default: one for each core")
    info = command("info", "show what a knowledge base holds, and its date", _info)
    info.add_argument("folders", nargs="*", metavar="DIR", help="the same as --kb")
    lookup = command("lookup", "show the entities that a name or an id leads to", _lookup)
    lookup.add_argument("name", nargs="+", metavar="NAME")
    lookup.add_argument("--limit", type=_count, default=10, metavar="N", help="default: 10")
    for reader in (info, lookup):
        reader.add_argument(
            "--kb", action="append", default=[], help="starter (the default), a folder or a list"
        )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each step where someone is watching, and else a line."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    steps: dict[str, TaskID] = {}
    watched = sys.stderr.isatty()
    bars = Progress(console=Console(stderr=True), transient=True)

    def show(step: str, done: int, size: int) -> None:
        if step not in steps:
            for earlier in steps.values():
                bars.update(earlier, visible=False)
            steps[step] = bars.add_task(step, total=size or None)
            bars.start() if watched else say(step)
        bars.update(steps[step], completed=done)

    try:
        yield show
    finally:
        if watched:
            bars.stop()


def _report(kb: "KnowledgeBase") -> int:
    say(f"Built {kb.folder}: {kb.info['name']}, {counted(len(kb), 'entry', 'entries')}")
    say(f"Use it with: namesakes run INPUT -o PROJECT --kb {shlex.quote(str(kb.folder))}")
    return OK


def _build(options: argparse.Namespace) -> int:
    from namesakes.kb.build import build

    with _progress() as progress:
        kb = build(
            options.sources,
            options.output,
            languages=options.language,
            workers=options.workers,
            progress=progress,
        )
    return _report(kb)


def _download(options: argparse.Namespace) -> int:
    from namesakes.kb.build import download_and_build
    from namesakes.kb.wikipedia.mirror import WIKIMEDIA, mirror_url

    mirror = WIKIMEDIA if options.mirror is None else options.mirror
    ask_for_contact(mirror_url(mirror))
    with _progress() as progress:
        kb = download_and_build(
            options.names,
            options.output,
            mirror=mirror,
            keep=options.keep_dumps,
            languages=options.language,
            workers=options.workers,
            progress=progress,
        )
    return _report(kb)


def _open(names: list[str]) -> list["KnowledgeBase"]:
    from namesakes.kb.stack import open_stack
    from namesakes.options import STARTER

    if not (stack := open_stack(names or [STARTER])):
        raise NamesakesError("Name a knowledge base: starter, a folder or a list")
    return stack


def _info(options: argparse.Namespace) -> int:
    for kb in _open(options.folders + options.kb):
        size = sum(path.stat().st_size for path in kb.folder.iterdir())
        facts = {key: kb.info[key] for key in ("date", "entries", "anchors", "links")}
        facts |= {"size": f"{size / 1e6:,.1f} MB", "folder": kb.folder}
        facts |= {key: kb.info[key] for key in ("format", "fingerprint")}
        print(printable(kb.info["name"]))
        for key, value in facts.items():
            print(f"  {key:<12}", printable(f"{value:,}" if isinstance(value, int) else str(value)))
    return OK


def _describe(entry: "Entry", hit: "Hit") -> list[str]:
    from namesakes.kb.entry import Source
    from namesakes.kb.entry_types import classify

    kind, types = classify(entry)
    reasons = [str(source.name).lower().replace("_", " ") for source in Source(hit.sources)]
    details = {
        "about": entry.description or (entry.text or "").partition("\n")[0][:200],
        "names": "; ".join(dict.fromkeys([*entry.labels.values(), *entry.aliases[:8]])),
        "types": ", ".join(filter(None, [kind, *types])),
        "found by": ", ".join(reasons).replace("anchor", counted(hit.anchors, "anchor")),
    }
    lines = [f"  {key:<9} {value}" for key, value in details.items() if value]
    return [f"{entry.name} [{entry.id}]", *lines]


def _lookup(options: argparse.Namespace) -> int:
    from namesakes.kb.entry import Source
    from namesakes.kb.keys import id_key
    from namesakes.text.normalize import name_key

    name, found = " ".join(options.name), False
    for kb in _open(options.kb):
        by_id, by_name = kb.lookup([id_key(name), name_key(name)])
        hits = [hit for hit in by_name if hit.row >= 0]
        hits.sort(key=lambda hit: (-hit.anchors, not hit.sources & (Source.TITLE | Source.ALIAS)))
        hits[:0] = [hit for hit in by_id if hit.row not in {named.row for named in hits}]
        shown = hits[: options.limit]
        entries = kb.entries(hit.row for hit in shown)
        count = counted(len(hits), "entity", "entities")
        lines = [f"{kb.info['name']}, {kb.info['date']}: {count}"]
        lines += [line for hit in shown for line in _describe(entries[hit.row], hit)]
        if len(hits) > len(shown):
            lines.append(f"and {len(hits) - len(shown)} more: raise --limit to see them")
        print(*map(printable, lines), sep="\n")
        found |= bool(hits)
    return OK if found else FAILED
