"""Translates with a local Hugging Face model. It needs the `translate` extra."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError

Translate = Callable[[Sequence[str]], list[str]]

_BATCH = 16  # texts
_MOST_TOKENS = 256
_GROWTH = 2  # a translation has at most this many tokens for each of its source


@lru_cache(maxsize=1)
def neural_translator(name: str) -> Translate:
    """A sequence-to-sequence model, by its name on the hub or its folder."""
    try:
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
    except ImportError:
        raise NamesakesError.for_extra("A translation model", "translate") from None
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise NamesakesError(f"The translation model {name} cannot be loaded: {reason}") from error

    def translate_batch(texts: list[str]) -> list[str]:
        batch = tokenizer(
            texts, return_tensors="pt", padding=True, truncation=True, max_length=_MOST_TOKENS
        )
        limits = (batch["attention_mask"].sum(dim=1) * _GROWTH + 4).tolist()
        with torch.inference_mode():
            made = model.generate(
                input_ids=batch["input_ids"],
                attention_mask=batch["attention_mask"],
                max_new_tokens=max(limits),
                num_beams=1,
                do_sample=False,
            )
        # Each is cut by its own length, so that it does not depend on its batch.
        return [
            tokenizer.decode(ids[:limit], skip_special_tokens=True)
            for ids, limit in zip(made, limits, strict=True)
        ]

    def translate(texts: Sequence[str]) -> list[str]:
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        done: dict[str, str] = {}
        for batch in batches(distinct, _BATCH):
            done.update(zip(batch, translate_batch(batch), strict=True))
        return [done[text] for text in texts]

    return translate
