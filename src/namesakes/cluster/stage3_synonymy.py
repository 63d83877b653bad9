"""Stage 3: resolve synonymy by merging clusters across groups.

In a round, only profiles that lead their clusters may merge. The clusters are then summed up anew
and scored again, so every merge rests on a comparison of both whole clusters.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from namesakes._util.arrow import Lookup, distinct, sorted_by
from namesakes._util.ragged import Floats, Ints, Mask, runs
from namesakes.cluster.addresses import ADDRESS_CONFIDENCE
from namesakes.cluster.blocking import PAIRS, as_pairs, as_rows, block_index, candidate_pairs
from namesakes.cluster.constraints import GENDER, Summary
from namesakes.cluster.features import are_personal, merge_features
from namesakes.cluster.model import Classifier, Model, model_for
from namesakes.cluster.name_features import name_features
from namesakes.cluster.profiles import NIL, UNLIKE, Pairs, Profiles
from namesakes.cluster.rivals import among_rivals
from namesakes.options import Settings
from namesakes.records import SUGGESTIONS

# The pairs that are not hopeless. `support` is as in `_Edges`.
EDGES = pa.schema([*PAIRS, ("probability", pa.float32()), ("support", pa.float32())])

# Each pair of clusters that passed lambda, in the order of decision.
MERGES = pa.schema(
    [
        ("profile", pa.int64()),  # leads the larger cluster
        ("other", pa.int64()),  # leads the smaller
        ("round", pa.int8()),
        ("probability", pa.float32()),
        ("conflict", pa.string()),  # why they stayed apart; null: they were merged
    ]
)


class Round(NamedTuple):
    """What a round demands of a merge."""

    margin: float  # beyond lambda, in log-odds
    balance: float  # the least ratio of the two sizes, if the merge brings in a new full name


# Addresses join first, and then the surest pairs. Stray forms of a name come last, so that they
# cannot come between the common forms.
ROUNDS = (
    *[Round(np.inf, 0)] * 3,
    *[Round(margin, 0.15) for margin in (2, 1, 0.5, 0, 0)],
    *[Round(0, balance) for balance in (0.03, 0, 0)],
)
CORRECTED = "corrections keep them apart"
NEAR_MISS = 0.1  # the least probability of a suggestion
_HOPELESS = 0.02  # a pair below this is not scored again
_PAIRS = 1 << 15  # in memory as features


class _Edges(NamedTuple):
    pairs: Pairs
    addressed: Mask
    probability: Floats
    support: Floats  # how many chains on the lesser side bear the form that was compared

    def take(self, chosen: NDArray[np.bool_] | Ints) -> "_Edges":
        columns = self.addressed[chosen], self.probability[chosen], self.support[chosen]
        return _Edges(self.pairs.take(chosen), *columns)

    def distinct(self, combine: np.ufunc) -> "_Edges":
        """Each pair of profiles once, by its likeliest edge. `combine` gives its support."""
        codes = self.pairs.left << 32 | self.pairs.right
        order = np.lexsort((-self.probability, ~self.addressed, codes))
        best = runs(codes[order])[:-1]
        return self.take(order[best])._replace(support=combine.reduceat(self.support[order], best))

    def between(self, clusters: Ints) -> "_Edges":
        """The edges that lead from one cluster to another, with the lower cluster on the left."""
        apart = clusters[self.pairs.left] != clusters[self.pairs.right]
        edges = self.take(apart)
        left, right = clusters[edges.pairs.left], clusters[edges.pairs.right]
        swap, (_, _, left_form, right_form) = left > right, edges.pairs
        for first, second in ((left, right), (left_form, right_form)):
            first[swap], second[swap] = second[swap], first[swap]
        return edges._replace(pairs=Pairs(left, right, left_form, right_form)).distinct(np.add)


def ordered(profiles: pa.Table) -> Profiles:
    """Profiles in an order that does not depend on how the work was divided."""
    return Profiles.from_table(profiles.sort_by("profile"))


def both_sides(pairs: pa.Table, profiles: Lookup) -> pa.Table:
    """The profiles of some pairs."""
    return profiles(pa.concat_tables(pa.table({"profile": pairs[end]}) for end in PAIRS.names[:2]))


def eligible(profiles: Profiles, settings: Settings) -> Pairs:
    """The candidates that the mode allows to merge."""
    return _allowed(profiles, candidate_pairs(block_index(profiles, settings)), settings)[0]


def _allowed(profiles: Profiles, candidates: pa.Table, settings: Settings) -> tuple[Pairs, Mask]:
    """The pairs, and which of them share an address."""
    candidates = distinct(candidates, *PAIRS.names)
    pairs, addressed = as_pairs(profiles, candidates), np.asarray(candidates["addressed"])
    if settings.mode == "inductive":
        return pairs, addressed
    votes = profiles.bags["votes"]
    nil = np.array([label == NIL for label in votes.labels or ()])[votes.first[0]]
    allowed = nil[pairs.left] & nil[pairs.right]
    return pairs.take(allowed), addressed[allowed]


def _probabilities(
    profiles: Profiles, pairs: Pairs, addressed: Mask, classifier: Classifier, settings: Settings
) -> Floats:
    """0 where the names or the kinds cannot match: context alone never merges."""
    chances = np.where(addressed, ADDRESS_CONFIDENCE, 0).astype(np.float32)
    order = np.argsort(pairs.left_form, kind="stable")  # so that two forms are compared once
    alike = np.abs(profiles.personal[pairs.left] - profiles.personal[pairs.right]) <= UNLIKE
    order = order[(alike & ~addressed)[order]]
    for start in range(0, len(order), _PAIRS):
        chosen = order[start : start + _PAIRS]
        chosen = chosen[name_features(profiles, pairs.take(chosen))["names_match"] > 0]
        some = pairs.take(chosen)
        features = merge_features(profiles, some, settings)
        chances[chosen] = classifier.probabilities(features, are_personal(profiles, some))
    return chances


def score_pairs(
    candidates: pa.Table, table: pa.Table, settings: Settings, model: Model | None = None
) -> pa.Table:
    """The EDGES among some PAIRS. `table` has their profiles."""
    if not len(candidates):
        return EDGES.empty_table()
    profiles = ordered(table)
    (pairs, addressed), forms = _allowed(profiles, candidates, settings), profiles.bags["forms"]
    classifier = (model or model_for(settings)).merges
    chances = _probabilities(profiles, pairs, addressed, classifier, settings)
    hopeful = chances >= _HOPELESS
    pairs, addressed, chances = pairs.take(hopeful), addressed[hopeful], chances[hopeful]
    scale = profiles.size / forms.first[1]  # the commonest form stands for all its inflections
    sides = (pairs.left, pairs.left_form), (pairs.right, pairs.right_form)
    support = np.minimum(*(forms.weight_of(*side) * scale[side[0]] for side in sides))
    edges = _Edges(pairs, addressed, chances, support.astype(np.float32)).distinct(np.maximum)
    return pa.table([*as_rows(profiles, edges.pairs), *edges[1:]], schema=EDGES)


def _are_strays(profiles: Profiles, pairs: Pairs, balance: float) -> Mask:
    """In which pairs one side is much the smaller, and has a full name that the other lacks."""
    swap = profiles.size[pairs.left] > profiles.size[pairs.right]
    small, large = np.where(swap, pairs[1::-1], pairs[:2])
    held = profiles.bags["full_names"].unweighted()
    is_new = held.overlap(small, large)[0] < held.sizes[small]
    strays: Mask = is_new & (profiles.size[small] < balance * profiles.size[large])
    return strays


def _passing(profiles: Profiles, edges: _Edges, classifier: Classifier, demand: Round) -> _Edges:
    """The edges that meet a round's demands, with their probabilities among their rivals."""
    personal = are_personal(profiles, edges.pairs).astype(int)
    likely = ~edges.addressed & (edges.probability > classifier.thresholds[personal])
    chances = edges.probability.copy()
    if demand.margin < np.inf and likely.any():
        chances[likely] = among_rivals(profiles, *edges.take(likely).pairs[:2], chances[likely])
    passed = chances > classifier.stricter(demand.margin).thresholds[personal]
    passed &= ~_are_strays(profiles, edges.pairs, demand.balance)
    return edges._replace(probability=chances).take(passed | edges.addressed)


def _decisions(
    profiles: Profiles, edges: _Edges, pinned: NDArray[np.bool_], settings: Settings
) -> Iterator[tuple[int, int, float, str | None]]:
    """One round over edges that passed lambda, the likeliest first.

    The larger profile leads, and is marked as pinned if it absorbs one that is.
    """
    edges = edges.take(np.argsort(-edges.probability, kind="stable"))
    left, right = edges.pairs[:2]
    swap = profiles.size[right] > profiles.size[left]
    columns = np.where(swap, right, left), np.where(swap, left, right), *edges[1:]
    absorbed: set[int] = set()
    grown: dict[int, Summary] = {}
    for leader, other, addressed, chance, support in zip(*(x.data for x in columns), strict=True):
        if leader in absorbed or other in absorbed:
            continue
        ours, theirs = (
            grown.get(row) or Summary.of(profiles, row, settings) for row in (leader, other)
        )
        conflict: str | None
        if pinned[leader] and pinned[other]:
            conflict = CORRECTED
        elif addressed:  # but a couple may share one
            conflict = GENDER if ours.differs_in("genders", theirs) else None
        else:
            conflict = ours.conflict(theirs, support)
        if not conflict:
            pinned[leader] |= pinned[other]
            ours.absorb(theirs)
            absorbed.add(other)
            grown[leader] = ours
            grown.pop(other, None)
        yield leader, other, chance, conflict


def components(count: int, left: Ints, right: Ints) -> Ints:
    """For each of `count` rows, a label that it shares with the rows that edges lead to."""
    graph = coo_array((np.ones(len(left), bool), (left, right)), (count, count))
    labels: Ints = connected_components(graph, directed=False)[1].astype(np.int64)
    return labels


def _still_open(clusters: Ints, edges: _Edges) -> tuple[Ints, _Edges]:
    """The clusters and edges, renumbered over the clusters with an edge. The rest get -1."""
    left, right, *forms = edges.pairs
    is_open = np.zeros(len(clusters), bool)
    is_open[left] = is_open[right] = True
    numbers = np.where(is_open, is_open.cumsum() - 1, -1)
    return numbers[clusters], edges._replace(pairs=Pairs(numbers[left], numbers[right], *forms))


def merge(
    scored: pa.Table, table: pa.Table, settings: Settings, model: Model | None = None
) -> tuple[pa.Table, pa.Table]:
    """The merges along some EDGES, and the near misses. `table` has their profiles."""
    if not len(scored):
        return MERGES.empty_table(), SUGGESTIONS.empty_table()
    classifier, profiles = (model or model_for(settings)).merges, ordered(table)
    scored, leaders = sorted_by(scored, "profile", "other"), profiles.profile
    edges = _Edges(as_pairs(profiles, scored), *map(np.array, scored.columns[4:7]))
    pinned = np.isin(leaders, table.filter(table["pin"].is_valid())["profile"])
    merges = [MERGES.empty_table()]
    for number, demand in enumerate(ROUNDS):
        passed = _passing(profiles, edges, classifier, demand)
        decided = list(_decisions(profiles, passed, pinned, settings))
        if not decided:
            continue
        firsts, seconds, chances, conflicts = zip(*decided, strict=True)
        ends, merged = np.array([firsts, seconds]), np.array([not found for found in conflicts])
        columns = *leaders[ends], np.full(len(decided), number, np.int8), chances, conflicts
        merges.append(pa.table(list(columns), schema=MERGES))
        if not merged.any():
            continue
        clusters = components(len(profiles), *ends[:, merged])
        edges = edges.between(clusters)
        if not len(edges.probability):
            break
        clusters, edges = _still_open(clusters, edges)
        leading = np.setdiff1d(np.flatnonzero(clusters >= 0), ends[1, merged])
        leading = leading[np.argsort(clusters[leading])]
        leaders, pinned = leaders[leading], pinned[leading]
        changed = np.bincount(clusters[clusters >= 0]) > 1
        stale = changed[edges.pairs.left] | changed[edges.pairs.right]
        profiles = profiles.pooled(clusters)
        edges.probability[stale] = _probabilities(
            profiles, *edges.take(stale)[:2], classifier, settings
        )
        edges = edges.take(edges.probability >= _HOPELESS)
    decided_by_user = pinned[edges.pairs.left] & pinned[edges.pairs.right]
    near = edges.take((edges.probability >= NEAR_MISS) & ~decided_by_user)
    near = near.take(np.argsort(-near.probability, kind="stable"))
    columns = leaders[near.pairs.left], leaders[near.pairs.right], near.probability
    return pa.concat_tables(merges), pa.table(list(columns), schema=SUGGESTIONS)


def merged_clusters(ids: Ints, merges: pa.Table) -> tuple[Ints, Ints, Floats]:
    """Each sorted id's cluster, the rows that were absorbed, and the probability of each merge."""
    merges = merges.filter(merges["conflict"].is_null())
    leaders, others = ids.searchsorted([merges["profile"].to_numpy(), merges["other"].to_numpy()])
    return components(len(ids), leaders, others), others, merges["probability"].to_numpy()
