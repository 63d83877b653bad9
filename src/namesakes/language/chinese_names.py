"""The short forms of Chinese names."""

from functools import lru_cache

from namesakes.language.rulebook import words


@lru_cache(maxsize=1 << 16)
def short_form(text: str) -> str:
    """A name without its generic ending: 宁波市 gives 宁波."""
    endings = words("generic_endings")
    return next((text[:end] for end in range(2, len(text)) if text[end:] in endings), text)
