"""A bounded sample of an entity's mentions, however many it has."""

from namesakes.entities.names import one_line
from namesakes.project.results import TEXT_ORDER, Row
from namesakes.records import EntitySummary
from namesakes.store import Store

_RUNS = 5


def mention_rows(
    store: Store, entity: str, limit: int, skip: int = 0, alias: str = ""
) -> list[Row]:
    """By document and position. With an `alias`, only those written so, which reads them all."""
    where: Row = {"entity": entity}
    if alias:
        written = {text for (text,) in store.find("mentions", ["text"], where)}
        where["text"] = [text for text in written if one_line(text) == alias]
    return list(store.rows("mentions", where, order=TEXT_ORDER, limit=limit, skip=skip))


def spread_rows(store: Store, entity: EntitySummary, most: int) -> list[Row]:
    """All its mentions, or a few runs of them from all over the collection."""
    if entity.mentions <= most:
        return mention_rows(store, entity.id, most)
    skips = (run * entity.mentions // _RUNS for run in range(_RUNS))
    return [row for skip in skips for row in mention_rows(store, entity.id, most // _RUNS, skip)]
