"""The terms under which an entity is found: the words of its names, and its facets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import log2
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from namesakes._util.arrow import with_columns
from namesakes.records import kb_source
from namesakes.text.normalize import fold, has_han, latin, name_key

_WORD = re.compile(r"[a-z0-9\x80-\U0010ffff]+")
_LONGEST = 40  # characters of a term
TOTALLED = ("types", "languages", "status", "mentions", "repeats", "kb", "wikipedia", "listed")
_USED = ("id", "name", "names", "aliases", "addresses", *TOTALLED)


def words(text: str) -> list[str]:
    return [word[:_LONGEST] for word in _WORD.findall(fold(text))]


def exact(facet: str) -> str:
    """The term of a facet such as "type:river". No word begins like it."""
    return "_" + xxh3_64_hexdigest(facet.encode(errors="replace"))[:12]


def whole_name(name: str) -> str:
    return exact(f"name:{fold(name) or name}")


_facet_term = lru_cache(4096)(exact)


def facets(entity: Mapping[str, Any]) -> Iterator[str]:
    yield f"status:{entity['status']}"
    if entity["status"] != "ignored":
        yield "status:any"
        yield from (f"type:{type}" for type in entity["types"])
        yield from (f"language:{lang}" for lang in entity["languages"])
        if source := kb_source(entity["kb"], entity["wikipedia"], entity["listed"]):
            yield f"source:{source}"


def totals(entities: pa.Table) -> Counter[str]:
    """How many entities have each facet, and how many "mentions" they have."""
    rows = entities.select(TOTALLED).to_pylist()
    counts = Counter(facet for row in rows for facet in facets(row))
    shown = (row for row in rows if row["status"] != "ignored")
    counts["mentions"] = sum(row["mentions"] + row["repeats"] for row in shown)
    return counts


def _name_terms(name: str) -> Iterator[str]:
    """Chinese has no spaces, so it is found from any character on, also in pinyin.

    What a hyphen or a dot parts is also found in one piece: Kai-Fu, 唐纳德·特朗普.
    """
    yield whole_name(name)
    joined = [name] if has_han(name) else [piece for piece in name.split() if "-" in piece]
    for word in {*words(name), *(word for piece in joined for word in words(name_key(piece)))}:
        yield word
        if not word.isascii():
            for ending in (word[at:] for at in range(len(word) if has_han(word) else 1)):
                yield ending
                yield from (spelled[:_LONGEST] for spelled in latin(ending).split())


def searchable(entities: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The rows of "entities" and "terms". Ranks are unique, and lower for the more mentioned."""
    ranks, terms, sort_names = [], [], []
    for entity in entities.select(_USED).to_pylist():
        names = {entity["name"], *entity["aliases"], *(name for _, name in entity["names"])}
        found = {term for name in (*names, *entity["addresses"]) for term in _name_terms(name)}
        terms.append(" ".join(sorted(found.union(map(_facet_term, facets(entity))))))
        prominence = min(int(8 * log2(entity["mentions"])), 255)
        ranks.append(255 - prominence << 55 | xxh3_64_intdigest(entity["id"].encode()) >> 9)
        sort_names.append(entity["name"].casefold()[:_LONGEST])
    rank = pa.array(ranks, pa.int64())
    return (
        with_columns(entities, rank=rank, sort_name=pa.array(sort_names, pa.string())),
        pa.table({"rank": rank, "words": pa.array(terms, pa.string())}).sort_by("rank"),
    )
