"""The teachers: pretrained encoders that are fine-tuned on labelled text, and then label more.

To fit a CPU, only the top layers learn, and the others run with 8-bit weights.
"""

import logging
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from namesakes.mentions.tagger.tokens import LABELS, TAGS, Tokens, tokenise
from namesakes.ml.crf import OUTSIDE, likely_spans, loss_gradient, odds_of
from namesakes.ml.weights import load_weights, save_weights, training_seed
from namesakes.text.document import DocumentText
from namesakes.text.pieces import pieces
from namesakes.training.chance import seeded
from namesakes.training.tagger.passages import Name, Passage, evidence

log = logging.getLogger(__name__)


class Encoder(NamedTuple):
    """A pretrained model and its use. Sizes are in characters."""

    name: str
    layers: int  # the lowest ones, which are kept
    lower_case: bool
    window: int  # read at once
    learns: int  # at most, of each labelled set
    reads: int  # at most, of each unlabelled one


ENCODERS = {
    "en": Encoder("dslim/bert-base-NER", 12, False, 400, 220_000, 1_600_000),
    "zh": Encoder("google-bert/bert-base-chinese", 9, True, 120, 400_000, 650_000),
}
_TUNED_LAYERS, _RATE, _HEAD_RATE, _WINDOWS_IN_BATCH = 3, 1.5e-4, 2e-3, 8
_WINDOWS_IN_PASSAGE = 6
_WRAP = re.compile(r"(?<=.{50}[A-Za-z,;]) ?\n(?=\S)")  # a long line that ends within a sentence
_CAPITALISED = re.compile(r"[a-z,] ([A-Z][a-z]+)")


class Teacher:
    def __init__(self, lang: str) -> None:
        torch.manual_seed(training_seed())
        self.encoder = encoder = ENCODERS[lang]
        self._tokenizer = AutoTokenizer.from_pretrained(
            encoder.name, do_lower_case=encoder.lower_case
        )
        self._model = AutoModel.from_pretrained(
            encoder.name, num_hidden_layers=encoder.layers, add_pooling_layer=False
        ).requires_grad_(False)
        self._head = torch.nn.Linear(self._model.config.hidden_size, TAGS)
        torch.nn.init.constant_(self._head.bias[OUTSIDE : OUTSIDE + 1], 5)
        self._top = self._model.encoder.layer[-_TUNED_LAYERS:]
        self._tuned = torch.nn.ModuleList([self._top, self._head])
        _quantise(self._model.encoder.layer[:-_TUNED_LAYERS])

    def fine_tune(self, sets: Iterable[Sequence[Passage]], out: Path) -> None:
        """Learn from a sample of each set, once, and save the layers that changed."""
        random = seeded("teacher")
        windows: list[Passage] = []
        for passages in sets:
            parts = [part for passage in passages for part in passage.parts(self.encoder.window)]
            windows += _first(random.sample(parts, len(parts)), self.encoder.learns)
        batches = self._batches(windows)
        random.shuffle(batches)
        self._top.requires_grad_(True)
        groups = [{"params": self._top.parameters()}]
        groups += [{"params": self._head.parameters(), "lr": _HEAD_RATE}]
        optimiser = torch.optim.AdamW(groups, _RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 20, len(batches))
        for number, batch in enumerate(batches):
            if not number % 100:
                log.info("Batch %d of %d", number, len(batches))
            read = list(self._scores([windows[at].text for at in batch]))
            gradients = [
                torch.from_numpy(loss_gradient(its.detach().numpy(), evidence(windows[at], tokens)))
                for at, (tokens, its) in zip(batch, read, strict=True)
            ]
            torch.cat([scores for _, scores in read]).backward(torch.cat(gradients))
            torch.nn.utils.clip_grad_norm_(self._tuned.parameters(), 100)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        save_weights(out, {name: its.numpy() for name, its in self._tuned.state_dict().items()})

    def load(self, path: Path) -> None:
        """Take what `fine_tune` saved, in order to label."""
        arrays = load_weights(path)
        self._tuned.load_state_dict({name: torch.from_numpy(its) for name, its in arrays.items()})
        _quantise(self._top)
        self._head.requires_grad_(False)

    def sample(self, texts: Iterable[str]) -> list[str]:
        """Passages of the texts to label. Those with many capitalised words are likelier."""
        random, longest = seeded("reading"), _WINDOWS_IN_PASSAGE * self.encoder.window
        plain = (DocumentText(_WRAP.sub(" ", text), "").text for text in texts)
        parts = [part for text in plain for part in Passage(text, []).parts(longest)]
        parts.sort(key=lambda it: random.expovariate(1 + len({*_CAPITALISED.findall(it.text)})))
        return [part.text for part in _first(parts, self.encoder.reads)]

    def label(self, texts: Sequence[str]) -> list[Passage]:
        """The texts with the spans that are likelier than not."""
        passages = [Passage(text, []) for text in texts]
        places = [
            (passage, start, end)
            for passage in passages
            for start, end in pieces(passage.text, 0, len(passage.text), self.encoder.window)
        ]
        windows = [Passage(passage.text[start:end], []) for passage, start, end in places]
        batches = self._batches(windows)
        for number, batch in enumerate(batches):
            if not number % 500:
                log.info("Batch %d of %d", number, len(batches))
            read = self._scores([windows[at].text for at in batch])
            for at, (tokens, scores) in zip(batch, read, strict=True):
                passage, offset, _ = places[at]
                spans, probabilities = likely_spans(odds_of(scores.numpy()), 0.5)
                for (first, last), label in zip(spans, probabilities.argmax(axis=1), strict=True):
                    start, end = offset + tokens.starts[first], offset + tokens.ends[last]
                    passage.names.append(Name(int(start), int(end), LABELS[label]))
        return [passage._replace(names=sorted(passage.names)) for passage in passages]

    def _batches(self, windows: Sequence[Passage]) -> list[list[int]]:
        """The windows' numbers, in batches of like lengths and of about equal size."""
        lengths = [len(ids) for ids in self._tokenizer([it.text for it in windows])["input_ids"]]
        batches: list[list[int]] = []
        size = full = _WINDOWS_IN_BATCH * int(np.quantile(lengths, 0.75))
        for at in np.argsort(lengths, kind="stable").tolist():
            if size >= full:
                batches.append([])
                size = 0
            batches[-1].append(at)
            size += lengths[at]
        return batches

    def _scores(self, texts: Sequence[str]) -> Iterator[tuple[Tokens, torch.Tensor]]:
        """Each text's tokens, with the scores of the word piece in which each starts."""
        lined = [text.replace("\n", "|") for text in texts]  # the encoder ignores line breaks
        inputs = self._tokenizer(lined, padding=True, return_tensors="pt")
        scores = self._head(self._model(**inputs).last_hidden_state)
        for text, encoding, its in zip(texts, inputs.encodings, scores, strict=True):
            tokens = tokenise(text)
            ends = np.maximum.accumulate([end for _, end in encoding.offsets])
            yield tokens, its[ends[:-1].searchsorted(tokens.starts, "right")]


def _quantise(layers: torch.nn.Module) -> None:
    by_channel = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    torch.ao.quantization.quantize_dynamic(layers, by_channel, inplace=True)


def _first(passages: Sequence[Passage], characters: int) -> Sequence[Passage]:
    """As many of the first passages as fit in so many characters."""
    return passages[: bisect(list(accumulate(len(it.text) for it in passages)), characters)]
