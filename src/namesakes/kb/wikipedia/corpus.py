"""Wikipedia's prose with its links as labelled mentions, for training."""

import gzip
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
import pyarrow as pa

from namesakes._util.sql import Database
from namesakes._util.workers import Pool
from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia import wikitext
from namesakes.kb.wikipedia.database import joined_pages
from namesakes.kb.wikipedia.files import Dump, Piece, pieces
from namesakes.kb.wikipedia.pages import read_pages
from namesakes.kb.wikipedia.scan import scan, scope_of
from namesakes.kb.wikipedia.site import ARTICLE, Site, site_of
from namesakes.kb.wikipedia.sources import find_sources, worker_count

_DESTINATIONS = """
    CREATE TABLE destinations AS
    SELECT titles.address, direct, heads.title, role, coalesce(english, public_id) AS known_as
    FROM titles JOIN heads USING (page) LEFT JOIN members USING (page)
    LEFT JOIN (
        SELECT entity, title AS english
        FROM members JOIN (
            SELECT page, wiki, title, 0 AS doubt FROM heads
            UNION ALL SELECT page, wiki, title, 1 FROM translations
        ) USING (page)
        WHERE wiki = 'enwiki'
        QUALIFY row_number() OVER (PARTITION BY entity ORDER BY doubt, title) = 1
    ) USING (entity)
    LEFT JOIN (  -- an entity with no English article is known by its id
        SELECT entity, coalesce(item, wiki || ':' || title) AS public_id
        FROM (SELECT entity, arg_min(item, rank) AS item FROM members GROUP BY entity)
        JOIN (SELECT page AS entity, wiki, title FROM heads) USING (entity)
    ) USING (entity)
    UNION ALL  -- a redirect that leaves the dumps
    SELECT address, false, redirect, role, NULL FROM heads ANTI JOIN titles USING (address)
"""
_RESOLVE = """
    SELECT written, direct AND role = 'article', role = 'disambiguation', title, known_as
    FROM wanted JOIN destinations ON address = address(?, written)
"""

Article = dict[str, Any]  # a line of a gold file


def _annotate(source: str, site: Site) -> Article:
    text, mentions = "", []
    for paragraph in wikitext.paragraphs(wikitext.visible(source), site):
        text = text and text.rstrip() + "\n\n"
        for words, target in wikitext.segments(paragraph, site):
            if not text or text[-1] in " \n":
                words = words.lstrip()
            if target and words.strip():
                end = len(text) + len(words.rstrip())
                start = end - len(words.strip())
                mentions.append({"start": start, "end": end, "gold": target, "kb": None})
            text += words
    return {"text": text.rstrip(), "mentions": mentions}


def _documents(piece: Piece) -> tuple[str, list[Article]]:
    site = site_of(piece.dump.wiki, piece.dump.head)
    prefix = "" if site.wiki == "enwiki" else f"{site.wiki}:"
    documents = (
        {"id": prefix + page.title, "lang": site.language, "page": page.title}
        | _annotate(page.text, site)
        for page in read_pages(piece)
        if page.namespace == ARTICLE and not page.redirect and "[[" in page.text
    )
    return site.wiki, [document for document in documents if document["mentions"]]


def _resolved(database: Database, wiki: str, documents: list[Article]) -> list[Article]:
    """The articles, with their links followed through redirects and none to an ambiguous name."""
    titles = {mention["gold"] for document in documents for mention in document["mentions"]}
    titles |= {document["page"] for document in documents}
    database.register("wanted", pa.table({"written": pa.array(titles, pa.string())}))
    rows = database.execute(_RESOLVE, [wiki]).fetchall()
    articles = {written for written, is_article, *_ in rows if is_article}
    ambiguous = {written for written, _, is_ambiguous, *_ in rows if is_ambiguous}
    labels = {written: {"gold": title, "kb": id} for written, *_, title, id in rows}
    for document in documents:
        document["mentions"] = [
            mention | labels.get(mention["gold"], {})
            for mention in document["mentions"]
            if mention["gold"] not in ambiguous
        ]
    return [found for found in documents if found["page"] in articles and found["mentions"]]


@dataclass(frozen=True)
class Wikis:
    """Some dumps, read once and joined."""

    names: tuple[str, ...]  # English first
    dumps: Sequence[Dump]
    database: Database
    pool: Pool
    scratch: Path

    def documents(self, wikis: Collection[str]) -> Iterator[Article]:
        """The articles with links in their prose, in the gold format."""
        chosen = (dump for dump in self.dumps if dump.layout == "pages" and dump.wiki in wikis)
        tasks = (piece for dump in chosen for piece in pieces(dump))
        for wiki, documents in self.pool.map(_documents, tasks):
            yield from _resolved(self.database, wiki, documents)


@contextmanager
def open_wikis(sources: Sequence[str | Path], out: Path, workers: int | None) -> Iterator[Wikis]:
    """Read the dumps for a corpus, with scratch space beside where it will be written."""
    dumps = find_sources(sources).dumps
    scope = scope_of(dumps)
    if not scope.wikis:
        raise NamesakesError("An anchor corpus needs a dump of pages, and none was given")
    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch,
        Pool(worker_count(dumps, workers)) as pool,
        joined_pages(scan(dumps, scope, Path(scratch), pool), scope, Path(scratch), 2) as database,
    ):
        database.execute(_DESTINATIONS)
        yield Wikis(scope.wikis, dumps, database, pool, Path(scratch))


def write_anchor_corpus(
    sources: Sequence[str | Path], out: str | Path, *, workers: int | None = None
) -> int:
    """Write the articles with links in their prose, in the gold format. Returns their count."""
    out, count = Path(out), 0
    with open_wikis(sources, out, workers) as wikis:
        draft = wikis.scratch / out.name
        zipped = out.suffix == ".gz"
        with gzip.GzipFile(draft, "wb", 4, mtime=0) if zipped else draft.open("wb") as file:
            for document in wikis.documents(wikis.names):
                file.write(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE))
                count += 1
        draft.replace(out)
    return count
