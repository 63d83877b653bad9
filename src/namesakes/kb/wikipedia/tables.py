"""Reads the rows of an SQL dump, whatever its column order and however it breaks its lines."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia.files import Dump, Piece

# The columns that we use. One that a dump lacks, being older or newer, is null.
COLUMNS = {
    "langlinks": ("ll_from", "ll_lang", "ll_title"),
    "page_props": ("pp_page", "pp_propname", "pp_value"),
    "categorylinks": ("cl_from", "cl_to", "cl_target_id"),
    "pagelinks": ("pl_from", "pl_namespace", "pl_title", "pl_target_id"),
    "linktarget": ("lt_id", "lt_namespace", "lt_title"),
}

_DEFINITION = re.compile(r"^CREATE TABLE [^`\n]*`(\w+)` \(((?:.*\n(?!CREATE TABLE))+?)\)", re.M)
_COLUMN = re.compile(r"^[ \t]*`(\w+)`", re.MULTILINE)
_VALUE = r"(?:_binary )?'(?:[^'\\]++|\\.|'')*+'|[\w.+-]++"


def definition(dump: Dump) -> tuple[str, list[str]]:
    """The name and columns of the table."""
    found = _DEFINITION.search(dump.head)
    return (found[1], _COLUMN.findall(found[2])) if found else ("", [])


def table_schema(name: str) -> pa.Schema:
    return pa.schema([(column, pa.string()) for column in COLUMNS[name]])


def _unquote(values: tuple[str, ...]) -> pa.Array:
    bare = pc.replace_substring_regex(pa.array(values), r"(?s)^(?:_binary )?'(.*)'$", r"\1")
    return pc.replace_substring_regex(bare, r"\\(.)|'(')", r"\1\2")


def sql_table(piece: Piece) -> tuple[pa.Table, int]:
    """The rows of a piece as text, and their count."""
    name, columns = definition(piece.dump)
    values = [f"({_VALUE})" if column in COLUMNS[name] else f"(?:{_VALUE})" for column in columns]
    row = re.compile(rf"\({', ?'.join(values)}\)", re.DOTALL)
    used = [column for column in columns if column in COLUMNS[name]]
    if len(used) < 2 or len(set(columns)) < len(columns):
        raise NamesakesError(f"{piece.dump.path} is damaged: these are not the columns of {name}")
    parts = [table_schema(name).empty_table()]
    for text in piece.texts():
        start = found.end() if "CREATE TABLE" in text and (found := _DEFINITION.search(text)) else 0
        if rows := row.findall(text, start):
            parts.append(pa.table([*map(_unquote, zip(*rows, strict=True))], names=used))
    table = pa.concat_tables(parts, promote_options="default")
    return table, len(table)
