"""A second look at the sampled sentences of somebody for whom the documents gave no role."""

import re

from namesakes.entity_types.inventory import kind_of, named_type
from namesakes.language.heads import conjuncts
from namesakes.language.rulebook import table
from namesakes.language.wordnet import singular, wordnet

_REACH = 80  # characters
_NAME = r"[A-Z][\w.&'’-]*(?: (?:[A-Z][\w.&'’-]*|and|of))*+"
_ROLE = r"(?P<role>(?:[\w-]+ )?[\w-]+)"
_ADJOINING = re.compile(rf"\b{_ROLE} $")  # "Quarterback Ann Lee"
_OF_SOMETHING = re.compile(rf"\b{_ROLE} (?:of|for|at) (?:the )?{_NAME} $")  # "head of Acme Ann Lee"
_SET_OFF = re.compile(  # "the mayor of Oslo, Ann Lee,"
    rf"(?:\b(?:[Tt]he|[Ii]ts|[Hh]is|[Hh]er|[Tt]heir)|['’]s) (?:[\w-]+ ){{0,2}}?{_ROLE}"
    rf"(?: (?:of|for|at) (?:the )?{_NAME})? ?, (?:M[rs]s?\.? )?$"
)
_CLOSED = re.compile(r" ?[,.;]| (?:will|has|had|is|was) ")
_APPOINTED = re.compile(
    r" (?:(?:has been|had been|was|will be) (?:named|appointed|elected|promoted to)(?: as)?"
    r"|(?:resigned|retired|stepped down|took over) as) (?P<phrase>.*)"
)


def role_nearby(name: str, sentence: str, lang: str) -> str | None:
    """A role in English, from where it stands beside a name."""
    before, found, after = sentence.partition(name)
    if not found or lang == "zh":
        return None
    before = before[-_REACH:]
    if lang != "en":
        listed, lead = table("type_words", lang), re.split(r"[\s'’]+", before.lower().strip())
        return listed.get(" ".join(lead[-2:])) or listed.get(lead[-1])
    phrases = [name.split()[:end] for end in range(name.count(" ") - 1, 0, -1)]
    if said := _APPOINTED.match(after):
        phrases += conjuncts(said["phrase"].lower())[:1]
    if before.endswith((", ", ". ")):
        patterns = [_SET_OFF] if _CLOSED.match(after) else []
    else:
        patterns = [_ADJOINING, _OF_SOMETHING] if before.endswith(" ") else []
    phrases += [said["role"].split() for pattern in patterns if (said := pattern.search(before))]
    return next((" ".join(phrase) for phrase in phrases if _is_role(phrase)), None)


def _is_role(phrase: list[str]) -> bool:
    """Whether a phrase ends with a word for a person, which is not also a verb as it stands."""
    type = named_type(phrase)[0]
    is_verb = phrase[-1].endswith("s") and singular(phrase[-1]) in wordnet().other_words
    return type is not None and kind_of(type) == "person" and not is_verb
