"""Trains the linker on labelled documents, such as Wikipedia's anchors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from namesakes._util.ragged import Floats, Mask
from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.link import candidates, coherence, features, linker, meaning
from namesakes.link.candidates import CandidateSet, table_of
from namesakes.link.model import CHINESE, GENERAL, STEPS, Linker, Model, Scorer
from namesakes.link.queries import Queries, batches
from namesakes.ml.trees import Forest
from namesakes.records import CHAINS
from namesakes.text.normalize import name_key
from namesakes.training.augment import chains as augment
from namesakes.training.augment.chains import Chain
from namesakes.training.chance import chance, seeded
from namesakes.training.kb_views import Unlabelled, Views
from namesakes.training.labelled import labelled_shards
from namesakes.training.project_chinese import projected_document

# The share of the documents that sees each view of the knowledge base.
SHARES = {"whole": 0.5, "no anchors": 0.08, "gazetteer": 0.2, "short list": 0.15, "long list": 0.07}
# The share of chains that are moved to another document. Projected context fits too well.
IN_PASSING, CHINESE_IN_PASSING = 0.15, 0.35
ENOUGH_CHINESE = 20_000  # labelled chains; with fewer, English ones are projected
# Real documents, in which every name is labelled, see each of these views, with this weight.
REAL_WEIGHTS = {"as it is": 4.0, "gazetteer": 1.5}
_TOGETHER = 40  # documents that see one view
_GOLDEN = 0.618034  # its multiples fall evenly between 0 and 1

Document = list[Chain]

FEWEST_LINKS = 200
_TREES: dict[str, Any] = {
    "num_iterations": 150,
    "learning_rate": 0.1,
    "min_data_in_leaf": 60,
    "lambda_l2": 5.0,
    "feature_fraction_bynode": 0.25,
    "max_bin": 63,
}
_SCREEN = _TREES | {"num_iterations": 25, "learning_rate": 0.3}
_FIRST_PASS = _TREES | {"num_iterations": 50, "learning_rate": 0.16}
# Random thresholds keep it from learning which of Wikipedia's entries were hidden.
_NIL_DETECTOR = _TREES | {
    "num_leaves": 12,
    "num_iterations": 250,
    "learning_rate": 0.06,
    "extra_trees": True,
}

# More of these never counts against a candidate. Holding the trees to that carries over to news.
_FAVOURABLE = {
    *candidates.WITH_MARGINS, *features.WITH_MARGINS, *coherence.WITH_MARGINS, *meaning.FITS,
    "first_pass", "best", "field",
    "by_alias", "latin_similarity", "same_spelling", "name_in_opening", "unmatched_in_text",
    "other_prior", "unmatched_in_definition", "gender_fits", "role_terms", "title_in_document",
    "near_terms", "qualifier_in_title", "rarest_shared_term", "definition_in_document",
    "qualifier_in_text", "named_by_linked", "translated_prior", "translation_similarity",
    "probe_dictionary", "strength", "title_supported",
}  # fmt: skip
# Counts grow with a knowledge base, and the screen's scores are too good on what it learned from.
# The last serves only a refusal.
_UNUSED = {"own_anchors", "screen", "sport_terms"}


@dataclass(frozen=True)
class TrainingBatch:
    queries: Queries
    kb: KnowledgeBase
    answers: Mapping[int, int | None]  # by chain: the row of its entry, None for NIL
    weight: float = 1.0


Shortlists = list[tuple[TrainingBatch, linker.Shortlist]]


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

    def as_written(self) -> Iterator[TrainingBatch]:
        """With no name rewritten and no entry hidden, for documents that have their own NILs."""
        nothing = np.zeros(0, np.int64)
        views = Views(self._kb, nothing, nothing)
        chains = pa.Table.from_pylist([c for chains in self._documents for c in chains], CHAINS)
        for name, weight in REAL_WEIGHTS.items():
            for queries in batches(chains):
                yield TrainingBatch(queries, views.view(name, nothing), self._rows, weight)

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

            chain = augment.with_region(augment.with_role(chain, entry, random), entry, random)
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

        changed = (rewritten(chain) if chain["reported"] else chain for chain in chains)
        random = seeded(chains[0]["chain"])
        return [augment.with_kinds(chain, random) for chain in changed], answers


@dataclass(frozen=True)
class _Marked:
    """A batch's candidates, and which of them are right and in the first fold."""

    offered: CandidateSet
    right: Mask
    weights: Floats  # 0 without a label
    fold: Mask


def _marked(batch: TrainingBatch, queries: Queries, offered: CandidateSet) -> _Marked:
    chains, query = queries.chains, offered.query
    answers = np.array([batch.answers.get(id) for id in chains["chain"].to_pylist()], float)
    folds = np.array([chance("fold", doc) < 0.5 for doc in chains["doc"].to_pylist()])
    weights = queries.reported[query] * batch.weight
    return _Marked(offered, answers[query] == offered.row, weights, folds[query])


def _fit(
    parts: Sequence[_Marked], options: dict[str, Any], *, crossed: bool = False, sign: int = 1
) -> tuple[Scorer, list[Floats]]:
    """A scorer and each part's scores; if `crossed`, by forests blind to its documents."""
    columns = [name for name in parts[0].offered.features if name not in _UNUSED]
    rows = np.vstack([table_of(part.offered.features, columns) for part in parts])
    sometimes_missing = np.isnan(rows).any(axis=0) & ~np.isnan(rows).all(axis=0)
    varied = (np.fmax.reduce(rows) > np.fmin.reduce(rows)) | sometimes_missing
    rows, columns = rows[:, varied], np.array(columns)[varied].tolist()
    right, weights, folds = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("right", "weights", "fold")
    )
    labelled = weights > 0
    directions = [sign * (name.removesuffix(" lead") in _FAVOURABLE) for name in columns]

    def fit(seen: Mask) -> Forest:
        examples = rows[seen], right[seen], weights[seen]
        return Forest.fit(*examples, monotone_constraints=directions, **options)

    forest = fit(labelled)
    scores = np.empty(len(rows))
    for fold in (folds, ~folds):
        scores[fold] = (fit(labelled & ~fold) if crossed else forest).log_odds(rows[fold])
    ends = np.cumsum([len(part.right) for part in parts])
    return Scorer(forest, columns), np.split(scores, ends[:-1])


def _fit_screen(batches: Iterable[TrainingBatch]) -> tuple[Scorer, Shortlists] | None:
    found = [(each, candidates.find_candidates(each.queries, each.kb)) for each in batches]
    found = [(batch, offered) for batch, offered in found if len(offered)]
    marked = [_marked(batch, batch.queries, offered) for batch, offered in found]
    if sum(part.right.sum() for part in marked) < FEWEST_LINKS:
        return None
    screen, scores = _fit(marked, _SCREEN)
    narrowed = [
        (batch, last)
        for (batch, offered), odds in zip(found, scores, strict=True)
        if (last := linker.shortlist(batch.queries, offered, odds, batch.kb))
    ]
    return screen, narrowed


def _fit_rankers(narrowed: Shortlists) -> list[Scorer]:
    """The first pass, the ranker and the NIL detector."""
    scorers = []
    for options, narrow in ((_FIRST_PASS, linker.rerank), (_TREES, linker.rank)):
        marked = [_marked(batch, last.queries, last.candidates) for batch, last in narrowed]
        scorer, scores = _fit(marked, options, crossed=True)
        narrowed = [
            (batch, narrow(last, odds))
            for (batch, last), odds in zip(narrowed, scores, strict=True)
        ]
        scorers.append(scorer)
    nils = []
    for batch, last in narrowed:
        linkable = _marked(batch, last.queries, last.candidates).right
        winners = _marked(batch, last.queries, linker.top1(last).candidates)
        nils.append(
            replace(winners, right=~np.logical_or.reduceat(linkable, last.candidates.starts))
        )
    detector, _ = _fit(nils, _NIL_DETECTOR, sign=-1)
    return [*scorers, detector]


def fit_linker(batches: Iterable[TrainingBatch]) -> Linker | None:
    """Each step learns from what the steps before leave. None if the labels are too few."""
    if not (screened := _fit_screen(batches)):
        return None
    screen, narrowed = screened
    return dict(zip(STEPS, [screen, *_fit_rankers(narrowed)], strict=True))


def _training_set(gold: Sequence[GoldDocument], kb: KnowledgeBase) -> TrainingSet:
    chains: list[Chain] = []
    titles: dict[int, str | None] = {}
    for shard, labels in labelled_shards(gold):
        chains += shard.to_pylist()
        titles |= {chain: mention.kb for chain, mention in labels.items()}
    return TrainingSet(chains, titles, kb)


def train_linker(
    gold: Sequence[GoldDocument], kb: KnowledgeBase, real: Sequence[GoldDocument] = ()
) -> Model:
    """The linkers that the labels suffice for.

    `kb` must not count these documents' anchors, or its priors give the answers away.
    The general linker also learns from the `real` documents, as they are written.
    """
    course = _training_set(gold, kb)
    general = [*course.general(), *_training_set(real, kb).as_written()]
    fitted = {GENERAL: fit_linker(general), CHINESE: fit_linker(course.chinese())}
    if not any(fitted.values()):
        raise NamesakesError(
            f"Too few labelled names are in the knowledge base: training needs {FEWEST_LINKS}"
        )
    return Model({language: linker for language, linker in fitted.items() if linker})
