"""Chinese conversion markup: `-{zh-hans:A; zh-hant:B}-` picks by variant, and gives aliases."""

import re

from namesakes.kb.keys import unqualified
from namesakes.text.normalize import name_key

_MARKUP = re.compile(r"-\{((?:(?!-\{|\}-).)*+)\}-", re.DOTALL)
_FLAGS = re.compile(r"\s*+([A-Z;\s-]*+|zh[a-z;\s-]*+)\|")
_VARIANT = re.compile(r"(?:^|;|=>)\s*(zh(?:-[a-zA-Z]+)?)\s*:([^;]*)")
_RULE = re.compile(r"(\bT\s*[=|]\s*)?((?:zh(?:-[a-z]+)?\s*:[^;|{}\n]+;?\s*)+)")
_DEEPEST = 10  # markup within markup; each level costs a pass over the text
_VARIANTS = 9  # zh, hans, hant, cn, tw, hk, mo, sg and my
_PREFERRED = ("zh-cn", "zh-hans", "zh")


def _choices(markup: str) -> list[str]:
    """What one piece of markup may print, simplified Chinese first."""
    if flags := _FLAGS.match(markup):
        if set(flags[1].strip().split(";")) & {"H", "T", "-"}:
            return [""]
        markup = markup[flags.end() :]
        if "R" in flags[1]:
            return [markup]
    found = sorted(_VARIANT.findall(markup), key=lambda pair: pair[0] not in _PREFERRED)
    return [text.strip() for _, text in found] or [markup]


def convert(text: str, variant: int = 0) -> str:
    """The text as one of its variants prints it."""

    def choose(markup: re.Match[str]) -> str:
        choices = _choices(markup[1])
        return choices[min(variant, len(choices) - 1)]

    for _ in range(_DEEPEST):
        text, changes = _MARKUP.subn(choose, text) if "-{" in text else (text, 0)
        if not changes:
            break
    return text


def renderings(text: str) -> list[str]:
    """Every way that a name with markup is printed."""
    count = min(max(text.count(":"), 1), _VARIANTS) if "-{" in text else 1
    return list(dict.fromkeys(convert(text, variant) for variant in range(count)))


def title_variants(wikitext: str, title: str) -> list[str]:
    """The names in the page's conversion rules for its own title."""
    if "zh" not in wikitext:
        return []
    own, found = name_key(unqualified(title)), []
    for for_title, rule in _RULE.findall(wikitext):
        names = _choices(rule)
        if for_title or own in map(name_key, names):
            found += names
    return found
