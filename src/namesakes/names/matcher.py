"""The name matcher: the probability that two names can be one entity's."""

from functools import lru_cache

from namesakes.names.align import match
from namesakes.names.chinese import dictionary_names
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.parts import personal_parts
from namesakes.names.romanize import surname_and_given
from namesakes.names.transliterate import looks_foreign
from namesakes.records import KINDS
from namesakes.resources.lexicon import kind_odds, name_prior
from namesakes.text.normalize import has_han

COMPATIBLE = 0.5


def compare_names(a: str, b: str, kind: str | None = None) -> float:
    """The probability that two names can be one entity's."""
    first, second = (parse_name(name, "zh" if has_han(name) else "en") for name in (a, b))
    return match_probability(first, second, kind)


@lru_cache(maxsize=1 << 18)
def match_probability(a: ParsedName, b: ParsedName, kind: str | None = None) -> float:
    """The same for parsed names. A short form matches each full name that it can stand for."""
    found = match(a, b)
    return 1 - found.distance if found else 0.0


def compatible(a: ParsedName, b: ParsedName, kind: str | None = None) -> bool:
    """Whether one entity may bear both names."""
    return match_probability(a, b, kind) >= COMPATIBLE


def _likeliest_kind(*names: ParsedName) -> str:
    """The kind that Wikipedia gives one of these names, or else that their spelling suggests."""
    for name in names:
        if (known := name_prior(name.key)) and known.kind:
            return known.kind
    odds = [*map(sum, zip(*[kind_odds(tuple(name.tokens)) for name in names], strict=True))]
    return KINDS[odds.index(max(odds))]


@lru_cache(maxsize=1 << 17)
def is_full(name: ParsedName, kind: str | None = None) -> bool:
    """Whether a name is no short form, as Emma, van Gogh, J. D., NSC, 老李 and 拜登 are."""
    if (kind or _likeliest_kind(name)) != "person":
        return not name.acronym
    if name.han and len(name.words) == 1 and not name.numbers:
        if known := dictionary_names(name.text)[:1] * (len(name.text) > 1):
            return is_full(parse_name(known[0], "en"), "person")
        native = surname_and_given(name.text)
        whole = bool(native[1]) if native else len(name.text) > 2
        return whole and not (len(name.text) > 2 and looks_foreign(name.text, bool(native)))
    parts = personal_parts(name)
    kept = [word for word in parts.words if word.text not in parts.particles]
    if len(kept) < 2:  # Henry VIII, but not Bush Jr.
        return bool(parts.numbers) and name.tokens[-1][0] not in "js"
    return len(kept[-1].letters) > 1 and (name.han or " " in name.written or "." in name.written)
