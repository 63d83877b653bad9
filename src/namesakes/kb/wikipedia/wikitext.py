"""Wikitext to plain prose. Regular expressions, because a parser is a hundred times slower."""

import re
from collections.abc import Iterator

from namesakes.kb.wikipedia import variants
from namesakes.kb.wikipedia.site import ARTICLE, CATEGORY, FILE, LANGUAGE, Site, unescape
from namesakes.resources.wordlists import table

_UNREAD_TAGS = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|hiero|graph|mapframe"
    "|syntaxhighlight|source|pre|templatedata|includeonly"
)
_UNREAD = re.compile(
    rf"<(?:({_UNREAD_TAGS}|nowiki)(?=[\s/>])[^<>]*+(?:(?<=/)>|>((?:[^<]++|<(?!/?\1[\s/>]))*+)</\1\s*>))",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--(?:[^-]++|-(?!->))*+(?:-->)?")
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in "[]{}|<>'*:=_"}
_PARAMETER = re.compile(r"\{\{\{[^{}]*+\}\}\}")
_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")  # the innermost
_ARGUMENT = re.compile(r"\|((?:\[\[[^\[\]]*+\]\]|-\{[^{}]*+\}-|[^|])*+)")
_NAMED = re.compile(r"\s*+[\w -]++=")
_TABLE_EDGE = re.compile(r"^[: \t]*(\{\|)|^[ \t]*\|\}|(<table\b)|</table>", re.MULTILINE)
_PREFIXED_LINK = re.compile(
    r"\[\[([^\[\]|:\n]++:[^\[\]|\n]*+)(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+\]\]"
)
_WEB_LINK = re.compile(
    r"\[(?:https?:|ftp:)?//[^\s\[\]]++ *+((?:[^\[\]\n]++|\[\[[^\[\]]*+\]\])*+)\]"
)
_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*+(?:\s[^<>]*+|/)?>")
_SWITCH = re.compile(r"__[A-Z_]+__")
_QUOTES = re.compile(r"'''''|'''(?!')|''(?!')")
_BOLD = re.compile(r"'''(?<![A-Za-z]''')(.+?)'''(?!')([a-z]?)")
_EMPTIED_START = re.compile(r"[(（][\s,;，；、)）]")
_EMPTIED_BRACKETS = re.compile(r" ?[(（][\s,;，；、]*[)）]|(?<=[(（])[\s,;，；]+")
_SPACES = re.compile(r"  +")
_DEEPEST = 40  # templates within templates; each level costs a pass over the text
_NOT_PROSE = frozenset("*#:;=|!{}")


def _literal(tag: re.Match[str]) -> str:
    if tag[1].lower() != "nowiki":
        return ""
    return (tag[2] or "").translate(_ESCAPES) + "<nowiki/>"  # it also ends a link trail


def visible(wikitext: str) -> str:
    """Wikitext without comments, references, formulas and code, and with `nowiki` escaped."""
    if "<" not in wikitext:
        return wikitext
    return _UNREAD.sub(_literal, _COMMENT.sub("", wikitext))


def _expand(template: re.Match[str]) -> str:
    """What a template prints in a sentence: nothing, unless it is one that wraps words."""
    body = template[1]
    name = body.partition("|")[0].strip().lower()
    shown = table("wiki_inline_templates").get("lang-" if name.startswith("lang-") else name)
    if shown is None:
        return ""
    given = [value for value in _ARGUMENT.findall(body) if not _NAMED.match(value)]
    return shown.format(*given, "", "", "").strip()


def _without_templates(text: str) -> str:
    if "{{{" in text:
        text = _PARAMETER.sub("", text)
    for _ in range(_DEEPEST):
        text, changes = _TEMPLATE.subn(_expand, text) if "{{" in text else (text, 0)
        if not changes:
            break
    return text


def _without_tables(text: str) -> str:
    kept, depth, position = [], 0, 0
    for edge in _TABLE_EDGE.finditer(text):
        if depth == 0:
            kept.append(text[position : edge.start()])
        depth = depth + 1 if edge.lastindex else max(depth - 1, 0)
        position = edge.end()
    return "".join(kept) + ("" if depth else text[position:])


def paragraphs(text: str, site: Site) -> list[str]:
    """The running prose of visible wikitext, still with its links and inline markup."""

    def unless_embedded(link: re.Match[str]) -> str:
        return "" if site.locate(link[1])[0] in (FILE, CATEGORY, LANGUAGE) else link[0]

    text = _without_templates(text)
    if "{|" in text or "<table" in text:
        text = _without_tables(text)
    if "[[" in text and ":" in text:
        text = _PREFIXED_LINK.sub(unless_embedded, text)
    if "__" in text:
        text = _SWITCH.sub("", text)
    found, lines = [], []
    for line in [*text.split("\n"), ""]:
        line = line.strip()
        if line and line[0] not in _NOT_PROSE and not line.startswith("----"):
            lines.append(line)
        elif lines:
            found.append(" ".join(lines))
            lines = []
    return found


def _without_inline_markup(text: str, site: Site) -> str:
    if site.has_variants:
        text = variants.convert(text)
    if "//" in text:
        text = _WEB_LINK.sub(r"\1", text)
    if "''" in text:
        text = _QUOTES.sub("", text)
    if ("(" in text or "（" in text) and _EMPTIED_START.search(text):
        text = _EMPTIED_BRACKETS.sub("", text)
    return text


def _characters(text: str) -> str:
    if "<" in text:
        text = _TAG.sub("", _BREAK.sub(" ", text))
    if "&" in text:
        text = unescape(text).replace("\u00a0", " ")
    return _SPACES.sub(" ", text) if "  " in text else text


def _label(link: re.Match[str]) -> str:
    return (link[2] or link[1].removeprefix(":")) + link[3]


def plain(text: str, site: Site) -> str:
    """A paragraph or a link's label as a reader sees it."""
    text = _without_inline_markup(_without_templates(text) if "{{" in text else text, site)
    if "[[" in text:
        text = site.link.sub(_label, text)
    return _characters(text).strip()


def segments(paragraph: str, site: Site) -> Iterator[tuple[str, str | None]]:
    """A paragraph's plain text in stretches, each with the article that it links to, if any."""
    text, position = _without_inline_markup(paragraph, site), 0
    for link in site.link.finditer(text):
        namespace, title = site.locate(link[1])
        yield _characters(text[position : link.start()]), None
        yield _characters(_label(link)), title if namespace == ARTICLE and title else None
        position = link.end()
    yield _characters(text[position:]), None


def bold_names(paragraph: str, site: Site) -> list[str]:
    """The names in bold, but not bold initials that spell out an acronym."""
    marked = [name for name, rest_of_word in _BOLD.findall(paragraph) if not rest_of_word]
    if site.has_variants:
        marked = [form for name in marked for form in variants.renderings(name)]
    names = [plain(name, site).strip(" ,;:'\"“”") for name in marked]
    return [name for name in names if 1 < len(name) <= 100]
