"""The invariant: an entity's full names are compatible, pair by pair.

Only names that one source holds together already can excuse a pair: those that a text states, that
an address or the user joined, or that a knowledge base lists for one entry.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product

from namesakes.names.matcher import compatible, is_full
from namesakes.names.parse import ParsedName, inflects, parse_name
from namesakes.names.parts import personal_parts
from namesakes.resources.wordlists import table

Names = tuple[ParsedName, ...]
Texts = tuple[str, ...]


def is_address(name: ParsedName) -> bool:
    """Whether it is an e-mail address that stands in for a name."""
    return "@" in name.written


@lru_cache(maxsize=1 << 17)
def full_names(names: Texts, stated: Texts, lang: str, kind: str) -> Texts:
    """Those of a chain. What is no person is often cut short, so its later names do not count.

    Nor does the start of a fuller name: Ann Maria, beside Ann Maria Lee.
    """
    own = names if kind in ("person", "") else dict.fromkeys([*names[:1], *stated])
    full = [it for it in own if "@" not in it and is_full(parse_name(it, lang), kind or None)]
    return tuple(it for it in full if it in stated or not any(x.startswith(f"{it} ") for x in full))


def _joins(known: Collection[ParsedName], a: ParsedName, b: ParsedName, kind: str | None) -> bool:
    """Whether the known names hold a form of `a` and, as another name, a form of `b`."""
    fits = [(name, compatible(name, a, kind), compatible(name, b, kind)) for name in known]
    ours = [name for name, first, second in fits if first and not second]
    theirs = [name for name, first, second in fits if second and not first]
    return not all(compatible(x, y, kind) for x, y in product(ours, theirs))


def _outline(name: ParsedName) -> list[str]:
    return [word.sounds[0][:1] for word in name.words if len(word.letters) > 1]


def given_gender(name: ParsedName) -> str | None:
    """That of its first word, if this is a known given name."""
    return table("given_names").get(personal_parts(name).words[0].letters)


def _inflect_one(known: Names, a: ParsedName, b: ParsedName, kind: str | None) -> bool:
    """Whether both are cases of a known name, word for word: Joejem Bidnom and Джо Байдена.

    The matcher knows an inflected name by its plain form far better than by another inflection.
    """
    if not (inflects(a.lang) or inflects(b.lang)) or a.ordinals != b.ordinals:
        return False
    outline = _outline(a)
    if outline != _outline(b) or not len(outline) == len(a.words) == len(b.words):
        return False
    if kind == "person" and {given_gender(a), given_gender(b)} == {"female", "male"}:
        return False
    alike = (name for name in known if _outline(name) == outline)
    return any(compatible(name, a, kind) and compatible(name, b, kind) for name in alike)


def _in_usual_case(names: Names) -> Names:
    """Without the copies of a name that only have more capitals, which may pass for initials."""
    ranked = sorted(names, key=lambda name: sum(map(str.isupper, name.original)), reverse=True)
    usual = {name.original.casefold(): name.original for name in ranked}
    return tuple(name for name in names if usual[name.original.casefold()] == name.original)


def _by_words(names: Names) -> list[list[ParsedName]]:
    """Each name with its copies in another order or punctuation: Lee Ed, Ed.Lee."""
    copies = defaultdict(list)
    for name in _in_usual_case(names):
        copies[name.lang, *sorted(name.tokens)].append(name)
    return list(copies.values())


@lru_cache(maxsize=1 << 16)
def incompatible(
    ours: Names, theirs: Names, kind: str | None, aliases: Names = ()
) -> tuple[ParsedName, ParsedName] | None:
    """A name of each side that one entity cannot both bear, if there are any."""
    for copies in product(*map(_by_words, (ours, theirs))) if ours != theirs else ():
        if any(compatible(a, b, kind) for a, b in product(*copies)):
            continue
        a, b = (its[0] for its in copies)
        if _inflect_one(ours + theirs, a, b, kind):
            continue
        if not any(_joins(known, a, b, kind) for known in (ours, theirs, aliases)):
            return a, b
    return None


def united(ours: Names, theirs: Sequence[ParsedName]) -> Names:
    return tuple(dict.fromkeys([*ours, *theirs]))
