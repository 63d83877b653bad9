"""The co-occurrence graph as GEXF 1.3, Gephi's own format."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa

from namesakes._util.batches import batches
from namesakes._util.printable import printable
from namesakes._util.sql import open_database
from namesakes.errors import NamesakesError
from namesakes.project import Project
from namesakes.store.tables import ENTITY_ORDER

# Two mentions are near within both limits. The first keeps the edges linear in the mentions.
NEAR_MENTIONS, NEAR_CHARACTERS = 10, 300

_MEMORY = "250MB"  # beyond which DuckDB spills to disk
_ROWS = 20_000
_ATTRIBUTES = {
    **dict.fromkeys(["kind", "types", "status", "description", "wikipedia"], "string"),
    **dict.fromkeys(["mentions", "document_count"], "integer"),
}
_COLOURS = {
    "person": (230, 159, 0),
    "organization": (0, 114, 178),
    "location": (0, 158, 115),
    "event": (213, 94, 0),
    "work": (204, 121, 167),
    "product": (86, 180, 233),
    "other": (153, 153, 153),
}
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
<meta><creator>Namesakes</creator></meta>
<graph mode="static" defaultedgetype="undirected">
<attributes class="node">
{}</attributes>
<attributes class="edge"><attribute id="sentence" title="sentence" type="string"/></attributes>
<nodes>
""".format(
    "".join(f'<attribute id="{a}" title="{a}" type="{t}"/>\n' for a, t in _ATTRIBUTES.items())
)

# A node's and a mention's `rowid` is its place in the order of insertion.
_EDGES = f"""
    WITH placed AS (
        SELECT mentions.rowid AS place, hash(doc) AS doc, start, "end", nodes.rowid AS node
        FROM mentions JOIN nodes ON entity = id
    ), near AS (
        SELECT DISTINCT a.doc, least(a.node, b.node) AS source, greatest(a.node, b.node) AS target
        FROM (SELECT *, place + unnest(range(1, {NEAR_MENTIONS} + 1)) AS next FROM placed) AS a
        JOIN placed AS b ON b.place = a.next
        WHERE a.doc = b.doc AND a.node <> b.node AND b.start - a."end" <= {NEAR_CHARACTERS}
    )
    SELECT concat('<edge source="', a.xml, '" target="', b.xml, '" weight="', weight, '"/>\n')
    FROM (SELECT source, target, count(*) AS weight FROM near GROUP BY ALL)
    JOIN nodes AS a ON a.rowid = source JOIN nodes AS b ON b.rowid = target
    ORDER BY source, target
"""


def co_occurrence(project: Project) -> Iterator[bytes]:
    """A node for each entity. An edge weighs the documents in which two are mentioned near."""
    with (
        TemporaryDirectory(prefix="namesakes-") as spill,
        open_database(_MEMORY, Path(spill), threads=1) as database,
    ):
        yield _HEAD.encode()
        yield from _nodes(project, database)
        yield b"</nodes>\n<edges>\n"
        try:
            yield from _edges(project, database)
        except duckdb.OperationalError as error:  # as when the disk is full
            raise NamesakesError(f"Cannot count the graph's edges in {spill}: {error}") from error
        yield from _relations(project)
        yield b"</edges>\n</graph>\n</gexf>\n"


def _nodes(project: Project, database: duckdb.DuckDBPyConnection) -> Iterator[bytes]:
    database.execute("CREATE TABLE nodes (id TEXT, xml TEXT)")
    columns = ["id", "name", *_ATTRIBUTES]
    found = project.store.find("entities", columns, order=ENTITY_ORDER)
    rows = (dict(zip(columns, row, strict=True)) for row in found)
    for some in batches((row for row in rows if row["status"] != "ignored"), _ROWS):
        ids = [row["id"] for row in some]
        database.from_arrow(pa.table({"id": ids, "xml": list(map(_xml, ids))})).insert_into("nodes")
        for row in some:
            row["types"] = "; ".join(row["types"][:-1])
            values = "".join(
                f'<attvalue for="{name}" value="{_xml(str(row[name]))}"/>'
                for name in _ATTRIBUTES
                if row[name]
            )
            colour = '<viz:color r="{}" g="{}" b="{}"/>'.format(*_COLOURS[row["kind"]])
            yield (
                f'<node id="{_xml(row["id"])}" label="{_xml(row["name"])}">'
                f"<attvalues>{values}</attvalues>{colour}</node>\n"
            ).encode()


def _edges(project: Project, database: duckdb.DuckDBPyConnection) -> Iterator[bytes]:
    database.execute('CREATE TABLE mentions (doc TEXT, start INT, "end" INT, entity TEXT)')
    order = ["doc", "start", "end"]
    for table in project.store.tables("mentions", None, [*order, "entity"], order=order):
        database.from_arrow(table).insert_into("mentions")
    for lines in database.sql(_EDGES).to_arrow_reader(_ROWS):
        yield "".join(lines[0].to_pylist()).encode()


def _relations(project: Project) -> Iterator[bytes]:
    """From subject to object, but undirected: NetworkX refuses a graph with both sorts."""
    for it in project.relations():
        yield (
            f'<edge source="{_xml(it.subject.id)}" target="{_xml(it.object.id)}" '
            f'kind="{it.predicate}" label="{it.predicate}" weight="{len(it.statements)}">'
            f'<attvalues><attvalue for="sentence" value="{_xml(it.statements[0].sentence)}"/>'
            "</attvalues></edge>\n"
        ).encode()


def _xml(text: str) -> str:
    """XML cannot hold control codes or these two non-characters, even as references."""
    return escape(printable(text)).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
