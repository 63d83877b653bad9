"""What the user said of screening's hits. A row is known by a hash, so the list is not kept."""

from collections import defaultdict

import pyarrow as pa

from namesakes._util.digests import digest
from namesakes.project.store_queries import current_ids
from namesakes.store import Store
from namesakes.store.tables import TABLES


def row_key(id: str, name: str) -> str:
    """With the name, as two lists may number their rows alike."""
    return digest(id, name)


def verdicts(store: Store) -> dict[str, dict[str, bool]]:
    """By the key of each row, whether each entity was accepted."""
    rows = list(store.find("verdicts", ["key", "entity", "accepted"], order=["accepted"]))
    current = current_ids(store, (entity for _, entity, _ in rows))
    found: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for key, entity, accepted in rows:  # of two that have merged since, the accepted one decides
        found[key][current[entity]] = bool(accepted)
    return dict(found)


def record(store: Store, key: str, entity: str, accepted: bool | None) -> None:
    """While writing. None takes a verdict back."""
    judged = current_ids(store, (id for (id,) in store.find("verdicts", ["entity"], {"key": key})))
    store.delete("verdicts", {"key": key, "entity": [id for id in judged if judged[id] == entity]})
    if accepted is not None:
        row = {"key": key, "entity": entity, "accepted": int(accepted)}
        store.insert("verdicts", pa.Table.from_pylist([row], TABLES["verdicts"].schema))
