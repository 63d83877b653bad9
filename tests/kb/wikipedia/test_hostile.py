"""Inputs on which the parsers once crashed or took super-linear time.

No clock is read: the runs are so long that quadratic time would not end for many minutes.
"""

from pathlib import Path

import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia import tables
from namesakes.kb.wikipedia.files import Dump, Piece
from namesakes.kb.wikipedia.pages import page_table

LONG = 100_000
TABLE = "CREATE TABLE `langlinks` (\n{}\n);\n"
COLUMNS = "`ll_from` int,\n`ll_lang` text,\n`ll_title` text"


def page(*parts):
    """The row of a page whose second and fourth parts are repeated."""
    text = "".join(part * (LONG if place % 2 else 1) for place, part in enumerate(parts))
    text = f"{text}\n\n[[Quay]]".replace("&", "&amp;").replace("<", "&lt;")
    xml = f"<page><title>A</title><ns>0</ns><id>1</id><text>{text}</text></page>"
    piece = Piece(Dump(Path(), "pages", "zhwiki", ""), 0, 0, content=xml.encode())
    return page_table(piece)[0].to_pylist()[0]


def rows(head, body="(1,'zh','a')"):
    dump = Dump(Path("a.sql"), "table", "enwiki", head)
    return tables.sql_table(Piece(dump, 0, 0, content=body.encode()))[0].to_pylist()


@pytest.mark.parametrize(
    "parts",
    [
        ("", "{{a|", "", "}}"),
        ("", "-{", "", "}-"),
        ("'''a-{}-", ":", "'''"),
        ("{{nowrap|", "[[", "}}"),
        ("{{nowrap|", "-{ ", "}}"),
        ("{{nowrap|", "    ", "}}"),
        ("a", "[//"),
        ("a[//b", "    ", "c"),
        ("-{", "    ", "}-"),
        ("zh", "    "),
        ("#a", "    "),
        ("a&#", "9", ";"),
    ],
)
def test_long_runs_of_markup(parts):
    assert page(*parts)["targets"] == ["Quay"]


def test_a_long_list_of_empty_items():
    assert page("{{disambig}}\n", "*\n*\n", "a\n* [[Ell]]")["targets"] == ["Ell"]


@pytest.mark.parametrize("run", ["CREATE TABLE \n", "CREATE TABLE `a` (\n"])
def test_many_unfinished_definitions(run):
    assert len(rows(TABLE.format(COLUMNS), run * LONG + "(1,'zh','a')")) == 1


def test_many_blank_lines_in_a_definition():
    assert len(rows(TABLE.format(COLUMNS + "\n\n\n" * LONG))) == 1


@pytest.mark.parametrize("columns", ["", "`ll_from` int", f"{COLUMNS},\n`ll_lang` text"])
def test_a_table_with_the_wrong_columns_is_named(columns):
    with pytest.raises(NamesakesError, match=r"a\.sql is damaged"):
        rows(TABLE.format(columns))
