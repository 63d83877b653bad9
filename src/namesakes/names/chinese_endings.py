"""What the end of a Chinese name says."""

from functools import cache, lru_cache

from namesakes.resources.wordlists import table, words


@cache
def _last_characters() -> frozenset[str]:
    return frozenset(ending[-1] for ending in words("generic_endings"))


@cache
def _kinds() -> dict[str, str]:
    return table("name_endings") | table("heads")


@lru_cache(maxsize=1 << 16)
def short_form(text: str) -> str:
    """A name without its generic ending: 宁波市 gives 宁波."""
    if text[-1:] not in _last_characters():
        return text
    endings = words("generic_endings")
    return next((text[:end] for end in range(2, len(text)) if text[end:] in endings), text)


def ending_kind(name: str) -> str | None:
    """The kind that the end of a Chinese name shows: 大学, 市."""
    kind = _kinds().get
    return kind(name[-4:]) or kind(name[-3:]) or kind(name[-2:]) or kind(name[-1:])
