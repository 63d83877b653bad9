"""Where a linked entity can be read about."""

import re
from typing import Protocol
from urllib.parse import quote


class Linked(Protocol):
    @property
    def kb(self) -> str | None: ...

    @property
    def wikipedia(self) -> str | None: ...


def wikipedia_url(entity: Linked) -> str | None:
    title = entity.wikipedia
    return title and "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"), "/(),:")


def wikidata_id(entity: Linked) -> str | None:
    return entity.kb if entity.kb and re.fullmatch(r"Q[0-9]+", entity.kb) else None


def url_of(entity: Linked) -> str | None:
    """Its page on Wikipedia, Wikidata or GeoNames."""
    if entity.wikipedia:
        return wikipedia_url(entity)
    if item := wikidata_id(entity):
        return f"https://www.wikidata.org/wiki/{item}"
    if entity.kb and (place := re.fullmatch(r"geonames:([0-9]+)", entity.kb)):
        return f"https://www.geonames.org/{place[1]}"
    return None
