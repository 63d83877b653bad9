"""Runs of the pipeline, cached by the package's code and weights, the input and the options."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from common import sample_kb

import namesakes
from namesakes._util.digests import digest, files_digest
from namesakes._util.files import atomic
from namesakes.evaluate import GoldDocument
from namesakes.ml.weights import WEIGHTS
from namesakes.records import Document, Mention

NO_PART_OF_A_RUN = {"cli", "evaluate", "example", "export", "web", "weights"}


@cache
def package_digest() -> str:
    parts = sorted(Path(namesakes.__file__).parent.iterdir())
    return files_digest(WEIGHTS, *(part for part in parts if part.name not in NO_PART_OF_A_RUN))


def cached_run(
    documents: Sequence[Document], options: argparse.Namespace, **choices: Any
) -> list[Mention]:
    """The mentions of a run with these options of `namesakes.run`, or with `kb="sample"`."""
    key = digest(package_digest(), documents, choices)
    if choices.get("kb") == "sample":
        kb = sample_kb(options)
        key, choices = digest(key, kb.fingerprint), choices | {"kb": kb.folder}
    path = options.work / "runs" / f"{key}.parquet"
    if not path.exists():
        result = namesakes.run(documents, workers=options.workers, **choices)
        if result.skipped:
            sys.exit(f"The run skipped {result.skipped[0]}")
        columns = {f.name: [getattr(m, f.name) for m in result.mentions] for f in fields(Mention)}
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic(path) as scratch:
            pq.write_table(pa.table(columns), scratch, compression="zstd")
    rows = pq.read_table(path).to_pylist()
    return [Mention(**row | {"types": tuple(row["types"])}) for row in rows]


def run_raw(
    gold: Sequence[GoldDocument], options: argparse.Namespace, **choices: Any
) -> list[Mention]:
    """The mentions found in the text alone. Each collection of a set is run on its own."""
    mentions = []
    for case in dict.fromkeys(labelled.case for labelled in gold):
        documents = [replace(g.document, spans=None) for g in gold if g.case == case]
        mentions += cached_run(documents, options, **choices)
    return mentions


def run_given(
    gold: Sequence[GoldDocument], options: argparse.Namespace, **choices: Any
) -> list[Mention]:
    """The labelled spans, as the pipeline links and clusters them."""
    mentions = cached_run([labelled.document for labelled in gold], options, **choices)
    given = sorted((g.document.id, *span) for g in gold for span in g.document.spans)
    if sorted((m.doc, m.start, m.end) for m in mentions) != given:
        sys.exit("The run did not report exactly the given mentions")
    return mentions
