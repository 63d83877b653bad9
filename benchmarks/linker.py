"""The non-clustering linker: candidate recall, calibration, and what each part adds.

An ablation withholds a part from the shipped model; nothing is trained again.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from common import gold_set, percent, print_table, project_parser, sample_kb

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.kb.writer import write_entries
from namesakes.link import candidates, coherence, link_chains, linker
from namesakes.link.model import Model
from namesakes.link.probes import Probe
from namesakes.link.queries import batches
from namesakes.link.refusals import refused
from namesakes.mentions import find_mentions
from namesakes.records import CHAINS, DOCUMENTS

SETS = ["msnbc", "wiki-fair", "bilingual-news.dev:en"]
LIST_SIZE = 200
BANDS = [0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01]


class Labelled:
    """A gold set's chains, and the title and chain of each mention."""

    def __init__(self, data: Path, name: str) -> None:
        gold = gold_set(data, name)
        rows = [asdict(labelled.document) | {"doc": labelled.document.id} for labelled in gold]
        mentions, self.chains = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))
        chain = {(m["doc"], m["start"], m["end"]): m["chain"] for m in mentions.to_pylist()}
        self.mentions = [
            (mention.kb, chain[labelled.document.id, mention.start, mention.end])
            for labelled in gold
            for mention in labelled.mentions
        ]

    def answers(self, kb: KnowledgeBase, edit: Callable = dict) -> list[tuple[str | None, dict]]:
        """Each mention's right id in this knowledge base, and its link."""
        chains = pa.Table.from_pylist(list(map(edit, self.chains.to_pylist())), CHAINS)
        links = {link["chain"]: link for link in link_chains(chains, [kb]).to_pylist()}
        entries = kb.get({title for title, _ in self.mentions if title})
        ids = {title: entry.id for title, entry in entries.items()}
        return [(ids.get(title), links[chain]) for title, chain in self.mentions]


def accuracy(answers: list[tuple[str | None, dict]]) -> float:
    return 100 * fmean(id == link["kb"] for id, link in answers)


def candidate_row(labelled: Labelled, kb: KnowledgeBase) -> list[float]:
    """Recall and candidates per mention: as found, and once screened and checked."""
    found, kept = defaultdict(set), defaultdict(set)
    for queries in batches(labelled.chains):
        generated = candidates.find_candidates(queries, kb)
        odds = Model.load(None).log_odds("screen", queries, generated)
        last = linker.shortlist(queries, generated, odds, kb)
        for rows, asked, listed in (
            (found, queries, generated),
            (kept, last.queries, last.candidates),
        ):
            chains = asked.chains["chain"].take(listed.query).to_pylist()
            for chain, row in zip(chains, listed.row.tolist(), strict=True):
                rows[chain].add(row)
    right = kb.rows({title for title, _ in labelled.mentions if title})
    cells = []
    for rows in (found, kept):
        recall = fmean(
            right.get(title) in rows[chain] for title, chain in labelled.mentions if title
        )
        cells += [100 * recall, fmean(len(rows[chain]) for _, chain in labelled.mentions)]
    return cells


def without(sources: Source = Source(0), probes: tuple[Probe, ...] = ()) -> list:  # noqa: B008
    """Patches that withhold sources of the index, and ways of looking a name up."""
    all_hits, all_keys = KnowledgeBase.hits, candidates._keys

    def poorer_hits(kb, hashes):
        owners, hits = all_hits(kb, hashes)
        hits["sources"] &= (~sources).value
        hits["anchors"] *= not sources & Source.ANCHOR
        return owners[hits["sources"] > 0], hits[hits["sources"] > 0]

    def fewer_keys(queries, kb):
        owners, keys = all_keys(queries, kb)
        kept = ~np.isin(keys["probe"], probes)
        return owners[kept], keys[kept]

    return [
        patch.object(KnowledgeBase, "hits", poorer_hits),
        patch.object(candidates, "_keys", fewer_keys),
    ]


def unless_as_written(found, entries):
    """Refuse a title that matches only once case, accents and punctuation are gone."""
    by_title = found.features["by_title"] | found.features["by_unqualified"]
    return refused(found, entries) | by_title & (found.features["same_spelling"] == 0)


def ablations(kb: KnowledgeBase) -> Iterator[tuple[str, list, Callable]]:
    local = dict.fromkeys(["roles", "qualifiers", "before", "after"], ())
    yield "nothing", [], dict
    yield "local context", without(probes=(Probe.QUALIFIED,)), lambda chain: chain | local
    yield "low-ambiguity links", [patch.object(coherence, "SURE", 1 - 1e-12)], dict
    exact = patch.object(linker, "refused", unless_as_written)
    yield "normalisation", [exact, *without(probes=(Probe.REWORDED,))], dict
    yield "titles", without(Source.TITLE | Source.UNQUALIFIED), dict
    yield "redirects and aliases", without(Source.ALIAS), dict
    yield "anchors", [*without(Source.ANCHOR), patch.dict(kb.info, anchors=0)], dict
    yield "disambiguation pages", without(Source.DISAMBIGUATION), dict
    yield "acronyms", without(Source.ACRONYM), dict
    short = Source.SURNAME | Source.FIRST_WORD | Source.SHORT_FORM
    yield "surnames and short forms", without(short), dict
    yield "parts of a long name", without(probes=(Probe.ENDING, Probe.OPENING)), dict
    yield "near spellings", without(Source.SPELLING), dict


def shortest_name(chain: dict) -> dict:
    name = min(chain["names"], key=len)
    return chain | {"name": name, "names": [name]}


def short_list(labelled: Labelled, kb: KnowledgeBase, folder: Path) -> KnowledgeBase:
    """A user's list: half of it entities that the set names, half drawn from the whole sample."""
    random = Random(0)
    named = sorted({title for title, _ in labelled.mentions if title})
    rows = [*kb.rows(random.sample(named, LIST_SIZE // 2)).values()]
    rows += random.sample(range(len(kb)), LIST_SIZE - len(rows))

    def listed(entry: Entry) -> Entry:
        kind, types = classify(entry)
        bare = Entry(entry.id, unqualified(entry.name), entry.wikipedia, kind=kind, types=types)
        return replace(bare, description=entry.description or (entry.text or "")[:120] or None)

    return write_entries(folder, map(listed, kb.entries(rows).values()), name="list")


def calibration_row(answers: list[tuple[str | None, dict]]) -> list[str]:
    seen, right = Counter(), Counter()
    for id, link in answers:
        if link["candidates"]:
            band = sum(link["probabilities"][0] >= edge for edge in BANDS) - 1
            seen[band] += 1
            right[band] += link["candidates"][0] == id
    bands = range(len(BANDS) - 1)
    return [f"{percent(right[b] / seen[b]):.0f}% of {seen[b]}" if seen[b] else "" for b in bands]


def main() -> None:
    options = project_parser(__doc__).parse_args()
    kb = sample_kb(options)
    sets = {name: Labelled(options.data, name) for name in SETS}
    rows = [[name, *candidate_row(labelled, kb)] for name, labelled in sets.items()]
    print_table(["Set", "Candidate recall", "Per mention", "Recall, read", "Per mention"], rows)
    with tempfile.TemporaryDirectory() as scratch:
        answers = {"sample": [], f"{LIST_SIZE}-row list": []}
        for name, labelled in sets.items():
            listed = short_list(labelled, kb, Path(scratch, name.replace(":", "-")))
            for pooled, used in zip(answers.values(), (kb, listed), strict=True):
                pooled += labelled.answers(used)
    header = [f"{low:.1f} to {min(high, 1):.1f}" for low, high in pairwise(BANDS)]
    rows = [[name, accuracy(pooled), *calibration_row(pooled)] for name, pooled in answers.items()]
    print_table(["Knowledge base", "Accuracy", *header], rows, "Right, by the best's probability")
    rows = []
    for name, patches, edit in [
        *ablations(kb),
        ("longer names in the document", [], shortest_name),
    ]:
        with ExitStack() as stack:
            for patched in patches:
                stack.enter_context(patched)
            rows.append([name, *(accuracy(each.answers(kb, edit)) for each in sets.values())])
    print_table(["Without", *SETS], rows, "Accuracy")


if __name__ == "__main__":
    main()
