"""Opens the knowledge bases of a run. Where several know an entity, the first wins."""

import re
from collections.abc import Sequence
from itertools import combinations, takewhile
from pathlib import Path

from namesakes._util.digests import digest
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.cached import cached_list, forget_outdated_lists
from namesakes.kb.entry import Entry
from namesakes.kb.starter import open_starter
from namesakes.kb.user_list import LIST_SUFFIXES, is_list, read_list
from namesakes.options import NONE, STARTER
from namesakes.read.streams import ending

_SHARED_ID = re.compile(r"Q\d+$|\w+:")  # means one entity, whichever knowledge base uses it
_LARGEST_LIST = 100_000  # entries; the ids of two larger knowledge bases are not compared


def open_stack(names: Sequence[str | Path]) -> list[KnowledgeBase]:
    """Open each of "starter", "none", a built folder, or a list."""
    forget_outdated_lists()
    opened = {kb.fingerprint: kb for kb in (_open(name) for name in names if name != NONE)}
    stack = list(opened.values())
    if len(stack) > 1 + (STARTER in names):
        for pair in combinations(stack, 2):
            _check_ids(*sorted(pair, key=len))
    return stack


def with_web(names: Sequence[str | Path], folder: Path) -> list[str]:
    """The stack with what the web gave: under the user's knowledge bases, over the starter."""
    own = [str(name) for name in names if name not in (STARTER, NONE)]
    return [*own, str(folder), *[STARTER] * (STARTER in names)]


def fingerprint(kbs: Sequence[KnowledgeBase]) -> str:
    return digest([kb.fingerprint for kb in kbs])


def entries_of(ids: Sequence[str], kbs: Sequence[KnowledgeBase]) -> dict[str, Entry]:
    """Each id's entry in the first knowledge base that has it as an id, and not as a title."""
    return {id: entry for kb in kbs[::-1] for id, entry in kb.get(ids).items() if entry.id == id}


def listed_ids(ids: Sequence[str], kbs: Sequence[KnowledgeBase]) -> set[str]:
    """Those that a list has, wherever it stands in the stack."""
    return {id for kb in filter(is_list, kbs) for id in kb.rows(ids)}


def lists_on_top(kbs: Sequence[KnowledgeBase]) -> list[KnowledgeBase]:
    return list(takewhile(is_list, kbs))


def _open(name: str | Path) -> KnowledgeBase:
    if name == STARTER:
        return open_starter()
    path = Path(name).expanduser()
    if path.is_dir():
        return KnowledgeBase(path)
    if not path.exists():
        raise NamesakesError(
            f"There is no knowledge base at {path}. "
            f"Give {STARTER}, {NONE}, a folder from `namesakes kb build`, or a list of names."
        )
    if ending(path.name) not in LIST_SUFFIXES:
        raise NamesakesError(
            f"{path} is not a list ({', '.join(LIST_SUFFIXES)}). "
            "Build a dump first, with: namesakes kb build SOURCE -o FOLDER"
        )
    return cached_list(path, lambda: read_list(path))


def _check_ids(small: KnowledgeBase, large: KnowledgeBase) -> None:
    """Two lists that both number their rows from 1 would merge strangers."""
    if len(small) > _LARGEST_LIST:
        return
    entries = small.entries(range(len(small))).values()
    own = {entry.id: entry.name for entry in entries if not _SHARED_ID.match(entry.id)}
    for id, other in large.get(own).items():
        if other.id == id and other.name != own[id]:
            raise NamesakesError(
                f"The id {id!r} is {own[id]!r} in {small.info['name']} and {other.name!r} in "
                f"{large.info['name']}. Give the two lists different ids."
            )
