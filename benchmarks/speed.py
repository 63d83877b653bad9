"""A whole `run` beside spaCy, on the same text and cores.

Ours is the wall time of the command on the whole file, from a cold process to the stored result.
spaCy reads every n-th document, in one process for each core, and its loading is not counted.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import peers_spacy
import spacy
from common import gold_set, measured, plain_texts, print_table, project_parser, sample_kb
from spacy.tokens import Doc, Span

from namesakes.resources.spacy_models import load_tagger, locate_model

CORES = os.cpu_count() or 1
_NUMBERS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


def stock(texts: list[str], lang: str, barrier) -> float:
    nlp = spacy.load(locate_model(f"{lang}_core_web_sm"))
    barrier.wait()
    start = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=8):
        pass
    return time.perf_counter() - start


def tagger_and_linker(texts: list[str], options: argparse.Namespace, barrier) -> float:
    """The linker is barely trained, which does not change its speed. It links no numbers."""
    tagger = load_tagger(locate_model("en_core_web_sm"))
    start = time.perf_counter()
    tagged = list(tagger.pipe(texts, batch_size=8))
    seconds = time.perf_counter() - start
    names = [[e for e in doc.ents if e.label_ not in _NUMBERS] for doc in tagged]
    passages = [
        p for page in gold_set(options.data, "wned-wiki")[:5] for p in peers_spacy.paragraphs(page)
    ]
    nlp = peers_spacy.train(
        sample_kb(options), passages[:16], [e.text for some in names for e in some]
    )
    docs = [Doc(nlp.vocab, [t.text for t in d], [bool(t.whitespace_) for t in d]) for d in tagged]
    for doc, found in zip(docs, names, strict=True):
        doc.ents = [Span(doc, name.start, name.end, "NAME") for name in found]
    barrier.wait()
    start = time.perf_counter()
    for _ in nlp.pipe(docs, batch_size=8):
        pass
    return seconds + time.perf_counter() - start


def peer_speed(peer, texts: list[str], argument: object) -> float:
    """Characters a second, as the sum over its processes."""
    shares, context = (
        [texts[at::CORES] for at in range(CORES)],
        multiprocessing.get_context("spawn"),
    )
    with context.Manager() as manager, ProcessPoolExecutor(CORES, context) as pool:
        barrier = manager.Barrier(CORES)
        seconds = pool.map(peer, shares, [argument] * CORES, [barrier] * CORES)
        return sum(sum(map(len, share)) / s for share, s in zip(shares, seconds, strict=True))


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--languages", nargs="*", default=["en", "zh"])
    parser.add_argument("--every", type=int, default=20, help="spaCy reads one document in so many")
    parser.add_argument(
        "--kbs", nargs="*", choices=["starter", "sample"], default=["starter", "sample"]
    )
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    rows, command = [], [sys.executable, "-m", "namesakes", "run"]
    with tempfile.TemporaryDirectory() as scratch:
        measured([*command, "--example", "-o", Path(scratch, "example")])  # builds and compiles
        for lang in options.languages:
            path = options.data / "text" / f"{lang}.jsonl.gz"
            texts = plain_texts(options.data, lang)
            size, some = sum(map(len, texts)), texts[:: options.every]
            speeds = {f"spaCy, stock `{lang}_core_web_sm`": (peer_speed(stock, some, lang), None)}
            if lang == "en":
                speeds["spaCy, NER and EntityLinker"] = (
                    peer_speed(tagger_and_linker, some, options),
                    None,
                )
            fastest = max(speed for speed, _ in speeds.values())
            for kb in options.kbs:
                folder = kb if kb == "starter" else sample_kb(options).folder
                cost = measured([*command, path, "-o", Path(scratch, lang + kb), "--kb", folder])
                speeds[f"Namesakes, {kb}"] = size / cost.seconds, cost.peak
            for name, (speed, peak) in speeds.items():
                rows.append(
                    [lang, name, f"{speed:,.0f}", size / speed, f"{speed / fastest:.2f}", peak]
                )
                print(*rows[-1], sep=" | ", file=sys.stderr)
    header = [
        "Text",
        "System",
        "Characters a second",
        "Seconds",
        "Times the faster peer",
        "Peak GB",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
