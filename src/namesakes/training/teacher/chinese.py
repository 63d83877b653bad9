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

    def __call__(
        self, pages: Sequence[DocumentText], hints: Sequence[Tagging]
    ) -> Iterator[Tagging]:
        texts = [page.text for page in pages]
        tokens, rows, offsets = read(texts, self._dictionary)
        rows = np.hstack([rows, _hint_columns(texts, hints)[tokens.starts]])
        taggings = decode(texts, tokens, offsets, token_scores(rows, _TEMPLATES, self._weights))
        for page, hint, tagging in zip(pages, hints, taggings, strict=True):
            claims = SpanSet(len(page.text))
            for guess in tagging.spans:
                for name in _repaired(page, guess):
                    claims.claim(*name)
            for start, end in word_sequences(page, hint.word_starts, 2):
                if _is_known(page.text[start:end]):
                    claims.extend(start, end, "")
            for start, end, label in hint.spans:
                text = page.text[start:end]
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
    """Its code, and the kind that its spelling suggests."""
    odds = kind_odds((word or "?",))
    return code(word), code(
        min(len(word), 3), word in senses(), odds.index(max(odds)), int(max(odds) * 4)
    )


def _is_known(text: str) -> bool:
    """Whether to believe the lexicon that some whole words are a name."""
    if not (famous := name_prior(text)):
        return False
    if text[-1] in words("demonym_endings") or role_at_end(text) in words("roles", "zh"):
        return False
    if is_plain_word(text) or famous.kind == "other":
        return len(text) > 2 and famous.kind == ending_kind(text) == "organization"
    if len(text) == 2:
        return famous.whole and famous.level > (0 if text in senses() else 2)
    return famous.kind is not None or text in senses() or ending_kind(text) is not None


def _repaired(page: DocumentText, guess: LabelledSpan) -> Iterator[LabelledSpan]:
    """The names in a guess. Those in Latin letters are left to the English rules."""
    for part in HAN_NAME.finditer(page.text, guess.start, guess.end):
        start, text = part.start(), _trimmed(part[0], guess.label)
        if guess.label == "person" and text:
            start, end = _person_bounds(page, start, start + len(text))
            text = page.text[start:end]
        famous = name_prior(name_key(text))
        if part.span() != guess[:2] and (is_plain_word(text) or not famous):
            continue
        if len(text) < 2:
            if text and guess.label == "person" and stands_as_surname(page, start):
                yield LabelledSpan(start, start + 1, "person")
        elif not famous and (cut := _region_length(text, guess.label)):
            yield LabelledSpan(start, start + cut, "location")
            yield from _repaired(page, LabelledSpan(start + cut, start + len(text), guess.label))
        elif not is_plain_word(text) or (famous and famous.kind != "other") or ending_kind(text):
            yield LabelledSpan(start, start + len(text), guess.label)


def _trimmed(text: str, label: str) -> str:
    """Without a role or an ordinary word that was taken in at its end."""
    role = role_at_end(text)
    if role in words("roles", "zh"):
        rest = text.removesuffix(role)
        return "" if is_plain_word(rest) else rest
    rest, last = text[:-2], text[-2:]
    if len(rest) < 2 or name_prior(text) or ending_kind(text) or sounds_foreign(last):
        return text
    return (
        rest
        if is_plain_word(last) and (label != "organization" or sounds_foreign(rest, 1))
        else text
    )


def _person_bounds(page: DocumentText, start: int, end: int) -> Span:
    """Give back the characters that belong to the words beside a name, or take one it lacks."""
    text = page.text[start:end]
    left, title = page.after(end, 1), page.after(end + 1, 2)
    if len(text) == 2 and title in words("roles", "zh") and has_han(left):
        return start, end + (left not in words("before_titles"))
    if len(text) == 3 and text[1:] in words("subject_followers"):
        return start, start + 1
    if len(text) > 3 and not name_prior(name_key(text)):
        start += not sounds_foreign(text[0]) and is_plain_word(page.before(start + 1, 2))
        end -= not sounds_foreign(text[-1]) and is_plain_word(page.after(end - 1, 2))
    return start, end


def _region_length(text: str, label: str) -> int:
    """Where an address such as 德文郡伊尔弗勒科姆 falls into its region and its town."""
    if label != "location":
        return 0
    if (region := _REGION_END.match(text)) and not is_plain_word(text[region.end() :]):
        return region.end()
    for cut in range(len(text) - 2, 1, -1):
        region_fame, rest = name_prior(text[:cut]), text[cut:]
        if region_fame and region_fame.kind == "location" and region_fame.level > 1:
            return (
                cut if (name_prior(rest) or sounds_foreign(rest)) and not is_plain_word(rest) else 0
            )
    return 0
