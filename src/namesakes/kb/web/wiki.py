"""The questions that a wiki is asked, and the disk cache of its answers."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from namesakes._util.batches import batches
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError
from namesakes.kb.web.client import ApiError, Client, Json, OutageError

FORMAT = 1  # of the cache
TITLES, EXTRACTS = 50, 20  # the most that the API takes in one request
SEARCH_HITS = 8
FAILED_SEARCHES = 3  # in a row, after which search is taken to be down
_NO_TITLE = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f]")
_LONGEST_TITLE = 255  # bytes


class Answers:
    """The cache: one answer for each title or name, whatever batch it came in."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / f"answers-{FORMAT}.sqlite"
        try:
            self._database = sqlite3.connect(path, timeout=60)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS answers"
                "(question TEXT, subject TEXT, answer BLOB, PRIMARY KEY (question, subject))"
            )
        except sqlite3.Error as error:
            raise NamesakesError(f"{path} cannot be read ({error}); delete it") from error

    def close(self) -> None:
        self._database.close()

    def get(
        self,
        question: str,
        subjects: Iterable[str],
        ask: Callable[[list[str]], dict[str, Any]],
        batch: int,
    ) -> dict[str, Any]:
        """The answer about each subject. Those not yet known are asked, and kept batch by batch."""
        found, unknown = {}, []
        select = "SELECT answer FROM answers WHERE question = ? AND subject = ?"
        for subject in sorted(set(subjects)):
            if row := self._database.execute(select, (question, subject)).fetchone():
                found[subject] = orjson.loads(row[0])
            else:
                unknown.append(subject)
        for asked in batches(unknown, batch):
            answered = ask(asked)
            found |= {subject: answered.get(subject) for subject in asked}
            rows = [(question, subject, orjson.dumps(found[subject])) for subject in asked]
            with self._database:
                self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
        return found


class Page(NamedTuple):
    """An article or a disambiguation page, after redirects."""

    title: str
    length: int
    is_disambiguation: bool


class Wiki:
    def __init__(self, client: Client, answers: Answers) -> None:
        self._client, self._answers = client, answers

    @cached_property
    def language(self) -> str:
        def ask(_: list[str]) -> Json:
            return {"": next(self._client.query(meta="siteinfo")).get("general", {}).get("lang")}

        return str(self._cached("language", [""], ask, 1)[""] or "en").partition("-")[0]

    def resolve(self, titles: Iterable[str]) -> dict[str, Page]:
        """The pages that these titles lead to. Titles that lead to none are left out."""
        valid = (t for t in titles if not _NO_TITLE.search(t) and len(t.encode()) <= _LONGEST_TITLE)
        found = self._cached("title", valid, self._ask_titles, TITLES)
        return {title: Page(*page) for title, page in found.items() if page}

    def listed(self, titles: Iterable[str]) -> dict[str, list[str]]:
        """The articles that each disambiguation page links to."""

        def ask(batch: list[str]) -> Json:
            pages, _ = self._pages(batch, prop="links", plnamespace=0, pllimit="max")
            return {title: _values(page, "links") for title, page in pages.items()}

        return {t: links or [] for t, links in self._cached("links", titles, ask, TITLES).items()}

    def search(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The titles that the site's search finds for each name. A failure is not cached."""
        asked, failures = sorted(set(names)), 0
        found: dict[str, list[str]] = {}

        def ask(batch: list[str]) -> Json:
            nonlocal failures
            if failures == FAILED_SEARCHES:
                raise OutageError("search is down")
            failures += 1
            titles = self._ask_search(batch)
            failures = 0
            return titles

        for name in asked:
            with suppress(ApiError, OutageError):
                found |= self._cached("search", [name], ask, 1)
        if missed := len(asked) - len(found):
            self._client.say(
                f"{self._client.url.host}: the search failed for {counted(missed, 'name')}, which "
                "may stay unlinked. A later run with --web searches for them again."
            )
        return found

    def articles(self, titles: Iterable[str]) -> dict[str, Json]:
        """Each title's article: the lead, categories, redirects and language links."""
        found = self._cached("article", titles, self._ask_articles, EXTRACTS)
        return {title: article for title, article in found.items() if article}

    def _cached(
        self, question: str, subjects: Iterable[str], ask: Callable[[list[str]], Json], batch: int
    ) -> dict[str, Any]:
        return self._answers.get(f"{self._client.url} {question}", subjects, ask, batch)

    def _pages(
        self, titles: list[str], **parameters: str | int
    ) -> tuple[dict[str, Json], dict[str, str]]:
        """The articles in an answer with all their parts joined, and how titles were changed."""
        pages: dict[str, Json] = {}
        moved: dict[str, str] = {}
        for part in self._client.query(titles="|".join(titles), **parameters):
            for change in ("normalized", "converted", "redirects"):
                moved |= {step["from"]: step["to"] for step in part.get(change, [])}
            for page in part.get("pages", []):
                if page.get("ns") == 0 and not page.get("missing"):
                    known = pages.setdefault(page["title"], {})
                    for key, value in page.items():
                        more = isinstance(value, list)
                        known[key] = known.get(key, []) + value if more else value
        return pages, moved

    def _ask_titles(self, titles: list[str]) -> Json:
        pages, moved = self._pages(
            titles, prop="info|pageprops", ppprop="disambiguation", redirects=1, converttitles=1
        )
        found = {}
        for asked in titles:
            title, seen = asked, set()
            while title in moved and title not in seen:
                seen.add(title)
                title = moved[title]
            if (page := pages.get(title)) and not page.get("redirect"):
                ambiguous = "disambiguation" in page.get("pageprops", {})
                found[asked] = [title, page.get("length", 0), ambiguous]
        return found

    def _ask_search(self, names: list[str]) -> Json:
        words = " ".join(re.findall(r"\w+", names[0].lower()))  # so that none is an operator
        asked = self._client.query(
            list="search", srsearch=words, srwhat="text", srlimit=SEARCH_HITS, srprop="", srinfo=""
        )
        try:
            return {names[0]: _values(next(asked), "search")}
        except ApiError as error:
            if error.code != "search-text-disabled":
                raise
            return {names[0]: []}

    def _ask_articles(self, titles: list[str]) -> Json:
        """Each title's article, with only its lead's links: a whole one's would cost a request."""
        pages, _ = self._pages(
            titles,
            prop="info|pageprops|description|extracts|revisions|categories|langlinks|redirects",
            ppprop="wikibase_item|wikibase-shortdesc",
            exintro=1,
            explaintext=1,
            exlimit="max",
            rvprop="content",
            rvslots="main",
            rvsection=0,
            clshow="!hidden",
            cllimit="max",
            lllimit="max",
            rdnamespace=0,
            rdprop="title|fragment",
            rdlimit="max",
        )
        return {title: _article(page) for title, page in pages.items()}


def _values(holder: Json, key: str) -> list[str]:
    return [item["title"] for item in holder.get(key, [])]


def _article(page: Json) -> Json:
    properties = page.get("pageprops", {})
    revision: Json = next(iter(page.get("revisions", [])), {})
    return {
        "item": properties.get("wikibase_item"),
        "length": page.get("length", 0),
        "description": page.get("description") or properties.get("wikibase-shortdesc"),
        "extract": page.get("extract"),
        "source": revision.get("slots", {}).get("main", {}).get("content", ""),
        "categories": [title.partition(":")[2] for title in _values(page, "categories")],
        "translations": {link["lang"]: link["title"] for link in page.get("langlinks", [])},
        "redirects": [
            link["title"] for link in page.get("redirects", []) if not link.get("fragment")
        ],
    }
