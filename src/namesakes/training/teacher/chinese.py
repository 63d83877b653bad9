"""The teacher's Chinese: a tagger that sees spaCy's words and guesses, and corrects them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from namesakes.mentions.nouns import role_at_end
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.chinese import (
    HAN_NAME,
    is_plain_word,
    sounds_foreign,
    stands_as_surname,
    word_sequences,
)
from namesakes.mentions.tagger import Tagging, decode, read, token_scores
from namesakes.mentions.tagger.features import KNOWN, NOTHING, SORT, templates
from namesakes.mentions.tagger.tokens import FOREIGN, GIVEN, SURNAME, WORD, code
from namesakes.mentions.tagging import tag
from namesakes.names.chinese_endings import ending_kind
from namesakes.records import Span
from namesakes.resources.cedict import senses
from namesakes.resources.lexicon import Table, kind_odds, name_prior
from namesakes.resources.spacy_models import MODELS
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, name_key
from namesakes.training.tagger import Passage, fitted, labelled

_EPOCHS = 10
PLACE, WHOLE, PREVIOUS, NEXT, SPELLING, GUESS = range(NOTHING + 1, NOTHING + 7)  # more columns
_TEMPLATES = templates(
    *([(GUESS, at)] for at in (-1, 1)),
    *([(column, 0), (PLACE, 0)] for column in (WORD, WHOLE, PREVIOUS, NEXT, SPELLING, GUESS)),
    *([(column, 0), (GUESS, 0)] for column in (KNOWN, SORT, SPELLING, FOREIGN)),
    *([(column, 0), (PLACE, 0), (SORT, 0)] for column in (FOREIGN, SURNAME, GIVEN)),
    *([(GUESS, -1), (column, 0)] for column in (WORD, WHOLE)),
    [(PLACE, -1), (PLACE, 0), (PLACE, 1)],
)
_REGION_END = re.compile(r"..+?[州省郡县市](?=..)")


class Corrector:
    def __init__(self, gold: Sequence[Passage], dictionary: Table) -> None:
        """Learn from sentences in which people marked the people, bodies and places."""
        self._dictionary = dictionary
        texts = [passage.text for passage in gold]
        hints = tag([DocumentText(text, "zh") for text in texts], MODELS)
        cut = [p._replace(word_starts=h.word_starts) for p, h in zip(gold, hints, strict=True)]
        tokens, rows, _ = read(texts, dictionary)
        rows = np.hstack([rows, _hint_columns(texts, hints)[tokens.starts]])
        self._weights = fitted(rows, labelled(cut, dictionary)[1], _TEMPLATES, _EPOCHS)

    def __call__(self, docs: Sequence[DocumentText], hints: Sequence[Tagging]) -> Iterator[Tagging]:
        texts = [doc.text for doc in docs]
        tokens, rows, offsets = read(texts, self._dictionary)
        rows = np.hstack([rows, _hint_columns(texts, hints)[tokens.starts]])
        taggings = decode(texts, tokens, offsets, token_scores(rows, _TEMPLATES, self._weights))
        for doc, hint, tagging in zip(docs, hints, taggings, strict=True):
            claims = SpanSet(len(doc.text))
            for guess in tagging.spans:
                for name in _repaired(doc, guess):
                    claims.claim(*name)
            for start, end in word_sequences(doc, hint.word_starts, 2):
                if _is_known(doc.text[start:end]):
                    claims.extend(start, end, "")
            for start, end, label in hint.spans:
                text = doc.text[start:end]
                if label == "event" and HAN_NAME.fullmatch(text) and not is_plain_word(text):
                    claims.extend(start, end, label)
            yield hint._replace(spans=list(claims))


def _hint_columns(texts: Sequence[str], hints: Sequence[Tagging]) -> NDArray[np.int32]:
    """PLACE to GUESS, for each character of the texts and of the line ends between them."""
    rows: list[tuple[int, int, int, int, int]] = []
    guessed = []
    for text, hint in zip(texts, hints, strict=True):
        guessed += [(len(rows) + a, len(rows) + b, label) for a, b, label in hint.spans]
        edges = sorted({0, *hint.word_starts, len(text), len(text) + 1})
        codes = [(0, 0), *(_word(text[a:b]) for a, b in pairwise(edges)), (0, 0)]
        for index, (start, end) in enumerate(pairwise(edges)):
            (previous, _), (word, spelling), (following, _) = codes[index : index + 3]
            rows += [(place, word, previous, following, spelling) for place in _places(end - start)]
    columns = np.pad(np.array(rows, np.int32), ((0, 0), (0, 1)))
    for start, end, label in guessed:
        columns[start:end, -1] = np.add(_places(end - start), code(label) // 2)
    return columns


def _places(length: int) -> list[int]:
    return [3] if length == 1 else [0, *[1] * (length - 2), 2]


@lru_cache(maxsize=1 << 17)
def _word(word: str) -> tuple[int, int]:
    """The hash of a word, and that of the coarse type that its spelling suggests."""
    odds = kind_odds((word or "?",))
    spelling = code(min(len(word), 3), word in senses(), odds.index(max(odds)), int(max(odds) * 4))
    return code(word), spelling


def _is_known(text: str) -> bool:
    """Whether to believe the lexicon that some whole words are a name."""
    if not (prior := name_prior(text)):
        return False
    if text[-1] in words("demonym_endings") or role_at_end(text) in words("roles", "zh"):
        return False
    if is_plain_word(text) or prior.kind == "other":
        return len(text) > 2 and prior.kind == ending_kind(text) == "organization"
    if len(text) == 2:
        return prior.whole and prior.level > (0 if text in senses() else 2)
    return prior.kind is not None or text in senses() or ending_kind(text) is not None


def _repaired(doc: DocumentText, guess: LabelledSpan) -> Iterator[LabelledSpan]:
    """The names in a guess. Those in Latin letters are left to the English rules."""
    for part in HAN_NAME.finditer(doc.text, guess.start, guess.end):
        start, text = part.start(), _trimmed(part[0], guess.label)
        if guess.label == "person" and text:
            start, end = _person_bounds(doc, start, start + len(text))
            text = doc.text[start:end]
        prior = name_prior(name_key(text))
        if part.span() != guess[:2] and (is_plain_word(text) or not prior):
            continue
        if len(text) < 2:
            if text and guess.label == "person" and stands_as_surname(doc, start):
                yield LabelledSpan(start, start + 1, "person")
        elif not prior and (cut := _region_length(text, guess.label)):
            yield LabelledSpan(start, start + cut, "location")
            yield from _repaired(doc, LabelledSpan(start + cut, start + len(text), guess.label))
        elif not is_plain_word(text) or (prior and prior.kind != "other") or ending_kind(text):
            yield LabelledSpan(start, start + len(text), guess.label)


def _trimmed(text: str, label: str) -> str:
    """A name without a role or an ordinary word that was taken in at its end."""
    role = role_at_end(text)
    if role in words("roles", "zh"):
        rest = text.removesuffix(role)
        return "" if is_plain_word(rest) else rest
    rest, last = text[:-2], text[-2:]
    if len(rest) < 2 or name_prior(text) or ending_kind(text) or sounds_foreign(last):
        return text
    stray = is_plain_word(last) and (label != "organization" or sounds_foreign(rest, 1))
    return rest if stray else text


def _person_bounds(doc: DocumentText, start: int, end: int) -> Span:
    """Give back the characters that belong to the words beside a name, or take one it lacks."""
    text = doc.text[start:end]
    left, title = doc.after(end, 1), doc.after(end + 1, 2)
    if len(text) == 2 and title in words("roles", "zh") and has_han(left):
        return start, end + (left not in words("before_titles"))
    if len(text) == 3 and text[1:] in words("subject_followers"):
        return start, start + 1
    if len(text) > 3 and not name_prior(name_key(text)):
        start += not sounds_foreign(text[0]) and is_plain_word(doc.before(start + 1, 2))
        end -= not sounds_foreign(text[-1]) and is_plain_word(doc.after(end - 1, 2))
    return start, end


def _region_length(text: str, label: str) -> int:
    """Where an address such as 德文郡伊尔弗勒科姆 falls into its region and its town."""
    if label != "location":
        return 0
    if (region := _REGION_END.match(text)) and not is_plain_word(text[region.end() :]):
        return region.end()
    for cut in range(len(text) - 2, 1, -1):
        prior, rest = name_prior(text[:cut]), text[cut:]
        if prior and prior.kind == "location" and prior.level > 1:
            is_town = (name_prior(rest) or sounds_foreign(rest)) and not is_plain_word(rest)
            return cut if is_town else 0
    return 0
