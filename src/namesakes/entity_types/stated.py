"""The types that a text gives outright: by a role, or by the head of a name."""

from functools import lru_cache

from namesakes.entity_types.gloss import english_noun
from namesakes.entity_types.inventory import (
    fits,
    kind_of,
    lineage,
    named_type,
    singular_noun,
    suited,
    type_above,
)
from namesakes.language.forms import fold, has_han
from namesakes.language.rulebook import table, words
from namesakes.language.wordnet import is_common_noun
from namesakes.records import KINDS, Kind


@lru_cache(maxsize=1 << 16)
def role_types(role: str, kind: Kind | None) -> tuple[str, ...]:
    """A role as a person would say it, then the inventory's type if that is another."""
    phrase = (english_noun(role) if has_han(role) else role).split()
    if not phrase:
        return ()
    head = singular_noun(phrase[-1])
    type, length = named_type(phrase)
    said = [] if type else [head]
    if length < 2 and len(phrase) > 1 and _goes_with(phrase[-2].lower(), head):
        said = [f"{phrase[-2].lower()} {head}"]
    if (type := type or type_above(head)) and type not in KINDS:
        return (*said, reading) if (reading := suited(type, kind)) else ()
    if kind_of(type or head) not in (None, "other") and not fits(type or head, kind):
        return ()
    return tuple(noun for noun in said if noun not in KINDS)


def _goes_with(modifier: str, head: str) -> bool:
    """Whether a head says too little without the word before it: "finance chief"."""
    is_vague = head in words("vague_nouns") or head in words("type_role_heads")
    return is_vague and is_common_noun(modifier) and modifier not in words("modifiers")


def role_before(lead: str, lang: str) -> str | None:
    """The English for a listed role that ends the text before a name, in another language."""
    listed, before = table("type_words", lang), lead.lower().replace("'", " ").split()
    endings = (" ".join(before[-size:]) for size in (2, 1))
    return next(filter(None, map(listed.get, endings)), None)


@lru_cache(maxsize=1 << 16)
def name_type(name: str, kind: Kind) -> str | None:
    """The type that the head of a name shows: "Orlo Airways Ltd" gives airline."""
    if has_han(name[-1:]):
        return suited(named_type(english_noun(name).split() or [""])[0], kind)
    parts = name.lower().replace(",", " ").split()
    whole = len(parts)
    while len(parts) > 1 and fold(parts[-1]).replace(" ", "") in words("legal_forms"):
        parts.pop()
    is_company = len(parts) < whole and kind == "organization"
    shown = (suited(type, kind) for type in _head_types(parts)) if whole > 1 else ()
    type = next(filter(None, shown), None)
    return "company" if is_company and "company" not in lineage(type or "") else type


def _head_types(parts: list[str]) -> list[str | None]:
    """What the last word before any "of" says, and then what the first word does."""
    end = next((at for at, word in enumerate(parts) if at and word in words("particles")), None)
    head, listed = parts[:end], table("type_name_words")
    named, length = named_type(head)
    by_head = listed.get(" ".join(head[-2:])) or (length < 2 and listed.get(head[-1])) or named
    opener = parts[0] if parts[0] in table("title_openers") else ""
    return [by_head, table("type_words").get(parts[0]), listed.get(opener), named_type([opener])[0]]
