"""Guesses in English that are no names."""

import re

from namesakes.mentions.spans.boundaries import is_full_name
from namesakes.mentions.spans.known import known
from namesakes.mentions.spans.span_set import SpanSet
from namesakes.mentions.tagger import LabelledSpan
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


def drop_non_names(page: DocumentText, claims: SpanSet) -> None:
    for name in _lettered(page, claims):
        if _is_unit(page, name) or _is_portfolio(page, name) or _is_people(page, name):
            claims.drop(name)
    certain = set()
    for start, end, label in _lettered(page, claims):
        text = page.text[start:end]
        if is_full_name(text, label):
            certain |= {text.split()[0], text.split()[-1]} - words("run_ons")
        named = not is_role_word(text) if label else _may_stand_alone(page, text)
        if named and capital_tells(page, start) and not is_no_name(text):
            certain.add(text)
    for name in _lettered(page, claims):
        if not _is_name(page, name, certain):
            claims.drop(name)
        elif " " in (text := page.text[name.start : name.end]) and text not in certain:
            _trim_headline(page, claims, name, certain)


def _lettered(page: DocumentText, claims: SpanSet) -> list[LabelledSpan]:
    return [name for name in claims if not HAN_RUN.fullmatch(page.text, name.start, name.end)]


def _is_unit(page: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is the time zone of "4pm AEDT" or the currency of "$US20"."""
    if page.text.endswith("$", 0, name.start):
        return bool(_CURRENCY.fullmatch(page.text, name.start, name.end))
    zone = _ZONE.fullmatch(page.text, name.start, name.end)
    return bool(zone and _CLOCK.search(page.before(name.start, 12)))


def _is_portfolio(page: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is the topic of "Foreign Affairs Minister" or "Minister for the Environment"."""
    led = page.text.endswith((" of ", " for ", " the "), 0, name.start)
    if not _OFFICE_AFTER.match(page.text, name.end) and not (
        led and _OFFICE_BEFORE.search(page.before(name.start, 24))
    ):
        return False
    text = page.text[name.start : name.end]
    parts, famous = text.split(), name_prior(name_key(text))
    if famous and famous.whole and famous.kind in ("location", "organization"):
        return False
    is_body = is_party(text) or (len(parts) > 1 and any(map(is_head, parts)))
    return not is_body and not text.isupper() and all(map(is_ordinary, parts))


def _is_people(page: DocumentText, name: LabelledSpan) -> bool:
    """Whether it is a nationality that `is_no_name` misses, and no surname, paper or team."""
    text = page.text[name.start : name.end]
    if not is_people(text) or (text.endswith("s") and " " not in text):  # "the Vikings"
        return False
    famous = name_prior(name_key(text))
    return not (famous and famous.kind not in (None, "other")) and not follows_title(
        page, name.start
    )


def _trim_headline(
    page: DocumentText, claims: SpanSet, name: LabelledSpan, certain: set[str]
) -> None:
    """Leave "Brekke" of "Brekke Scandal" in a headline, if the page has that name alone."""
    first, _, last = page.text[name.start : name.end].partition(" ")
    for kept, other, start in ((first, last, name.start), (last, first, name.end - len(last))):
        if kept in certain and " " not in last and is_headline(page, name.start):
            plain = is_ordinary(other) and not (is_head(other) or is_given_name(other))
            if plain and not is_ordinary(kept) and not known([f"{first} {last}"], ())[0]:
                claims.claim(start, start + len(kept), "")


def _is_name(page: DocumentText, guess: LabelledSpan, certain: set[str]) -> bool:
    """Whether an English guess stands. `certain` are the words that the page uses as names."""
    text = page.text[guess.start : guess.end]
    if not any(map(str.isalnum, text)):
        return False
    parts = WORD.findall(text)
    titled = follows_title(page, guess.start)
    if len(parts) != 1 or parts[0] != text:
        plain = all(is_ordinary(part) or is_no_name(part) for part in parts)
        if plain and parts and is_headline(page, guess.start):
            return text in certain or known([text], ())[0]
        if _LETTERED.fullmatch(text):
            return False
        return not parts or not ((is_title(parts[-1]) and plain) or all(map(is_no_name, parts)))
    if is_no_name(text):
        honoured = follows_honorific(page, guess.start)
        return (honoured or text in certain) and not is_title(text) and len(text) > 2
    if text.isupper() and not is_ordinary(text):
        return True
    if text.isupper():
        return len(text) <= 5 and bool(guess.label) and not is_headline(page, guess.start)
    if not is_ordinary(text) or text in certain or titled or is_party(text):
        return True
    if is_given_name(text) and name_key(page.word_before(guess.start)) in words("greetings"):
        return True
    if not capital_tells(page, guess.start):
        famous = name_prior(name_key(text))
        body = famous is not None and famous.kind in ("organization", "location")
        return body and bool(guess.label) and lower_share(text) < 0.95
    return bool(guess.label) or _may_stand_alone(page, text)


def _may_stand_alone(page: DocumentText, word: str) -> bool:
    """Whether an ordinary word with a capital is a name, and no "Government" or "Island"."""
    return page.lang == "zh" or not (
        is_role_word(word) or is_head(word) or lower_share(word) > 0.97
    )
