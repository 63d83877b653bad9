"""The paper's web features: candidates from a MediaWiki site, as an ordinary knowledge base."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import pyarrow as pa

from namesakes._util.printable import counted
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.cached import cached_kb, version
from namesakes.kb.web.candidates import find_pages
from namesakes.kb.web.client import Client, requests_per_minute
from namesakes.kb.web.entries import Harvest
from namesakes.kb.web.wiki import Answers, Wiki
from namesakes.text.normalize import has_han, tokens

WIKIPEDIA = "https://{lang}.wikipedia.org/w/api.php"
LONGEST_NAME = 100  # characters; a longer span is more a piece of the text than a name


def chain_names(chains: pa.Table) -> Iterator[tuple[str, str]]:
    """Each chain's fullest name with its language, and a place's also with what qualifies it."""
    for chain in chains.select(["name", "lang", "kind", "qualifiers"]).to_pylist():
        yield chain["name"], chain["lang"]
        if chain["kind"] == "location" and not has_han(chain["name"]):
            for qualifier in chain["qualifiers"][:1]:
                yield f"{chain['name']}, {qualifier}", chain["lang"]


def site_url(site: str | None, lang: str | None = None) -> httpx.URL:
    """The API's address for a language. A document's "language" cannot choose the host."""
    code = re.match(r"[a-z]{2,3}(?=$|[-_])", (lang or "").lower())
    language = code[0] if code and code[0] not in ("xx", "und", "mul") else "en"
    try:
        url = httpx.URL((WIKIPEDIA if site is None else site).replace("{lang}", language))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise NamesakesError(f"--web-site takes an address with no password, such as {WIKIPEDIA}")
    return url


def fetch_kb(
    names: Iterable[tuple[str, str | None]],
    *,
    cache: Path,
    site: str | None = None,
    say: Callable[[str], None] = lambda message: None,
) -> KnowledgeBase:
    """The pages that these (name, language) pairs may mean. Only what `cache` lacks is asked."""
    asked: defaultdict[str, set[str]] = defaultdict(set)
    for written, lang in set(names):
        if len(name := " ".join(written.split())) <= LONGEST_NAME and tokens(name):
            asked[str(site_url(site, lang))].add(name)
    harvest = Harvest()
    with ExitStack() as stack:
        answers = stack.enter_context(closing(Answers(cache)))
        wikis = {}
        for url in sorted(asked):
            say(_notice(httpx.URL(url), len(asked[url])))
            client = stack.enter_context(closing(Client(httpx.URL(url), say)))
            wikis[url] = Wiki(client, answers)
        for url, wiki in sorted(wikis.items(), key=lambda item: item[1].language != "en"):
            found = find_pages(wiki, asked[url])
            titles = (t for one in found.values() for t in (one.page, *one.listed, *one.searched))
            harvest.add(wiki.language, found, wiki.articles(filter(None, titles)))
    content = harvest.content()
    name = " + ".join(dict.fromkeys(httpx.URL(url).host for url in sorted(asked))) or "web"
    held = version(name, sorted(harvest.entries.items()), sorted(map(str, harvest.listed)))
    return cached_kb(cache / f"kb-{held}", lambda: content, name=name)


def _notice(url: httpx.URL, names: int) -> str:
    notice = f"--web sends up to {counted(names, 'name')}, and no other text, to {url}"
    if requests_per_minute(url.host) < 60:
        notice += ". Set NAMESAKES_CONTACT to your e-mail address: Wikipedia then answers faster"
    return notice
