"""Invented collections, each showing one fault. They have no unread half."""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from accuracy_runs import run_raw
from accuracy_sets import READ, Row
from common import gold_set

from namesakes._util.digests import digest
from namesakes.evaluate import GoldDocument, GoldMention
from namesakes.evaluate.scoring import Pair, align_by_overlap
from namesakes.records import Document, Mention

NO_NAME = "0"
_MARK = re.compile(r"\[([^][|]+)\|(\w+)\]")


@dataclass
class Case:
    title: str
    gold: list[GoldDocument] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # the user's list, as rows of CSV

    @property
    def list_ids(self) -> set[str]:
        return {row.partition(",")[0] for row in self.listed}


def marked_document(id: str, line: str) -> GoldDocument:
    """The document of a line whose mentions are marked as [name|identity]."""
    text, *rest = _MARK.split(line.replace(r"\n", "\n").replace(r"\t", "\t"))
    mentions = []
    for name, identity, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        mentions.append(GoldMention(len(text), len(text) + len(name), identity, None))
        text += name + after
    return GoldDocument(Document(id, text), tuple(mentions))


def reported_cases(text: str) -> list[Case]:
    """The cases of a text in which # opens one, = is a row of its list, and the rest documents."""
    cases = []
    for line in filter(None, text.splitlines()):
        if line.startswith("# "):
            cases.append(Case(line.removeprefix("# ")))
        elif line.startswith("= "):
            cases[-1].listed.append(line.removeprefix("= "))
        else:
            cases[-1].gold.append(marked_document(f"d{len(cases[-1].gold)}", line))
    return cases


def _named(pair: Pair) -> str:
    document = pair.source.document
    return f"{document.text[pair.gold.start : pair.gold.end]!r} ({document.id})"


def _is_exact(pair: Pair) -> bool:
    """Whether the spans are equal, a final full stop aside."""
    text, sides = pair.source.document.text, (pair.gold, pair.system)
    return len({(side.start, text[side.start : side.end].removesuffix(".")) for side in sides}) == 1


def span_faults(case: Case, mentions: Sequence[Mention]) -> Iterator[str]:
    for pair in align_by_overlap(case.gold, mentions):
        if pair.gold.entity == NO_NAME:
            if pair.system:
                yield f"found {pair.system.text!r} in {_named(pair)}, which is no name"
        elif not pair.system:
            yield f"missed {_named(pair)}"
        elif not _is_exact(pair):
            yield f"found {pair.system.text!r} for {_named(pair)}"


def identity_faults(case: Case, mentions: Sequence[Mention]) -> Iterator[str]:
    pairs = [
        p for p in align_by_overlap(case.gold, mentions) if p.system and p.gold.entity != NO_NAME
    ]
    for one, other in combinations(pairs, 2):
        joined = one.system.entity == other.system.entity
        if joined != (one.gold.entity == other.gold.entity):
            yield f"{'merged' if joined else 'split'} {_named(one)} and {_named(other)}"
    marked = {pair.system: pair.gold.entity for pair in pairs}
    for mention in mentions:
        identity = marked.get(mention)
        if mention.kb != identity and case.list_ids & {mention.kb, identity}:
            yield f"linked {mention.text!r} ({mention.doc}) to {mention.kb or 'nothing'}"


def _run(case: Case, options: argparse.Namespace) -> list[Mention]:
    if not case.listed:
        return run_raw(case.gold, options)
    path = options.work / "lists" / f"{digest(case.listed)}.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["id,name,description,types", *case.listed]), "utf-8")
    return run_raw(case.gold, options, kb=[path, "starter"])


def _cases(name: str, options: argparse.Namespace) -> list[Case]:
    if name == "reported":
        return reported_cases((options.data / "gold" / "reported.txt").read_text("utf-8"))
    gold = gold_set(options.data, name)
    titles = dict.fromkeys(labelled.case for labelled in gold)
    return [Case(title, [g for g in gold if g.case == title]) for title in titles]


def case_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    cases, errors, right_spans = _cases(name, options), {}, 0
    for case in cases:
        mentions = _run(case, options)
        faults = list(span_faults(case, mentions))
        right_spans += not faults
        if faults := [*faults, *identity_faults(case, mentions)]:
            errors[case.title] = list(dict.fromkeys(faults))
    cells = {"Cases": len(cases), "Pass": len(cases) - len(errors), "All spans right": right_spans}
    yield Row(name, {READ: cells}, errors)
