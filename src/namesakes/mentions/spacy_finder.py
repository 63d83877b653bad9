"""A document's names according to a spaCy model that the user chose."""

import re
from collections.abc import Iterator

from namesakes.mentions.given import name_inside
from namesakes.mentions.span import MentionSpan, only
from namesakes.records import Kind
from namesakes.resources.spacy_models import load_tagger, locate_model
from namesakes.text.document import DocumentText
from namesakes.text.pieces import pieces

_LONGEST_PIECE = 800  # characters
_WORD = re.compile(r"\S+ ?")
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(["PERSON", "PER", "PRS"], "person"),
    **dict.fromkeys(["GPE", "LOC", "FAC"], "location"),
    **dict.fromkeys(["WORK_OF_ART", "LAW"], "work"),
    **{"ORG": "organization", "EVENT": "event", "PRODUCT": "product", "MISC": None},
}


def spacy_names(doc: DocumentText, model: str) -> Iterator[MentionSpan]:
    """The model's names, in order. Runs of spaces are removed first, or they would be tokens."""
    parts = [part for line in doc.lines() for part in pieces(doc.text, *line, _LONGEST_PIECE)]
    words = [list(_WORD.finditer(doc.text, *part)) for part in parts]
    squeezed = ("".join(word[0] for word in its) for its in words)
    parses = load_tagger(locate_model(model)).pipe(squeezed, batch_size=64)
    for its, parsed in zip(words, parses, strict=True):
        offsets = [at for word in its for at in range(*word.span())]
        for name in parsed.ents:
            if name.label_ in _KINDS and any(map(str.isalpha, name.text)):
                span = name_inside(doc, (offsets[name.start_char], offsets[name.end_char - 1] + 1))
                yield MentionSpan(*span, only(_KINDS[name.label_]), span)
