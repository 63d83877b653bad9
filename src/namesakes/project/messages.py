"""Who sent and who received each message. The mentions say so, and follow corrections."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from namesakes._util.batches import batches
from namesakes.records import Correspondent, Message
from namesakes.store import Store

ANY_ROLE = slice("", "~")
_BATCH = 5000


def messages(store: Store, docs: Iterable[str] | None = None) -> Iterator[Message]:
    """Of these documents or of all, by id, those whose own header names anyone."""
    where: dict[str, Any] = {"role": ANY_ROLE, "quoted": 0}
    if docs is not None:
        where["doc"] = sorted(docs)
    found = store.find("mentions", ["doc", "entity", "address", "role"], where, ["doc", "start"])
    for doc, named in groupby(_named(store, found), itemgetter(0)):
        people = {(it.entity, it.role): it for _, it in named}.values()
        senders = tuple(it for it in people if it.role == "from")
        yield Message(doc, senders, tuple(it for it in people if it.role != "from"))


def _named(store: Store, rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[str, Correspondent]]:
    for some in batches(rows, _BATCH):
        known = store.find("entities", ["id", "name", "status"], {"id": [row[1] for row in some]})
        names = {id: name for id, name, status in known if status != "ignored"}
        for doc, id, address, role in some:
            if id in names:
                yield doc, Correspondent(id, names[id], address, role)
