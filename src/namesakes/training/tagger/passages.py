"""Labelled passages: reading and writing them, and what their labels say of each token.

In a text file, a name is marked as `{P Ann Lee}`, and a line of `===` parts the passages.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from namesakes.evaluate import GoldDocument, read_gold
from namesakes.mentions.tagger.tokens import LABELS, TAGS, Tokens
from namesakes.ml.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE, Floats
from namesakes.text.document import DocumentText
from namesakes.text.pieces import pieces

OTHER = "other"  # an event, a work or a product; in some sets also an adjective or a term
_LETTERS = dict(zip("POLEWXT", LABELS, strict=True))
_MARKED = re.compile(r"\{([A-Z]) ([^{}]+)\}")
_SEPARATOR = "\n===\n"
_GOLD_LABELS = {"PER": "person", "ORG": "organization", "LOC": "location", "OTHER": OTHER}
_TITLE = re.compile(
    r"""(?:(?:Mrs?|Ms|Miss|Master|Madame?|Mme|Monsieur|Dr|Doctor|Prof|Professor|Sir|Lord|Lady|Rev
      |Capt|Captain|Col|Colonel|General|Major|Judge|Aunt|Uncle|Father|Sister|President|Senator
      |King|Queen|Prince|Princess|Pope)\.?\ )+(?!of\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_ARTICLE = re.compile(r"(?:the )?", re.IGNORECASE)
_OTHER_TAGS = slice(1 + 4 * LABELS.index("event"), 1 + 4 * LABELS.index("title"))
_TITLE_TAGS = slice(_OTHER_TAGS.stop, None)
_OVERLOOKED = 0.3  # the likelihood that a public set leaves an event, work or product unmarked


class Name(NamedTuple):
    start: int
    end: int
    label: str  # one of LABELS, or OTHER


class Passage(NamedTuple):
    text: str
    names: list[Name]  # in order
    complete: bool = True  # false: titles are unmarked, and perhaps events, works and products

    def part(self, start: int, end: int) -> "Passage":
        """A stretch of the passage, widened so that it cuts no name."""
        inside = [name for name in self.names if name.start < end and start < name.end]
        if inside:
            start, end = min(start, inside[0].start), max(end, inside[-1].end)
        names = [Name(a - start, b - start, label) for a, b, label in inside]
        return Passage(self.text[start:end], names, self.complete)

    def parts(self, longest: int) -> list["Passage"]:
        """The passage in parts of about `longest` characters at most."""
        return [self.part(*span) for span in pieces(self.text, 0, len(self.text), longest)]


def read_passages(path: Path) -> list[Passage]:
    """The passages of a marked text or of labelled JSON Lines, as the tagger would see them."""
    if path.suffix == ".txt":
        found = map(unmarked, path.read_text("utf-8").split(_SEPARATOR))
    else:
        found = map(_from_gold, read_gold(path))
    return [passage._replace(text=DocumentText(passage.text, "").text) for passage in found]


def unmarked(marked_text: str) -> Passage:
    text, *rest = _MARKED.split(marked_text)
    names = []
    for letter, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        names.append(Name(len(text), len(text) + len(name), _LETTERS[letter]))
        text += name + after
    return Passage(text, names)


def write_passages(path: Path, passages: Iterable[Passage]) -> None:
    path.write_text(_SEPARATOR.join(map(marked, passages)), "utf-8")


def marked(passage: Passage) -> str:
    letters = {label: letter for letter, label in _LETTERS.items()}
    text = passage.text.translate(str.maketrans("{}", "()"))
    for start, end, label in reversed(passage.names):
        text = f"{text[:start]}{{{letters[label]} {text[start:end]}}}{text[end:]}"
    return text


def _from_gold(gold: GoldDocument) -> Passage:
    text = gold.document.text
    names = list(_gold_names(gold))
    for start, end, _ in names:  # a line may be wrapped within a name
        text = text[:start] + text[start:end].replace("\n", " ") + text[end:]
    return Passage(text, names, complete=False)


def _gold_names(gold: GoldDocument) -> Iterator[Name]:
    """The outermost names, with titles and articles taken off where a set includes them."""
    done = 0
    for mention in sorted(gold.mentions, key=lambda mention: (mention.start, -mention.end)):
        start, end, label = mention.start, mention.end, _GOLD_LABELS[mention.kind or ""]
        if start < done:
            continue
        pattern = _TITLE if label == "person" else _ARTICLE
        lead = pattern.match(gold.document.text, start, end) if label != OTHER else None
        if lead and label == "person":
            yield Name(start, lead.end() - 1, "title")
        yield Name(lead.end() if lead else start, end, label)
        done = end


def evidence(passage: Passage, tokens: Tokens) -> Floats:
    """The likelihood of the passage's labels under each tag of each token."""
    likelihoods = np.zeros((len(tokens.texts), TAGS))
    likelihoods[:, OUTSIDE] = 1
    if not passage.complete:
        likelihoods[:, _OTHER_TAGS], likelihoods[:, _TITLE_TAGS] = _OVERLOOKED, 1
    firsts = tokens.ends.searchsorted([name.start for name in passage.names], "right").tolist()
    stops = tokens.starts.searchsorted([name.end for name in passage.names]).tolist()
    done = 0
    for first, stop, name in zip(firsts, stops, passage.names, strict=True):
        if not done <= first < stop:  # it is blank, or shares a token with the name before
            continue
        rows, done = likelihoods[first:stop], stop
        rows[:] = 0
        if name.label == OTHER:
            rows[:, OUTSIDE], rows[:, _OTHER_TAGS] = _OVERLOOKED, 1
        else:
            places = [SINGLE] if len(rows) == 1 else [BEGIN, *[INSIDE] * (len(rows) - 2), END]
            rows[range(len(rows)), np.add(places, 4 * LABELS.index(name.label))] = 1
    return likelihoods
