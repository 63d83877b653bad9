"""The type that the head of a name gives."""

from collections.abc import Iterable
from functools import lru_cache
from typing import cast

from namesakes.entity_types.gloss import english_nouns
from namesakes.entity_types.inventory import lineage, named_type, suited
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_noun
from namesakes.text.normalize import fold, has_han, tokens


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
    """The type that the last word before any "of" gives, or else the first word."""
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
