"""Names of several words on the user's own list, which are found whatever they look like."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from namesakes._util.batches import batches
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import key_hash
from namesakes.options import STARTER
from namesakes.records import Span
from namesakes.resources.lexicon import name_prior
from namesakes.text.document import DocumentText
from namesakes.text.normalize import HAN, has_han, name_key

_NAMING = (Source.TITLE | Source.ALIAS | Source.UNQUALIFIED).value
# A phrase also ends at a gap between columns, and at a full stop that is no initial's.
_PHRASE = re.compile(r"(?:(?! {3}|(?<=[a-z]{3})\. )[^\n,;:!?，。、；：！？])+")
_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_LONGEST, _SHORTEST_CHINESE = 12, 3  # words or Chinese characters
_MOST_LOOKUPS = 10_000  # at once


def listed_spans(doc: DocumentText, kbs: Sequence[KnowledgeBase]) -> Iterator[Span]:
    """The spans of listed names, less those that the finder has weighed: the lexicon's.

    Wikipedia is no such list, since nearly every phrase is the title of some song.
    """
    lists = [kb for kb in kbs if not kb.info["anchors"] and kb.info["name"] != STARTER]
    for some in batches(_candidates(doc), _MOST_LOOKUPS) if lists else ():
        hashes = np.array([key_hash(key) for _, key in some], np.uint64)
        for kb in lists:
            owners, hits = kb.hits(hashes)
            for at in owners[(hits["row"] >= 0) & (hits["sources"] & _NAMING > 0)].tolist():
                if not name_prior(some[at][1]):
                    yield some[at][0]


def _candidates(doc: DocumentText) -> Iterator[tuple[Span, str]]:
    """The runs that start and end with a capital, a digit or a Chinese character, with keys."""
    for phrase in _PHRASE.finditer(doc.text):
        units = list(_UNIT.finditer(doc.text, *phrase.span()))
        edges = [at for at, unit in enumerate(units) if not unit[0].islower()]
        ends = [unit.end() for unit in units] if edges[1:] else []
        keys = [name_key(doc.text[a:b]) for a, b in pairwise(ends)]  # with any "&" before
        for number, first in enumerate(edges):
            shortest = _SHORTEST_CHINESE if has_han(units[first][0]) else 2
            for last in edges[number + 1 : number + _LONGEST]:
                if shortest <= last - first + 1 <= _LONGEST:
                    key = name_key(units[first][0]) + "".join(keys[first:last])
                    yield (units[first].start(), units[last].end()), key
