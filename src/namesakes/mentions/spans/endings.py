"""Where an English name ends: its legal form, numeral, possessive, or part after a hyphen."""

import re
from collections.abc import Sequence
from itertools import pairwise

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.known import known
from namesakes.mentions.words import (
    is_head,
    is_headline,
    is_no_name,
    is_ordinary,
    is_role_word,
    is_tail,
    runs,
)
from namesakes.names.long_forms import expanded
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import name_key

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


def complete(doc: DocumentText, claims: SpanSet, kbs: Sequence[KnowledgeBase]) -> None:
    """Add what belongs at a name's ends: legal forms, "Jr.", "-in", "of ...", and its own "'s"."""
    names = list(claims)
    forms = [doc.text[name.start : name.end] for name in names]
    bare = {form for form, name in zip(forms, names, strict=True) if not _has_s(doc, name)}
    owned = {
        form
        for form, name in zip(forms, names, strict=True)
        if form not in bare and _is_own_possessive(doc, name, kbs)
    }
    for form, name in zip(forms, names, strict=True):
        if name in claims.touching(name.start, name.end):
            end = name.end + 2 if form in owned else _true_end(doc, claims, name)
            if end > name.end and claims.covers_whole(name.start, end):
                claims.claim(name.start, end, "organization" if form in owned else name.label)


def join_heads(doc: DocumentText, claims: SpanSet) -> None:
    """Give a place the head before it, which the tagger misses at a sentence's start."""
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


def _has_s(doc: DocumentText, name: LabelledSpan) -> bool:
    return doc.text.startswith(("'s", "'S"), name.end)


def _is_own_possessive(doc: DocumentText, name: LabelledSpan, kbs: Sequence[KnowledgeBase]) -> bool:
    """Whether nothing follows that the name could own, or a known body is so called."""
    form = doc.text[name.start : name.end]
    plain, whole = name_prior(name_key(form)), name_prior(name_key(form + "s"))
    if plain and plain.whole and plain.kind in ("location", "organization"):
        return False
    if name.label != "person" and whole and whole.kind == "organization":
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
