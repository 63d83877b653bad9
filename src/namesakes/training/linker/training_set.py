"""Labelled chains, rewritten and set against a view of the knowledge base, to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.link.queries import Queries, batches
from namesakes.records import CHAINS
from namesakes.text.normalize import name_key
from namesakes.training.augment import chains as augment
from namesakes.training.augment.chains import Chain
from namesakes.training.chance import chance, seeded
from namesakes.training.kb_views import Unlabelled, Views
from namesakes.training.project_chinese import projected_document

# The share of the documents that sees each view of the knowledge base.
SHARES = {"whole": 0.5, "no anchors": 0.08, "gazetteer": 0.2, "short list": 0.15, "long list": 0.07}
# The share of chains that are moved to another document. Projected context fits too well.
IN_PASSING, CHINESE_IN_PASSING = 0.15, 0.35
ENOUGH_CHINESE = 20_000  # labelled chains; with fewer, English ones are projected
_TOGETHER = 40  # documents that see one view
_GOLDEN = 0.618034  # its multiples fall evenly between 0 and 1

Document = list[Chain]


@dataclass(frozen=True)
class TrainingBatch:
    queries: Queries
    kb: KnowledgeBase
    answers: Mapping[int, int | None]  # by chain: the row of its entry, None for NIL


class TrainingSet:
    """The batches that some labelled chains give. `titles` has each labelled chain's entry."""

    def __init__(
        self, chains: Sequence[Chain], titles: Mapping[int, str | None], kb: KnowledgeBase
    ) -> None:
        rows = kb.rows({title for title in titles.values() if title})
        self._kb, self._entries = kb, kb.entries(rows.values())
        self._rows = {chain: rows.get(title or "") for chain, title in titles.items()}
        by_id: dict[str, Document] = defaultdict(list)
        for chain in chains:
            by_id[chain["doc"]].append({**chain, "reported": chain["chain"] in titles})
        self._documents = [by_id[id] for id in sorted(by_id, key=lambda id: chance("order", id))]

    def general(self) -> Iterator[TrainingBatch]:
        documents = [chains for chains in self._documents if chains[0]["lang"] != "zh"]
        return self._batches(documents, self._kb)

    def chinese(self) -> Iterator[TrainingBatch]:
        """From the Chinese documents, and if those are few, from English ones projected."""
        documents = [chains for chains in self._documents if chains[0]["lang"] == "zh"]
        labelled = sum(chain["reported"] for chains in documents for chain in chains)
        if labelled < ENOUGH_CHINESE and any("zh" in e.labels for e in self._entries.values()):
            documents += filter(None, self._projected())
        return self._batches(documents, Unlabelled(self._kb, self._entries))

    def _projected(self) -> Iterator[Document]:
        """A chain without a label is taken for the article of its name, and stays mere context."""
        english = [chains for chains in self._documents if chains[0]["lang"] == "en"]
        guessed = self._kb.get(
            {c["name"] for chains in english for c in chains if not c["reported"]}
        )
        for chains in english:
            entries = [self._entry(c) if c["reported"] else guessed.get(c["name"]) for c in chains]
            yield projected_document(chains, entries)

    def _entry(self, chain: Chain) -> Entry | None:
        row = self._rows.get(chain["chain"])
        return None if row is None else self._entries[row]

    def _own_pages(self, documents: Sequence[Document]) -> list[int]:
        """The rows of the articles that the documents come from: "Title" or "zhwiki:Title"."""
        ids = [chains[0]["doc"] for chains in documents]
        titles = [name_key(id.partition("wiki:")[2]) for id in ids if "wiki:" in id]
        hits = (hit for found in self._kb.lookup(titles) for hit in found)
        titled = [hit.row for hit in hits if hit.row >= 0 and hit.sources & Source.TITLE]
        return [*self._kb.rows(ids).values(), *titled]

    def _batches(self, documents: Sequence[Document], kb: KnowledgeBase) -> Iterator[TrainingBatch]:
        hidden, meant = self._own_pages(documents), list(self._entries)
        views = Views(kb, np.array(hidden, np.int64), np.array(meant, np.int64))
        bounds = np.cumsum(list(SHARES.values()))
        for number, start in enumerate(range(0, len(documents), _TOGETHER)):
            together = [
                chain for chains in documents[start : start + _TOGETHER] for chain in chains
            ]
            chains, answers = self._rewritten(together)
            named = sorted(
                {row for c in together if (row := self._rows.get(c["chain"])) is not None}
            )
            name = list(SHARES)[bounds.searchsorted(number * _GOLDEN % 1 * bounds[-1])]
            view = views.view(name, np.array(named, np.int64))
            for queries in batches(pa.Table.from_pylist(chains, CHAINS)):
                yield TrainingBatch(queries, view, answers)

    def _rewritten(self, chains: Sequence[Chain]) -> tuple[list[Chain], dict[int, int | None]]:
        """The chains as other texts would name them, and their answers then."""
        answers: dict[int, int | None] = {}
        known = defaultdict(list)
        for chain in chains:
            if self._entry(chain):
                known[chain["kind"]].append(chain)
        names = (chain["name"] for chain in chains if self._entry(chain))
        nouns = [name for name in names if name.islower() and name.isalpha()]

        def rewritten(chain: Chain) -> Chain:
            id, random, meant = chain["chain"], seeded(chain["chain"]), chain
            others = known[chain["kind"]]
            moved = CHINESE_IN_PASSING if chain["lang"] == "zh" else IN_PASSING
            if others and random.random() < moved:
                meant = random.choice(others)
                chain = augment.in_passing(chain, meant)
            answers[id], entry = self._rows[meant["chain"]], self._entry(meant)

            def is_stranger(other: Chain) -> bool:
                return other["doc"] != chain["doc"] and self._rows[other["chain"]] != answers[id]

            chain = augment.with_role(chain, entry, random)
            if renamed := augment.namesake(chain, entry, filter(is_stranger, others), random):
                answers[id] = None
                return renamed
            if chain["lang"] == "zh":
                return chain
            if renamed := augment.word_as_name(chain, nouns, random):
                answers[id] = None
                return renamed
            renamed = augment.shortened(chain, random)
            if renamed is chain:
                return augment.padded(chain, entry, random)
            return augment.mistyped(renamed, random)

        return [rewritten(chain) if chain["reported"] else chain for chain in chains], answers
