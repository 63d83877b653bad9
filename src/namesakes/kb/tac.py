"""TAC KBP's reference knowledge base: XML made from the Wikipedia articles that had an infobox.

It is read twice: for its ids and the links in its facts, and then for its entries.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from lxml import etree
from numpy.typing import NDArray

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError
from namesakes.kb.entry import BATCH_ROWS, ENTRIES, Entry, Source
from namesakes.kb.index import Hits, make_hits
from namesakes.kb.keys import key_hash
from namesakes.kb.wikipedia.entries import MAX_LINKS
from namesakes.kb.wikipedia.pages import LEAD_CHARACTERS
from namesakes.kb.wikipedia.scan import Progress
from namesakes.kb.writer import Content
from namesakes.read.streams import reading
from namesakes.records import Kind
from namesakes.resources.wordlists import words
from namesakes.text.normalize import name_key

KIND_OF_TYPE: dict[str, Kind] = {"PER": "person", "ORG": "organization", "GPE": "location"}

_LONGEST_ALIAS = 100
_SHUFFLE = 2654435761  # every entry samples its backlinks in one order, so that samples overlap
_NOT_LETTERS = re.compile("[^a-z]")
_ALIAS_END = re.compile(r"[\n;]")
_ASIDE = re.compile(r"\(.*?\)")

Ints = NDArray[np.int64]


def content(paths: Sequence[Path], progress: Progress) -> Content:
    """The entries in the order of the files. The text of each link counts as an anchor."""
    size, sources, targets, keys = _read_links(paths, progress)
    is_edge = (targets >= 0) & (sources != targets)
    starts, ends = np.divmod(np.unique(sources[is_edge] * size + targets[is_edge]), size)
    inlinks = np.bincount(ends, minlength=size)
    order = np.lexsort((starts * _SHUFFLE % (1 << 32), ends))
    linked, linking = ends[order], starts[order]

    def tables() -> Iterator[pa.Table]:
        entries = (_entry(element) for _, element in _entities(paths, progress, "Writing entries"))
        for number, some in enumerate(batches(entries, BATCH_ROWS)):
            rows = np.arange(len(some) + 1) + number * BATCH_ROWS
            columns = {name: [getattr(entry, name) for entry in some] for name in ENTRIES.names}
            columns["inlinks"] = inlinks[rows[:-1]].tolist()
            columns["links"] = _lists(starts, ends, rows)
            columns["backlinks"] = _lists(linked, linking, rows)
            yield pa.table(columns, ENTRIES)

    return Content(tables(), inlinks.astype(np.float64), [_anchors(keys, targets)], len(starts))


def _entities(
    paths: Sequence[Path], progress: Progress, step: str
) -> Iterator[tuple[Path, etree._Element]]:
    for done, path in enumerate(paths):
        progress(step, done, len(paths))
        try:
            with reading(path) as stream:
                for _, element in etree.iterparse(stream, tag="entity", resolve_entities=False):
                    yield path, element
                    element.clear()
        except etree.XMLSyntaxError as error:
            raise NamesakesError(f"{path} is not valid XML: {error.msg}") from None


def _read_links(
    paths: Sequence[Path], progress: Progress
) -> tuple[int, Ints, Ints, NDArray[np.uint64]]:
    """The number of entries, and each link's source row, target row (or -1) and anchor's key."""
    numbers: dict[str | None, int] = {}  # of ids, as they are first met
    rows: dict[int, int] = {}
    sources, targets, keys = array("q"), array("q"), array("Q")
    for path, element in _entities(paths, progress, "Reading links"):
        id, where = element.get("id"), f"{path}, line {element.sourceline}"
        if not (id and _name(element)):
            raise NamesakesError(f"{where}: an entity needs an id and a name")
        if (number := numbers.setdefault(id, len(numbers))) in rows:
            raise NamesakesError(f"{where}: the id {id!r} is used twice")
        rows[number] = len(rows)
        links = ((link.get("entity_id"), link.text or "") for link in element.iter("link"))
        for target, key in dict.fromkeys((target, name_key(text)) for target, text in links):
            sources.append(rows[number])
            targets.append(numbers.setdefault(target, len(numbers)))
            keys.append(key_hash(key))
    if not rows:
        raise NamesakesError(f"{paths[0]} holds no entity")
    row_of = np.array([rows.get(number, -1) for number in range(len(numbers))])
    return len(rows), np.asarray(sources), row_of[np.asarray(targets)], np.asarray(keys)


def _anchors(keys: NDArray[np.uint64], targets: Ints) -> Hits:
    """The hits of the links' anchors. A link out of the knowledge base counts for NIL."""
    named = keys != key_hash("")
    return make_hits(keys[named], targets[named], Source.ANCHOR.value, 1)


def _lists(owners: Ints, values: Ints, rows: Ints) -> list[list[int]]:
    """Up to MAX_LINKS values for each of `rows[:-1]`. `owners`, sorted, has each value's row."""
    bounds = owners.searchsorted(rows)
    stops = np.minimum(bounds[1:], bounds[:-1] + MAX_LINKS)
    return [values[start:stop].tolist() for start, stop in zip(bounds, stops, strict=False)]


def _title(element: etree._Element) -> str:
    return element.get("wiki_title", "").replace("_", " ")


def _name(element: etree._Element) -> str:
    return element.get("name", "").strip() or _title(element)


def _entry(element: etree._Element) -> Entry:
    name, text = _name(element), (element.findtext("wiki_text") or "").strip()
    aliases = dict.fromkeys([_title(element), *_aliases(element)])
    return Entry(
        element.get("id", ""),
        name,
        wikipedia=_title(element) or None,
        aliases=[alias for alias in aliases if alias and alias != name],
        text=" ".join(text.removeprefix(f"{name}\n")[:LEAD_CHARACTERS].split()) or None,
        kind=KIND_OF_TYPE.get(element.get("type", "")),
    )


def _aliases(element: etree._Element) -> Iterator[str]:
    for fact in element.iter("fact"):
        if _NOT_LETTERS.sub("", fact.get("name", "").lower()) in words("infobox_names"):
            value = etree.tostring(fact, method="text", encoding=str, with_tail=False)
            parts = _ALIAS_END.split(_ASIDE.sub("", value))
            names = (" ".join(part.split()).strip('"') for part in parts)
            yield from (name for name in names if len(name) <= _LONGEST_ALIAS)
