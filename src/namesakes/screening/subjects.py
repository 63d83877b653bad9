"""A project's entities as the matcher sees them: by the forms that their documents use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes._util.arrow import matching
from namesakes.entities.tallies import sample_of_all_names
from namesakes.lists.evidence import CONTEXT_COLUMNS, Context, Subject, chain_rows
from namesakes.names.matcher import bare_name
from namesakes.names.parse import ParsedName, inflects
from namesakes.project import Project
from namesakes.project.correction_log import pins_in_force, read_log
from namesakes.project.store_queries import by_size, packed_chains

_FIRST_NOT_LATIN = "\u0370"
_COLUMNS = ("id", "name", "mentions", "document_count", "kb", "status", "kind", "languages")


class Known(NamedTuple):
    id: str
    name: str
    mentions: int
    document_count: int
    subject: Subject


def known_entities(project: Project) -> list[Known]:
    rows = project.store.find("entities", [*_COLUMNS, "alias_counts", "addresses"], order=["id"])
    return [
        Known(
            id,
            name,
            mentions,
            docs,
            Subject(_forms(dict(counts), languages), _kind(kind), emails, kb),
        )
        for id, name, mentions, docs, kb, status, kind, languages, counts, emails in rows
        if status != "ignored"
    ]


def _kind(kind: str) -> str | None:
    return None if kind == "other" else kind


def _forms(counts: dict[str, int], languages: Sequence[str]) -> dict[ParsedName, int]:
    """A form in Latin letters may have the endings of any of the entity's languages."""
    lang = next(filter(inflects, languages), languages[0])
    return {
        bare_name(text, lang if max(text) < _FIRST_NOT_LATIN else None): count
        for text, count in counts.items()
        if any(map(str.isalnum, text))
    }


def chosen_links(project: Project) -> set[str]:
    """The entries that the user has linked an entity to, or confirmed."""
    pins = pins_in_force(read_log(project.store)).values()
    return {pin.kb for pin in pins if pin.kb and pin.fixed and not pin.lapsed}


def contexts(project: Project, ids: Iterable[str]) -> Iterator[tuple[str, Context]]:
    """Each entity's, from a sample of its chains that has every form of its name."""
    store, columns = project.store, ["entity", "lang", "chain", "pack", "text", "profile", "doc"]
    for some in filter(None, by_size(store, ids)):
        mentions = store.table("mentions", {"entity": some}, columns)
        docs = {"doc": mentions["doc"].unique().to_pylist(), "part": 0}
        dates = store.mapping("documents", "doc", "date", docs)
        years = {doc: int(date[:4]) for doc, date in dates.items() if date}
        last: dict[str, float] = {}
        named = (mentions[column].to_pylist() if years else () for column in ("entity", "doc"))
        for id, doc in zip(*named, strict=True):
            last[id] = max(last.get(id, 0), years.get(doc, float("inf")))
        sample = sample_of_all_names(mentions, "entity")
        stored = packed_chains(store, sample, ["chain", "doc", *CONTEXT_COLUMNS])
        chains = matching(sample, pa.concat_tables(stored).sort_by("doc"), "chain")
        own: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for id, chain in zip(sample["entity"].to_pylist(), chain_rows(chains), strict=True):
            own[id].append(chain | {"year": years.get(chain["doc"])})
        yield from ((id, Context(its, last.get(id))) for id, its in own.items())
