"""Where a hyphen holds an English name together, and where it stands between two."""

import re

from namesakes.mentions.spans.known import known
from namesakes.mentions.spans.span_set import SpanSet
from namesakes.mentions.words import is_no_name, is_ordinary
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText

_JOINT = re.compile(rf"-(?:{'|'.join(sorted(words('hyphen_joints')))})-([A-Z][a-z]+)\b")
_PAIR = re.compile(r"([A-Z][a-z]+)-([A-Z][a-z]+) ([a-z]+)")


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
