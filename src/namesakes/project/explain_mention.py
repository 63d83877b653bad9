"""Why a mention is in its entity: what its document says, its own link, and its likeness."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of
from namesakes.project.explain_pair import Explanation, explain, is_pinned
from namesakes.project.results import Results, Row, mention_rows
from namesakes.project.store_queries import packed_chains
from namesakes.project.texts import Heading, Quote, quotes

_SAMPLE = 200  # mentions, from which one is chosen to compare with
_CHAIN = ("chain", "names", "roles", "qualifiers", "candidates", "probabilities")


@dataclass(frozen=True, slots=True)
class Possibility:
    id: str
    name: str
    probability: float


@dataclass(frozen=True, slots=True)
class Belonging:
    corrected: bool  # whether a correction placed it
    names: list[str]  # the forms that its document uses for it, the fullest first
    roles: list[str]
    qualifiers: list[str]
    candidates: list[Possibility]  # the linker's, from this document alone
    other: Quote | None  # a sure mention from elsewhere
    other_document: Heading | None
    comparison: Explanation | None


def belonging(results: Results, mention: Row, kbs: Sequence[KnowledgeBase], lang: str) -> Belonging:
    """`lang` is the reader's."""
    wanted = pa.table({column: [mention[column]] for column in ("pack", "chain")})
    chain = next(packed_chains(results.store, wanted, _CHAIN)).to_pylist()[0]
    entries = entries_of(chain["candidates"], kbs)
    candidates = [
        Possibility(id, entries[id].name if id in entries else id, round(probability, 4))
        for id, probability in zip(chain["candidates"], chain["probabilities"], strict=True)
    ]
    corrected = is_pinned(results, mention)
    other = None if corrected else _anchor(results, mention, lang)
    quoted = quotes(results.store, [other])[0] if other else None
    return Belonging(
        *(corrected, chain["names"], chain["roles"], chain["qualifiers"], candidates),
        other=quoted.mentions[0] if quoted else None,
        other_document=quoted.document if quoted else None,
        comparison=explain(results, mention, other) if other else None,
    )


def compare(results: Results, entity: str, other: str) -> Explanation:
    """Why two entities were kept apart."""
    ids = results.entity(entity).id, results.entity(other).id
    return explain(results, *(mention_rows(results.store, id, 1)[0] for id in ids))


def _anchor(results: Results, mention: Row, lang: str) -> Row | None:
    """In the reader's language or else the mention's, from the cluster that the others joined."""
    entity = results.entity(mention["entity"])
    rows = mention_rows(results.store, entity.id, _SAMPLE)
    if lang in entity.languages and all(row["lang"] != lang for row in rows):
        rows += results.store.rows("mentions", {"entity": entity.id, "lang": lang}, limit=_SAMPLE)
    sizes = Counter(row["profile"] for row in rows)
    return max(
        (row for row in rows if row["chain"] != mention["chain"]),
        key=lambda row: (
            *(row["lang"] == lang, row["lang"] == mention["lang"]),
            *(sizes[row["profile"]], row["confidence"], len(row["text"])),
        ),
        default=None,
    )
