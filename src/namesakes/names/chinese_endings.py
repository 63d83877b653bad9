"""What the end of a Chinese name says."""

from functools import lru_cache

from namesakes.resources.wordlists import table, words


@lru_cache(maxsize=1 << 16)
def short_form(text: str) -> str:
    """A name without its generic ending: 宁波市 gives 宁波."""
    endings = words("generic_endings")
    return next((text[:end] for end in range(2, len(text)) if text[end:] in endings), text)


@lru_cache(maxsize=1 << 16)
def ending_kind(name: str) -> str | None:
    """The kind that the end of a Chinese name shows: 大学, 市."""
    endings = (name[-size:] for size in (4, 3, 2, 1))
    kinds = (table("heads").get(end) or table("name_endings").get(end) for end in endings)
    return next(filter(None, kinds), None)
