"""The conjunction features: a score for each single type, and its gradient."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.features import HINTS, Features
from namesakes.entity_types.typer.loops import Ints, compiled, row

Batch = NDArray[np.int64]  # rows of Features
QUANTUM = np.float32(1 / 64)  # a finished model's conjunctions are multiples of this, in one byte


class Weights(NamedTuple):
    """What training learns."""

    conjunctions: Floats  # one for each item of `Scorer.conjoined`
    hints: Floats
    bias: Floats
    hidden: Floats  # from the vectors, and a constant, to the hidden layer
    output: Floats  # from the hidden layer to the types


def numbered(features: Features, hashes: Ints) -> Features:
    """The features with each indicator as its index in the sorted `hashes`, less unknown ones."""
    offsets, found = features.indicators[:2]
    places = hashes.searchsorted(found).astype(np.int32)
    known = (places < len(hashes)) & (np.append(hashes, np.int32(0))[places] == found)
    return features._replace(indicators=Ragged(offsets, places).where(known))


@dataclass
class Scorer:
    """Scores single types. An indicator weighs only its `conjoined` types, to save memory."""

    hashes: Ints  # of the known indicators, sorted
    conjoined: Ragged
    centre: Floats  # of the vectors
    scale: Floats
    weights: Weights

    def inputs(self, features: Features, batch: Batch) -> Floats:
        """The standardised vectors and a constant. Missing leading columns take their mean."""
        inputs = np.ones((len(batch), len(self.centre) + 1), np.float32)
        missing = len(self.centre) - features.vectors.shape[1]
        inputs[:, :missing], inputs[:, missing:-1] = self.centre[:missing], features.vectors[batch]
        inputs[:, :-1] -= self.centre
        inputs[:, :-1] *= self.scale
        return inputs

    def hidden(self, inputs: Floats) -> Floats:
        return np.asarray(np.maximum(inputs @ self.weights.hidden, 0))

    def scores(self, features: Features, batch: Batch, hidden: Floats | None = None) -> Floats:
        """The batch's scores for each type. `features` are `numbered`."""
        weights = self.weights
        scores = np.tile(weights.bias, (len(batch), 1))
        if len(self.centre):
            hidden = self.hidden(self.inputs(features, batch)) if hidden is None else hidden
            scores += hidden @ weights.output
        _add_conjunctions(features.indicators, batch, self.conjoined, weights.conjunctions, scores)
        _add_hints(features.hints, features.strengths, batch, weights.hints, scores)
        return scores

    def all_scores(self, features: Features) -> Floats:
        mentions = np.arange(len(features.vectors))
        batches = np.array_split(mentions, 1 + len(mentions) // 1024)
        return np.concatenate([self.scores(features, batch) for batch in batches])

    def filled(self) -> "Scorer":
        """An equal but faster scorer, whose long rows are padded with zeros to hold every type."""
        sizes, types = self.conjoined.sizes, len(self.weights.bias)
        sizes[sizes > types // 5] = types
        conjoined = Ragged.of_sizes(sizes, np.empty(sizes.sum(), np.int32))
        weights = _spread(self.conjoined, self.weights.conjunctions, conjoined)
        return replace(
            self, conjoined=conjoined, weights=self.weights._replace(conjunctions=weights)
        )

    def pruned(self, most: int, counts: NDArray[np.int64]) -> "Scorer":
        """The `most` weightiest conjunctions, rounded. `counts` are those of the indicators."""
        weights = (self.weights.conjunctions / QUANTUM).round().clip(-127, 127) * QUANTUM
        worth = np.abs(weights) * np.repeat(counts.astype(np.float32) ** 0.25, self.conjoined.sizes)
        kept = worth > (np.partition(worth, -most - 1)[-most - 1] if len(worth) > most else 0)
        conjoined = self.conjoined.where(kept)
        used = conjoined.sizes > 0
        return replace(
            self,
            hashes=self.hashes[used],
            conjoined=Ragged.of_sizes(conjoined.sizes[used], conjoined.items),
            weights=self.weights._replace(conjunctions=weights[kept]),
        )


@compiled
def _spread(old: Ragged, weights: Floats, new: Ragged) -> Floats:
    """Write the types of `new`, whose rows are as in `old` or else full, and give its weights."""
    spread = np.zeros(len(new.items), np.float32)
    for index in range(len(old.offsets) - 1):
        types, room = row(old, index), row(new, index)
        for place in range(len(room)):
            room[place] = place
        for place, type in enumerate(types):
            moved = type if len(room) > len(types) else place
            room[moved] = type
            spread[new.offsets[index] + moved] = weights[old.offsets[index] + place]
    return spread


@compiled
def _leading_run(types: Ints) -> int:
    """How many of some sorted types are 0, 1, 2 and so on: a loop over these is vectorised."""
    low, high = 0, len(types)
    if high and types[high - 1] == high - 1:
        return high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if types[middle] == middle else (low, middle)
    return low


@compiled
def _add_conjunctions(
    indicators: Ragged, batch: Batch, conjoined: Ragged, weights: Floats, scores: Floats
) -> None:
    for index, mention in enumerate(batch):
        its_scores = scores[index]
        for indicator in row(indicators, mention):
            types = row(conjoined, indicator)
            its_weights = weights[conjoined.offsets[indicator] :]
            run = _leading_run(types)
            for type in range(run):
                its_scores[type] += its_weights[type]
            for place in range(run, len(types)):
                its_scores[np.uint32(types[place])] += its_weights[place]


@compiled
def _add_hints(
    hints: Ragged, strengths: Floats, batch: Batch, weights: Floats, scores: Floats
) -> None:
    for index, mention in enumerate(batch):
        for place in range(hints.offsets[mention], hints.offsets[mention + 1]):
            type, hint = divmod(hints.items[place], HINTS)
            scores[index, type] += weights[hint] * strengths[place]


@compiled
def conjunction_gradient(
    indicators: Ragged, batch: Batch, conjoined: Ragged, errors: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """The places and values of a sparse gradient, given `errors`, that of the batch's scores."""
    most = count = 0
    for index, mention in enumerate(batch):
        most += len(row(indicators, mention)) * len(np.flatnonzero(errors[index]))
    places, gradient = np.empty(most, np.int64), np.empty(most, np.float32)
    for index, mention in enumerate(batch):
        wrong = np.flatnonzero(errors[index])
        if not len(wrong):
            continue
        for indicator in row(indicators, mention):
            types, start = row(conjoined, indicator), conjoined.offsets[indicator]
            run = _leading_run(types)
            for type in wrong:
                place = type if type < run else run + np.searchsorted(types[run:], type)
                if type < run or (place < len(types) and types[place] == type):
                    places[count], gradient[count] = start + place, errors[index, type]
                    count += 1
    return places[:count], gradient[:count]


@compiled
def hint_gradient(hints: Ragged, strengths: Floats, batch: Batch, errors: Floats) -> Floats:
    """The gradient of the hints' weights, given `errors`, that of the batch's scores."""
    gradient = np.zeros(HINTS, np.float32)
    for index, mention in enumerate(batch):
        for place in range(hints.offsets[mention], hints.offsets[mention + 1]):
            type, hint = divmod(hints.items[place], HINTS)
            gradient[hint] += errors[index, type] * strengths[place]
    return gradient
