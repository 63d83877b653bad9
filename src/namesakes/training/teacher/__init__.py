"""Labels text for the shipped tagger to learn from: spaCy's guesses, mended by rules.

It is far slower than the shipped tagger.
"""

from collections.abc import Iterator, Sequence

from namesakes.mentions import described
from namesakes.mentions.coarse_type import predict
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.span import LabelledSpan, MentionSpan
from namesakes.mentions.spans import finish, first_claims
from namesakes.mentions.tagger import Tagging
from namesakes.mentions.tagging import tag
from namesakes.mentions.words import is_party
from namesakes.resources.spacy_models import MODELS
from namesakes.text.document import DocumentText
from namesakes.text.pieces import batches
from namesakes.training.tagger import Passage
from namesakes.training.teacher import english
from namesakes.training.teacher.chinese import Corrector


def taught(
    texts: Sequence[str], lang: str, corrector: Corrector | None = None
) -> Iterator[Passage]:
    """Each text with the teacher's labels. Chinese needs a corrector."""
    for batch in batches(map(len, texts)):
        docs = [DocumentText(text, lang) for text in texts[batch]]
        taggings = tag(docs, MODELS)
        yield from map(_passage, docs, corrector(docs, taggings) if corrector else taggings)


def _passage(doc: DocumentText, tagging: Tagging) -> Passage:
    claims = first_claims(doc, tagging, ())
    nationalities = {
        (start, end)
        for start, end, label in tagging.spans
        if label == "other" and not is_party(doc.text[start:end])
    }
    english.widen(doc, claims)
    english.capitalised(doc, claims, nationalities)
    english.cut_offices(doc, claims)
    guesses = finish(doc, claims, tagging.word_starts, ())
    names = described(doc, [MentionSpan(*guess, guess[:2]) for guess in guesses])
    kinds = {name: predict(chain) for chain in make_chains(doc, names) for name in chain}
    labelled = [LabelledSpan(name.start, name.end, kinds[name] or name.label) for name in names]
    return Passage(doc.text, labelled, tagging.word_starts)
