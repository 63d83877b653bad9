"""Writes the documents of `scale.py` with what the front end's pages need besides.

Nine in ten get a date, and all a folder. Of those with two names, two in five become a message
from one to the other, and one in five states a relation.
"""

import random
import tempfile
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import orjson
from common import argument_parser
from short_documents import write_documents

FOLDERS = [f"box{number}" for number in range(1, 101)]
YEARS = range(1995, 2025)
_RELATIONS = [" married ", ", the son of ", " works for ", " owns "]


def _with_names(text: str, before: str, names: list[str], between: str) -> dict[str, Any]:
    starts = len(before), len(before + names[0] + between)
    spans = [{"start": at, "end": at + len(name)} for at, name in zip(starts, names, strict=True)]
    return {"text": before + between.join(names) + text, "mentions": spans}


def dressed(document: dict[str, Any], pick: random.Random) -> dict[str, Any]:
    text, spans, luck = document["text"], document["mentions"], pick.random()
    document["id"] = f"{pick.choice(FOLDERS)}/{document['id']}"
    if pick.random() < 0.9:
        document["date"] = date(YEARS[0], 1, 1) + timedelta(pick.randrange(365 * len(YEARS)))
    if len(spans) == 1 or luck > 0.6:
        return document
    names = [text[span["start"] : span["end"]] for span in spans]
    rest = text[spans[0]["end"] : spans[1]["start"]].removesuffix(", according to ") + "."
    if luck < 0.4:
        return document | _with_names(f"\nSubject: Notes\n\nIt{rest}", "From: ", names, "\nTo: ")
    return document | _with_names(f". It{rest}", "", names, pick.choice(_RELATIONS))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("output", type=Path, help="a .jsonl file")
    parser.add_argument("--size", type=int, default=1_000_000)
    options, pick = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch, options.output.open("wb") as output:
        plain = Path(scratch, "plain.jsonl")
        write_documents(options.data, {plain: options.size})
        with plain.open("rb") as lines:
            for line in lines:
                output.write(orjson.dumps(dressed(orjson.loads(line), pick)) + b"\n")


if __name__ == "__main__":
    main()
