"""Repairs to where a name in an alphabetic script starts and ends."""

import re
from collections.abc import Iterator, Sequence

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.spans.known import known
from namesakes.mentions.words import (
    capital_tells,
    is_demonym,
    is_head,
    is_no_name,
    is_ordinary,
    is_party,
    is_role_word,
    is_tail,
    is_title,
    opens_sentence,
    usual_kind,
)
from namesakes.records import Span
from namesakes.resources.lexicon import is_given_name, kind_odds, lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import name_key

_BREAK = re.compile(
    r"""\ ?["“”;()\[\]|/!?=<>{}]+\ ?
      | ,\ (?!(?:Inc|Ltd|LLC|LLP|Jr|Sr|Co|D\.?C)\b)(?![^,]*\ (?:and|&)\ )
      | :\ | \ [-–—]+\ | [–—] | \ {3,} | (?<=[a-z]{5})\.\ """,
    re.VERBOSE,
)
_POSSESSIVE, _AND = re.compile(r" ?'s? "), re.compile(r",? (?:and|&|v\.?|vs\.?) |, ")
_SMALL_WORDS = re.compile(r"(?:[ -]?[^\W\d_]++)++")  # they end names in many languages
_FIRST_WORD = re.compile(r"[A-Za-z]{1,5}(?:' ?| )(?=\w)")
_OF, _JOINT = re.compile(" of "), re.compile(" (of|in|[-–—]+) ")
FULL_STOP = re.compile(r"(?<=[a-z]{5})\. +(?=\S)")  # too long a word to be an abbreviation
_NUMBER = re.compile(r" \d{1,4}[A-Za-z]?$")
_NUMERAL = re.compile(r"\b(?:\d+(?:st|nd|rd|th)|\d{4}) $")


def repair(
    doc: DocumentText, tagged: LabelledSpan, kbs: Sequence[KnowledgeBase]
) -> Iterator[LabelledSpan]:
    """The names in a tagger's span, each without articles, titles, possessives and stray marks."""
    start, end, label = tagged
    capitalised = [word for word in WORD.finditer(doc.text, start, end + 12) if word.start() < end]
    if not capitalised:
        if _needs_no_capital(doc, tagged):
            yield tagged
        return
    english = doc.english_rules
    if english and doc.text.startswith(("The ", "A ", "An "), start) and len(capitalised) > 1:
        capitalised.pop(0)
    numeral = _NUMERAL.search(doc.text, start, capitalised[0].start())
    start = numeral.start() if numeral and label != "person" else capitalised[0].start()
    if english or not _SMALL_WORDS.fullmatch(doc.text, capitalised[-1].end(), end):
        numbered = _NUMBER.fullmatch(doc.text, capitalised[-1].end(), end)
        end = end if numbered and label != "person" else capitalised[-1].end()
    text = doc.text[start:end]
    is_known = len(capitalised) > 1 and known([text], kbs)[0]
    cut = _BREAK.search(doc.text, start, end)
    if english and not cut and not is_known:
        cut = _inner_break(doc, start, end, label)
    if cut and not (is_known and cut[0].strip() in (":", "–", "/", "!")):
        yield from repair(doc, LabelledSpan(start, cut.start(), label), kbs)
        rest = LabelledSpan(cut.end(), end, "location" if cut.re is _OF else label)
        yield from repair(doc, rest, kbs)
    elif english:
        yield without_titles(doc, LabelledSpan(start, end, label), is_known)
    else:
        yield LabelledSpan(*without_opener(doc, start, end), label)


def parted(
    doc: DocumentText, tagged: LabelledSpan, kbs: Sequence[KnowledgeBase]
) -> Iterator[LabelledSpan]:
    """The names in an English span of the shipped tagger, whose bounds are mostly right."""
    start, end, label = tagged
    text = doc.text[start:end]
    rest, _, last = text.rpartition(" ")
    rest_end = start + len(rest.rstrip())
    if not rest:
        if doc.text.endswith(" The ", 0, start) and capital_tells(doc, start - 4):
            yield LabelledSpan(start - 4, end, "")  # "told The Hill"
        elif not doc.text.endswith(("@", "#"), 0, start):
            yield tagged
    elif last == "I" and label == "person":  # `english` tells a ruler's number from the pronoun
        yield LabelledSpan(start, rest_end, label)
    elif stop := FULL_STOP.search(doc.text, start, end):
        yield from parted(doc, LabelledSpan(start, stop.start(), ""), kbs)
        yield from parted(doc, LabelledSpan(stop.end(), end, ""), kbs)
    elif "-" in last and is_title(last) and not rest.endswith((" of", " the")):
        yield from parted(doc, LabelledSpan(start, rest_end, ""), kbs)  # "UN Secretary-General"
    elif last in words("post_nominals") and label == "person" and " " in rest:
        yield from parted(doc, LabelledSpan(start, start + len(rest.rstrip(" ,")), label), kbs)
    elif " - " not in text and not _is_address(text, label) and known([text], kbs)[0]:
        yield tagged
    elif _runs_on(rest, last, label):
        yield from parted(doc, LabelledSpan(start, rest_end, label), kbs)
    elif is_title(last) and WORD.match(doc.after(end, 20).lstrip(". ")):  # "Ohio Sen. Ann Lee"
        yield from parted(doc, LabelledSpan(start, rest_end, ""), kbs)
    elif is_party(last) and usual_kind(rest) == "location":  # "the Ohio Democrat"
        yield LabelledSpan(start, rest_end, "location")
        yield LabelledSpan(end - len(last), end, label)
    elif (cut := _loose_joint(doc, tagged)) and start < cut.start() and cut.end() < end:
        yield from parted(doc, LabelledSpan(start, cut.start(), ""), kbs)
        yield from parted(doc, LabelledSpan(cut.end(), end, ""), kbs)
    else:
        yield without_titles(doc, tagged, False) if " " in rest else tagged


def _runs_on(rest: str, last: str, label: str) -> bool:
    """Whether a name has run into what follows it, as a heading does that lost its line's end."""
    if label == "person" and " " in rest:
        return last in words("run_ons") or (rest.endswith(f" {last}") and len(last) > 4)
    may_end_name = len(last) < 4 or last.lower() in words("not_names")  # Pendle One, Ash Friday
    return last in words("run_ons") and not (may_end_name or is_ordinary(rest))


def _is_address(text: str, label: str) -> bool:
    """Whether it is like "Salem, Ore.": two names, even if a knowledge base has it as one."""
    return label in ("location", "person", "") and ", " in text


def _loose_joint(doc: DocumentText, tagged: LabelledSpan) -> re.Match[str] | None:
    """The joint between two names: in "OSLO - Ann Lee", "Lund of Sweden", not "Bank of Sweden"."""
    if cut := _JOINT.search(doc.text, tagged.start, tagged.end):
        first = doc.text[tagged.start : cut.start()]
        loose = cut[1] == "in" or usual_kind(first) == "location"
        if not cut[1].isalpha() or (loose and not is_ordinary(first.rpartition(" ")[2])):
            return cut
    return _inner_break(doc, *tagged)


def without_opener(doc: DocumentText, start: int, end: int) -> Span:
    """A span without its article: "La Boeing" loses it, "El Salvador" keeps it as its own."""
    opener = _FIRST_WORD.match(doc.text, start, end)
    if not opener or name_key(opener[0]) not in words("openers", doc.lang):
        return start, end
    whole = name_prior(name_key(doc.text[start:end]))
    own = opener[0][0].isupper() and (
        not opens_sentence(doc, start) or (whole and whole.kind != "work" and whole.level)
    )
    return start if own else opener.end(), end


def _needs_no_capital(doc: DocumentText, tagged: LabelledSpan) -> bool:
    """Whether it is in a script without capitals, or a plain name from a writer who uses none."""
    text = doc.text[tagged.start : tagged.end]
    if not text.replace(" ", "").isalpha() or text != text.strip():
        return False
    if not doc.english_rules:
        return text.lower() == text.upper()
    opening = doc.after(doc.sentence(tagged.start)[0], 8).lstrip()
    parts, prior = text.split(), name_prior(name_key(text))
    if not opening[:1].islower() or all(map(is_ordinary, parts)) or is_no_name(text):
        return False
    if tagged.label == "person" and len(parts) == 2 and is_given_name(parts[0]):
        return True
    return bool(prior and prior.whole and prior.level and prior.kind != "other")


def _inner_break(doc: DocumentText, start: int, end: int, label: str) -> re.Match[str] | None:
    """The joint between two names: "Oslo's Town Hall", "Lee Quartet of Oslo", "Lee and Jones"."""
    cut = _POSSESSIVE.search(doc.text, start, end)
    if cut and label != "work":
        owner = doc.text[start : cut.start()]
        if usual_kind(owner) in ("location", "organization") and not is_ordinary(owner):
            return cut
    cut = _OF.search(doc.text, start, end)
    if cut and label == "organization":
        modifiers, _, head = doc.text[start : cut.start()].lower().rpartition(" ")
        of_place = usual_kind(doc.text[cut.end() : end]) == "location"
        if modifiers and of_place and head not in words("heads_with_of"):
            return cut
    cut = _AND.search(doc.text, start, end)
    if cut and "&" not in cut[0] and not is_tail(doc.text[cut.end() : end]):
        sides = known([doc.text[start : cut.start()], doc.text[cut.end() : end]], ())
        last = doc.text[start:end].rpartition(" ")[2]
        if label in ("person", "location") or (all(sides) and not is_ordinary(last)):
            return cut
    return None


def without_titles(doc: DocumentText, tagged: LabelledSpan, is_known: bool) -> LabelledSpan:
    """Cut all up to the last title, where a person's name follows: "Acme Chairman Ann Lee"."""
    start, end, label = tagged
    parts = list(WORD.finditer(doc.text, start, end))
    for index in range(len(parts) - 2, -1, -1):
        word, rest = parts[index][0], doc.text[parts[index].end() : end]
        if index and is_title(word) and rest.startswith((" of ", " for ")):
            return LabelledSpan(start, parts[index - 1].end(), "")  # "U.S. Secretary of State"
        if not is_role_word(word) or not rest.lstrip()[:1].isupper() or rest[0] not in " .":
            continue
        prior = name_prior(name_key(doc.text[start:end])) if is_known else None
        if prior and (prior.kind not in ("person", None) or not is_title(word)):
            break
        personal = (is_title(word) or len(parts) - index > 2) and _looks_personal(rest)
        if personal or (is_title(word) and label == "person"):
            return LabelledSpan(parts[index + 1].start(), end, "person")
    if len(parts) > 1 and not is_known and _is_stray(doc, parts[0], label):
        return without_titles(doc, LabelledSpan(parts[1].start(), end, label), False)
    return tagged


def _is_stray(doc: DocumentText, word: re.Match[str], label: str) -> bool:
    """Whether a name's first word is a nationality, or has a capital only as a sentence's first."""
    if label == "person" and is_demonym(word[0]):
        return not _looks_personal(doc.after(word.start(), 30).split(",")[0])
    small = word[0].lower() in words("stop_words") and lower_share(word[0]) > 0.9
    plain = small or (label == "person" and lower_share(word[0]) > 0.9)
    return plain and not capital_tells(doc, word.start())


def _looks_personal(text: str) -> bool:
    parts = tuple(map(name_key, text.split()[:3]))
    return bool(kind_odds(parts)[0] > -1.0) and not is_head(parts[-1])


def is_full_name(form: str, label: str) -> bool:
    """Whether a name is a person's, and has more than one word."""
    return " " in form and (label == "person" or (form.istitle() and _looks_personal(form)))
