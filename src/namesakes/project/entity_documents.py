"""The documents that mention an entity, by their numbers in the catalogue."""

from collections.abc import Iterable
from math import ceil

import numpy as np

from namesakes.entities.names import one_line
from namesakes.project.caching import until_next_run
from namesakes.project.catalogue import Numbers, catalogue, common, distinct
from namesakes.project.results import TEXT_ORDER, Results, Row
from namesakes.records import StoredEntity


@until_next_run(1000)
def _mentioning(results: Results, entity: str, _version: str) -> Numbers:
    """In order, the document of each mention. A correction gives the entity another version."""
    rows = results.store.find("mentions", ["doc"], {"entity": entity})
    return np.sort(catalogue(results).numbers(doc for (doc,) in rows))


def documents_of(results: Results, entities: Iterable[StoredEntity]) -> Numbers:
    """Those that mention them all."""
    return distinct(common(_mentioning(results, it.id, it.version) for it in entities))


def sample_of_documents(results: Results, entities: Iterable[StoredEntity], most: int) -> list[str]:
    """The ids of `documents_of`, or of so many at even steps."""
    numbers = documents_of(results, entities)
    return catalogue(results).ids(numbers[:: ceil(len(numbers) / most) or 1])


def page_of_mentions(
    results: Results, entity: StoredEntity, limit: int, skip: int = 0, alias: str = ""
) -> list[Row]:
    """By document and position. With an `alias`, only those written so, which reads them all."""
    store, documents = results.store, catalogue(results)
    where: Row = {"entity": entity.id}
    if alias:
        rows = list(store.find("mentions", ["doc", "text"], where))
        where["text"] = [text for text in {text for _, text in rows} if one_line(text) == alias]
        numbers = np.sort(documents.numbers(doc for doc, text in rows if text in where["text"]))
    else:
        numbers = _mentioning(results, entity.id, entity.version)
    found: list[Row] = []
    shown, counts = np.unique(numbers[skip : skip + limit], return_counts=True)
    for doc, first, count in zip(
        documents.ids(shown), np.searchsorted(numbers, shown).tolist(), counts.tolist(), strict=True
    ):
        own = where | {"doc": doc}
        found += store.rows(
            "mentions", own, order=TEXT_ORDER, limit=count, skip=max(skip - first, 0)
        )
    return found
