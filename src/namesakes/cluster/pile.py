"""What sort of collection this is, which says how many people share a name in it.

One family's letters or one firm's mail keep naming the same few people and places, whoever a
document is about. Web pages on one name have nothing in common with pages on another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes._util.arrow import among
from namesakes._util.ragged import Floats, Mask, Ragged
from namesakes.cluster.evidence import own_keys
from namesakes.cluster.profiles import read_bags

SAMPLE = 256  # documents
_NAMES = ("lang", "name", "hashed_neighbours", "hashed_neighbours_weights")
PILE_COLUMNS = ("doc", "content", *_NAMES)  # that it reads of stored chains
_HANDFUL = 10  # documents, whose evidence counts by half
_ACQUAINTED = 20.0  # the rarity of shared names at which two documents count as related
_OPEN, _CLOSE = 0.01, 0.2  # the shares of related documents at which familiarity is 0 and 1
_EVERYWHERE = 0.8  # the share of documents with a name that they may have been gathered by
_BATCH = 4096  # chains


@dataclass(frozen=True)
class Pile:
    """The names in a sample of a collection's documents."""

    keys: NDArray[np.uint32]  # sorted
    occurrences: csr_array  # a row for each key, and a column for each document
    shared: tuple[str, ...] = ()  # names whose bearers the user has told apart
    usual: float = 0.0  # the median familiarity, which stands in for a name that few documents lack

    @classmethod
    def of(cls, shards: Sequence[pa.Table], doc: str = "content") -> Self:
        """From grouped chains. The column `doc` is a hash, whose least values are the sample."""
        firsts = (sorted(shard[doc].unique().to_pylist())[:SAMPLE] for shard in shards)
        docs = pa.array(sorted(set().union(*firsts))[:SAMPLE], pa.string())
        if not len(docs):
            return cls(np.zeros(0, np.uint32), csr_array((0, 0), dtype=np.float32))
        wanted = [doc, *_NAMES]
        chains = pa.concat_tables(among(shard.select(wanted), doc, docs) for shard in shards)
        columns = pc.index_in(chains[doc], docs).to_numpy()
        neighbours = read_bags(chains, "hashed_neighbours")
        keys, rows = np.unique(np.append(own_keys(chains), neighbours.items), return_inverse=True)
        places = rows, np.append(columns, columns[neighbours.owners])
        found = csr_array((np.ones(len(rows), np.float32), places), (len(keys), len(docs)))
        found = found.sign()
        telling = found.sum(axis=1) <= _EVERYWHERE * len(docs)
        usual = cls(keys, csr_array(found * telling[:, None])).familiarity(chains)
        return cls(keys, found, usual=float(np.median(usual)))

    def _sums(self, bags: Ragged) -> csr_array:
        """The weight of each bag that each document has."""
        rows = self.keys.searchsorted(bags.items).clip(max=len(self.keys) - 1)
        weights = bags.weights * (self.keys[rows] == bags.items)
        shape = len(bags.offsets) - 1, len(self.keys)
        return csr_array((weights, rows, bags.offsets), shape) @ self.occurrences

    def familiarity(self, chains: pa.Table) -> Floats:
        """From 0 to 1, how far each chain's neighbours recur in documents that lack its name.

        It is 0 for a name that is known to be shared, whose bearers only context can tell apart.
        """
        found = np.zeros(len(chains), np.float32)
        for start in range(0, len(chains) if len(self.keys) else 0, _BATCH):
            some = chains.slice(start, _BATCH)
            own = Ragged(np.arange(len(some) + 1), own_keys(some), np.ones(len(some), np.float32))
            others = self._sums(own).toarray() == 0
            shared = self._sums(read_bags(some, "hashed_neighbours")).toarray()
            related = np.square(np.minimum(shared / _ACQUAINTED, 1)) * others
            count = others.sum(axis=1)
            share = related.sum(axis=1) / count.clip(1)
            scaled = np.log(share.clip(_OPEN, _CLOSE) / _OPEN) / np.log(_CLOSE / _OPEN)
            found[start : start + _BATCH] = (scaled * count + self.usual * _HANDFUL) / (
                count + _HANDFUL
            )
        found[self.are_shared(chains)] = 0
        return found

    def are_shared(self, chains: pa.Table) -> Mask:
        return np.asarray(pc.is_in(chains["name"], pa.array(self.shared, pa.string())))


NO_PILE = Pile.of([])
