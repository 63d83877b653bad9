"""The pages that a name may mean: by its title first, and by search only where that fails."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from namesakes.kb.keys import short_keys, unqualified
from namesakes.kb.web.wiki import Page, Wiki
from namesakes.resources.wordlists import table
from namesakes.text.normalize import acronym, core, has_han, is_acronym, name_key, tokens

MOST_RIVALS = 10  # of a disambiguation page's articles, the longest


@dataclass
class Found:
    """What a wiki has for one name."""

    page: str | None = None  # the article of that title, or that it redirects to
    listed: list[str] = field(default_factory=list)  # on its disambiguation page
    searched: list[str] = field(default_factory=list)
    ambiguous: bool = False


def find_pages(wiki: Wiki, names: Collection[str]) -> dict[str, Found]:
    pages = _by_title(wiki, names)
    found = {name: Found() for name in names}
    lists = {name: page.title for name, page in pages.items() if page.is_disambiguation}
    for name in pages.keys() - lists.keys():
        found[name].page = pages[name].title
    if word := table("web_disambiguation").get(wiki.language):
        titles = {name: f"{name} ({word})" for name in pages.keys() - lists.keys()}
        others = wiki.resolve(titles.values())
        for name, title in titles.items():
            if title in others and others[title].is_disambiguation:
                lists[name] = others[title].title
    links = wiki.listed(lists.values())
    for name, listed in _articles(wiki, {name: links[lists[name]] for name in lists}).items():
        longest = sorted(listed, key=lambda page: (-page.length, page.title))[:MOST_RIVALS]
        found[name].listed, found[name].ambiguous = [page.title for page in longest], True
    # A name with its qualifier is only a guess at a title.
    lacking = [n for n in names if not (found[n].page or found[n].listed) and unqualified(n) == n]
    for name, searched in _articles(wiki, wiki.search(lacking)).items():
        found[name].searched = [page.title for page in searched]
    return found


def _by_title(wiki: Wiki, names: Collection[str]) -> dict[str, Page]:
    """The page that each name is the title of. One in a single case is also tried in title case."""
    pages = wiki.resolve(names)
    retitled = {name: name.title() for name in names if name not in pages and not is_acronym(name)}
    retitled = {name: title for name, title in retitled.items() if name.isupper() or name.islower()}
    others = wiki.resolve(retitled.values())
    return pages | {name: others[title] for name, title in retitled.items() if title in others}


def _articles(wiki: Wiki, titles: dict[str, list[str]]) -> dict[str, list[Page]]:
    """For each name, those of its titles' articles that it may refer to."""
    titles = {name: [t for t in listed if _may_name(name, t)] for name, listed in titles.items()}
    pages = wiki.resolve(title for listed in titles.values() for title in listed)

    def articles(listed: Iterable[str]) -> list[Page]:
        known = dict.fromkeys(pages[title] for title in listed if title in pages)
        return [page for page in known if not page.is_disambiguation]

    return {name: articles(listed) for name, listed in titles.items()}


def _may_name(name: str, title: str) -> bool:
    """Whether a name could be one for the page with this title, by their words or initials."""
    ours, theirs = core(tokens(name)), tokens(unqualified(title))
    key, other = "".join(ours), "".join(theirs)
    if has_han(key):
        return any(short in other for short in (key, *short_keys([key]))) or other in key
    if is_acronym(name):
        return key in theirs or acronym(core(theirs)).startswith(key) or key == acronym(theirs)
    shared = len(set(ours) & set(theirs))
    return shared >= min(len(ours), 2) or name_key(name) == other or core(theirs) == ours[:1]
