"""The types that a text gives outright: by a role, or by the head of a name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import cast

from namesakes.entity_types.gloss import english_noun, english_nouns
from namesakes.entity_types.inventory import (
    fits,
    kind_of,
    lineage,
    named_type,
    singular_noun,
    suited,
    type_above,
)
from namesakes.records import KINDS, Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_noun
from namesakes.text.normalize import fold, has_han, tokens

_NEGATING = re.compile(r"\b(?:non|anti|not for) ")  # roles come without their hyphens
_SECONDS = ("vice", "deputy")


@lru_cache(maxsize=1 << 16)
def role_types(role: str, kind: Kind | None) -> tuple[str, ...]:
    """A role as a person would say it, then the inventory's type if that is another."""
    english = (english_noun(role) if has_han(role) else role).lower()
    phrase = _NEGATING.sub(lambda prefix: prefix[0].replace(" ", "-"), english).split()
    if not phrase:
        return ()
    head = singular_noun(phrase[-1])
    type, length = named_type(phrase)
    said = [] if type or head in words("empty_types") else [head]
    if length < 2 and len(phrase) > 1 and not has_han(role) and _goes_with(phrase[-2], head):
        said = [f"{phrase[-2]} {head}"]
    if head == "general" and type == "official":  # "secretary general"
        said = [" ".join([*phrase[-2:-1], head])]
    if type and length == 1 and len(phrase) > 1 and _are_two_trades(phrase[-2], type):
        said = [phrase[-2]]
    if len(phrase) > 1 and phrase[-2].startswith(("non-", "anti-", "not-")):
        said = [f"{phrase[-2]} {head}"]
    if type and len(phrase) > length and phrase[-length - 1] in _SECONDS:
        said = [" ".join([*phrase[-length - 1 : -1], head])]
        type = table("type_tree").get(type, type)  # a deputy mayor is a politician, and no mayor
    if (type := type or type_above(head)) and type not in KINDS:
        return (*said, reading) if (reading := suited(type, kind)) else ()
    if kind_of(type or head) not in (None, "other") and not fits(type or head, kind):
        return ()
    return tuple(noun for noun in said if noun not in KINDS)


def _are_two_trades(modifier: str, type: str) -> bool:
    """Whether a modifier is a role in its own right: "singer songwriter"."""
    return kind_of(type) == "person" and lineage(modifier)[1:] == lineage(type)[1:]


def _goes_with(modifier: str, head: str) -> bool:
    """Whether a head says too little without the word before it: "finance chief"."""
    is_vague = head in words("vague_nouns") or head in words("type_role_heads")
    return is_vague and is_common_noun(modifier) and modifier not in words("modifiers")


@lru_cache(maxsize=1 << 16)
def name_type(name: str, kind: Kind | None) -> str | None:
    """The type that the head of a name shows: "Orlo Airways Ltd" gives airline.

    Where the coarse type is unknown, only a head that shows it too will do.
    """
    if kind == "person":
        return None
    if has_han(name[-1:]):
        nouns = english_nouns(name) if len(name) > (1 if kind else 3) else ()
        return _first_suited((named_type(noun.split())[0] for noun in nouns), kind)
    parts = name.lower().replace(",", " ").split()
    ends = (
        at for at, word in enumerate(parts) if at and "".join(tokens(word)) in words("legal_forms")
    )
    if (end := next(ends, None)) and kind in ("organization", None):
        type = _head_type(parts[:end], "organization")
        return type if type and "company" in lineage(type) else "company"
    return _head_type(parts, kind) if len(parts) > 1 else None


def _head_type(parts: list[str], kind: Kind | None) -> str | None:
    """What the last word before any "of" says, or else what the first word does."""
    breaks = words("particles") - {"and", "the"}
    head = parts[: next((at for at, word in enumerate(parts) if at and word in breaks), None)]
    first, listed = parts[0], table("type_name_words")
    shown = table("title_heads").get(head[-1]) or table("heads").get(head[-1])
    if not kind and len(parts) < 3 and shown != "organization":  # "Michael Bay"
        return None
    kind = kind or cast(Kind | None, shown)
    named, length = named_type(head)
    opener = first if first in table("title_openers") else ""
    readings = (
        table("type_synonyms").get(" ".join(parts[-3:])),  # "House of Representatives"
        listed.get(" ".join(head[-2:])),
        named if length > 1 else listed.get(head[-1], named),
        table("type_words").get(fold(first)) if first not in table("type_tree") else None,
        listed.get(opener) or named_type([opener])[0],
        head[-1]
        if shown and head[-1] not in words("empty_types") and is_common_noun(head[-1])
        else None,
    )
    type = _first_suited(readings, kind) if kind else None
    return None if type == "company" and len(head) == 1 < len(parts) else type  # "Group of Five"


def _first_suited(types: Iterable[str | None], kind: Kind | None) -> str | None:
    return next(filter(None, (suited(type, kind) for type in types)), None)
