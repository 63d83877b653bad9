"""Makes a knowledge base's content from the articles that were fetched."""

from dataclasses import dataclass, field
from math import log1p

from namesakes.kb.entry import Entry, Source
from namesakes.kb.index import make_hits
from namesakes.kb.keys import key_hash
from namesakes.kb.web.candidates import Found
from namesakes.kb.web.client import Json
from namesakes.kb.wikipedia import wikitext
from namesakes.kb.wikipedia.pages import LEAD_CHARACTERS
from namesakes.kb.wikipedia.site import ARTICLE, Site
from namesakes.kb.writer import Content, entry_content
from namesakes.text.normalize import name_key


@dataclass
class Harvest:
    """Entries by id, whichever languages they came in. Add English first: its text is kept."""

    entries: dict[str, Entry] = field(default_factory=dict)
    links: set[tuple[str, str]] = field(default_factory=set)  # from an id to an id
    listed: set[tuple[str, str | None]] = field(default_factory=set)  # a name, and an id or none

    def add(self, language: str, found: dict[str, Found], articles: dict[str, Json]) -> None:
        site = Site(f"{language}wiki")
        by_title = {entry.wikipedia: entry for entry in self.entries.values() if entry.wikipedia}
        named: dict[str, Entry] = {}
        for title, article in sorted(articles.items()):
            fresh = _entry(site, title, article)
            entry = by_title.get(fresh.wikipedia or "") or self.entries.setdefault(fresh.id, fresh)
            entry.labels = fresh.labels | entry.labels
            entry.aliases = list(dict.fromkeys(entry.aliases + fresh.aliases))
            named |= dict.fromkeys([title, *article["redirects"]], entry)
        for title, article in articles.items():
            located = (site.locate(link[1]) for link in site.link.finditer(article["source"]))
            targets = (named.get(target) for space, target in located if space == ARTICLE)
            self.links |= {(named[title].id, target.id) for target in targets if target}
        for name, pages in found.items():
            self.listed |= {(name, named[title].id) for title in pages.listed if title in named}
            if pages.ambiguous:
                self.listed.add((name, None))
            if (led_to := named.get(pages.page or "")) and not _is_called(led_to, name):
                self.listed.add((name, led_to.id))  # by a redirect to one of its sections

    def content(self) -> Content:
        rows: dict[str | None, int] = {id: row for row, id in enumerate(sorted(self.entries))}
        for source, target in sorted(self.links):
            if source != target:
                self.entries[source].links.append(rows[target])
                self.entries[target].backlinks.append(rows[source])
        content = entry_content(self.entries.values())
        hits = sorted({(key_hash(name_key(name)), rows.get(id, -1)) for name, id in self.listed})
        keys, listed = [key for key, _ in hits], [row for _, row in hits]
        content.hits = [make_hits(keys, listed, Source.DISAMBIGUATION.value)]
        return content


def _is_called(entry: Entry, name: str) -> bool:
    return name_key(name) in map(name_key, [*entry.labels.values(), *entry.aliases])


def _entry(site: Site, title: str, article: Json) -> Entry:
    """An article's entry, with the id that a build from dumps would give it."""
    titles = article["translations"] | {site.language: title}
    english = titles.get("en")
    prose = wikitext.paragraphs(wikitext.visible(article["source"]), site)
    text = article["extract"] or " ".join(wikitext.plain(paragraph, site) for paragraph in prose)
    bold = wikitext.bold_names(prose[0], site) if prose else []
    return Entry(
        id=article["item"] or (f"enwiki:{english}" if english else f"{site.wiki}:{title}"),
        name=english or title,
        wikipedia=english,
        labels={code: titles[code] for code in ("en", "zh", site.language) if code in titles},
        aliases=[name for name in bold + article["redirects"] if name != title],
        description=article["description"],
        text=" ".join(text.split())[:LEAD_CHARACTERS] or None,
        categories=article["categories"],
        languages=len(titles) - 1,
        prominence=log1p(len(titles))
        + log1p(len(article["redirects"]))
        + log1p(article["length"]) / 8,
    )
