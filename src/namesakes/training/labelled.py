"""Turns labelled documents into labelled chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS, Document

_SHARD = 500  # documents


def documents_table(documents: Iterable[Document]) -> pa.Table:
    return pa.Table.from_pylist([asdict(it) | {"doc": it.id} for it in documents], DOCUMENTS)


def labelled_shards(
    gold: Sequence[GoldDocument],
) -> Iterator[tuple[pa.Table, dict[int, GoldMention]]]:
    """Shards of CHAINS, and for each reported chain a mention of the entity that it most names."""
    for shard in batches(gold, _SHARD):
        mentions, chains = find_mentions(documents_table(labelled.document for labelled in shard))
        labels = {
            (labelled.document.id, mention.start, mention.end): mention
            for labelled in shard
            for mention in labelled.mentions
        }
        by_chain = defaultdict(list)
        for row in mentions.to_pylist():
            by_chain[row["chain"]].append(labels[row["doc"], row["start"], row["end"]])
        yield chains, {chain: _typical(listed) for chain, listed in by_chain.items()}


def _typical(mentions: list[GoldMention]) -> GoldMention:
    counts = Counter(mention.entity for mention in mentions)
    return max(mentions, key=lambda mention: counts[mention.entity])
