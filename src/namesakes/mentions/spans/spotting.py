"""Names in alphabetic scripts that the tagger missed: known, inverted and repeated ones."""

import re
from collections.abc import Iterator, Sequence

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.boundaries import FULL_STOP, is_full_name
from namesakes.mentions.spans.known import found_by, known
from namesakes.mentions.words import (
    capital_tells,
    follows_title,
    is_demonym,
    is_headline,
    is_no_name,
    is_ordinary,
    is_people,
    is_role_word,
    is_tail,
    is_title,
    opens_sentence,
)
from namesakes.names.parse import expanded
from namesakes.records import Span
from namesakes.resources.lexicon import is_given_name, lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import HAN, is_acronym, name_key

_MOST_WORDS = 7
_INSIDE = re.compile(r"(?:'s?|\.|:)? +(?:(?:[a-z]{1,4}\.?|&) +){0,2}")
_NUMBER_AFTER, _NUMBER_BEFORE = re.compile(r" \d{1,4}\b(?![-:.,]\d)"), re.compile(r"\b\d{1,4} \Z")

_HONOURED = re.compile(r"M(?<!\wM)(?:r|rs|s|x)\.? ([A-Z][a-z]+)\b")
_BARE_NAME = re.compile(r"(?:^|\|) *+(([A-Z][a-z]++) ([A-Z][a-z]++)) *+(?=\||$)", re.MULTILINE)
_INITIAL_A = re.compile(r"A\. (?=[A-Z][a-z])")
_ENCLOSED = re.compile(
    rf"""(?<=[a-z]\ ) (?<!\(the\ )  # (the "Tenant") defines a term
         ["“]([A-Z][\w'\ &:-]{{0,60}}?\w)[,.]?["”]
       | [{HAN}》]\ ?[(（]([A-Z][A-Za-z0-9'\ &:,.-]{{1,90}}?)\ *[)）]""",
    re.VERBOSE,
)

_SURNAME = r"(?:(?:van|von|de|der|den|di|da|la|le|al) ){0,2}[^\W\d_a-z][\w'-]{1,30}+"
_GIVEN = r"(?:[^\W\d_a-z][\w'-]{1,30}+|[A-Z]\.)(?: ?[A-Z]\b\.?(?<! I)){0,2}"
_INVERTED = re.compile(
    rf"(?<![\w'-])({_SURNAME}), ({_GIVEN})(?= *(?:[,;.:()|/–—\n-]|$)|(?P<more> [a-z\d]))"
)
_BODIES = ("location", "organization", "product")
_COMMA = re.compile(r", [^\W\d_a-z]")
_WHOLE_SURNAME, _LAST_SURNAME = re.compile(_SURNAME), re.compile(rf"(?<![\w'-]){_SURNAME}\Z")
_LIST_GOES_ON = re.compile(r",? (?:and|or) |, [A-Z][a-z]+(?:,| and)")
_OPENS_ENTRY = re.compile(r"(?:^|[:;|•(-]|\d[.)]) *$")


def known_names(doc: DocumentText, claims: SpanSet, kbs: Sequence[KnowledgeBase]) -> None:
    """Claim the longest known names of several words, where they cut no other name in two."""
    found = found_by(known, doc, _word_sequences(doc), kbs)
    for start, end in sorted(found, key=lambda span: span[0] - span[1]):
        inside = claims.touching(start, end)
        if [name[:2] for name in inside] == [(start, end)] or not claims.covers_whole(start, end):
            continue
        if _is_believable(doc, start, end, inside):
            same = len(inside) == 1 and inside[0].end == end
            claims.claim(start, end, inside[0].label if same else "")


def _word_sequences(doc: DocumentText) -> Iterator[Span]:
    """Stretches from one capitalised word to another, with only small words between them."""
    starts: list[int] = []
    previous_end = 0
    for start, end in doc.capitals:
        if not _INSIDE.fullmatch(doc.text, previous_end, start):
            number = _NUMBER_BEFORE.search(doc.text, max(0, start - 6), start)
            starts = [number.start()] if number else []
        yield from ((first, end) for first in starts)
        starts, previous_end = [*starts[-_MOST_WORDS:], start], end
        if number := _NUMBER_AFTER.match(doc.text, end):
            yield from ((first, number.end()) for first in starts[-3:])


def _is_believable(doc: DocumentText, start: int, end: int, inside: list[LabelledSpan]) -> bool:
    """Whether a phrase that is a known name is one here. Many match only a song or a post."""
    text = doc.text[start:end]
    parts = WORD.findall(text)
    prior = name_prior(name_key(text))
    kind = prior.kind if prior else None
    if text[0].isdigit() and len(parts) == 1:
        return kind in ("work", "event") and not is_no_name(parts[0])
    if all(map(is_no_name, parts)) or is_title(parts[-1]) or is_demonym(parts[-1]):
        return False
    if FULL_STOP.search(text):
        return False
    if parts[0].lower() in words("greetings") and opens_sentence(doc, start):
        return False  # "Dear John"
    if parts[-1] == "I" and kind == "person":
        return False  # `english` tells a ruler's number from the pronoun
    is_personal = kind in ("person", None) if prior else is_title(parts[0])
    office = text.partition(" of ")[0].rpartition(" ")[2]
    titled = is_role_word(parts[0]) or (len(parts) > 2 and is_title(parts[1]))  # Prime Minister
    if (titled and is_personal) or (office != parts[-1] and is_role_word(office)):
        return False
    if parts[0].lower() in words("stop_words"):
        # "The Hague" and "The Times" keep their article; "The Washington Post" does not.
        short = len(parts) == 2 and text.startswith("The ")
        keeps_article = short and (kind == "location" or lower_share(parts[1]) > 0.2)
        return keeps_article and capital_tells(doc, start)
    if len(inside) > 1 and (" and " in text or " in " in text):
        return kind in ("location", "organization") and " in " not in text
    if not all(map(is_ordinary, parts)):
        return True
    return not is_headline(doc, start) and (len(parts) > 1 or not opens_sentence(doc, start))


def known_words(doc: DocumentText, claims: SpanSet, kbs: Sequence[KnowledgeBase]) -> None:
    """Claim the known names of one word within a sentence."""
    spans = (s for s in doc.capitals if claims.is_free(*s) and not opens_sentence(doc, s[0]))
    for start, end in found_by(known, doc, spans, kbs):
        if end - start > 2 and not is_ordinary(doc.text[start:end]):
            claims.claim(start, end, "")


def honoured(doc: DocumentText, claims: SpanSet) -> None:
    """Claim the word after "Mr", however ordinary it is."""
    for match in _HONOURED.finditer(doc.text):
        if claims.is_free(*match.span(1)) and not is_title(match[1]):
            claims.claim(*match.span(1), "person")


def bare_names(doc: DocumentText, claims: SpanSet) -> None:
    """Claim a given name and a common surname that fill a line or a cell: "Mark Brown"."""
    for match in _BARE_NAME.finditer(doc.text):
        given, surname = match[2], name_prior(name_key(match[3]))
        common = surname and surname.kind == "person" and surname.level > 1
        if common and is_given_name(given) and not is_title(given):
            claims.extend(*match.span(1), "person")


def initialled(doc: DocumentText, claims: SpanSet) -> None:
    """Claim the "A." of "seconded by A. Okafor", which the tagger takes for an article."""
    for match in _INITIAL_A.finditer(doc.text):
        start, end = match.span()
        before = doc.word_before(start)
        if before.endswith((":", ",", ";")) or before in words("stop_words"):
            for name in claims.touching(end, end + 1):
                if name.label in ("person", ""):
                    claims.extend(start, name.end, "person")


def enclosed(doc: DocumentText, claims: SpanSet) -> None:
    """Claim a title in quotes, and the English in brackets after a Chinese name, as a whole."""
    for match in _ENCLOSED.finditer(doc.text):
        start, end = match.span(match.lastindex or 0)
        inside = claims.touching(start, end)
        parts = doc.text[start:end].split()
        small = [part for part in parts if part.islower()]
        if len(parts) > 12 or parts[-1] in small or not words("stop_words").issuperset(small):
            continue
        if len(inside) == 1 and inside[0].end == end and inside[0].start - start in (0, 4):
            claims.claim(start, end, inside[0].label)
        elif not all(map(is_no_name, parts)) and claims.covers_whole(start, end):
            if match.lastindex == 2 and "," not in match[2].partition(":")[0]:
                claims.claim(start, end, "")
            elif match.lastindex == 1 and not is_headline(doc, start) and not match[1].isupper():
                claims.claim(start, end, "work")


def inverted_names(doc: DocumentText, claims: SpanSet) -> None:
    """Join "Kowalczyk, Marta", but neither "Paris, Texas" nor the items of a list."""
    found = (_INVERTED.match(doc.text, start) for start in _surname_starts(doc))
    for match in filter(None, found):
        (start, end), (surname, given) = match.span(), match.group(1, 2)
        before = doc.before(start, 12)
        if before.endswith(", ") or _LIST_GOES_ON.match(doc.text, end):
            continue
        entry = bool(_OPENS_ENTRY.search(before))
        if (match["more"] and not entry) or not claims.covers_whole(start, end):
            continue
        inside = claims.touching(start, end)
        people = bool(inside) and all(name.label == "person" for name in inside)
        opener = is_ordinary(surname) and not capital_tells(doc, start) and bool(match["more"])
        alone = entry and people and not match["more"] and not is_ordinary(given)
        if not opener and not is_no_name(surname) and is_inverted(surname, given, alone):
            claims.claim(start, end, "person")


def _surname_starts(doc: DocumentText) -> Iterator[int]:
    """Where the surname would start, at each comma that is followed by a capital."""
    for comma in _COMMA.finditer(doc.text):
        if surname := _LAST_SURNAME.search(doc.text, max(0, comma.start() - 40), comma.start()):
            yield surname.start()


def is_inverted(surname: str, given: str, likely: bool = False) -> bool:
    """Whether the sides of a comma are a surname and a given name.

    `likely` says that the context suggests so. A well-known place or firm overrules it.
    """
    first, *initials = given.replace(".", ". ").split()
    if not _WHOLE_SURNAME.fullmatch(surname) or any(len(i.rstrip(".")) > 1 for i in initials):
        return False
    if is_tail(given) or expanded(given) != given or is_title(first):
        return False
    if first[1:] == ".":
        return likely or not _is_no_person(surname)
    if _is_no_person(surname) or _is_no_person(first) or (is_acronym(surname) and len(surname) < 4):
        return False
    return likely or (is_given_name(first) and not is_given_name(surname))


def _is_no_person(word: str) -> bool:
    prior = name_prior(name_key(word))
    return bool(prior and prior.level > 1 and prior.whole and prior.kind in _BODIES)


def repeats(doc: DocumentText, claims: SpanSet) -> None:
    """Claim the other occurrences of the text's names, and of its people's first and last names."""
    labels: dict[str, str] = {}
    for start, end, label in claims:
        form = doc.text[start:end]
        labels.setdefault(form, label)
        parts = form.split()
        if is_full_name(form, label):
            labels |= {part: "person" for part in (parts[0], parts[-1]) if part not in labels}
    labels = {form.upper(): label for form, label in labels.items() if len(form) > 4} | labels
    lengths: dict[str, set[int]] = {}
    for form in labels:
        if first := WORD.match(form):
            lengths.setdefault(first[0], set()).add(len(form))
    for start, word_end in doc.capitals:
        for length in sorted(lengths.get(doc.text[start:word_end], ()), reverse=True):
            form, end = doc.text[start : start + length], start + length
            whole = word_end <= end <= len(doc.text) and not doc.after(end, 1).encode().isalnum()
            if whole and form in labels:
                if _recurs(doc, form, start):
                    claims.extend(start, end, labels[form])
                break


def _recurs(doc: DocumentText, form: str, start: int) -> bool:
    if " " in form or not doc.english_rules:
        return True
    following = WORD.match(doc.text, start + len(form) + 1)
    spaced = doc.after(start + len(form), 1) == " "
    if following and spaced and (is_demonym(following[0]) or is_people(f"{form} {following[0]}")):
        return False
    if name_key(form) in words("not_names") or len(form) < 2 or form.endswith("."):
        return follows_title(doc, start) and len(form) > 2
    doubtful = form.lower() in words("stop_words") or lower_share(form) > 0.97
    return not doubtful or capital_tells(doc, start)
