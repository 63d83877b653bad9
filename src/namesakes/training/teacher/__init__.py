"""Labels text for the shipped tagger to learn from: spaCy's guesses, mended by rules.

It is far slower than its pupil.
"""

from collections.abc import Iterable, Iterator, Sequence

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
    """Chinese needs a corrector."""
    for batch in batches(map(len, texts)):
        pages = [DocumentText(text, lang) for text in texts[batch]]
        taggings: Iterable[Tagging] = tag(pages, MODELS)
        if corrector:
            taggings = corrector(pages, list(taggings))
        yield from map(_passage, pages, taggings)


def _passage(page: DocumentText, tagging: Tagging) -> Passage:
    claims = first_claims(page, tagging, ())
    nationalities = {
        (start, end)
        for start, end, label in tagging.spans
        if label == "other" and not is_party(page.text[start:end])
    }
    english.widen(page, claims)
    english.capitalised(page, claims, nationalities)
    english.cut_offices(page, claims)
    guesses = finish(page, claims, tagging.word_starts, ())
    names = described(page, [MentionSpan(*guess, guess[:2]) for guess in guesses])
    kinds = {name: predict(chain) for chain in make_chains(page, names) for name in chain}
    labelled = [LabelledSpan(name.start, name.end, kinds[name] or name.label) for name in names]
    return Passage(page.text, labelled, tagging.word_starts)
