"""The paper's web features: candidates from a MediaWiki site, as an ordinary knowledge base."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

import httpx
import pyarrow as pa

from namesakes._util.printable import counted
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.cached import cached_kb, version
from namesakes.kb.web.candidates import find_pages
from namesakes.kb.web.entries import Harvest
from namesakes.kb.web.sites import Sites, site_url
from namesakes.kb.web.wiki import Answers
from namesakes.text.normalize import has_han, tokens

LONGEST_NAME = 100  # characters; a longer span is more a piece of the text than a name


def chain_names(chains: pa.Table) -> Iterator[tuple[str, str]]:
    """Each chain's fullest name with its language, and a place's also with what qualifies it."""
    for chain in chains.select(["name", "lang", "kind", "qualifiers"]).to_pylist():
        yield chain["name"], chain["lang"]
        if chain["kind"] == "location" and not has_han(chain["name"]):
            for qualifier in chain["qualifiers"][:1]:
                yield f"{chain['name']}, {qualifier}", chain["lang"]


def fetch_kb(
    names: Iterable[tuple[str, str | None]],
    *,
    cache: Path,
    site: str | None = None,
    say: Callable[[str], None] = lambda message: None,
) -> KnowledgeBase:
    """The pages that these (name, language) pairs may mean. Only what `cache` lacks is asked."""
    by_language: defaultdict[str, set[str]] = defaultdict(set)
    for written, lang in set(names):
        if len(name := " ".join(written.split())) <= LONGEST_NAME and tokens(name):
            by_language[str(site_url(site, lang))].add(name)
    harvest = Harvest()
    with closing(Answers(cache)) as answers, closing(Sites(site, answers, say)) as sites:
        asked: defaultdict[str, set[str]] = defaultdict(set)
        for url in sorted(by_language):
            asked[sites.standing_for(url)] |= by_language[url]
        wikis = {url: sites.wiki(url) for url in sorted(asked)}
        for url in wikis:
            count = counted(len(asked[url]), "name")
            say(f"--web sends up to {count}, and no other text, to {url}")
        for url, wiki in sorted(wikis.items(), key=lambda item: item[1].language != "en"):
            found = find_pages(wiki, asked[url])
            titles = (t for one in found.values() for t in (one.page, *one.listed, *one.searched))
            harvest.add(wiki.language, found, wiki.articles(filter(None, titles)))
    content = harvest.content()
    name = " + ".join(dict.fromkeys(httpx.URL(url).host for url in sorted(asked))) or "web"
    held = version(name, sorted(harvest.entries.items()), sorted(map(str, harvest.listed)))
    return cached_kb(cache / f"kb-{held}", lambda: content, name=name)
