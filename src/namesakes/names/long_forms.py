"""The long forms of abbreviations and nicknames."""

from functools import cache, lru_cache

from nicknames import NickNamer

from namesakes.resources.wordlists import table

_nicknamer = cache(NickNamer)


def expanded(name: str) -> str:
    """What a whole name abbreviates, else the name: "Calif." gives "California"."""
    return table("expansions").get(name.removesuffix("."), name)


@cache
def _formal_names() -> dict[str, frozenset[str]]:
    return {short: frozenset(full) for short, full in _nicknamer().canonical_lookup.items()}


def full_names(first_name: str) -> frozenset[str]:
    """What a folded first name may be short for: "bill" gives "william"."""
    return _formal_names().get(first_name, frozenset())


@lru_cache(maxsize=1 << 16)
def nicknames(first_name: str) -> frozenset[str]:
    return frozenset(_nicknamer().nicknames_of(first_name))
