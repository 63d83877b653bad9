"""The names in the project's own texts, with the types that a file of labels gives."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from namesakes.entity_types.clues import clues_of, told_mentions
from namesakes.entity_types.inventory import with_broader
from namesakes.entity_types.subject import Subject
from namesakes.entity_types.typer.examples import TypedMention, in_sentences
from namesakes.errors import NamesakesError
from namesakes.read.encodings import lines_of
from namesakes.records import KINDS, Document
from namesakes.training.tagger.passages import Passage, read_passages

_WRITTEN = Path(__file__).parent / "tagger" / "written"


@cache
def _passages(text: str) -> list[Passage]:
    return read_passages(_WRITTEN / f"{text}.txt")


def read_typed_texts(labels: Path) -> Iterator[TypedMention]:
    """Each labelled mention as a run shows it to the model. Its `entity` is its passage."""
    for number, line in enumerate(lines_of(labels), 1):
        if line.strip() and not line.startswith("#"):
            try:
                yield from _mentions(*line.rstrip("\r\n").split("\t"))
            except (TypeError, ValueError, IndexError, FileNotFoundError) as error:
                raise NamesakesError(f"{labels}, line {number}: not a label of types") from error


def _mentions(
    text: str, passage: str, coarse: str, spans: str, roles: str, fine: str
) -> Iterator[TypedMention]:
    lang, kind = text.partition("/")[0], KINDS[KINDS.index(coarse)]
    document = Document(f"{text}#{passage}", _passages(text)[int(passage)].text, lang)
    offsets = [(int(start), int(end)) for start, end in (it.split("-") for it in spans.split())]
    sentences = [(it.text, it.sentence.rstrip(), lang) for it in in_sentences(document, offsets)]
    subject = Subject(kind, _listed(roles), sentences)
    types = (*with_broader(_listed(fine)), kind)
    for mention in told_mentions(subject, clues_of(subject)):
        yield replace(mention, types=types, entity=document.id)


def _listed(column: str) -> list[str]:
    return column.split("|") if column else []
