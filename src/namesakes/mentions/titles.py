"""A name's titles and roles, and the gender that they, its given name or its pronouns show."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from namesakes.mentions.nouns import noun_kind, role_at_end
from namesakes.mentions.span import MentionSpan
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import fold, has_han, tokens

_HONORIFIC = re.compile(r"\b([A-Z][a-z]+\.?) $")
_PRONOUN = re.compile(r"[A-Za-z]+|(?<![其吉])[他她](?![们人])")
_MAY_BE_PERSON = 0.1  # by the finder


def add_title(doc: DocumentText, name: MentionSpan) -> None:
    """Add the title that the finder saw, or else the Mr or Mrs that another finder left out."""
    if not name.title and (before := _HONORIFIC.search(doc.before(name.start, 8))):
        name.title = before[1] if fold(before[1]) in words("honorifics") else ""
    if written := tokens(name.title):
        set_title(name, written)


def set_title(name: MentionSpan, written: Sequence[str]) -> None:
    """Give a name the title with these folded words, and the gender and role that it shows."""
    name.titled, name.titles = True, (" ".join(written),)
    for word in reversed(written):
        name.courtesy = name.courtesy or table("courtesy_titles").get(word)
        name.gender = name.gender or table("genders").get(name.courtesy or word)
    telling = (x for x in written if x in words("office_modifiers") or x not in words("honorifics"))
    office = [table("title_words").get(it, it) for it in telling]
    head = "".join(office[-1:])
    head = role_at_end(head) if has_han(head) else head
    if head and noun_kind(head) == "person":
        add_role(name, " ".join(office[-3:]), head)


def set_gender(name: MentionSpan) -> None:
    """Let a full name's given name tell its gender, unless a title such as Mrs does."""
    if name.label == "person" and len(name.words) > 1 and not name.courtesy:
        name.gender = table("given_names").get(name.words[0], name.gender)


def is_wife(name: MentionSpan) -> bool:
    """Whether a woman goes by her husband's name: "Mrs. Tom Lee"."""
    married = name.courtesy in ("mrs", "lady") and len(name.words) > 1
    return married and table("given_names").get(name.words[0]) == "male"


def add_role(name: MentionSpan, role: str, head: str, sure: bool = True) -> None:
    """Give a name a role with this head noun. Only a `sure` one shows it to be a person's."""
    kind = None if head in words("people_or_firms") else noun_kind(head)
    name.titled |= kind == "person" and sure and name.kinds[0] > _MAY_BE_PERSON
    name.relative |= head in words("relatives")
    name.gender = name.gender or table("genders").get(head)
    name.roles[role] = kind


def pronouns(doc: DocumentText, name: MentionSpan, people: Sequence[int]) -> list[str]:
    """The genders of the pronouns that refer to a name. `people`: where persons' names start."""
    start, end = doc.sentence(name.start)
    is_subject = name.start - start < (12 if doc.lang == "zh" else 40)
    if not is_subject or bisect_left(people, end) - bisect_left(people, start) > 1:
        return []
    rest = _PRONOUN.findall(doc.text[name.end : min(end, name.end + 200)])
    opening = _PRONOUN.match(doc.text[end : end + 12].lstrip())
    genders = table("pronouns", doc.lang)
    found = map(str.lower, [*rest, *([opening[0]] if opening else [])])
    return [genders[word] for word in found if word in genders]
