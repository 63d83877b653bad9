"""Makes small dumps."""

import bz2
import gzip
import json
from xml.sax.saxutils import escape, quoteattr

import pytest

from namesakes.kb.build import build
from namesakes.kb.entry import Source
from namesakes.text.normalize import name_key


class Dumps:
    """Writes dump files into one folder."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def save(self, name, text):
        data = text.encode() if isinstance(text, str) else text
        compress = {"bz2": bz2.compress, "gz": gzip.compress}.get(name.rpartition(".")[2], bytes)
        (self.folder / name).write_bytes(compress(data))
        return self.folder / name

    @staticmethod
    def records(wiki, pages, first_id=1):
        """The head, each page and the tail of an XML dump. Ids follow the order of the pages."""
        found = [
            f'<mediawiki version="0.11">\n<siteinfo><dbname>{wiki}</dbname><namespaces>'
            '<namespace key="0" /><namespace key="14">Kategorie</namespace>'
            "</namespaces></siteinfo>\n"
        ]
        for id, (title, text) in enumerate(pages.items(), first_id):
            target = text.removeprefix("#REDIRECT [[").removesuffix("]]").partition("#")[0]
            redirect = f"<redirect title={quoteattr(target)} />" if text[:4] == "#RED" else ""
            body = f"<text>{escape(text)}</text>" if text else '<text bytes="0" />'
            found.append(
                f"<page>\n<title>{escape(title)}</title><ns>{14 * ('Category:' in title)}</ns>"
                f"<id>{id}</id>{redirect}<revision><id>9</id>{body}</revision>\n</page>\n"
            )
        return [*found, "</mediawiki>\n"]

    def pages(self, wiki, pages):
        name = f"{wiki}-20260301-pages-articles.xml.bz2"
        return self.save(name, "".join(self.records(wiki, pages)))

    def table(self, wiki, name, columns, rows, between=","):
        def literal(value):
            if isinstance(value, str):
                return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
            return "NULL" if value is None else str(value)

        head = "".join(f"  `{column}` blob NOT NULL,\n" for column in columns.split())
        text = f"CREATE TABLE `{name}` (\n{head}  KEY (`a`,`b`),\n  x enum('a','b','c')\n) X;\n"
        if rows:
            values = between.join(f"({','.join(map(literal, row))})" for row in rows)
            text += f"INSERT INTO `{name}` VALUES {values};\n"
        return self.save(f"{wiki}-20260301-{name}.sql.gz", text)

    def langlinks(self, wiki, rows):
        return self.table(wiki, "langlinks", "ll_from ll_lang ll_title", rows)

    def page_props(self, wiki, rows):
        columns = "pp_page pp_propname pp_value pp_sortkey"
        return self.table(wiki, "page_props", columns, [(*row, None) for row in rows])

    def wikidata(self, *items):
        def expand(id, labels=(), aliases=(), description=None, sitelinks=(), **claims):
            def claim(target):
                return {"mainsnak": {"datavalue": {"value": {"numeric-id": int(target[1:])}}}}

            return {
                "type": "item",
                "id": id,
                "labels": {code: {"value": label} for code, label in dict(labels).items()},
                "aliases": {"en": [{"value": alias} for alias in aliases]},
                "descriptions": {"en": {"value": description}} if description else [],
                "claims": {name: [claim(target)] for name, target in claims.items()},
                "sitelinks": {site: {"title": title} for site, title in dict(sitelinks).items()},
            }

        lines = ",\n".join(json.dumps(expand(**item)) for item in items)
        return self.save("wikidata-all.json.gz", f"[\n{lines}\n]\n")

    def build(self, **options):
        return Built(build([self.folder], self.folder.parent / "kb", **options))


class Built:
    """A knowledge base, seen by names instead of rows."""

    def __init__(self, kb):
        self.kb = kb
        self._rows = kb.entries(range(len(kb)))
        self.entries = {entry.name: entry for entry in self._rows.values()}

    def __getitem__(self, name):
        return self.entries[name]

    def names(self, rows):
        return [self._rows[row].name if row >= 0 else None for row in rows]

    def hits(self, name, source):
        """The entries that a name leads to for one reason, with their counts of anchors."""
        hits = [hit for hit in self.kb.lookup([name_key(name)])[0] if hit.sources & Source[source]]
        return {self.names([hit.row])[0]: hit.anchors for hit in hits}


@pytest.fixture
def dumps(tmp_path):
    return Dumps(tmp_path / "dumps")
