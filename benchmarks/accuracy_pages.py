"""Writing the figures into the manual, between comments that mark each table's place."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from accuracy_sets import READ, UNREAD, Row
from common import markdown_table

ROOT = Path(__file__).resolve().parents[1]
BY_NAME, BY_PRIOR = "equal names merged", "the most linked page"
HEADLINES = {  # a task's table, row and column, and its baseline's column
    "Main people whole, in 5,596 letters": ("collections", "letters", "Whole", "Name whole"),
    "The same in 808 e-mails": ("collections", "mail", "Whole", "Name whole"),
    "The same in six novels": ("collections", "novels", "Whole", "Name whole"),
    "Who is who in raw English and Chinese news (end-to-end B³)": (
        "raw", "bilingual-news.dev", "End-to-end B³", None,
    ),
    "Linking English news to a sample of Wikipedia (accuracy on `msnbc`)": (
        "linking", "msnbc", "Accuracy", "Prior",
    ),
    "Linking Chinese news to it (accuracy)": (
        "linking", "bilingual-news.dev, zh", "Accuracy", "Prior",
    ),
    "Telling apart unknown people who share a name (B³ on `weps.dev`)": (
        "clustering", "weps.dev", "B³", "Name B³",
    ),
}  # fmt: skip

Tables = Mapping[str, Sequence[Row]]


def half_tables(name: str, rows: Sequence[Row]) -> str:
    """A table for each half that the rows have, named in its first cell."""
    return "\n\n".join(
        markdown_table(
            [f"{name.capitalize()}, {half}", *rows[0].cells[half]],
            [[row.label, *row.cells[half].values()] for row in rows],
            padded=False,
        )
        for half in (UNREAD, READ)
        if half in rows[0].cells
    )


def headline_table(tables: Tables) -> str:
    lines = []
    for task, (table, label, column, baseline) in HEADLINES.items():
        cells = next(row.cells[UNREAD] for row in tables[table] if row.label == label)
        how = BY_PRIOR if baseline == "Prior" else BY_NAME
        lines.append([task, cells[column], baseline and f"{cells[baseline]:.1f}, {how}"])
    return markdown_table(["Task", "Namesakes", "Baseline"], lines, padded=False)


def with_block(page: str, name: str, block: str) -> str:
    """The page with `block` between <!-- generated: NAME --> and the next <!-- end -->."""
    start, end = f"<!-- generated: {name} -->", "<!-- end -->"
    page, count = re.subn(
        f"{start}.*?{end}", lambda _: f"{start}\n{block}\n{end}", page, flags=re.DOTALL
    )
    if count != 1:
        raise ValueError(f"The page needs {start} and {end}, once")
    return page


def write_pages(tables: Tables) -> None:
    """Rewrite these tables, and the README's if all that it quotes are among them."""
    blocks = [("docs/benchmarks.md", name, half_tables(name, it)) for name, it in tables.items()]
    if all(table in tables for table, *_ in HEADLINES.values()):
        blocks.append(("README.md", "headlines", headline_table(tables)))
    for page, name, block in blocks:
        path = ROOT / page
        path.write_text(with_block(path.read_text("utf-8"), name, block), "utf-8")
