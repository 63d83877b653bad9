"""Guesses in English that are no names."""

import re

from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.boundaries import is_full_name
from namesakes.mentions.spans.known import known
from namesakes.mentions.words import (
    capital_tells,
    follows_honorific,
    follows_title,
    is_head,
    is_headline,
    is_no_name,
    is_ordinary,
    is_party,
    is_people,
    is_role_word,
    is_title,
)
from namesakes.resources.lexicon import is_given_name, lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import HAN_RUN, name_key

_LETTERED = re.compile(r"(?:Class|Group|Type|Plan|Figure|Table|Section|Chapter|Part|Page) \w{1,2}")
_ZONE, _CURRENCY = re.compile(r"[A-Z]{1,3}[SD]T"), re.compile(r"[A-Z]{1,3}[\d.,]*")
_CLOCK = re.compile(r"(?:\d ?[ap]\.?m\.?|\d[:.]\d\d|midnight|noon|midday) [ (]?\Z", re.I)
_OFFICE = "|".join(sorted(words("portfolio_titles")))
_OFFICE_AFTER = re.compile(rf" +(?:{_OFFICE.title()})\b")
_OFFICE_BEFORE = re.compile(rf"\b(?:{_OFFICE.title()}) (?:of|for) (?:the )?\Z")


def drop_non_names(doc: DocumentText, claims: SpanSet) -> None:
    for name in _lettered(doc, claims):
        if _is_unit(doc, name) or _is_portfolio(doc, name) or _is_people(doc, name):
            claims.drop(name)
    certain = set()
    for start, end, label in _lettered(doc, claims):
        text = doc.text[start:end]
        if is_full_name(text, label):
            certain |= {text.split()[0], text.split()[-1]} - words("run_ons")
        named = not is_role_word(text) if label else _may_stand_alone(doc, text)
        if named and capital_tells(doc, start) and not is_no_name(text):
            certain.add(text)
    for name in _lettered(doc, claims):
        if not _is_name(doc, name, certain):
            claims.drop(name)
        elif " " in (text := doc.text[name.start : name.end]) and text not in certain:
            _trim_headline(doc, claims, name, certain)


def _lettered(doc: DocumentText, claims: SpanSet) -> list[LabelledSpan]:
    return [name for name in claims if not HAN_RUN.fullmatch(doc.text, name.start, name.end)]


def _is_unit(doc: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is the time zone of "4pm AEDT" or the currency of "$US20"."""
    if doc.text.endswith("$", 0, name.start):
        return bool(_CURRENCY.fullmatch(doc.text, name.start, name.end))
    zone = _ZONE.fullmatch(doc.text, name.start, name.end)
    return bool(zone and _CLOCK.search(doc.before(name.start, 12)))


def _is_portfolio(doc: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is the topic of "Foreign Affairs Minister" or "Minister for the Environment"."""
    led = doc.text.endswith((" of ", " for ", " the "), 0, name.start)
    if not _OFFICE_AFTER.match(doc.text, name.end) and not (
        led and _OFFICE_BEFORE.search(doc.before(name.start, 24))
    ):
        return False
    text = doc.text[name.start : name.end]
    parts, prior = text.split(), name_prior(name_key(text))
    if prior and prior.whole and prior.kind in ("location", "organization"):
        return False
    is_body = is_party(text) or (len(parts) > 1 and any(map(is_head, parts)))
    return not is_body and not text.isupper() and all(map(is_ordinary, parts))


def _is_people(doc: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is a nationality that `is_no_name` misses, and no surname, paper or team."""
    text = doc.text[name.start : name.end]
    if not is_people(text) or (text.endswith("s") and " " not in text):  # "the Vikings"
        return False
    prior = name_prior(name_key(text))
    return not (prior and prior.kind not in (None, "other")) and not follows_title(doc, name.start)


def _trim_headline(
    doc: DocumentText, claims: SpanSet, name: LabelledSpan, certain: set[str]
) -> None:
    """Leave "Brekke" of "Brekke Scandal" in a headline, if the document has that name alone."""
    first, _, last = doc.text[name.start : name.end].partition(" ")
    for kept, other, start in ((first, last, name.start), (last, first, name.end - len(last))):
        if kept in certain and " " not in last and is_headline(doc, name.start):
            plain = is_ordinary(other) and not (is_head(other) or is_given_name(other))
            if plain and not is_ordinary(kept) and not known([f"{first} {last}"], ())[0]:
                claims.claim(start, start + len(kept), "")


def _is_name(doc: DocumentText, tagged: LabelledSpan, certain: set[str]) -> bool:
    """Whether an English guess stands. `certain` are the words that the document uses as names."""
    text = doc.text[tagged.start : tagged.end]
    if not any(map(str.isalnum, text)):
        return False
    parts = WORD.findall(text)
    titled = follows_title(doc, tagged.start)
    if len(parts) != 1 or parts[0] != text:
        plain = all(is_ordinary(part) or is_no_name(part) for part in parts)
        if plain and parts and is_headline(doc, tagged.start):
            return text in certain or known([text], ())[0]
        if _LETTERED.fullmatch(text):
            return False
        return not parts or not ((is_title(parts[-1]) and plain) or all(map(is_no_name, parts)))
    if is_no_name(text):
        honoured = follows_honorific(doc, tagged.start)
        return (honoured or text in certain) and not is_title(text) and len(text) > 2
    if text.isupper() and not is_ordinary(text):
        return True
    if text.isupper():
        return len(text) <= 5 and bool(tagged.label) and not is_headline(doc, tagged.start)
    if not is_ordinary(text) or text in certain or titled or is_party(text):
        return True
    if is_given_name(text) and name_key(doc.word_before(tagged.start)) in words("greetings"):
        return True
    if not capital_tells(doc, tagged.start):
        prior = name_prior(name_key(text))
        body = prior is not None and prior.kind in ("organization", "location")
        return body and bool(tagged.label) and lower_share(text) < 0.95
    return bool(tagged.label) or _may_stand_alone(doc, text)


def _may_stand_alone(doc: DocumentText, word: str) -> bool:
    """Whether an ordinary word with a capital is a name, and no "Government" or "Island"."""
    return doc.lang == "zh" or not (is_role_word(word) or is_head(word) or lower_share(word) > 0.97)
