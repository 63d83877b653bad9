"""Trains the linker on labelled documents, such as Wikipedia's anchors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from namesakes._util.ragged import Floats, Mask
from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.link import candidates, coherence, features, linker
from namesakes.link.candidates import CandidateSet, table_of
from namesakes.link.model import CHINESE, GENERAL, STEPS, Linker, Model, Scorer
from namesakes.link.queries import Queries
from namesakes.ml.trees import Forest
from namesakes.training.augment.chains import Chain
from namesakes.training.chance import chance
from namesakes.training.labelled import labelled_shards
from namesakes.training.linker.training_set import TrainingBatch, TrainingSet

FEWEST_LINKS = 200
_TREES: dict[str, Any] = {
    "num_iterations": 150,
    "learning_rate": 0.1,
    "min_data_in_leaf": 60,
    "lambda_l2": 5.0,
    "feature_fraction_bynode": 0.25,
}
_SCREEN = _TREES | {"num_iterations": 25, "learning_rate": 0.3}
_FIRST_PASS = _TREES | {"num_iterations": 50, "learning_rate": 0.16}
_NIL_DETECTOR = _TREES | {"num_leaves": 12, "learning_rate": 0.06}

# More of these never counts against a candidate. Holding the trees to that carries over to news.
_FAVOURABLE = {
    *candidates.WITH_MARGINS, *features.WITH_MARGINS, *coherence.WITH_MARGINS,
    "first_pass", "best", "field",
    "by_alias", "latin_similarity", "same_spelling", "name_in_opening", "unmatched_in_text",
    "other_prior", "unmatched_in_definition", "gender_fits", "role_terms", "title_in_document",
    "near_terms", "qualifier_in_title", "rarest_shared_term", "definition_in_document",
    "qualifier_in_text", "named_by_linked", "translated_prior", "translation_similarity",
    "probe_dictionary", "strength",
}  # fmt: skip
# Counts grow with a knowledge base, and the screen's scores are too good on what it learned from.
# The others serve only refusals.
_UNUSED = {"own_anchors", "screen", "sport_terms", "in_english", "other_word"}


@dataclass(frozen=True)
class _Marked:
    """A batch's candidates, and which of them are right, labelled and in the first fold."""

    offered: CandidateSet
    right: Mask
    labelled: Mask
    fold: Mask


def _marked(batch: TrainingBatch, queries: Queries, offered: CandidateSet) -> _Marked:
    chains, query = queries.chains, offered.query
    answers = np.array([batch.answers.get(id) for id in chains["chain"].to_pylist()], float)
    folds = np.array([chance("fold", doc) < 0.5 for doc in chains["doc"].to_pylist()])
    return _Marked(offered, answers[query] == offered.row, queries.reported[query], folds[query])


def _fit(
    parts: Sequence[_Marked], options: dict[str, Any], *, crossed: bool = False, sign: int = 1
) -> tuple[Scorer, list[Floats]]:
    """A scorer and each part's scores; if `crossed`, by forests blind to its documents."""
    columns = [name for name in parts[0].offered.features if name not in _UNUSED]
    rows = np.vstack([table_of(part.offered.features, columns) for part in parts])
    sometimes_missing = np.isnan(rows).any(axis=0) & ~np.isnan(rows).all(axis=0)
    varied = (np.fmax.reduce(rows) > np.fmin.reduce(rows)) | sometimes_missing
    rows, columns = rows[:, varied], np.array(columns)[varied].tolist()
    right, labelled, folds = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("right", "labelled", "fold")
    )
    directions = [sign * (name.removesuffix(" lead") in _FAVOURABLE) for name in columns]

    def fit(seen: Mask) -> Forest:
        return Forest.fit(rows[seen], right[seen], monotone_constraints=directions, **options)

    forest = fit(labelled)
    scores = np.empty(len(rows))
    for fold in (folds, ~folds):
        scores[fold] = (fit(labelled & ~fold) if crossed else forest).log_odds(rows[fold])
    ends = np.cumsum([len(part.right) for part in parts])
    return Scorer(forest, columns), np.split(scores, ends[:-1])


def fit_linker(batches: Iterable[TrainingBatch]) -> Linker | None:
    """Each step learns from what the steps before leave. None if the labels are too few."""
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
    scorers = [screen]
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
    return dict(zip(STEPS, [*scorers, detector], strict=True))


def train_linker(gold: Sequence[GoldDocument], kb: KnowledgeBase) -> Model:
    """The linkers that the labels suffice for.

    `kb` must not count these documents' anchors, or its priors give the answers away.
    """
    chains: list[Chain] = []
    titles: dict[int, str | None] = {}
    for shard, labels in labelled_shards(gold):
        chains += shard.to_pylist()
        titles |= {chain: mention.kb for chain, mention in labels.items()}
    course = TrainingSet(chains, titles, kb)
    fitted = {GENERAL: fit_linker(course.general()), CHINESE: fit_linker(course.chinese())}
    if not any(fitted.values()):
        raise NamesakesError(
            f"Too few labelled names are in the knowledge base: training needs {FEWEST_LINKS}"
        )
    return Model({language: linker for language, linker in fitted.items() if linker})
