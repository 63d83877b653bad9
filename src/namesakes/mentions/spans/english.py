"""Corrections to English spans: where each name ends, and which are no names at all."""

import re
from collections.abc import Sequence
from itertools import pairwise

from namesakes.kb.base import KnowledgeBase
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
    is_tail,
    is_title,
    runs,
    usual_kind,
)
from namesakes.names.parse import expanded
from namesakes.resources.lexicon import is_given_name, lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import HAN_RUN, name_key

_LEGAL_FORM = re.compile(r",? ((?:[A-Z]\.){2,3}|[A-Za-z]{2,12}\b)(\.?)")
_NEXT_WORD = re.compile(r" +([\w']+)")
_SYLLABLE = re.compile(r"-([a-z]{2,5})\b")
_DOUBLED, _YEAR = re.compile(r"-[A-Z][a-z]+\b"), re.compile(r" (?:19|20)\d\d\b(?![-–/])")
_OWNED = re.compile(r"'s ([A-Z][a-z]+)")
_PAIRED = re.compile(r" and ([A-Z][a-z]+)")
_REGNAL = re.compile(
    r" I(?:(?P<closed>[,.;:)]|'s| of | the |$)|(?= (?!am\b|have\b|do\b)))", re.MULTILINE
)
_HEAD_OF = re.compile(r"\b([A-Z][a-z]+) of \Z")
_OF = re.compile(r" (?:of|for|on) (?:the )?")

_JOINT = re.compile(rf"-(?:{'|'.join(sorted(words('hyphen_joints')))})-([A-Z][a-z]+)\b")
_PAIR = re.compile(r"([A-Z][a-z]+)-([A-Z][a-z]+) ([a-z]+)")

_LETTERED = re.compile(r"(?:Class|Group|Type|Plan|Figure|Table|Section|Chapter|Part|Page) \w{1,2}")
_ZONE, _CURRENCY = re.compile(r"[A-Z]{1,3}[SD]T"), re.compile(r"[A-Z]{1,3}[\d.,]*")
_CLOCK = re.compile(r"(?:\d ?[ap]\.?m\.?|\d[:.]\d\d|midnight|noon|midday) [ (]?\Z", re.I)
_OFFICE = "|".join(sorted(words("portfolio_titles")))
_OFFICE_AFTER = re.compile(rf" +(?:{_OFFICE.title()})\b")
_OFFICE_BEFORE = re.compile(rf"\b(?:{_OFFICE.title()}) (?:of|for) (?:the )?\Z")


def complete(doc: DocumentText, claims: SpanSet, kbs: Sequence[KnowledgeBase]) -> None:
    """Add what belongs at a name's ends: legal forms, "Jr.", "-in", "of ...", and its own "'s"."""
    names = [(doc.text[name.start : name.end], name) for name in claims]
    bare = {form for form, name in names if not doc.text.startswith(("'s", "'S"), name.end)}
    owned = {form for form, name in names if form not in bare and _ends_in_own_s(doc, name, kbs)}
    for form, name in names:
        if name in claims.touching(name.start, name.end):
            end = name.end + 2 if form in owned else _true_end(doc, claims, name)
            if end > name.end and claims.covers_whole(name.start, end):
                claims.claim(name.start, end, "organization" if form in owned else name.label)


def join_heads(doc: DocumentText, claims: SpanSet) -> None:
    """Extend "Scotland" to "Bank of Scotland", which the tagger misses at a sentence's start."""
    for start, end, label in claims:
        if label != "location" or not doc.text.endswith(" of ", 0, start):
            continue
        head = _HEAD_OF.search(doc.text, max(0, start - 24), start)
        if head and head[1].lower() in words("heads_with_of") and claims.is_free(*head.span()):
            claims.claim(head.start(), end, "")


def cut_states(doc: DocumentText, claims: SpanSet) -> None:
    """Part a state from the next sentence's first name: "in Huron, S.D. Brekke denied it"."""
    for town, name in pairwise(list(claims)):
        state, _, rest = doc.text[name.start : name.end].partition(". ")
        follows_town = town.label != "person" and doc.text[town.end : name.start] == ", "
        if follows_town and rest and "." in state and expanded(state) != state:
            end = name.start + len(state) + 1
            claims.drop(name)
            claims.claim(name.start, end, "location")
            claims.claim(name.end - len(rest.lstrip()), name.end, name.label)


def _ends_in_own_s(doc: DocumentText, name: LabelledSpan, kbs: Sequence[KnowledgeBase]) -> bool:
    """Whether the "'s" after a name is part of it, as in "Wendy's", and no possessive."""
    form = doc.text[name.start : name.end]
    plain = name_prior(name_key(form))
    if plain and plain.whole and plain.kind in ("location", "organization"):
        return False
    if name.label != "person" and usual_kind(form + "s") == "organization":
        return True
    if name.label != "organization" and " " in form and not form.startswith("St"):
        return False
    following = _NEXT_WORD.match(doc.text, name.end + 2)
    unowned = not following or following[1] in words("verbs_of_bodies")
    return unowned and (name.label != "person" or known([form + "s"], kbs)[0])


def _true_end(doc: DocumentText, claims: SpanSet, name: LabelledSpan) -> int:
    last = doc.text[name.start : name.end].rpartition(" ")[2]
    syllable = _SYLLABLE.match(doc.text, name.end)
    if syllable and name.label in ("person", "") and last != doc.text[name.start : name.end]:
        short = len(last) <= 6 and syllable[1] not in words("hyphen_words")
        return syllable.end() if short else name.end
    sequel = _DOUBLED.match(doc.text, name.end)
    if sequel and name.label == "person" and claims.is_free(*sequel.span()):
        return sequel.end()
    if doc.after(name.end, 1) == "." and last.istitle() and last.lower() in words("abbreviations"):
        return name.end + 1
    if name.label == "event" and _YEAR.match(doc.text, name.end):
        return name.end + 5
    legal = _LEGAL_FORM.match(doc.text, name.end)
    if legal and is_tail(legal[1]) and (not legal[1].islower() or legal[1] == "plc"):
        dotted = legal[1].lower() in words("abbreviations")
        if "," not in legal[0] or dotted or legal[1].isupper():
            return legal.end() if dotted else legal.end(1)
    if name.label == "person" and _is_first_ruler(doc, name):
        return name.end + 2
    return _phrase_end(doc, claims, name, last)


def _is_first_ruler(doc: DocumentText, name: LabelledSpan) -> bool:
    """Whether the "I" after a name is a number, and not the writer."""
    if not (numeral := _REGNAL.match(doc.text, name.end)):
        return False
    form = doc.text[name.start : name.end]
    titles = {name_key(doc.word_before(name.start)), name_key(form.partition(" ")[0])}
    prior = name_prior(name_key(form + "I"))
    if not titles.isdisjoint(words("speech_verbs")):  # "told Peter I was late"
        return False
    reigns = titles & words("ruler_titles") or (prior and prior.whole and prior.kind == "person")
    return bool(reigns) or numeral["closed"] is not None


def _phrase_end(doc: DocumentText, claims: SpanSet, name: LabelledSpan, last: str) -> int:
    """Where a name ends that goes on after a small word."""
    owned = _OWNED.match(doc.text, name.end)
    if owned and is_ordinary(last) and not is_head(last):
        following = claims.touching(owned.end() - 1, owned.end())
        if following and is_ordinary(owned[1]) and not is_role_word(owned[1]):
            return following[0].end  # "Children's Hospital"
    paired = _PAIRED.match(doc.text, name.end)
    if paired and all(map(is_ordinary, (last, paired[1]))) and not is_head(last):
        following = claims.touching(paired.end() - 1, paired.end())
        if following and is_head(doc.form(*following[0][:2]).rpartition(" ")[2]):
            return following[0].end  # "Fish and Wildlife Commission"
    link = _OF.match(doc.text, name.end)
    if link and last.lower() in words("heads_with_of") and not is_headline(doc, name.start):
        run = next(runs(doc, link.end(), link.end() + 80), None)
        if run and run[0][0] == link.end() and not is_no_name(doc.form(*run[0])):
            following = claims.touching(*run[0])
            topic = is_ordinary(doc.form(*run[0])) or " of " in link[0]
            if topic and not (following and following[0].label == "person"):
                return following[0].end if following else run[-1][1]
    return name.end


def mend_hyphens(doc: DocumentText, claims: SpanSet) -> None:
    """Join "Stoke-on-Trent", and part "the Brekke-Vance talks"."""
    for joint in _JOINT.finditer(doc.text):
        for first in claims.touching(max(0, joint.start() - 1), joint.start()):
            if first.end == joint.start():
                end = max([joint.end(), *(name.end for name in claims.touching(*joint.span(1)))])
                claims.claim(first.start, end, "")
    for name in claims:
        pair = _PAIR.match(doc.text, name.start)
        if pair and pair.end(2) == name.end and pair[3] in words("pair_words"):
            plain = any(is_ordinary(side) or is_no_name(side) for side in pair.group(1, 2))
            if not plain and not known([doc.text[name.start : name.end]], ())[0]:
                claims.claim(*pair.span(1), "")
                claims.claim(*pair.span(2), "")


def drop_non_names(doc: DocumentText, claims: SpanSet) -> None:
    """Drop the spans that are units, offices, nationalities or ordinary words."""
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
    after_office = led and _OFFICE_BEFORE.search(doc.before(name.start, 24))
    if not after_office and not _OFFICE_AFTER.match(doc.text, name.end):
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
    return usual_kind(text) in (None, "other") and not follows_title(doc, name.start)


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
    """Whether a span is a name. `certain` are the words that the document uses as names."""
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
        body = usual_kind(text) in ("organization", "location")
        return body and bool(tagged.label) and lower_share(text) < 0.95
    return bool(tagged.label) or _may_stand_alone(doc, text)


def _may_stand_alone(doc: DocumentText, word: str) -> bool:
    """Whether an ordinary word with a capital is a name, and no "Government" or "Island"."""
    return doc.lang == "zh" or not (is_role_word(word) or is_head(word) or lower_share(word) > 0.97)
