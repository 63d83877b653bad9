"""Repairs to where a Chinese name starts and ends."""

import re
from collections.abc import Iterator

from namesakes.mentions.nouns import role_at_end
from namesakes.mentions.spans.chinese import (
    HAN_NAME,
    is_plain_word,
    sounds_foreign,
    stands_as_surname,
)
from namesakes.mentions.tagger import LabelledSpan
from namesakes.names.chinese_endings import ending_kind
from namesakes.records import Span
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, name_key

_REGION_END = re.compile(r"..+?[州省郡县市](?=..)")


def repaired(page: DocumentText, guess: LabelledSpan) -> Iterator[LabelledSpan]:
    """The names in a guess. Those in Latin letters are left to the English rules."""
    for part in HAN_NAME.finditer(page.text, guess.start, guess.end):
        start, text = part.start(), _trimmed(part[0], guess.label)
        if guess.label == "person" and text:
            start, end = _person_bounds(page, start, start + len(text))
            text = page.text[start:end]
        famous = name_prior(name_key(text))
        if part.span() != guess[:2] and (is_plain_word(text) or not famous):
            continue
        if len(text) < 2:
            if text and guess.label == "person" and stands_as_surname(page, start):
                yield LabelledSpan(start, start + 1, "person")
        elif not famous and (cut := _region_length(text, guess.label)):
            yield LabelledSpan(start, start + cut, "location")
            yield from repaired(page, LabelledSpan(start + cut, start + len(text), guess.label))
        elif not is_plain_word(text) or (famous and famous.kind != "other") or ending_kind(text):
            yield LabelledSpan(start, start + len(text), guess.label)


def _trimmed(text: str, label: str) -> str:
    """Without a role or an ordinary word that was taken in at its end."""
    role = role_at_end(text)
    if role in words("roles", "zh"):
        rest = text.removesuffix(role)
        return "" if is_plain_word(rest) else rest
    rest, last = text[:-2], text[-2:]
    if len(rest) < 2 or name_prior(text) or ending_kind(text) or sounds_foreign(last):
        return text
    return (
        rest
        if is_plain_word(last) and (label != "organization" or sounds_foreign(rest, 1))
        else text
    )


def _person_bounds(page: DocumentText, start: int, end: int) -> Span:
    """Give back the characters that belong to the words beside a name, or take one it lacks."""
    text = page.text[start:end]
    left, title = page.after(end, 1), page.after(end + 1, 2)
    if len(text) == 2 and title in words("roles", "zh") and has_han(left):
        return start, end + (left not in words("before_titles"))
    if len(text) == 3 and text[1:] in words("subject_followers"):
        return start, start + 1
    if len(text) > 3 and not name_prior(name_key(text)):
        start += not sounds_foreign(text[0]) and is_plain_word(page.before(start + 1, 2))
        end -= not sounds_foreign(text[-1]) and is_plain_word(page.after(end - 1, 2))
    return start, end


def _region_length(text: str, label: str) -> int:
    """Where an address such as 德文郡伊尔弗勒科姆 falls into its region and its town."""
    if label != "location":
        return 0
    if (region := _REGION_END.match(text)) and not is_plain_word(text[region.end() :]):
        return region.end()
    for cut in range(len(text) - 2, 1, -1):
        region_fame, rest = name_prior(text[:cut]), text[cut:]
        if region_fame and region_fame.kind == "location" and region_fame.level > 1:
            return (
                cut if (name_prior(rest) or sounds_foreign(rest)) and not is_plain_word(rest) else 0
            )
    return 0
