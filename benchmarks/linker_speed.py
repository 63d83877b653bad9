"""CPU time of linking alone, for each chain. Each figure comes from a process of its own."""

import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow as pa
from common import plain_texts, print_table, project_parser, sample_kb

from namesakes._util.garbage import collecting_rarely
from namesakes.kb.stack import open_stack
from namesakes.link import link_chains
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS

SHARD = 200  # documents
NOTES, NOTE_REACH = 10_000, 80  # short documents, and their characters on each side of the name


def texts(data: Path, lang: str, count: int) -> list[dict]:
    found = enumerate(plain_texts(data, lang, count))
    return [{"doc": str(n), "text": text, "lang": lang} for n, text in found]


def notes(documents: list[dict]) -> list[dict]:
    """Short documents with one given mention each."""
    mentions, _ = find_mentions(pa.Table.from_pylist(documents, DOCUMENTS))
    rows = []
    for mention in mentions.to_pylist()[:: max(1, len(mentions) // NOTES)][:NOTES]:
        start, end = max(0, mention["start"] - NOTE_REACH), mention["end"] + NOTE_REACH
        text = documents[int(mention["doc"])]["text"][start:end]
        span = (mention["start"] - start, mention["end"] - start)
        rows.append({"doc": str(len(rows)), "text": text, "lang": "en", "spans": [span]})
    return rows


def shards(documents: list[dict], size: int) -> list[pa.Table]:
    parts = (documents[start : start + size] for start in range(0, len(documents), size))
    return [find_mentions(pa.Table.from_pylist(part, DOCUMENTS))[1] for part in parts]


@collecting_rarely()
def microseconds(chains: list[pa.Table], kb: str, route: str | None) -> int:
    kbs = open_stack([kb])
    link_chains(chains[0][:300], kbs, route=route)  # loads the models and tables
    start = time.process_time()
    for shard in chains:
        link_chains(shard, kbs, route=route)
    return round(1e6 * (time.process_time() - start) / sum(map(len, chains)))


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--documents", type=int, default=700, help="of each language")
    parser.add_argument("--route")
    options = parser.parse_args()
    english, chinese = (texts(options.data, lang, options.documents) for lang in ("en", "zh"))
    inputs = {
        "English": shards(english, SHARD),
        "Chinese": shards(chinese, SHARD),
        "Short, a given mention each": shards(notes(english), 10 * SHARD),
    }
    rows, kbs = [], ("starter", str(sample_kb(options).folder))
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, chains in inputs.items():
            times = [pool.submit(microseconds, chains, kb, options.route).result() for kb in kbs]
            rows.append([name, sum(map(len, chains)), *times])
    print_table(["Text", "Chains", "Starter", "Sample"], rows, "CPU microseconds a chain")


if __name__ == "__main__":
    main()
