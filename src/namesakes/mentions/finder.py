"""A document's names, each with its probability, its kinds and its title."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import key_hash
from namesakes.mentions.span import Kinds, MentionSpan
from namesakes.mentions.tagger import Tagging, tag
from namesakes.mentions.tagger.tokens import LABELS
from namesakes.records import Span
from namesakes.text.document import DocumentText
from namesakes.text.normalize import name_key
from namesakes.text.pieces import pieces

LEAST_PROBABILITY = 0.35  # of a name that is reported
_LEAST_CANDIDATE = 0.02
_LISTED_ODDS = 20  # how much likelier a candidate is if a knowledge base has it
_LONGEST_PIECE, _LONGEST_NAME = 20_000, 120  # characters
_TITLE = LABELS.index("title")
_NAMING = (Source.TITLE | Source.ALIAS | Source.UNQUALIFIED).value
_SEVERAL_WORDS = re.compile(r"[A-Z].* [A-Z]|[^\x00-\u2fff]{3}")


class Finder:
    """The shipped tagger's reading of one document. `tagger` names one to read all its lines."""

    def __init__(self, doc: DocumentText, tagger: str | None = None) -> None:
        self._doc = doc
        parts = list(pieces(doc.text, 0, len(doc.text), _LONGEST_PIECE))
        self._offsets = [start for start, _ in parts]
        self._taggings = [tag(doc.text[start:end], tagger) for start, end in parts]

    def names(self, kbs: Sequence[KnowledgeBase] = ()) -> list[MentionSpan]:
        """The likeliest names that do not overlap, in order."""
        pairs = zip(self._offsets, self._taggings, strict=True)
        return [name for offset, tagging in pairs for name in self._names(offset, tagging, kbs)]

    def kinds(self, start: int, end: int) -> Kinds:
        """The probability of each kind for a span that is known to be a name."""
        at = bisect_right(self._offsets, start) - 1
        offset = self._offsets[at]
        odds = self._taggings[at].label_odds(start - offset, end - offset)[:_TITLE]
        return tuple((odds / odds.sum()).tolist())

    def _names(
        self, offset: int, tagging: Tagging, kbs: Sequence[KnowledgeBase]
    ) -> Iterator[MentionSpan]:
        places, by_label = tagging.candidates(_LEAST_CANDIDATE)
        spans: list[Span] = [(start, end) for start, end in (places + offset).tolist()]
        as_name = by_label[:, :_TITLE].sum(axis=1)
        kinds = (by_label[:, :_TITLE] / as_name[:, None]).tolist()
        doubtful = np.flatnonzero(as_name < 0.9)
        listed = doubtful[_listed([self._doc.text[slice(*spans[at])] for at in doubtful], kbs)]
        as_name[listed] *= _LISTED_ODDS / (1 + (_LISTED_ODDS - 1) * as_name[listed])
        as_title = by_label[:, _TITLE]
        best, titular = np.maximum(as_name, as_title).tolist(), (as_title > as_name).tolist()
        chosen = _disjoint(spans, best)
        for before, at, after in zip([None, *chosen], chosen, [*chosen[1:], None], strict=False):
            if not titular[at]:
                name = MentionSpan(*spans[at], tuple(kinds[at]), spans[at], best[at])
                beside = [spans[it] for it in (before, after) if it is not None and titular[it]]
                name.title = self._title(name, beside)
                yield name

    def _title(self, name: MentionSpan, titles: Sequence[Span]) -> str:
        """The first of the titles that touches a person's name. Only Chinese ones may follow it."""
        for start, end in titles if name.kinds[0] > 0.5 else ():
            leads = end <= name.start and self._doc.text[end : name.start] in ("", " ")
            if leads or start == name.end:
                return self._doc.form(start, end)
        return ""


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


def _listed(texts: Sequence[str], kbs: Sequence[KnowledgeBase]) -> list[int]:
    """The numbers of the texts of several words that are a title or alias in a knowledge base."""
    asked = [at for at, text in enumerate(texts) if _SEVERAL_WORDS.search(text)]
    hashes = np.array([key_hash(name_key(texts[at])) for at in asked], np.uint64)
    found: set[int] = set()
    for kb in kbs if asked else ():
        owners, hits = kb.hits(hashes)
        found.update(owners[(hits["row"] >= 0) & (hits["sources"] & _NAMING > 0)].tolist())
    return [asked[at] for at in found]
