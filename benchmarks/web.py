"""The starter with and without `--web`, against a MediaWiki on loopback.

The wiki holds a gold set's pages from the Wikipedia sample, and the rivals for each of its names.
"""

import sys
from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory

from common import gold_set, percent, print_table, project_parser, sample_kb
from local_wiki import INSTALLED, WikiPage, install, serve

import namesakes
from namesakes.evaluate import GoldDocument, score
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.text.normalize import name_key

RIVALS = 6  # for each name, those most linked or most prominent in the sample
REDIRECTS = 2  # for each page
LISTED = Source.TITLE | Source.UNQUALIFIED | Source.DISAMBIGUATION


def wiki_pages(gold: Sequence[GoldDocument], sample: KnowledgeBase) -> list[WikiPage]:
    names = sorted({g.document.text[m.start : m.end] for g in gold for m in g.mentions})
    found = sample.lookup([name_key(name) for name in names])
    rivals = [[hit for hit in hits if hit.row >= 0][:RIVALS] for hits in found]
    answers = sample.rows(m.kb for g in gold for m in g.mentions if m.kb).values()
    entries = sample.entries([*answers, *(hit.row for hits in rivals for hit in hits)])
    entries = {row: entry for row, entry in entries.items() if entry.wikipedia}
    pages = {entry.name: article(entry, entries) for entry in entries.values()}
    for name, hits in zip(names, rivals, strict=True):
        listed = [entries[h.row].name for h in hits if h.sources & LISTED and h.row in entries]
        if len(listed) > 1:
            title = f"{name} (disambiguation)" if name in pages else name
            text = "\n".join(f"* [[{other}]]" for other in listed)
            pages.setdefault(title, WikiPage(title, text, {"disambiguation": ""}))
    for page in redirects(list(entries.values())):
        pages.setdefault(page.title, page)
    return [WikiPage("Template:Related", ""), *pages.values()]


def article(entry: Entry, held: dict[int, Entry]) -> WikiPage:
    """The sample keeps only the number of language links, so their codes are made up."""
    related = " ".join(f"[[{held[row].name}]]" for row in entry.links if row in held)
    categories = "".join(f"[[Category:{name}]]" for name in entry.categories)
    properties = {"wikibase_item": entry.id} if ":" not in entry.id else {}
    if entry.description:
        properties["wikibase-shortdesc"] = entry.description
    translations = {f"x-{number}": entry.name for number in range(entry.languages or 0)}
    text = f"{{{{Related|{related}}}}}{entry.text or ''}\n{categories}"
    return WikiPage(entry.name, text, properties, translations)


def redirects(entries: Sequence[Entry]) -> Iterator[WikiPage]:
    for entry in sorted(entries, key=lambda entry: -(entry.prominence or 0)):
        for alias in [alias for alias in entry.aliases if alias.isascii()][:REDIRECTS]:
            yield WikiPage(alias[0].upper() + alias[1:], f"#REDIRECT [[{entry.name}]]")


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("set", nargs="?", default="bilingual-news.dev:en", help="English only")
    options = parser.parse_args()
    if not INSTALLED:
        sys.exit("This needs Debian's mediawiki, php-cli and php-sqlite3")
    gold, sample = gold_set(options.data, options.set), sample_kb(options)
    pages = wiki_pages(gold, sample)
    wiki = options.work / f"wiki-{options.set.replace(':', '-')}"
    if not (wiki / "complete").exists():
        print(f"Importing {len(pages)} pages", file=sys.stderr)
        install(wiki.resolve(), pages)
        (wiki / "complete").touch()
    rows = []
    with serve(wiki.resolve()) as site, TemporaryDirectory() as project:
        for label, choices in {
            "Starter": {},
            "Starter and --web": {"web": True, "web_site": site},
            "The whole sample": {"kb": [sample.folder]},
        }.items():
            documents = [labelled.document for labelled in gold]
            result = namesakes.run(documents, project=project, workers=options.workers, **choices)
            s = score(gold, result.mentions)["all"]
            rows.append([label, *map(percent, (s.accuracy, s.b_cubed.f1, s.b_cubed_plus.f1))])
    title = f"{options.set}, given mentions; a wiki of {len(pages):,} pages"
    print_table(["Knowledge base", "Accuracy", "B³", "B³+"], rows, title)


if __name__ == "__main__":
    main()
