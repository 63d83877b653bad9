"""HTML, through turbohtml, which parses as a browser does and fetches nothing."""

import re
from datetime import date

from namesakes.read.inputs import PARAGRAPH, Content
from namesakes.read.name_columns import joined_cells

_UNSEEN = "script, style, template, noscript, svg, select, rt, [hidden]"
# As plain blocks, cells cannot run into one name, and pages laid out in tables keep their prose.
_BLOCKS = "table, caption, thead, tbody, tfoot, tr, th, td, ul, ol, li, blockquote, button"
_GAP = re.compile(r"\n\s*\n")
_SOFT_HYPHEN = "\u00ad"
_DATES = 'meta, time, script[type="application/ld+json"]'
_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,40}?encoding)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE,
)


def declared_encoding(markup: bytes) -> str | None:
    found = _CHARSET.search(markup)
    return found[1].decode() if found else None


def read_html(markup: str) -> Content:
    import turbohtml
    from turbohtml.extract import DateExtraction, dates

    page = turbohtml.parse(markup, positions=False)
    title = page.select_one("head > title")
    stated = DateExtraction(original=True, min_date=date(1900, 1, 1), extensive_search=False)
    published = dates("".join(element.html for element in page.select(_DATES)), stated)
    page.remove(_UNSEEN)
    for table in page.select("table:not(:has(table))"):
        cells = [row.select("th, td") for row in table.select("tr")]
        for row, column, name in joined_cells([[it.to_text() for it in row] for row in cells]):
            cells[row][column].text = name
    for element in page.select(_BLOCKS):
        element.tag = "div"
    text = _GAP.sub(PARAGRAPH, page.to_text()).replace(_SOFT_HYPHEN, "")
    return Content(text, title.text if title else None, published.date if published else None)
