"""Sorts the files that a build is given, and checks them before any long work."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.kb.user_list import LIST_SUFFIXES, SURE_SUFFIXES
from namesakes.kb.wikipedia.files import Dump, recognise, with_wikis
from namesakes.kb.wikipedia.tables import COLUMNS, definition
from namesakes.read.streams import ending, reading

MAX_WORKERS = 16  # each holds up to 300 MB
_SMALL_BYTES = 1 << 20  # less than this is read before a pool has started
_COMPANION = re.compile(
    r".*(-index.*\.txt.*|sums(\.txt|\.json)?|dumpstatus\.json|_SUCCESS)", re.IGNORECASE
)
log = logging.getLogger(__name__)
_DUMP_NAME = re.compile(r".*\.(xml|sql)(-p\w+)?(\.gz|\.bz2)?|.*\.json\.(gz|bz2)")


@dataclass
class Sources:
    dumps: list[Dump] = field(default_factory=list)
    lists: list[Path] = field(default_factory=list)
    tac: list[Path] = field(default_factory=list)  # parts of TAC KBP's knowledge base


def _files(source: Path) -> list[Path]:
    if not source.exists():
        raise NamesakesError(f"{source} does not exist")
    if not source.is_dir():
        return [source]
    inside = [path for path in source.rglob("*") if path.is_file()]
    return [p for p in inside if not any(part[0] == "." for part in p.relative_to(source).parts)]


def _is_tac_kb(path: Path) -> bool:
    with reading(path) as stream:
        return ending(path.name) == ".xml" and b"<knowledge_base" in stream.read(4096)


def _why_unused(dump: Dump, dumps: Sequence[Dump]) -> str | None:
    if dump.layout != "table":
        return None
    name, columns = definition(dump)
    others = [other for other in dumps if other.wiki == dump.wiki]
    if name not in COLUMNS:
        return f"the table {name} is not needed"
    if not any(other.layout == "pages" for other in others):
        return f"it needs the pages of {dump.wiki}"
    by_target = any(column.endswith("_target_id") for column in columns)
    has_titles = "cl_to" in columns or "pl_title" in columns
    if by_target and not has_titles and all(definition(o)[0] != "linktarget" for o in others):
        return f"it needs the linktarget table of {dump.wiki}"
    return None


def _check_one_of_each(dumps: Sequence[Dump]) -> None:
    """Refuse two dumps of one table, which would count every row twice."""
    seen: dict[tuple[str, str], Path] = {}
    for dump in (dump for dump in dumps if dump.layout == "table"):
        name = definition(dump)[0]
        if (other := seen.setdefault((dump.wiki, name), dump.path)) != dump.path:
            raise NamesakesError(f"Both {other} and {dump.path} hold {name}. Leave one out.")


def find_sources(given: Sequence[str | Path]) -> Sources:
    """The dumps and lists among files and folders, in an order that depends only on their names."""
    named = {Path(source) for source in given}
    files = {path.resolve(): path for source in sorted(named) for path in _files(source)}
    found, dumps = Sources(), []
    for path in sorted(files.values(), key=lambda path: (path.name, path)):
        if path.suffix == ".part":
            raise NamesakesError(f"{path} is an unfinished download. Finish it or remove it.")
        if _COMPANION.fullmatch(path.name):
            continue
        if dump := recognise(path):
            dumps.append(dump)
        elif _is_tac_kb(path):
            found.tac.append(path)
        elif _DUMP_NAME.fullmatch(path.name):
            raise NamesakesError(f"{path} is not a dump of pages, of an SQL table or of Wikidata")
        elif ending(path.name) in (LIST_SUFFIXES if path in named else SURE_SUFFIXES):
            found.lists.append(path)
        elif path in named:
            raise NamesakesError(
                f"{path} is neither a dump nor a list ({', '.join(LIST_SUFFIXES)})"
            )
        else:
            log.warning("Skipped %s: it is neither a dump nor a list", path)
    dumps = with_wikis(dumps)
    for dump in dumps:
        if reason := _why_unused(dump, dumps):
            log.warning("Skipped %s: %s", dump.path, reason)
        else:
            found.dumps.append(dump)
    _check_one_of_each(found.dumps)
    if found.tac and (others := [*(dump.path for dump in found.dumps), *found.lists]):
        raise NamesakesError(
            f"{found.tac[0]} is TAC KBP's knowledge base, and {others[0]} is not. "
            "Build each alone, and stack them with --kb."
        )
    if not (found.dumps or found.lists or found.tac):
        raise NamesakesError(f"Nothing to build from in {', '.join(map(str, given))}")
    return found


def worker_count(dumps: Sequence[Dump], wanted: int | None) -> int:
    """As many as were asked for; by default one for each core, unless the dumps are small."""
    if wanted:
        return wanted
    if sum(dump.path.stat().st_size for dump in dumps) < _SMALL_BYTES:
        return 1
    from joblib import cpu_count

    return min(int(cpu_count()), MAX_WORKERS)
