"""The translate route: Chinese chains rewritten in English, for the English linker."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError
from namesakes.kb.base import Hit, KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import unqualified
from namesakes.language.translation import english_text, renderings
from namesakes.link.candidates import WHOLE_NAME
from namesakes.link.queries import query_name
from namesakes.names.parse import ParsedName
from namesakes.records import CHAINS
from namesakes.text.normalize import has_han, latin, name_key
from namesakes.text.terms import terms

Chain = dict[str, Any]  # a row of CHAINS

_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]]*\w[^\[\]]*)\]([^\[\]]*)")
_NO_MARKS = str.maketrans("[]", "()")
_WORD = re.compile(r"\w+|\S")
_IN_PART = 0.3  # how much a rendering counts if it is only a part of an entry's name
Translate = Callable[[Sequence[str]], list[str]]

_BATCH = 16  # texts
_MOST_TOKENS = 256
_GROWTH = 2  # a translation has at most this many tokens for each of its source


class Passage(NamedTuple):
    """A name in its sentence."""

    before: str
    name: str
    after: str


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


def translated_passages(passages: Sequence[Passage], translate: Translate) -> list[Passage]:
    """The passages in English. Brackets mark each name; without them it is translated alone."""
    marked = ["{}[{}]{}".format(*(part.translate(_NO_MARKS) for part in each)) for each in passages]
    texts = translate(marked)
    found = [_MARKED.fullmatch(text) for text in texts]
    lost = [each.name for each, match in zip(passages, found, strict=True) if not match]
    alone = dict(zip(lost, translate(lost), strict=True))
    return [
        Passage(match[1], match[2].strip(), match[3])
        if match
        else Passage(f"{text} .", alone[each.name].strip(" ."), "")
        for each, text, match in zip(passages, texts, found, strict=True)
    ]


def _passages(chains: Sequence[Chain], mentions: pa.Table | None) -> list[Passage]:
    """Each chain's fullest name, in the first sentence that has it."""
    columns = [] if mentions is None else [mentions["chain"], mentions["quotation"]]
    names = {chain["chain"]: chain["name"] for chain in chains}
    quoted: dict[int, Passage] = {}
    for id, sentence in zip(*(column.to_pylist() for column in columns), strict=True):
        if id in names and names[id] in sentence:
            quoted.setdefault(id, Passage(*sentence.partition(names[id])))
    return [
        quoted.get(chain["chain"])
        or Passage("".join(chain["before"][:1]), chain["name"], "".join(chain["after"][:1]))
        for chain in chains
    ]


def _named(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.row >= 0 and hit.sources & WHOLE_NAME]


def _english_names(names: set[ParsedName], kb: KnowledgeBase) -> dict[ParsedName, list[str]]:
    """What the knowledge base calls each name in English, else the rendering that it knows best."""
    keys = list({key for name in names for key in (name.key, *(r.key for r in renderings(name)))})
    hits = dict(zip(keys, kb.lookup(keys), strict=True))
    bearers = {name: _named(hits[name.key])[:2] for name in names}
    entries = kb.entries(hit.row for listed in bearers.values() for hit in listed)

    def known(key: str) -> float:
        return 1 if _named(hits[key]) else _IN_PART if hits[key] else 0

    def english(name: ParsedName) -> list[str]:
        ordered = sorted(bearers[name], key=lambda hit: not hit.sources & Source.TITLE)
        titles = [unqualified(entries[hit.row].name) for hit in ordered]
        ranked = sorted(renderings(name), key=lambda each: -known(each.key) * each.score)
        found = [title for title in titles if not has_han(title)]
        return list(dict.fromkeys(found + [each.text for each in ranked[:1]]))

    return {name: english(name) or [latin(name.folded).title()] for name in names}


def _word_beside(text: str, at: int) -> list[str]:
    found = _WORD.findall(text.lower())
    return [found[at]] if found else []


def in_english(
    chains: pa.Table, kb: KnowledgeBase, translator: str | None, mentions: pa.Table | None
) -> pa.Table:
    """The same chains with English names and context.

    Their terms hold the dictionary's English senses already, and a model's sentences add theirs.
    """
    rows = chains.to_pylist()
    own = [query_name((row["name"], *row["names"]), row["kind"], "zh") for row in rows]
    stated = {
        other: query_name((other,), None, "zh") for row in rows for other in row["qualifiers"]
    }
    english = _english_names({name for name in (*own, *stated.values()) if name.han}, kb)
    for row, name in zip(rows, own, strict=True):
        in_latin = [form for form in row["names"] if not has_han(form)]  # "名字 (Name)"
        row["names"] = [*in_latin, *english[name]] if name.han else in_latin or [name.written]
        for side, at in (("before", -1), ("after", 0)):
            row[side] = [new for old in row[side] for new in _word_beside(english_text(old), at)]
    if translator:
        originals = chains.filter(chains["reported"]).to_pylist()
        passages = translated_passages(
            _passages(originals, mentions), neural_translator(translator)
        )
        hits = kb.lookup([name_key(passage.name) for passage in passages])
        reported = (row for row in rows if row["reported"])
        for row, original, passage, found in zip(reported, originals, passages, hits, strict=True):
            if has_han(original["name"]) and _named(found):
                row["names"].insert(0, passage.name)
            row["before"] += _word_beside(passage.before, -1)
            row["after"] += _word_beside(passage.after, 0)
            row["near_terms"] += terms(f"{passage.before} {passage.after}")
    called = {(row["doc"], row["name"]): row["names"][0] for row in rows}
    for row in rows:
        row |= {
            "lang": "en",
            "name": row["names"][0],
            "roles": list(map(english_text, row["roles"])),
            "qualifiers": [english.get(stated[other], [other])[0] for other in row["qualifiers"]],
            "neighbours": [called.get((row["doc"], other), other) for other in row["neighbours"]],
        }
    return pa.Table.from_pylist(rows, CHAINS)
