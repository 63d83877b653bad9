"""Score the pipeline beside its baselines, on the read and the unread half of each set."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from accuracy_cases import case_rows
from accuracy_collections import collection_rows
from accuracy_gold import (
    BILINGUAL,
    SYSTEMS,
    clustering_rows,
    linking_rows,
    mode_rows,
    raw_rows,
    route_rows,
)
from accuracy_names import name_rows
from accuracy_pages import write_pages
from accuracy_sets import Row
from accuracy_spans import span_rows
from common import print_table, project_parser

from namesakes._util.printable import printable
from namesakes.options import ROUTES


class Table(NamedTuple):
    measure: Callable[[str, argparse.Namespace], Iterator[Row]]
    sets: Sequence[str]  # or the systems that it compares
    on_request: Sequence[str] = ()  # training sets, which are measured only when named


TABLES = {
    "collections": Table(
        collection_rows, ["letters", "letters:tenth", "mail", "state-news", "novels", "diary"]
    ),
    "spans": Table(span_rows, ["world-news", "fiction", "posts", "scans", "zh-news", "zh-careers"]),
    "names": Table(name_rows, ["pairs.dev"]),
    "linking": Table(
        linking_rows,
        [
            *("msnbc", "wiki-fair", "kore50", "wned-wiki", "shadowlink"),
            *("reuters-128", "meantime", BILINGUAL),
        ],
        ["gum.train"],
    ),
    "clustering": Table(
        clustering_rows, ["weps.dev", "slavic.dev"], ["weps.train", "slavic.train"]
    ),
    "raw": Table(raw_rows, [BILINGUAL]),
    "modes": Table(mode_rows, list(SYSTEMS)),
    "routes": Table(route_rows, ROUTES),
    "invented": Table(case_rows, ["cases", "reported"]),
}


def chosen_sets(names: Sequence[str]) -> dict[str, list[str]]:
    """By table, the sets that these names of tables and of sets ask for."""
    chosen = {
        title: [
            *(name for name in table.sets if title in names or name in names),
            *(name for name in table.on_request if name in names),
        ]
        for title, table in TABLES.items()
    }
    return {title: sets for title, sets in chosen.items() if sets}


def print_rows(title: str, rows: Sequence[Row]) -> None:
    lines = [
        [row.label, half, *cells.values()] for row in rows for half, cells in row.cells.items()
    ]
    columns = next(iter(rows[0].cells.values()))
    print_table([title.capitalize(), "Half", *columns], lines)


def print_errors(row: Row, most: int) -> None:
    for heading, errors in row.errors.items():
        if errors:
            lines = "\n".join(errors[:most]).split("\n")
            print(f"{row.label}, read half. {heading}: {len(errors)}")
            print(*(f"  {printable(line)}" for line in lines), "", sep="\n")


def main() -> None:
    parser = project_parser(__doc__)
    sets = [name for table in TABLES.values() for name in (*table.sets, *table.on_request)]
    parser.add_argument(
        "sets",
        nargs="*",
        metavar="SET",
        help=f"a table ({', '.join(TABLES)}) or one of its sets (default: every table)",
    )
    parser.add_argument("--errors", action="store_true", help="list the read half's errors")
    parser.add_argument("--most", type=int, default=25, help="errors of each kind (default: 25)")
    parser.add_argument("--write", action="store_true", help="rewrite these tables in the manual")
    parser.add_argument("--translator", help="a Hugging Face model for the routes that translate")
    options = parser.parse_args()
    names = options.sets or list(TABLES)
    if unknown := set(names) - {*TABLES, *sets}:
        parser.error(f"{', '.join(sorted(unknown))}: not a table, nor one of {', '.join(sets)}")
    if options.write and (options.translator or not TABLES.keys() >= set(names)):
        parser.error("--write takes whole tables, and no --translator")
    tables = {}
    for title, chosen in chosen_sets(names).items():
        rows = tables[title] = []
        for name in chosen:
            print(f"Measuring {title}: {name}", file=sys.stderr)
            rows += TABLES[title].measure(name, options)
        print_rows(title, rows)
        for row in rows if options.errors else ():
            print_errors(row, options.most)
    if options.write:
        write_pages(tables)


if __name__ == "__main__":
    main()
