"""Trains a shipped tagger, with PyTorch, on labelled passages and on its teacher's labels."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain
from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from namesakes.mentions.tagger.features import (
    KNOWN_NAME_FEATURES,
    SLOTS,
    features,
    gaps,
    token_rows,
)
from namesakes.mentions.tagger.tokens import TAGS, tokenise
from namesakes.ml.crf import Floats, loss_gradient
from namesakes.ml.network import DILATIONS, POOLED_LAYER
from namesakes.ml.weights import Arrays, training_seed
from namesakes.resources.lexicon import Table
from namesakes.training.chance import seeded
from namesakes.training.tagger.augment import Augmenter, excerpts
from namesakes.training.tagger.passages import Passage, evidence
from namesakes.training.tagger.vectors import STEPS

log = logging.getLogger(__name__)

EMBEDDING = 64
_RATE, _EMBEDDING_RATE, _DECAY = 2e-3, 0.2, 0.05
_BATCH = 1500  # tokens
_DROPOUT, _FEATURE_DROPOUT, _UNKNOWN_PASSAGES = 0.1, 0.1, 0.2
_USUAL_SET = 1_500_000  # characters; an epoch repeats a smaller set by the root of their ratio
_EMBEDDING_STEPS = 24  # of a stored number in one unit


class Batch(NamedTuple):
    """The tokens of some passages, end to end."""

    slots: NDArray[np.int64]
    vectors: NDArray[np.int64]
    groups: NDArray[np.int64]
    passages: NDArray[np.int64]  # each token's
    evidence: Floats


class Student:
    """`ml.network.Network` and its embeddings, in a form that learns."""

    def __init__(self, lang: str, vectors: Arrays, width: int) -> None:
        torch.manual_seed(training_seed())
        self._lang, self._vectors = lang, vectors
        self._words = Table.from_arrays(vectors, "words")
        self._random = np.random.default_rng(training_seed())
        columns = self.batch([Passage("", [])]).vectors.shape[1]
        inputs = EMBEDDING + columns * vectors["vectors"].shape[1]
        self._weights = {
            "entry": torch.randn(inputs, width) * 0.7 / inputs**0.5,
            "kernels": torch.randn(len(DILATIONS), 3 * width, width) * 0.5 / (3 * width) ** 0.5,
            "biases": torch.zeros(len(DILATIONS), width),
            "pooling": torch.zeros(width, width),
            "exit": torch.zeros(width, TAGS),
        }
        self._embeddings, self._squares = torch.zeros(SLOTS, EMBEDDING), torch.ones(SLOTS, 1)
        self._kept = (torch.rand(1 << 22) > _DROPOUT) / (1 - _DROPOUT)  # drawing anew is slow

    def train(self, sets: Sequence[Sequence[Passage]], epochs: int) -> None:
        """AdamW for the network, and AdaGrad for the embeddings, with rates that fall to zero."""
        random = seeded("tagger")
        augmented = Augmenter(chain.from_iterable(sets), random)
        weights = [it.requires_grad_() for it in self._weights.values()]
        optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
        for epoch in range(epochs):
            log.info("Epoch %d of %d", epoch + 1, epochs)
            batches = list(_epoch(sets, random))
            for number, passages in enumerate(batches):
                done = (epoch + number / len(batches)) / epochs
                pace = min(0.02 + 50 * done, 1, 1.5 * (1 - done))
                optimiser.param_groups[0]["lr"] = _RATE * pace
                self._descend(self._thinned(self.batch([*map(augmented, passages)])), pace)
                torch.nn.utils.clip_grad_norm_(weights, 200)
                optimiser.step()
                optimiser.zero_grad()

    def batch(self, passages: Sequence[Passage]) -> Batch:
        parts, done = [], 0
        for number, passage in enumerate(passages):
            tokens = tokenise(passage.text.rstrip() + "\n\n")
            slots, vectors, groups = features(
                token_rows(tokens), gaps(tokens), self._words, self._lang
            )
            numbers = np.full(len(slots), number)
            parts.append((slots, vectors, groups + done, numbers, evidence(passage, tokens)))
            done += groups.max() + 1
        return Batch(*map(np.concatenate, zip(*parts, strict=True)))

    def _thinned(self, batch: Batch) -> Batch:
        """The batch with some features dropped, and some passages' names taken for unknown."""
        chances = self._random.random
        batch.slots[chances(batch.slots.shape) < _FEATURE_DROPOUT] = 0
        batch.vectors[chances(batch.vectors.shape) < _FEATURE_DROPOUT] = 0
        unknown = chances(batch.passages[-1] + 1) < _UNKNOWN_PASSAGES
        batch.slots[unknown[batch.passages], KNOWN_NAME_FEATURES] = 0
        return batch

    def _descend(self, batch: Batch, pace: float) -> None:
        """Find the network's gradient, and take a step for the embeddings."""
        used, slots = map(torch.from_numpy, np.unique(batch.slots, return_inverse=True))
        embeddings = self._embeddings[used].requires_grad_()
        embedded = torch.nn.functional.embedding_bag(slots, embeddings, mode="sum")
        scores = self.scores(batch, embedded, learning=True)
        scores.backward(torch.from_numpy(loss_gradient(scores.detach().numpy(), batch.evidence)))
        gradient = embeddings.grad
        self._squares[used] += gradient.square().mean(dim=1, keepdim=True)
        self._embeddings[used] -= pace * _EMBEDDING_RATE * gradient * self._squares[used].rsqrt()
        self._embeddings[0] = 0

    def scores(self, batch: Batch, embedded: torch.Tensor, learning: bool) -> torch.Tensor:
        """The scores of each token's tags, given the sum of its features' embeddings."""

        def thinned(states: torch.Tensor) -> torch.Tensor:
            start = self._random.integers(len(self._kept) - states.numel())
            kept = self._kept[start : start + states.numel()]
            return states * kept.view_as(states) if learning else states

        vectors = self._vectors["vectors"][batch.vectors].reshape(len(embedded), -1)
        inputs = torch.cat([embedded, torch.from_numpy(vectors) / STEPS], dim=1)
        weights, passages = self._weights, torch.from_numpy(batch.passages)[:, None]
        states = thinned(inputs) @ weights["entry"]
        layers = zip(DILATIONS, weights["kernels"], weights["biases"], strict=True)
        for layer, (dilation, kernel, bias) in enumerate(layers):
            if layer == POOLED_LAYER:
                others = _mean_of_others(states.relu(), torch.from_numpy(batch.groups))
                states = states.addmm(others, weights["pooling"])
            active = thinned(states.relu())
            edges = torch.nn.functional.pad(passages, (0, 0, dilation, dilation), value=-1)
            left = active.roll(dilation, 0) * (edges[: -2 * dilation] == passages).float()
            right = active.roll(-dilation, 0) * (edges[2 * dilation :] == passages).float()
            states = (states + bias).addmm(torch.cat([left, active, right], dim=1), kernel)
        return states.relu() @ weights["exit"]

    def arrays(self) -> Arrays:
        """What `Tagger.from_arrays` takes."""
        weights = {name: its.detach().numpy().copy() for name, its in self._weights.items()}
        weights["entry"][:EMBEDDING] /= _EMBEDDING_STEPS
        weights["entry"][EMBEDDING:] /= STEPS
        weights["kernels"] = np.concatenate(np.split(weights["kernels"], 3, axis=1), axis=2)
        embeddings = np.rint(self._embeddings.numpy() * _EMBEDDING_STEPS).clip(-127, 127)
        halves = {name: its.astype(np.float16) for name, its in weights.items()}
        return self._vectors | halves | {"embeddings": embeddings.astype(np.int8)}


def _mean_of_others(states: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    sizes = groups.bincount()
    sums = torch.zeros(len(sizes), states.shape[1]).index_add(0, groups, states)
    return (sums.index_select(0, groups) - states) / (sizes[groups, None] - 1).clamp(min=1)


def _epoch(sets: Sequence[Sequence[Passage]], random: Random) -> Iterator[list[Passage]]:
    """The excerpts of all passages, shuffled and in batches."""
    parts = []
    for passages in sets:
        repeats = round(sqrt(_USUAL_SET / sum(len(it.text) for it in passages))) or 1
        parts += [part for it in [*passages] * repeats for part in excerpts(it, random)]
    random.shuffle(parts)
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += len(part.text.encode()) // 4 + 1  # about its tokens
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
