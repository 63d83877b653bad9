"""A pretrained Hugging Face encoder as a source of features. Its own weights stay as they are.

It reads each mention once, as "... Li Na and any other [MASK] ...". The states of the mention, of
the mask and of the whole window are features; a masked language model's words for the mask are
hints, which reach types that training never saw.
"""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.entity_types.typer.examples import TypedMention
from namesakes.errors import NamesakesError
from namesakes.resources.wordlists import words

try:
    import torch
    import transformers
except ImportError as error:
    raise NamesakesError.for_extra("An encoder", "encoder") from error

WINDOW = 14  # word pieces on each side of a mention
MOST_PIECES = 32  # of the mention itself
GUESSES = 32
BATCH_PIECES = 2048
REPORT = 5000  # mentions between messages

Guesses = dict[str, float]  # words for the mask, with their probabilities

log = logging.getLogger(__name__)


class _Window(NamedTuple):
    pieces: list[int]
    start: int
    end: int
    mask: int


class Encoder:
    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        try:
            config = transformers.AutoConfig.from_pretrained(name)
            self.guesses = any(
                kind.endswith(("MaskedLM", "PreTraining")) for kind in config.architectures or ()
            )
            loader = transformers.AutoModelForMaskedLM if self.guesses else transformers.AutoModel
            self.model = loader.from_pretrained(name, dtype=_precision(self.device))
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise NamesakesError(f"The encoder {name} cannot be loaded: {error}") from error
        marks = self.tokenizer.cls_token, self.tokenizer.sep_token, self.tokenizer.mask_token
        if None in marks or config.is_encoder_decoder:
            raise NamesakesError(f"{name} is not an encoder with a mask token, as BERT is")
        self.model.to(self.device).eval().requires_grad_(False)

    def encode(self, mentions: Sequence[TypedMention]) -> tuple[NDArray[np.float16], list[Guesses]]:
        """Each mention's states, and the guesses at its type."""
        windows = list(map(self._window, mentions))
        by_length: dict[int, list[int]] = {}  # batches of one length need no padding
        for row, window in enumerate(windows):
            by_length.setdefault(len(window.pieces), []).append(row)
        states = np.empty((len(windows), 6 * self.model.config.hidden_size), np.float16)
        guesses: dict[int, Guesses] = {}
        for length, alike in by_length.items():
            size = BATCH_PIECES // length
            for rows in (alike[first : first + size] for first in range(0, len(alike), size)):
                states[rows], found = self._read([windows[row] for row in rows])
                guesses.update(zip(rows, found, strict=True))
                if len(guesses) % REPORT < len(rows) and len(guesses) >= REPORT:
                    log.info("Encoded %d of %d mentions", len(guesses), len(windows))
        return states, [guesses[row] for row in range(len(windows))]

    def _window(self, mention: TypedMention) -> _Window:
        tokenizer = self.tokenizer

        def pieces(text: str) -> list[int]:
            return list(tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

        (prompt,) = words("type_prompt", mention.lang) or words("type_prompt", "mul")
        opening, closing = (pieces(f" {part}".rstrip()) for part in prompt.split("_"))
        before = mention.sentence[: mention.start]
        left = [tokenizer.cls_token_id, *pieces(before.rstrip())[-WINDOW:]]
        name = pieces(" " * before[-1:].isspace() + mention.text)[:MOST_PIECES]
        right = [*pieces(mention.sentence[mention.end :])[:WINDOW], tokenizer.sep_token_id]
        whole = [*left, *name, *opening, tokenizer.mask_token_id, *closing, *right]
        end = len(left) + len(name)
        return _Window(whole, len(left), max(end, len(left) + 1), end + len(opening))

    def _read(self, windows: list[_Window]) -> tuple[NDArray[Any], list[Guesses]]:
        pieces, start, end, mask = (
            torch.tensor(column, device=self.device) for column in zip(*windows, strict=True)
        )
        at_mask = torch.arange(len(windows), device=self.device), mask
        if self.guesses:  # scoring the vocabulary at every place would cost a quarter more
            vocabulary = self.model.get_output_embeddings()
            with vocabulary.register_forward_pre_hook(lambda _, inputs: inputs[0][at_mask]):
                output = self.model(pieces, output_hidden_states=True)
            best = output.logits.float().softmax(-1).topk(min(GUESSES, output.logits.shape[1]))
            guesses = list(map(self._words, best.indices.tolist(), best.values.tolist()))
        else:
            output = self.model(pieces, output_hidden_states=True)
            guesses = [{} for _ in windows]
        layers = output.hidden_states
        low, high, top = (layers[(len(layers) - 1) * third // 3].float() for third in (1, 2, 3))
        places = torch.arange(pieces.shape[1], device=self.device)
        inside = ((places >= start[:, None]) & (places < end[:, None])) / (end - start)[:, None]
        names = [(layer * inside[..., None]).sum(1) for layer in (low, high, top)]
        states = [*names, high[at_mask], top[at_mask], top.mean(1)]
        return torch.cat(states, 1).cpu().numpy(), guesses

    def _words(self, pieces: list[int], chances: list[float]) -> Guesses:
        found = [self.tokenizer.decode(piece).strip().lower() for piece in pieces]
        return dict(zip(reversed(found), reversed(chances), strict=True))  # the likelier case wins


def _precision(device: "torch.device | str") -> "torch.dtype":
    """bfloat16 on a CPU that has it, which doubles the speed; else float32."""
    native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


@cache
def load_encoder(name: str) -> Encoder:
    return Encoder(name)
