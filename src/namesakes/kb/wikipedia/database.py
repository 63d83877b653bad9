"""The joins, in DuckDB, which spills to disk what outgrows its memory."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb.func import PythonUDFType

from namesakes._util.sql import Database, open_database
from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia.files import language_of, wiki_of
from namesakes.kb.wikipedia.scan import SCHEMAS, Scope, labelled
from namesakes.records import KINDS
from namesakes.resources.wordlists import table
from namesakes.text.normalize import simplified

MEMORY_MB = 2500


def run_script(database: Database, name: str, **variables: object) -> None:
    """Run a file of `sql/`, which reads the variables with `getvariable`."""
    for variable, value in variables.items():
        database.execute(f'SET VARIABLE "{variable}" = ?', [value])
    database.execute((Path(__file__).parent / "sql" / f"{name}.sql").read_text("utf-8"))


def _simplify(titles: pa.Array) -> pa.Array:
    return pa.array([simplified(title) for title in titles.to_pylist()], pa.string())


def _declare(database: Database, parts: dict[str, list[Path]], scope: Scope) -> None:
    """Register the tables and the function that the SQL scripts use."""
    for name, paths in parts.items():
        if paths:
            files = [glob.escape(str(path)) for path in paths]
            database.read_parquet(files, hive_partitioning=False).create_view(name)
        else:
            database.register(name, labelled(SCHEMAS[name].empty_table(), "", 0))
    wikis = sorted({*scope.wikis, *map(wiki_of, scope.languages)})
    editions = {
        "wiki": wikis,
        "code": [wiki.removesuffix("wiki").replace("_", "-") for wiki in wikis],
        "language": [language_of(wiki) for wiki in wikis],
    }
    database.register("editions", pa.table(editions))
    kinds = table("wikidata_classes")
    precedence = [KINDS.index(kind) for kind in kinds.values()]
    database.register("known_classes", pa.table({"class": list(kinds), "precedence": precedence}))
    database.create_function(
        "simplified", _simplify, ["VARCHAR"], "VARCHAR", type=PythonUDFType.ARROW
    )


@contextmanager
def joined_pages(
    parts: dict[str, list[Path]], scope: Scope, scratch: Path, threads: int
) -> Iterator[Database]:
    """A database in which titles lead to pages, and the articles about one thing are joined."""
    try:
        with open_database(f"{MEMORY_MB}MB", scratch / "spill", threads=threads) as database:
            database.execute("SET parquet_metadata_cache = true")
            _declare(database, parts, scope)
            run_script(database, "titles", first_wiki=next(iter(scope.wikis), ""))
            for rank, wiki in enumerate(scope.wikis):
                run_script(database, "members", wiki=wiki, rank=rank)
            yield database
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise NamesakesError(f"The build ran out of disk space or memory: {error}") from error
