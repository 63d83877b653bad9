"""Rules that mend spaCy's English guesses. The shipped tagger learns their effect."""

from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise

from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.boundaries import repair
from namesakes.mentions.spans.known import known
from namesakes.mentions.words import (
    capital_tells,
    follows_honorific,
    is_demonym,
    is_head,
    is_headline,
    is_no_name,
    is_ordinary,
    is_party,
    is_role_word,
    is_tail,
    is_title,
    opens_sentence,
    runs,
)
from namesakes.records import Span
from namesakes.resources.lexicon import lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import name_key


def widen(doc: DocumentText, claims: SpanSet) -> None:
    """Give each English name the capitalised words beside it that can only be its own."""
    for run in runs(doc, 0, len(doc.text)):
        for left, right in pairwise(run):
            _join(doc, claims, left, right)


def _join(doc: DocumentText, claims: SpanSet, left: Span, right: Span) -> None:
    before, after = claims.touching(*left), claims.touching(*right)
    if (before and after and before[-1] == after[0]) or not (before or after):
        return
    first, second = doc.text[slice(*left)], doc.text[slice(*right)]
    if first.endswith(".") and len(first) > 2 and before:
        return
    if before and not after and is_party(first) and second.lower() != "party":
        return
    if before and after:
        both = before[-1].label == after[0].label == "person"
        if both and " " not in doc.text[after[0].start : after[0].end]:
            claims.claim(before[-1].start, after[0].end, "person")
    elif after:
        if _belongs(doc, left, after[0].label):
            claims.claim(left[0], after[0].end, after[0].label)
    elif _belongs(doc, right, before[-1].label) and not _starts_title(doc, right):
        head = is_ordinary(second) and noun_kind(second.lower())
        if not (head and before[-1].label == "person" and " " in doc.form(*before[-1][:2])):
            claims.claim(before[-1].start, right[1], "" if head else before[-1].label)


def _belongs(doc: DocumentText, span: Span, label: str) -> bool:
    word = doc.text[slice(*span)]
    if is_role_word(word) or is_party(word) or (is_no_name(word) and not word.endswith(".")):
        return False
    if is_ordinary(word):
        plain = word.lower() in words("stop_words") or (
            label == "person" and lower_share(word) > 0.8 and not noun_kind(word.lower())
        )
        return not plain and capital_tells(doc, span[0])
    return not (word.isupper() and label == "person" and len(word) > 2)


def _starts_title(doc: DocumentText, span: Span) -> bool:
    """Whether a word opens a title, as in "Kenya Defence Minister"."""
    following = WORD.match(doc.text, span[1] + 1)
    return bool(following and is_role_word(following[0]) and is_ordinary(doc.form(*span)))


def cut_offices(doc: DocumentText, claims: SpanSet) -> None:
    """Cut an office's words off the name before a title: "Senate Majority Leader" is "Senate"."""
    for name in claims:
        following = WORD.match(doc.text, name.end + 1)
        before_title = following and doc.text[name.end] == " " and is_title(following[0])
        if not before_title or name.label == "person":
            continue
        parts = list(WORD.finditer(doc.text, name.start, name.end))
        while parts and not (parts[1:] and known([doc.text[name.start : parts[-1].end()]], ())[0]):
            last = parts[-1][0]
            if is_head(last) or is_party(last) or not (is_ordinary(last) or is_demonym(last)):
                break
            parts.pop()
        claims.drop(name)
        if parts:
            claims.claim(name.start, parts[-1].end(), name.label)


def capitalised(doc: DocumentText, claims: SpanSet, explained: set[Span]) -> None:
    """Claim what has capitals for no other reason than being a name, and is not `explained`."""
    for run in runs(doc, 0, len(doc.text)):
        if not any(claims.is_free(*span) for span in run):
            continue
        free: list[Span] = []
        for span in [*run, None]:
            if span and claims.is_free(*span) and not _parts_names(doc, span):
                free.append(span)
                continue
            before_title = span is not None and is_role_word(doc.form(*span))
            for guess in _free_names(doc, free, before_title) if free else ():
                for name in () if guess[:2] in explained else repair(doc, guess, ()):
                    claims.claim(*name)
            free = []


def _parts_names(doc: DocumentText, span: Span) -> bool:
    """Whether a capitalised word stands between names: a title, a weekday, a handle."""
    word = doc.text[slice(*span)]
    if is_title(word) or doc.before(span[0], 1) in ("@", "#"):
        return True
    clipped = word.rstrip(".").lower() in words("abbreviations")
    excused = clipped or follows_honorific(doc, span[0])
    return name_key(word) in words("not_names") and not excused


def _free_names(doc: DocumentText, free: list[Span], before_title: bool) -> Iterator[LabelledSpan]:
    """The names in a run of words that no name holds yet."""
    first, groups = doc.form(*free[0]), [free]
    if len(free) > 1 or not first.isupper():
        if doc.lang != "zh" and is_headline(doc, free[0][0]):
            groups = list(_headline_names(doc, free))
        elif opens_sentence(doc, free[0][0]) and not _may_open_name(first, len(free)):
            groups = [free[1:]]
    for group in filter(None, groups):
        parts = [doc.form(*span) for span in group]
        if not is_demonym(parts[-1]) and not (before_title and all(map(is_ordinary, parts))):
            yield LabelledSpan(group[0][0], group[-1][1], "")


def _headline_names(doc: DocumentText, free: list[Span]) -> Iterator[list[Span]]:
    """Where capitals say nothing, a name is unusual words, perhaps with a head or a legal form."""

    def may_belong(span: Span) -> bool:
        word = doc.form(*span)
        return not is_ordinary(word) or is_head(word) or is_tail(word)

    for belongs, spans in groupby(free, may_belong):
        group = list(dropwhile(lambda span: is_ordinary(doc.form(*span)), spans))
        if belongs and group and (group[1:] or name_prior(name_key(doc.form(*group[0])))):
            yield group


def _may_open_name(word: str, length: int) -> bool:
    """Whether a sentence's first word is the first of a name of this many words."""
    return not is_ordinary(word) or is_party(word) or (length > 1 and lower_share(word) < 0.9)
