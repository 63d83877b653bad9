"""What differs between wikis: namespaces, title case and link trails."""

import html
import re
from functools import cache
from urllib.parse import unquote

from namesakes.kb.wikipedia.files import language_of
from namesakes.resources.wordlists import table, words

ARTICLE, FILE, CATEGORY = 0, 6, 14
LANGUAGE, OTHER_PROJECT = -10, -11  # not namespaces, but prefixes that lead to other sites

_NAMESPACE = re.compile(r'<namespace key="(-?\d+)"[^>/]*>([^<]+)<')
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_UNTIDY = re.compile(r"[_#&%\u00a0\u200e\u200f\u3000]")
_ENTITY = re.compile(r"&#?\w{1,32};")  # a longer number would overflow
_LINK = r"\[\[([^\[\]|{}<>\n]++)(?:\|((?:[^\[\]]++|\[[^\[\]]++\])*+))?\]\]"
_TRAIL = "[a-zß-öø-ÿā-žά-ώа-џ]*+"


def unescape(text: str) -> str:
    """Decode character references. Unlike a browser, a wiki demands their semicolon."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


class Site:
    """One wiki, as the head of its dump describes it."""

    def __init__(self, wiki: str, head: str = "") -> None:
        self.wiki = wiki
        self.language = language_of(wiki)
        self.has_variants = self.language.startswith("zh")
        self.link = re.compile(f"{_LINK}({'' if self.has_variants else _TRAIL})")
        # Georgian has capitals in Unicode, but its titles do not take them.
        self._capitalises = "<case>case-sensitive</case>" not in head and self.language != "ka"
        self._prefixes = dict.fromkeys(words("wiki_projects"), OTHER_PROJECT)
        for language in ("mul", self.language):
            names = table("wiki_namespaces", language)
            self._prefixes |= {name: int(number) for name, number in names.items()}
        self._prefixes |= {name.lower(): int(number) for number, name in _NAMESPACE.findall(head)}

    def title(self, written: str) -> str:
        """A title as the wiki stores it: "new_york#History" gives "New york"."""
        if "  " in written or _UNTIDY.search(written):
            written = unescape(unquote(written)).partition("#")[0]
            written = " ".join(re.sub("[\u200e\u200f]", "", written).replace("_", " ").split())
        written = written.strip()
        if self._capitalises and (first := written[:1]).islower() and len(first.upper()) == 1:
            return first.upper() + written[1:]
        return written

    def locate(self, written: str) -> tuple[int, str]:
        """The namespace and title that a link names. A language link keeps its prefix."""
        if ":" in written:
            written = written.strip().removeprefix(":")
            prefix, colon, rest = written.partition(":")
            if colon and (number := self._prefixes.get(prefix.strip().replace("_", " ").lower())):
                return number, self.title(rest)
            if colon and _LANGUAGE_CODE.fullmatch(prefix):
                return LANGUAGE, written
        return ARTICLE, self.title(written)


@cache
def site_of(wiki: str, head: str) -> Site:
    return Site(wiki, head)
