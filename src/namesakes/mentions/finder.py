"""A document's names, each with its probability, its kinds and its title."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.listed import listed_spans
from namesakes.mentions.span import Kinds, MentionSpan, overlapped
from namesakes.mentions.tagger import Tagging, tag
from namesakes.mentions.tagger.tokens import LABELS
from namesakes.ml.crf import Floats
from namesakes.records import Span
from namesakes.text.document import DocumentText
from namesakes.text.pieces import pieces

LEAST_PROBABILITY = 0.4  # of a name that is reported
_LEAST_ALONE = 0.05  # of one that its repeats may bear out
_REPEATS_SHARE = 0.6  # of a name's probability, which its likeliest repeat decides
_LONGEST_PIECE, _LONGEST_NAME = 20_000, 120  # characters
_UNBRACKETED = re.compile(r"\w(?:[^()（）]*[\w.])?")
_TITLE = LABELS.index("title")


class Finder:
    """The shipped tagger's reading of one document. `tagger` names one to read all its lines."""

    def __init__(self, doc: DocumentText, tagger: str | None = None) -> None:
        self._doc = doc
        parts = list(pieces(doc.text, 0, len(doc.text), _LONGEST_PIECE))
        self._offsets = [start for start, _ in parts]
        self._taggings = [tag(doc.text[start:end], tagger) for start, end in parts]

    def names(self, kbs: Sequence[KnowledgeBase] = ()) -> list[MentionSpan]:
        """The likeliest names that do not overlap, in order, and those on the user's lists."""
        names = list(chain.from_iterable(map(self._names, self._offsets, self._taggings)))
        for start, end in sorted(listed_spans(self._doc, kbs)):
            met = overlapped(names, start, end)
            inside = all(start <= it.start and it.end <= end and not it.title for it in names[met])
            if inside and (start, end) not in [name.reported for name in names[met]]:
                names[met] = [MentionSpan(start, end, self.kinds(start, end), (start, end))]
        return names

    def kinds(self, start: int, end: int) -> Kinds:
        """The probability of each kind for a span that is known to be a name."""
        at = bisect_right(self._offsets, start) - 1
        offset = self._offsets[at]
        scores = self._taggings[at].label_scores(start - offset, end - offset)[:_TITLE]
        odds = np.exp(scores - scores.max())
        return tuple((odds / odds.sum()).tolist())

    def _names(self, offset: int, tagging: Tagging) -> Iterator[MentionSpan]:
        places, by_label = tagging.candidates(_LEAST_ALONE)
        spans: list[Span] = [(start, end) for start, end in (places + offset).tolist()]
        as_name = by_label[:, :_TITLE].sum(axis=1)
        kinds = (by_label[:, :_TITLE] / as_name[:, None]).tolist()
        as_name, as_title = self._borne_out(spans, as_name), by_label[:, _TITLE]
        best, titular = np.maximum(as_name, as_title).tolist(), (as_title > as_name).tolist()
        chosen = _disjoint(spans, best)
        for before, at, after in zip([None, *chosen], chosen, [*chosen[1:], None], strict=False):
            if not titular[at]:
                span = _balanced(self._doc.text, *spans[at])
                name = MentionSpan(*span, tuple(kinds[at]), span, best[at])
                beside = [spans[it] for it in (before, after) if it is not None and titular[it]]
                name.title = self._title(name, beside)
                yield name

    def _borne_out(self, spans: Sequence[Span], probabilities: Floats) -> Floats:
        """The probabilities, each raised towards the highest that the same words have."""
        forms: dict[str, int] = {}
        texts = np.array([forms.setdefault(self._doc.text[a:b], len(forms)) for a, b in spans], int)
        highest = np.zeros(len(forms), probabilities.dtype)
        np.maximum.at(highest, texts, probabilities)
        return np.asarray(probabilities + _REPEATS_SHARE * (highest[texts] - probabilities))

    def _title(self, name: MentionSpan, titles: Sequence[Span]) -> str:
        """The first of the titles that touches a person's name. Only Chinese ones may follow it."""
        for start, end in titles if name.kinds[0] > 0.5 else ():
            leads = end <= name.start and self._doc.text[end : name.start] in ("", " ")
            if leads or start == name.end:
                return self._doc.form(start, end)
        return ""


def _balanced(text: str, start: int, end: int) -> Span:
    """A span, or its longest part beside a round bracket that it does not both open and close."""
    form = text[start:end]
    if sum(map(form.count, "(（")) == sum(map(form.count, ")）")):
        return start, end
    parts = _UNBRACKETED.finditer(text, start, end)
    return max((it.span() for it in parts), key=lambda it: it[1] - it[0], default=(start, end))


def _disjoint(spans: Sequence[Span], probabilities: Sequence[float]) -> list[int]:
    """The numbers of the likely spans, less each that overlaps a likelier one, in order."""
    likely = [at for at, it in enumerate(probabilities) if it >= LEAST_PROBABILITY]
    taken: set[int] = set()
    chosen = []
    for at in sorted(likely, key=probabilities.__getitem__, reverse=True):
        places = range(*spans[at])
        if len(places) <= _LONGEST_NAME and taken.isdisjoint(places):
            taken.update(places)
            chosen.append(at)
    return sorted(chosen)
