"""A second look at the sampled sentences of a person, for a role that the documents missed."""

import re

from namesakes.entity_types.inventory import kind_of, named_type
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_role, singular, wordnet
from namesakes.text.noun_phrases import conjuncts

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
    """In lower case, and "Capt." as captain."""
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
