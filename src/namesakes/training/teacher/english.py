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


def widen(page: DocumentText, claims: SpanSet) -> None:
    """Give each English name the capitalised words beside it that can only be its own."""
    for run in runs(page, 0, len(page.text)):
        for left, right in pairwise(run):
            _join(page, claims, left, right)


def _join(page: DocumentText, claims: SpanSet, left: Span, right: Span) -> None:
    before, after = claims.touching(*left), claims.touching(*right)
    if (before and after and before[-1] == after[0]) or not (before or after):
        return
    first, second = page.text[slice(*left)], page.text[slice(*right)]
    if first.endswith(".") and len(first) > 2 and before:
        return
    if before and not after and is_party(first) and second.lower() != "party":
        return
    if before and after:
        both = before[-1].label == after[0].label == "person"
        if both and " " not in page.text[after[0].start : after[0].end]:
            claims.claim(before[-1].start, after[0].end, "person")
    elif after:
        if _belongs(page, left, after[0].label):
            claims.claim(left[0], after[0].end, after[0].label)
    elif _belongs(page, right, before[-1].label) and not _starts_title(page, right):
        head = is_ordinary(second) and noun_kind(second.lower())
        if not (head and before[-1].label == "person" and " " in page.form(*before[-1][:2])):
            claims.claim(before[-1].start, right[1], "" if head else before[-1].label)


def _belongs(page: DocumentText, span: Span, label: str) -> bool:
    word = page.text[slice(*span)]
    if is_role_word(word) or is_party(word) or (is_no_name(word) and not word.endswith(".")):
        return False
    if is_ordinary(word):
        plain = word.lower() in words("stop_words") or (
            label == "person" and lower_share(word) > 0.8 and not noun_kind(word.lower())
        )
        return not plain and capital_tells(page, span[0])
    return not (word.isupper() and label == "person" and len(word) > 2)


def _starts_title(page: DocumentText, span: Span) -> bool:
    """Whether a word opens a title, as in "Kenya Defence Minister"."""
    following = WORD.match(page.text, span[1] + 1)
    return bool(following and is_role_word(following[0]) and is_ordinary(page.form(*span)))


def cut_offices(page: DocumentText, claims: SpanSet) -> None:
    """Leave "Senate" of "Senate Majority" before "Leader", and nothing of "Interior"."""
    for name in claims:
        following = WORD.match(page.text, name.end + 1)
        if (
            not following
            or name.label == "person"
            or page.text[name.end] != " "
            or not is_title(following[0])
        ):
            continue
        parts = list(WORD.finditer(page.text, name.start, name.end))
        while parts and not (parts[1:] and known([page.text[name.start : parts[-1].end()]], ())[0]):
            last = parts[-1][0]
            if is_head(last) or is_party(last) or not (is_ordinary(last) or is_demonym(last)):
                break
            parts.pop()
        claims.drop(name)
        if parts:
            claims.claim(name.start, parts[-1].end(), name.label)


def capitalised(page: DocumentText, claims: SpanSet, explained: set[Span]) -> None:
    """Claim what has capitals for no other reason than being a name, and is not `explained`."""
    for run in runs(page, 0, len(page.text)):
        if not any(claims.is_free(*span) for span in run):
            continue
        free: list[Span] = []
        for span in [*run, None]:
            if span and claims.is_free(*span) and not _parts_names(page, span):
                free.append(span)
                continue
            before_title = span is not None and is_role_word(page.form(*span))
            for guess in _free_names(page, free, before_title) if free else ():
                for name in () if guess[:2] in explained else repair(page, guess, ()):
                    claims.claim(*name)
            free = []


def _parts_names(page: DocumentText, span: Span) -> bool:
    """Whether a capitalised word stands between names: a title, a weekday, a handle."""
    word = page.text[slice(*span)]
    if is_title(word) or page.before(span[0], 1) in ("@", "#"):
        return True
    clipped = word.rstrip(".").lower() in words("abbreviations")
    excused = clipped or follows_honorific(page, span[0])
    return name_key(word) in words("not_names") and not excused


def _free_names(page: DocumentText, free: list[Span], before_title: bool) -> Iterator[LabelledSpan]:
    """The names in a run of words that no name holds yet."""
    first, groups = page.form(*free[0]), [free]
    if len(free) > 1 or not first.isupper():
        if page.lang != "zh" and is_headline(page, free[0][0]):
            groups = list(_headline_names(page, free))
        elif opens_sentence(page, free[0][0]) and not _may_open_name(first, len(free)):
            groups = [free[1:]]
    for group in filter(None, groups):
        parts = [page.form(*span) for span in group]
        if not is_demonym(parts[-1]) and not (before_title and all(map(is_ordinary, parts))):
            yield LabelledSpan(group[0][0], group[-1][1], "")


def _headline_names(page: DocumentText, free: list[Span]) -> Iterator[list[Span]]:
    """Where capitals say nothing, a name is unusual words, perhaps with a head or a legal form."""

    def may_belong(span: Span) -> bool:
        word = page.form(*span)
        return not is_ordinary(word) or is_head(word) or is_tail(word)

    for belongs, spans in groupby(free, may_belong):
        group = list(dropwhile(lambda span: is_ordinary(page.form(*span)), spans))
        if belongs and group and (group[1:] or name_prior(name_key(page.form(*group[0])))):
            yield group


def _may_open_name(word: str, length: int) -> bool:
    """Whether a sentence's first word is the first of a name of this many words."""
    return not is_ordinary(word) or is_party(word) or (length > 1 and lower_share(word) < 0.9)
