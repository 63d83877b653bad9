"""The query file: `kbpentlink/query[@id]`, with `name`, `docid`, and perhaps `beg` and `end`."""

from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from namesakes.errors import NamesakesError
from namesakes.integrations.tac.sources import Marked
from namesakes.read.streams import reading


@dataclass(frozen=True, slots=True)
class Query:
    """A name in a document. `end` is not kept: it is exclusive in some years only."""

    id: str
    name: str
    doc: str
    start: int | None  # in the source, with its markup


def read_queries(path: Path) -> list[Query]:
    with reading(path) as stream:
        content = stream.read().lstrip()
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise NamesakesError(f"{path} is not valid XML: {error.msg}") from None
    queries: dict[str, Query] = {}
    for element in root.iter("query"):
        try:
            query = _query(element)
            if queries.setdefault(query.id, query) is not query:
                raise ValueError(f"the id {query.id!r} is used twice")
        except ValueError as error:
            raise NamesakesError(f"{path}, line {element.sourceline}: {error}") from None
    if not queries:
        raise NamesakesError(f"{path} holds no <query>. Give the queries first, then the sources.")
    return list(queries.values())


def _query(element: etree._Element) -> Query:
    id = element.get("id", "").strip()
    name, doc, start = ((element.findtext(tag) or "").strip() for tag in ("name", "docid", "beg"))
    name = Marked(name).text.strip()  # it may be copied from the source, "&amp;" and all
    if not (id and name and doc):
        raise ValueError("a query needs an id, a <name> and a <docid>")
    if " " in id or not id.isprintable():
        raise ValueError(f"the id {id!r} has white space or a control code")
    if start and not start.isdecimal():
        raise ValueError(f"<beg> is {start!r}, not a whole number")
    return Query(id, name, doc, int(start) if start else None)
