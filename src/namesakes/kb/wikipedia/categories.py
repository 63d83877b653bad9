"""How one wiki files its articles and categories. Hidden categories are left out."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from namesakes._util.sql import Database
from namesakes.kb.entry import Entry
from namesakes.kb.wikipedia.database import run_script

_ROWS_AT_ONCE = 1 << 14
_EDGES = "SELECT title, category FROM filing JOIN filed_pages USING (page) WHERE is_category"
_ARTICLES = """
    SELECT page, filed_pages.title, description, text, NULL AS category, 0 AS place
    FROM filed_pages JOIN pages ON serial = page WHERE NOT is_category
    UNION ALL
    SELECT page, NULL, NULL, NULL, category, place
    FROM filing JOIN filed_pages USING (page) WHERE NOT is_category
    ORDER BY page, place, category
"""


class Filing:
    """A wiki's category graph and articles. Read each stream to its end before the next query."""

    def __init__(self, database: Database, wiki: str) -> None:
        self._database = database
        run_script(database, "filing", wiki=wiki)

    def _rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        result = self._database.execute(query)
        while rows := result.fetchmany(_ROWS_AT_ONCE):
            yield from rows

    def edges(self) -> Iterator[tuple[str, str]]:
        """Each category with each of its parents."""
        return self._rows(_EDGES)

    def categories(self) -> Iterator[str]:
        return (name for (name,) in self._rows("SELECT DISTINCT category FROM filing"))

    def articles(self) -> Iterator[Entry]:
        """Each article's title, description, lead and categories."""
        for _, rows in groupby(self._rows(_ARTICLES), itemgetter(0)):
            (_, title, description, text, *_), *filed = rows
            categories = [category for *_, category, _ in filed]
            yield Entry(
                title, title, title, description=description, text=text, categories=categories
            )
