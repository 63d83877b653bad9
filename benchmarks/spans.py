"""The mention stage alone: chains, names in other languages, and speed."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from common import (
    argument_parser,
    gold_set,
    percent,
    plain_texts,
    print_table,
    timed,
)

from namesakes._util.garbage import collecting_rarely
from namesakes.evaluate import GoldDocument, read_gold
from namesakes.evaluate.measures import b_cubed
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import open_stack
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS
from namesakes.resources.wordlists import words
from namesakes.text.normalize import HAN_RUN, name_key

CHAIN_SETS = ["bilingual-news.dev", "msnbc", "meantime", "slavic.dev"]
MOST_CHAIN_DOCUMENTS = 400
TIMED, TIMED_SHORT = 400, 30_000  # documents

Place = tuple[int, int, int]  # a document's number, a start and an end


def chains_by_place(gold: Sequence[GoldDocument], given: bool) -> dict[Place, dict[str, Any]]:
    rows = [
        {"doc": str(number), "text": d.text, "lang": d.lang, "spans": d.spans if given else None}
        for number, d in enumerate(labelled.document for labelled in gold)
    ]
    mentions, chains = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))
    by_id = {chain["chain"]: chain for chain in chains.select(["chain", "kind"]).to_pylist()}
    return {(int(m["doc"]), m["start"], m["end"]): by_id[m["chain"]] for m in mentions.to_pylist()}


def chain_score(gold: Sequence[GoldDocument], chains: dict[Place, dict[str, Any]]) -> Any:
    marked = [(n, m) for n, labelled in enumerate(gold) for m in labelled.mentions]
    return b_cubed(
        [(n, m.entity) for n, m in marked], [chains[n, m.start, m.end]["chain"] for n, m in marked]
    )


def chains_table(options: argparse.Namespace) -> None:
    rows = []
    for name in CHAIN_SETS:
        gold = gold_set(options.data, name)
        gold = gold[:: -(-len(gold) // MOST_CHAIN_DOCUMENTS)]
        score = chain_score(gold, chains_by_place(gold, True))
        rows.append([name, len(gold), percent(score.precision), percent(score.recall)])
    print_table(["Set", "Documents", "Precision", "Recall"], rows, "B-cubed within documents")


def languages_table(options: argparse.Namespace) -> None:
    """The set marks only some entities, and whole noun phrases, so it shows no precision."""
    rows = []
    for lang in ("en", "es", "it", "nl"):
        gold = gold_set(options.data, f"meantime:{lang}")
        found, chains = chains_by_place(gold, False), chains_by_place(gold, True)
        marked = [(n, m) for n, labelled in enumerate(gold) for m in labelled.mentions]
        names = [
            (n, m.start, m.end)
            for n, m in marked
            if is_bare_name(gold[n].document.text[m.start : m.end], lang)
        ]
        score = chain_score(gold, chains)
        kinds = [chains[n, m.start, m.end]["kind"] is not None for n, m in marked]
        shares = (
            fmean(place in found for place in names),
            score.precision,
            score.recall,
            fmean(kinds),
        )
        rows.append([lang, *map(percent, shares)])
    header = ["Language", "Bare names found", "Chain precision", "Chain recall", "With a kind"]
    print_table(header, rows, "meantime")


def is_bare_name(text: str, lang: str) -> bool:
    parts = text.split()
    opened = name_key(parts[0]) in words("openers", lang) | words("articles")
    return not opened and all(part[0].isupper() for part in parts)


def _seconds(records: list[dict[str, Any]], kbs: Sequence[KnowledgeBase]) -> float:
    documents = pa.Table.from_pylist([row | {"doc": "d"} for row in records], DOCUMENTS)
    with timed() as seconds:
        find_mentions(documents, kbs)
    return seconds.cpu


def speed_table(options: argparse.Namespace) -> None:
    """The first half of each input loads the tables and warms the caches."""
    from short_documents import write_documents

    def cost(records: list[dict[str, Any]], size: Callable[[str], int]) -> float:
        warm, rest = records[: len(records) // 2], records[len(records) // 2 :]
        _seconds(warm, kbs)
        return 1e6 * _seconds(rest, kbs) / sum(size(row["text"]) for row in rest)

    kbs = open_stack(["starter"])
    en, zh = (
        [{"text": t} for t in plain_texts(options.data, lang, TIMED)] for lang in ("en", "zh")
    )
    with TemporaryDirectory() as folder:
        write_documents(options.data, {(path := Path(folder, "short.jsonl")): TIMED_SHORT})
        short = [{"text": g.document.text, "spans": g.document.spans} for g in read_gold(path)]
    rows = [
        ["English", "word", cost(en, lambda text: len(text.split()))],
        ["Chinese", "character", cost(zh, len)],
        ["Short documents with given mentions", "document", cost(short, lambda _: 1)],
    ]
    print_table(["Text", "Unit", "Microseconds"], rows, "CPU time, with the starter")


def long_table(options: argparse.Namespace) -> None:
    english = "\n".join(plain_texts(options.data, "en"))
    chinese = "".join(plain_texts(options.data, "zh"))
    texts = {
        "English": english,
        "English on one line with no spaces": "".join(english.split()),
        "Chinese on one line with no punctuation": "".join(HAN_RUN.findall(chinese)),
    }
    rows = []
    for name, text in texts.items():
        lang, data = "zh" if "Chinese" in name else "en", text.encode() * 3
        for megabytes in options.megabytes:
            cut = data[: int(megabytes * 1e6)].decode(errors="ignore")
            rows.append([name, megabytes, _seconds([{"text": cut, "lang": lang}], ())])
    print_table(["Text", "Megabytes", "CPU seconds"], rows, "One document")
    print(f"Peak memory: {getrusage(RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


TABLES = {
    "chains": chains_table,
    "languages": languages_table,
    "speed": speed_table,
    "long": long_table,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1, 4], help="for long")
    options = parser.parse_args()
    with collecting_rarely():
        for name in options.tables or TABLES:
            TABLES[name](options)


if __name__ == "__main__":
    main()
