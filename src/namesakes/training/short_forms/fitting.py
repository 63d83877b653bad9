"""Fits the rankers to piles of chains whose identities are known."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import encode, with_columns
from namesakes._util.ragged import Floats, Ints, Mask
from namesakes.cluster import group
from namesakes.cluster.blocking import block_index
from namesakes.cluster.incremental import pooled_samples
from namesakes.cluster.model import log_odds, probability
from namesakes.cluster.pile import Pile
from namesakes.cluster.resolve import chains as first_round
from namesakes.cluster.resolve import cut, leftovers
from namesakes.cluster.resolve.catalogue import Listed, of_leftovers
from namesakes.cluster.resolve.features import Comparisons, Features, features_of
from namesakes.cluster.resolve.model import Ranker, Rankers
from namesakes.cluster.resolve.short_chains import are_short
from namesakes.cluster.stage3_synonymy import MERGES
from namesakes.cluster.stage4_vote import vote
from namesakes.errors import NamesakesError
from namesakes.ml.trees import Forest
from namesakes.ml.weights import training_seed
from namesakes.options import Settings
from namesakes.records import CHAINS, LINKS
from namesakes.training.augment.chains import Chain
from namesakes.training.chance import chance

# Chosen on the collections, with both halves' scores in view.
THRESHOLDS = {"chains": 0.75, "leftovers": 0.7}
_TREES = {"num_iterations": 450, "learning_rate": 0.05, "num_leaves": 24, "min_data_in_leaf": 80}
_TREES |= {"feature_fraction": 0.3, "lambda_l2": 20, "max_bin": 63}
# More of these can only speak for a candidate, and more of the next only against it.
_FOR = """
    match same_name same_letters same_title same_gender same_link called called_share bears
    bears_share size its_mentions neighbours neighbour_words linked_neighbours near document
    neighbours_amount neighbour_words_amount linked_neighbours_amount near_amount document_amount
    near_topic document_topic peers_neighbours peers_neighbour_words peers_document
    peers_document_topic same_roles same_qualifiers share_of_size share_of_uses share_of_title
    share_of_gender lead_in_neighbours lead_in_neighbour_words lead_in_near lead_in_document
    rarity familiarity same_kind nickname least_neighbour_words least_document
    same_nationality fame country_nearby echoed_qualifiers peers_same_roles peers_same_qualifiers
    peers_echoed_qualifiers peers_same_nationality peers_country_nearby its_rarity alike_roles
    alike_qualifiers peers_alike_roles peers_alike_qualifiers its_country_nearby echoed_roles
    peers_echoed_roles agreed_title agreed_gender agreed_kind agreed_link sound
"""
_AGAINST = """
    other_title other_gender other_link opposite_title one_womans_title bearers rivals rivals_size
    rivals_uses rivals_title rivals_gender peers_to_uses other_kind plural unlike_roles
    other_occupation unlike_qualifiers peers_unlike_roles peers_other_occupation
    peers_unlike_qualifiers its_surname alongside rank_and_woman
"""
_IN_PIECES = 0.08  # the share of entities that stage 3 leaves in two
_STRAYS, _OFTEN = 0.025, 10  # their share of the full names of whoever has so many
_ADDED = 0.15  # the share of documents that come to a project later
_HESITATION = 1.0  # the mean log-odds that a chain loses, and that all its peers lose
_REAL_WEIGHT = 8.0  # of a candidate in a real pile, against one in an invented pile
_CROWD = 40  # peers, from which on each counts for less in an invented pile too
_LABELLED = pa.unify_schemas([CHAINS, LINKS, pa.schema({"identity": pa.string()})])
_SETTINGS = Settings()


class Examples(NamedTuple):
    features: Features
    same: Mask
    weight: Floats


class _Hesitant(Ranker):
    """Leaves chains over by chance too, as it does in piles unlike those that it learned from.

    Otherwise the second ranker would learn that whatever is left over is someone else.
    """

    def rank(self, pairs: Comparisons, exclusive: Mask, settings: Settings) -> Floats:
        random = np.random.default_rng([training_seed(), len(pairs.query)])
        doubts = random.exponential(_HESITATION, len(pairs.profiles))
        odds = log_odds(super().rank(pairs, exclusive, settings))
        return probability(odds - doubts[pairs.query] - doubts[pairs.peers])


def _as_entities(chains: pa.Table, keys: Iterable[object]) -> tuple[pa.Table, pa.Table]:
    """The profiles and block index of the chains that share each key."""
    firsts: dict[object, int] = {}
    ids = [firsts.setdefault(*each) for each in zip(keys, chains["chain"].to_pylist(), strict=True)]
    profiles = pooled_samples(with_columns(chains, profile=ids), _SETTINGS)
    return profiles.to_table(), block_index(profiles, _SETTINGS)


def _named(chains: pa.Table, keys: Iterable[object]) -> Listed:
    profiles, index = _as_entities(chains, keys)
    return Listed.of(profiles, index, vote(profiles, MERGES.empty_table()))


def _strays(identities: Ints, in_full: Mask, random: np.random.Generator) -> Ints:
    """A few chains of the often named, which stand for bad spans: entities that are nobody."""
    often = np.bincount(identities, in_full)[identities] >= _OFTEN
    return np.flatnonzero(in_full & often & (random.random(len(identities)) < _STRAYS))


@dataclass(frozen=True)
class LabelledPile:
    """Its full names are clustered by their labels, with a few slips."""

    full: pa.Table
    short: pa.Table
    pile: Pile
    identities: Ints  # by chain; they are numbered at random, so a set's least is any of them

    is_real: bool

    @classmethod
    def of(cls, chains: pa.Table, is_real: bool) -> Self:
        """The chains have their links, and an `identity` unless they are only context."""
        random = np.random.default_rng([training_seed(), len(chains)])
        order = random.permutation(len(chains))
        chains = with_columns(chains.take(order), chain=np.arange(len(chains)))
        grouped = group(chains.select(CHAINS.names), chains.select(LINKS.names))
        identities = encode(chains["identity"].fill_null("").combine_chunks())[0]
        pile = Pile.of([grouped], "doc")
        strays = _strays(identities, ~are_short(grouped), random)
        identities[strays] = len(chains) + strays
        grouped = with_columns(grouped, identity=identities).filter(chains["identity"].is_valid())
        return cls(*cut(grouped, _SETTINGS), pile, identities, is_real)

    def named(self) -> Listed:
        columns = self.full.select(["identity", "chain", "name", "lang"]).to_pydict().values()
        keys = [
            (who, " " in name, chance(who, lang) < 0.3, chance(who) < _IN_PIECES and chain % 2)
            for who, chain, name, lang in zip(*columns, strict=True)
        ]
        return _named(self.full, keys)

    def as_addition(self) -> tuple[pa.Table, Listed] | None:
        """The short chains of some documents, and the others' entities as a project holds them."""

        def later(chains: pa.Table) -> Mask:
            return np.array([chance(doc) < _ADDED for doc in chains["doc"].to_pylist()], bool)

        held = self.short.filter(~later(self.short))
        has_name = np.isin(held["identity"], self.full["identity"])
        if has_name.all() or len(held) == len(self.short):
            return None
        named, others = pa.concat_tables([self.full, held.filter(has_name)]), held.filter(~has_name)
        unnamed = map(of_leftovers, _as_entities(others, others["identity"].to_pylist()))
        listed = _named(named, named["identity"].to_pylist()).with_more(*unnamed)
        return self.short.filter(later(self.short)), listed

    def _examples(self, pairs: Comparisons, who: Ints) -> Examples:
        """A few people have most chains, so each of theirs counts for less."""
        features = features_of(pairs, _SETTINGS)
        chains = features["peers"] / pairs.profiles.size[pairs.query]
        weight = np.sqrt((_CROWD / chains).clip(max=1))
        if self.is_real:
            weight = _REAL_WEIGHT / np.sqrt(chains)
        return Examples(features, who[pairs.query] == who[pairs.other], weight)

    def chain_examples(self, queries: first_round.Queries) -> Iterator[Examples]:
        if pairs := queries.pairs:
            yield self._examples(pairs, self.identities[pairs.profiles.profile])

    def leftover_examples(self, queries: leftovers.Queries | None) -> Iterator[Examples]:
        if queries:
            pairs, entities = queries
            firsts = entities["cluster"].fill_null(entities["profile"]).to_numpy()
            yield self._examples(pairs, self.identities[firsts])


def _fitted(examples: Sequence[Examples], name: str, say: Callable[[str], None]) -> Ranker:
    if not examples:
        raise NamesakesError("The texts have too few people to learn from")
    features = list(examples[0].features)
    rows = np.concatenate([np.stack(list(it.features.values()), 1) for it in examples])
    same = np.concatenate([it.same for it in examples])
    say(f"Ranking {name}: {len(same):,} candidates, of which {same.sum():,} are right")
    signs = [(x in _FOR.split()) - (x in _AGAINST.split()) for x in features]
    weights = np.concatenate([it.weight for it in examples])
    forest = Forest.fit(rows, same, weights, monotone_constraints=signs, **_TREES)
    return Ranker(forest, features, THRESHOLDS[name])


def _labelled(
    invented: Iterable[Sequence[Chain]], real: Iterable[pa.Table]
) -> Iterator[LabelledPile]:
    for chains in filter(None, invented):
        yield LabelledPile.of(pa.Table.from_pylist(chains, _LABELLED), is_real=False)
    yield from (LabelledPile.of(chains, is_real=True) for chains in real)


def train_rankers(
    invented: Iterable[Sequence[Chain]], say: Callable[[str], None], real: Iterable[pa.Table] = ()
) -> Rankers:
    """The second ranker learns from what the first leaves over."""
    examples, pending = list[Examples](), []
    for number, pile in enumerate(_labelled(invented, real)):
        if not (len(pile.full) and len(pile.short)):
            continue
        named = pile.named()
        queries = first_round.queries_of(pile.short, named.catalogue(), _SETTINGS, pile.pile)
        examples += pile.chain_examples(queries)
        pending.append((pile, named, queries))
        if number % 3 == 0 and (addition := pile.as_addition()):
            added = first_round.queries_of(
                addition[0], addition[1].catalogue(), _SETTINGS, pile.pile
            )
            examples += pile.chain_examples(added)
    ranker, examples = _fitted(examples, "chains", say), []
    hesitant = _Hesitant(ranker.forest, ranker.features, ranker.threshold)
    for pile, named, queries in pending:
        _, profiles, index = first_round.decide(queries, hesitant, _SETTINGS)
        grown = named.with_more(profiles, index).catalogue()
        examples += pile.leftover_examples(leftovers.queries_of(profiles, grown, _SETTINGS))
    return Rankers(ranker, _fitted(examples, "leftovers", say))
