"""Documents whose names have identities: by their labels, or where a plain reading is safe."""

import tomllib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from namesakes.evaluate import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.mentions import described
from namesakes.mentions.antecedent_features import Features
from namesakes.mentions.antecedents import Candidate, Chain
from namesakes.mentions.coarse_type import predict
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.finder import Finder
from namesakes.mentions.given import given_names
from namesakes.mentions.span import MentionSpan, only
from namesakes.records import KINDS
from namesakes.text.detect import detect_language
from namesakes.text.dewrap import DewrappedText
from namesakes.text.document import DocumentText
from namesakes.text.normalize import is_acronym, name_key
from namesakes.training.tagger.passages import Passage

_REAL_NAME = Source.TITLE | Source.ALIAS | Source.ANCHOR


class Labelled(NamedTuple):
    doc: DocumentText
    names: list[MentionSpan]
    entities: dict[MentionSpan, Hashable]  # without the names whose identity is not known
    exact: bool = False  # the names have their true kinds, and not the finder's guesses


class NamePair(NamedTuple):
    short: str
    full: str
    kind: str
    same: bool


@cache
def written_pairs() -> dict[tuple[str, str], NamePair]:
    """The pairs of `pairs.toml`, by their two names."""
    tables = tomllib.loads(Path(__file__).with_name("pairs.toml").read_text("utf-8"))
    return {
        (short, full): NamePair(short, full, kind, verdict == "same")
        for kind, verdicts in tables.items()
        for verdict, names in verdicts.items()
        for full, shorts in names.items()
        for short in shorts
    }


def from_gold(gold: GoldDocument) -> Labelled:
    text = DewrappedText(gold.document.text, same_offsets=True).text
    doc = DocumentText(text, gold.document.lang or detect_language(text))
    finder, labels = Finder(doc), {(it.start, it.end): it.entity for it in gold.mentions}
    names = described(doc, given_names(doc, labels, finder.names(), finder.kinds))
    return Labelled(doc, names, {name: labels[name.reported] for name in names if name.reported})


def from_passage(passage: Passage, kb: KnowledgeBase) -> Labelled:
    doc = DocumentText(passage.text, detect_language(passage.text))
    return _plainly_read(doc, list(marked_names(passage)), kb, exact=True)


def from_text(text: str, kb: KnowledgeBase) -> Labelled:
    doc = DocumentText(DewrappedText(text, same_offsets=False).text, detect_language(text))
    return _plainly_read(doc, Finder(doc).names(), kb, exact=False)


def marked_names(passage: Passage) -> Iterator[MentionSpan]:
    """A passage's names, with their true kinds and titles."""
    titles = [(start, end) for start, end, label in passage.names if label == "title"]
    beside = {at: passage.text[start:end] for start, end in titles for at in (start, end, end + 1)}
    for start, end, label in passage.names:
        for kind in (kind for kind in KINDS if kind == label):
            title = (beside.get(start) or beside.get(end, "")) if kind == "person" else ""
            yield MentionSpan(start, end, only(kind), (start, end), title=title)


def _plainly_read(
    doc: DocumentText, names: list[MentionSpan], kb: KnowledgeBase, exact: bool
) -> Labelled:
    """A name has an identity if it is plainly one candidate's at most, and plainly no other's."""
    doubtful: set[MentionSpan] = set()

    def choose(
        part: Chain, candidates: Sequence[Candidate], rows: Sequence[Features]
    ) -> Chain | None:
        verdicts = [_is_same(part, *pair, kb, exact) for pair in zip(candidates, rows, strict=True)]
        if None in verdicts or verdicts.count(True) > 1:
            doubtful.update(part)
        elif True in verdicts:
            return candidates[verdicts.index(True)].chain
        return None

    chains = make_chains(doc, described(doc, names), choose)
    entities: dict[MentionSpan, Hashable] = {
        name: at for at, chain in enumerate(chains) if chain[0] not in doubtful for name in chain
    }
    return Labelled(doc, names, entities, exact)


def _is_same(
    part: Chain, candidate: Candidate, row: Features, kb: KnowledgeBase, exact: bool
) -> bool | None:
    """Whether the names are plainly the candidate's, or plainly not. None if neither."""
    name, fuller = part[0], candidate.name
    kinds = {predict(part), predict(candidate.chain)}
    if exact and len(kinds) > 1:
        return False
    if listed := written_pairs().get((name.form, fuller.form)):
        return listed.same
    if kinds == {"person"}:
        return _is_same_person(name, row)
    ours, theirs = _entries(kb, (name.form, fuller.form))
    if ours & theirs:
        return True
    place_in_name = predict(part) == "location" and len(kinds - {None}) > 1
    return False if ours and (theirs or place_in_name) and not is_acronym(name.form) else None


def _is_same_person(name: MentionSpan, row: Features) -> bool | None:
    surname = row["same_last"] and row["short"] and not row["given_name"]
    if surname and row["its_courtesy"] > 1 and name.gender != "female":
        return False  # a text that says "Mrs. Lee" means a man by "Lee" or "Colonel Lee"
    sister = name.courtesy == "miss"  # Miss Lee may be Miss Ann Lee's elder
    mother = name.courtesy == "mrs" and row["same_courtesy"] != 1
    nickname = row["short"] and not row["part"]
    rivalled = row["namesakes"] or row["same_gender"] == 0
    return None if (surname and (sister or mother)) or nickname or rivalled else True


def _entries(kb: KnowledgeBase, forms: Iterable[str]) -> list[set[int]]:
    """The entries that really bear each name."""
    found = kb.lookup([name_key(form) for form in forms])
    return [{hit.row for hit in hits if hit.sources & _REAL_NAME} for hits in found]
