"""Trains the ranker that chooses antecedents within a document."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from namesakes.errors import NamesakesError
from namesakes.evaluate import GoldDocument, read_gold
from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.antecedent_features import Features
from namesakes.mentions.antecedents import Candidate, Chain
from namesakes.mentions.coreference import make_chains
from namesakes.ml.trees import Forest
from namesakes.ml.weights import save_weights
from namesakes.training.antecedents.documents import Labelled, from_gold, from_passage, from_text
from namesakes.training.antecedents.renaming import Renaming
from namesakes.training.chance import seeded
from namesakes.training.identities import NEWS, chapters
from namesakes.training.tagger.passages import read_passages
from namesakes.training.texts import read_texts

log = logging.getLogger(__name__)

_READ, _LONGEST_TEXT = 900_000, 10_000  # bytes of a file of unlabelled text; characters of a text
_VARIANTS = 4  # of each document
_CHAPTERS = (4000, 10_000, 20_000)  # characters
_STORY_WEIGHT = 3  # of a choice in a real story, against one in a varied document
_TREES = {"num_iterations": 150, "learning_rate": 0.08, "num_leaves": 20, "min_data_in_leaf": 30}
_TREES |= {"feature_fraction": 0.6, "lambda_l2": 5}
# Whatever else holds, more of these features never speaks against a candidate, or for it.
_SIGNS = {
    **dict.fromkeys(["match", "same_kind", "same_gender", "same_office", "same_courtesy"], 1),
    **dict.fromkeys(["introduced", "last_named", "mention_share", "dropped_trade"], 1),
    **dict.fromkeys(["rivals", "namesakes", "people", "strangers"], -1),
    **dict.fromkeys(["its_relative", "uses_before", "rank_and_wife"], -1),
}

Example = tuple[Features, bool]


def labelled_documents(
    labelled: Iterable[Path], texts: Iterable[Path], kb: KnowledgeBase
) -> Iterator[Labelled]:
    """Those of labelled JSON Lines and of marked text, and a sample of the unlabelled texts."""
    for path in labelled:
        if path.suffix == ".txt":
            yield from (from_passage(passage, kb) for passage in read_passages(path))
        else:
            yield from map(from_gold, read_gold(path))
    for path in texts:
        sample, size = [text[:_LONGEST_TEXT] for text in read_texts(path)], 0
        seeded("antecedents", path.name).shuffle(sample)
        while sample and size < _READ:
            size += len(sample[-1].encode())
            yield from_text(sample.pop(), kb)


def examples(labelled: Labelled) -> list[Example]:
    """The choices that a document puts to the ranker, if each earlier one was made rightly."""
    found: list[Example] = []

    def entity(names: Chain) -> object:
        counts = Counter(labelled.entities[name] for name in names if name in labelled.entities)
        return max(counts, key=counts.__getitem__, default=None)

    def choose(
        part: Chain, candidates: Sequence[Candidate], rows: Sequence[Features]
    ) -> Chain | None:
        ours, theirs = entity(part), [entity(candidate.chain) for candidate in candidates]
        if ours is None:
            return None
        found.extend(
            (row, it == ours) for row, it in zip(rows, theirs, strict=True) if it is not None
        )
        return candidates[theirs.index(ours)].chain if ours in theirs else None

    make_chains(labelled.doc, labelled.names, choose)
    return found


def _weighted(
    documents: Iterable[Labelled], real: Iterable[GoldDocument]
) -> Iterator[tuple[Labelled, float]]:
    for number, labelled in enumerate(documents):
        random = seeded("renaming", number)
        variants = [Renaming(labelled, random).varied() for _ in range(_VARIANTS)]
        yield from ((it, 1) for it in (variants if labelled.exact else [labelled, *variants]))
    for story in (it for it in real if it.case != NEWS):
        for chapter in chapters(story, seeded("chapters", story.case).choice(_CHAPTERS)):
            yield from_gold(chapter), _STORY_WEIGHT


def train_antecedents(
    documents: Iterable[Labelled], path: Path, real: Iterable[GoldDocument] = ()
) -> None:
    """The `documents` are varied, and the `real` stories are learned as they stand."""
    rows, labels, weights, names = [], [], [], list[str]()
    for labelled, weight in _weighted(documents, real):
        for features, label in examples(labelled):
            rows.append(np.array([*features.values()], np.float32))
            labels.append(label)
            weights.append(weight)
            names = names or [*features]
    if len(set(labels)) < 2:
        raise NamesakesError("The documents must have names with an antecedent, and without one")
    log.info("%d candidates, of which %d are antecedents", len(rows), sum(labels))
    signs = [_SIGNS.get(name, 0) for name in names]
    table, same, counts = map(np.array, (rows, labels, weights))
    forest = Forest.fit(table, same, counts, monotone_constraints=signs, **_TREES)
    save_weights(path, forest.to_arrays("ranker") | {"features": np.array(names)})
