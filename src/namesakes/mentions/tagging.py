"""The raw name spans of documents, from the shipped tagger or from a spaCy model."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.tagger import Tagging, shipped_tagger
from namesakes.resources.spacy_models import load_tagger, locate_model, model_for
from namesakes.text.document import DocumentText
from namesakes.text.pieces import batches, pieces

_LONGEST_PIECE, _LONGEST_SPACY_PIECE = 20_000, 800  # characters
_WORD = re.compile(r"\S+ ?")
_SPACY_LABELS = {
    **dict.fromkeys(["PERSON", "PER", "PRS"], "person"),
    **dict.fromkeys(["GPE", "LOC", "FAC"], "location"),
    **dict.fromkeys(["WORK_OF_ART", "LAW"], "work"),
    **{"ORG": "organization", "EVENT": "event", "PRODUCT": "product", "MISC": ""},
    **dict.fromkeys(["NORP", "LANGUAGE"], "other"),
}


def tag(docs: Sequence[DocumentText], models: Mapping[str, str]) -> list[Tagging]:
    """The tagging of each document. `models` names the spaCy model for some languages."""
    by_model: dict[str | None, list[tuple[int, int, str]]] = defaultdict(list)
    for number, doc in enumerate(docs):
        model, text = model_for(doc.lang, models), doc.text
        longest = _LONGEST_SPACY_PIECE if model else _LONGEST_PIECE
        for line in doc.lines() if model else [(0, len(text))]:
            by_model[model] += [(number, a, text[a:b]) for a, b in pieces(text, *line, longest)]
    found = [Tagging([], [], shipped=False) for _ in docs]
    for model, wanted in by_model.items():
        tagger = partial(run_spacy, model) if model else shipped_tagger()
        texts = [text for _, _, text in wanted]
        taggings = (one for batch in batches(map(len, texts)) for one in tagger(texts[batch]))
        for (number, at, _), tagging in zip(wanted, taggings, strict=True):
            if at:
                spans, word_starts, _ = found[number]
                spans += [LabelledSpan(a + at, b + at, label) for a, b, label in tagging.spans]
                word_starts += [start + at for start in tagging.word_starts]
            else:
                found[number] = tagging
    return found


def run_spacy(model: str, texts: Sequence[str]) -> list[Tagging]:
    """A spaCy model's taggings. Runs of spaces are removed first, or they would be tokens."""
    squeezed = ("".join(_WORD.findall(text)) for text in texts)
    parses = load_tagger(locate_model(model)).pipe(squeezed, batch_size=64)
    found = []
    for text, parsed in zip(texts, parses, strict=True):
        offsets = [at for word in _WORD.finditer(text) for at in range(*word.span())]
        spans = [
            LabelledSpan(offsets[name.start_char], offsets[name.end_char - 1] + 1, label)
            for name in parsed.ents
            if (label := _SPACY_LABELS.get(name.label_)) is not None
        ]
        starts = [offsets[token.idx] for token in parsed] if parsed.lang_ == "zh" else []
        found.append(Tagging(spans, starts, shipped=False))
    return found
