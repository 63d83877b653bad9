"""A bounded sample of an entity's mentions, however many it has."""

from namesakes.project.results import TEXT_ORDER, Row
from namesakes.records import EntitySummary
from namesakes.store import Store

_RUNS = 5


def mention_rows(store: Store, entity: str, limit: int, skip: int = 0) -> list[Row]:
    """By document and position."""
    return list(
        store.rows("mentions", {"entity": entity}, order=TEXT_ORDER, limit=limit, skip=skip)
    )


def spread_rows(store: Store, entity: EntitySummary, most: int) -> list[Row]:
    """All its mentions, or a few runs of them from all over the collection."""
    if entity.mentions <= most:
        return mention_rows(store, entity.id, most)
    skips = (run * entity.mentions // _RUNS for run in range(_RUNS))
    return [row for skip in skips for row in mention_rows(store, entity.id, most // _RUNS, skip)]
