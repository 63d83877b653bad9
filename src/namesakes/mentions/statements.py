"""Identity that the text states: "née", "alias", 原名, or an acronym or translation in brackets."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_part, respell
from namesakes.names.matcher import compatible
from namesakes.names.parse import parse_name
from namesakes.resources.countries import territory
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import acronym, fold, has_han, tokens

_LONGEST_GAP = 40  # characters
_NO_STATEMENT = re.compile(r"[。!?！？\n]|^\. |^-\w|, $")  # a new sentence, or "Oslo-born"
_PASSIVE = re.compile(r" ?[,(—–]| (?:is|was) ")
_OWNER = re.compile(r"(\w+) of (?:the )?$")
_SAME_KIND = 0.15  # the least probability that two names are of one kind


def statements(
    doc: DocumentText, names: Sequence[MentionSpan]
) -> Iterator[tuple[MentionSpan, MentionSpan]]:
    """Each name with the next, where the text says that they are one entity's. Marks them so."""
    for name, other in pairwise(names):
        if not 0 < other.start - name.end <= _LONGEST_GAP:
            continue
        cue = _cue(doc, name, other)
        born = cue in ("birth", "maiden")
        if cue == "maiden" and name.label == "person":
            other.kinds = name.kinds
        if _is_stated(doc, name, other, cue):
            if (
                born
                and len(other.words) == 1
                and (name.words[1:] or name.key in table("given_names"))
            ):
                respell(other, f"{name.form.split()[0]} {other.form}")  # the birth name in full
            name.stated, other.stated = other, name
            yield name, other


def _is_stated(doc: DocumentText, name: MentionSpan, other: MentionSpan, cue: str | None) -> bool:
    if cue and cue != "short":
        owns = doc.after(other.end, 2).startswith(("'s", "的"))
        return _cue_fits(cue, name, other) and not owns and not _is_owner(doc, name)
    if not cue and name.gloss is not other:
        return False
    if is_initials(other, name) or is_initials(name, other):
        return True
    if cue or doc.before(other.start, 1) in ('"', "“", "「"):  # Vega Freight, Inc. ("Vega")
        return is_part(other, name)
    if has_han(name.form) == has_han(other.form):
        return False
    ours, theirs = (parse_name(it.form, "zh") for it in (name, other))
    return compatible(ours, theirs, name.label) or (_same_kind(name, other) and not territory(ours))


@cache
def _cues() -> re.Pattern[str]:
    openers, cues = (
        "|".join(sorted(listed)) for listed in (words("cue_openers"), table("name_cues"))
    )
    return re.compile(f"(?:(?:{openers}) ?)*?({cues})(?: is| was| the)?")


def _cue(doc: DocumentText, name: MentionSpan, other: MentionSpan) -> str | None:
    """The sort of cue that is all that stands between two names, if any."""
    gap = doc.text[name.end : other.start]
    found = _cues().fullmatch(fold(gap.replace(other.title, "")))
    if not found or _NO_STATEMENT.search(gap):
        return None
    cue = table("name_cues")[found[1]]
    return None if cue == "participle" and not _PASSIVE.match(gap) else cue


def _cue_fits(cue: str, name: MentionSpan, other: MentionSpan) -> bool:
    if cue in ("birth", "maiden"):
        return name.label == other.label == "person"
    if cue == "former" and "person" in (name.label, other.label):
        return _same_kind(name, other) and not set(name.words).isdisjoint(other.words)
    return _same_kind(name, other)


def _same_kind(name: MentionSpan, other: MentionSpan) -> bool:
    return sum(map(float.__mul__, name.kinds, other.kinds)) >= _SAME_KIND


def _is_owner(doc: DocumentText, name: MentionSpan) -> bool:
    """Whether the statement may be of another, as in "a son of Tom Lee, known as Red"."""
    owned = _OWNER.search(doc.before(name.start, 30))
    return bool(owned and name.label and noun_kind(fold(owned[1])) == name.label)


def is_initials(short: MentionSpan, full: MentionSpan) -> bool:
    """Whether an acronym's letters run through a full name, from its first letter on."""
    letters = "".join(short.words)
    if sum(map(str.isupper, short.form)) < 2 or " " in short.form or len(full.words) < 2:
        return False
    written = tokens(full.form)
    rest = iter("".join(written))
    in_order = letters[:1] == full.words[0][0] and all(letter in rest for letter in letters)
    return in_order and len(set(acronym(written)) & set(letters)) >= 2
