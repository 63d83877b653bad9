"""Measure finding mentions: spans, chains, kinds and speed."""

import argparse
import gzip
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import orjson
import pyarrow as pa
from common import gold_set, percent, print_table, project_parser, sample_kb, timed

from namesakes.evaluate import GoldDocument
from namesakes.evaluate.measures import b_cubed, set_match
from namesakes.garbage import collecting_rarely
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import open_stack
from namesakes.mentions import find_mentions
from namesakes.mentions.page import Page
from namesakes.mentions.tagging import tag
from namesakes.records import DOCUMENTS

SPAN_SETS = ["bilingual-news.dev:en", "bilingual-news.dev:zh", "msnbc"]
UNIVERSAL_SETS = ["spans-en.pud", "spans-en.dev", "spans-zh.pud"]  # they mark only three kinds
CHAIN_SETS = ["bilingual-news.dev", "msnbc", "meantime", "slavic.dev"]
KIND_SETS = ["bilingual-news.dev:en", "bilingual-news.dev:zh", "spans-en.pud", "spans-zh.pud"]
GOLD_KINDS = {"PER": "person", "ORG": "organization"} | dict.fromkeys(
    ["GPE", "LOC", "FAC"], "location"
)
MOST_CHAIN_DOCUMENTS = 400
TIMED_DOCUMENTS, TIMED_LENGTH = 100, 3000

Place = tuple[int, int, int]  # a document's number, a start and an end


def chains_by_place(
    gold: Sequence[GoldDocument], given: bool, kbs: Sequence[KnowledgeBase] = ()
) -> dict[Place, dict[str, Any]]:
    rows = [
        {"doc": str(number), "text": d.text, "lang": d.lang, "spans": d.spans if given else None}
        for number, d in enumerate(labelled.document for labelled in gold)
    ]
    mentions, chains = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS), kbs)
    by_id = {chain["chain"]: chain for chain in chains.select(["chain", "kind"]).to_pylist()}
    return {(int(m["doc"]), m["start"], m["end"]): by_id[m["chain"]] for m in mentions.to_pylist()}


def span_f1(gold: Sequence[GoldDocument], kinds: dict[Place, str | None], name: str) -> Any:
    unmarked = ("event", "work", "product") if name in UNIVERSAL_SETS else ()
    found = {
        place
        for place, kind in kinds.items()
        if kind not in unmarked and gold[place[0]].covers(*place[1:])
    }
    marked = {(n, m.start, m.end) for n, labelled in enumerate(gold) for m in labelled.mentions}
    return percent(set_match(marked, found).f1)


def spans_table(options: argparse.Namespace) -> None:
    stacks = [[], open_stack(["starter"]), [sample_kb(options)]]
    rows = []
    for name in SPAN_SETS + UNIVERSAL_SETS:
        gold = gold_set(options.data, name)
        pages = [Page(g.document.text, g.document.lang or "en") for g in gold]
        guessed: dict[Place, str | None] = {
            (number, start, end): label
            for number, tagging in enumerate(tag(pages, {}))
            for start, end, label in tagging.guesses
        }
        ours = (chains_by_place(gold, False, kbs) for kbs in stacks)
        found = [guessed, *({at: chain["kind"] for at, chain in run.items()} for run in ours)]
        rows.append([name, *(span_f1(gold, kinds, name) for kinds in found)])
    print_table(["Set", "Tagger alone", "No knowledge base", "Starter", "Sample"], rows, "Span F1")


def chains_table(options: argparse.Namespace) -> None:
    rows = []
    for name in CHAIN_SETS:
        gold = gold_set(options.data, name)
        gold = gold[:: -(-len(gold) // MOST_CHAIN_DOCUMENTS)]
        chains = chains_by_place(gold, True)
        marked = [(n, m) for n, labelled in enumerate(gold) for m in labelled.mentions]
        score = b_cubed(
            [(n, m.entity) for n, m in marked],
            [chains[n, m.start, m.end]["chain"] for n, m in marked],
        )
        rows.append([name, len(gold), percent(score.precision), percent(score.recall)])
    print_table(["Set", "Documents", "Precision", "Recall"], rows, "B-cubed within documents")


def kinds_table(options: argparse.Namespace) -> None:
    rows = []
    for name in KIND_SETS:
        gold = gold_set(options.data, name)
        chains = chains_by_place(gold, True)
        outcomes = Counter(
            (kind := chains[n, m.start, m.end]["kind"]) and kind == GOLD_KINDS[m.kind]
            for n, labelled in enumerate(gold)
            for m in labelled.mentions
            if m.kind in GOLD_KINDS
        )
        rows.append([name, *(percent(outcomes[o] / outcomes.total()) for o in (True, False, None))])
    print_table(["Set", "Right", "Wrong", "Unknown"], rows, "Kinds of people, bodies and places")


def speed_table(options: argparse.Namespace) -> None:
    rows = []
    for lang in ("en", "zh"):
        with gzip.open(options.data / "text" / f"{lang}.jsonl.gz") as file:
            lines = islice(file, 2 * TIMED_DOCUMENTS)
            texts = [orjson.loads(line)["text"][:TIMED_LENGTH] for line in lines]
        records = [{"doc": str(n), "text": text, "lang": lang} for n, text in enumerate(texts)]
        documents = pa.Table.from_pylist(records, DOCUMENTS)
        find_mentions(documents[:TIMED_DOCUMENTS])  # loads the models and warms the caches
        texts = texts[TIMED_DOCUMENTS:]
        with timed() as whole:
            find_mentions(documents[TIMED_DOCUMENTS:])
        with timed() as tagging:
            tag([Page(text, lang) for text in texts], {})
        size = sum(map(len, texts))
        rows.append([lang, round(size / tagging.cpu), round(size / whole.cpu)])
    print_table(["Language", "Tagger alone", "The whole stage"], rows, "Characters per CPU second")


TABLES = {"spans": spans_table, "chains": chains_table, "kinds": kinds_table, "speed": speed_table}


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)} (default: all)")
    options = parser.parse_args()
    with collecting_rarely():
        for name in options.tables or TABLES:
            TABLES[name](options)


if __name__ == "__main__":
    main()
