"""The types that roles give: those that a document states, and those beside a sampled name."""

import re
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
from namesakes.records import KINDS, Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_noun, is_role, singular, wordnet
from namesakes.text.normalize import has_han
from namesakes.text.noun_phrases import conjuncts

_NEGATING = re.compile(r"\b(?:non|anti|not for) ")  # roles come without their hyphens
_SECONDS = ("vice", "deputy")
_REACH = 80  # characters
_NAME = r"[A-Z][\w.&'’-]*(?: (?:[A-Z][\w.&'’-]*|and|of))*+"
_ROLE = r"(?P<role>(?:[\w-]+ )?[\w-]+)"
_OF_SOMETHING = re.compile(rf"\b{_ROLE} (?:of|for|at) (?:the )?{_NAME} $")  # "head of Acme Ann Lee"
_SET_OFF = re.compile(  # "the mayor of Oslo, Ann Lee,"
    rf"(?:\b(?:[Tt]he|[Ii]ts|[Hh]is|[Hh]er|[Tt]heir)|['’]s) (?:[\w-]+ ){{0,2}}?{_ROLE}"
    rf"(?: (?:of|for|at) (?:the )?{_NAME})? ?, (?:M[rs]s?\.? )?$"
)
_CLOSED = re.compile(r" ?[,.;]| (?:will|has|had|is|was) ")
_APPOINTED = re.compile(
    r" (?:(?:has been|had been|was|will be) (?:named|appointed|elected|promoted to)(?: as)?"
    r"|(?:(?:resigned|retired|stepped down|took over) )?as(?! an? | the )) (?P<phrase>.*)"
)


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


def role_nearby(kind: Kind | None, name: str, sentence: str, lang: str) -> str | None:
    """A person's role, from where it stands beside the name in English."""
    if kind != "person" or lang != "en" or not name or name not in sentence:
        return None
    before, _, after = sentence.partition(name)
    phrases = _phrases_before(before[-_REACH:], after)
    phrases += [name.split()[:end] for end in range(name.count(" ") - 1, 0, -1)]  # a given span
    if said := _APPOINTED.match(after):
        phrases += conjuncts(said["phrase"].lower())[:1]
    spelled = ([_in_full(word) for word in phrase] for phrase in phrases if phrase)
    return next((" ".join(phrase) for phrase in spelled if _is_role(phrase)), None)


def _in_full(word: str) -> str:
    """A word in lower case, with a title spelled out: "Capt." gives captain."""
    return table("title_words").get(word.lower().removesuffix("."), word.lower())


def _phrases_before(before: str, after: str) -> list[list[str]]:
    """The phrases before a person's name that may be a role."""
    if before.endswith((", ", " Mr. ", " Ms. ", " Mrs. ")):
        said = _CLOSED.match(after) and _SET_OFF.search(before)
        return [said["role"].split()] if said else []
    last = before.split()[-2:] if before.endswith(" ") else []
    said = _OF_SOMETHING.search(before) if last and last[-1][0].isupper() else None
    return [last, said["role"].split()] if said else [last]


def _is_role(phrase: list[str]) -> bool:
    """Whether a phrase ends with a word for a person, which is not also a verb as it stands."""
    head, type = phrase[-1], named_type(phrase)[0]
    if type is None or kind_of(type) != "person":
        return head in words("titles") and head not in words("honorifics") and is_role(head)
    return not (head.endswith("s") and singular(head) in wordnet().other_words)
