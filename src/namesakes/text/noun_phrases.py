"""The head nouns of a short English description, found without a parser."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_noun, noun_kind, singular, wordnet

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TOKEN = re.compile(r"\w[\w'’.-]*\w|\w|[,;:/&–—]|\.(?= |$)")
_MOST_TOKENS = 24


class Class(NamedTuple):
    """A coarse type and fine types."""

    kind: Kind | None
    types: list[str]


def without_asides(text: str) -> str:
    """A text without its bracketed parts, two levels deep."""
    return _ASIDE.sub("", _ASIDE.sub("", text)) if "(" in text or "[" in text else text


@lru_cache(maxsize=1 << 16)
def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing")) and "-" not in word and not is_common_noun(word)


def conjuncts(phrase: str) -> list[list[str]]:
    """The words of each coordinated part, up to where the first noun phrase ends."""
    breaks, determiners, leads = words("phrase_breaks"), words("determiners"), words("phrase_leads")
    parts: list[list[str]] = [[]]
    previous = ""
    for token in islice(_TOKEN.finditer(phrase), _MOST_TOKENS):
        word = token[0]
        part, lower = parts[-1], word.lower()
        if word in ("and", "or", ",", "/", "&"):
            parts.append([])
        elif word == "of" and previous in leads:  # "one of the", "a series of"
            part.clear()
        elif lower in determiners:
            if part or previous == ",":
                break
        elif word in breaks or word in ";:." or _is_participle(word):
            adjective = word in words("adjectival_breaks") or word not in breaks
            if word in ";:." or not adjective or (previous.islower() and _is_head(previous)):
                break
            if previous == "," and len(parts) > 1 and parts[-2] and _is_head(parts[-2][-1]):
                break
        else:
            part.append(word)
        previous = word if part or word in (",", *leads) else ""
    return [part for part in parts if part]


@lru_cache(maxsize=1 << 16)
def _is_head(word: str) -> bool:
    """Whether a word is more likely to end a noun phrase than to modify its head."""
    return word[-1:].isalpha() and noun_kind(word) is not None and word not in words("modifiers")


@lru_cache(maxsize=1 << 16)
def _type(part: tuple[str, ...]) -> str | None:
    """The head of a noun phrase, with its modifier where a person would say both."""
    while part and not _is_head(part[-1].rpartition("-")[2].lower()):
        if part[-1].istitle() and len(part) > 1 and not part[-2].islower():
            return None
        part = part[:-1]
    if not part:
        return None
    if part[-1].lower().endswith("-general"):  # a secretary-general is no general
        return part[-1].lower().replace("-", " ")
    head = singular(part[-1] if noun_kind(part[-1]) else part[-1].rpartition("-")[2])
    if len(part) == 1:
        return head
    modifier = part[-2].lower()
    pair = f"{modifier} {head}"
    if pair in table("noun_kinds") or (pair in wordnet() and noun_kind(pair)):
        return pair
    telling = _is_head(modifier)
    plain = part[-2].islower() or (len(part) == 2 and part[-1].islower())
    return pair if head in words("vague_nouns") and telling and plain else head


@lru_cache(maxsize=1 << 16)
def type_kind(name: str) -> Kind | None:
    """The coarse type of a fine one: "soccer player" gives person."""
    head = name.rpartition(" ")[2]
    listed = name in table("noun_kinds") or noun_kind(head) in (None, "other")
    return (noun_kind(name) if listed else None) or noun_kind(head)


def _without_adjectives(parts: list[list[str]]) -> list[list[str]]:
    """The conjuncts that are no adjectives: not "secular" of "secular, non-political body"."""
    last = parts[-1] if parts else []
    if len(parts) < 2 or len(last) < 2 or last[-1] in words("people_or_firms"):
        return parts
    if type_kind(_type(tuple(last)) or "") in (None, "person", "other"):
        return parts
    return [*(part for part in parts[:-1] if part[-1].lower() not in wordnet().other_words), last]


def described(phrase: str) -> Class:
    """The types in a description: "American actor and singer" gives person; actor, singer."""
    parts = conjuncts(without_asides(phrase))
    heads = [head for part in _without_adjectives(parts) if (head := _type(tuple(part)))]
    heads[1:] = [head for head in heads[1:] if head not in words("afterthoughts")]
    kinds = [type_kind(head) for head in heads]
    named = [kind for kind in kinds if kind != "other"] or kinds
    if not named:
        return Class(None, [])
    chief = "person" if named[0] == "person" else named[-1]  # "poet and publisher"
    types = [head for head, kind in zip(heads, kinds, strict=True) if kind == chief]
    return Class(chief, list(dict.fromkeys(types)))
