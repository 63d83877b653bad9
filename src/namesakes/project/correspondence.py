"""Whom an entity wrote to, and who wrote to it."""

from collections import Counter
from dataclasses import dataclass

from namesakes.project.messages import ANY_ROLE
from namesakes.project.results import Results
from namesakes.records import StoredEntity


@dataclass(frozen=True, slots=True)
class Contact:
    entity: StoredEntity
    sent: int  # messages to this contact, copies included
    received: int  # from this contact


def contacts(results: Results, entity: str, limit: int | None = None) -> list[Contact]:
    """Those with the most messages first. Quoted messages do not count."""
    id, store = results.entity(entity).id, results.store
    found = store.find("mentions", ["doc"], {"entity": id, "role": ANY_ROLE, "quoted": 0})
    headers = {"doc": [doc for (doc,) in found], "role": ANY_ROLE, "quoted": 0}
    senders, recipients = set[tuple[str, str]](), set[tuple[str, str]]()
    for doc, other, role in store.find("mentions", ["doc", "entity", "role"], headers):
        (senders if role == "from" else recipients).add((doc, other))
    sent = Counter(other for doc, other in recipients if (doc, id) in senders)
    received = Counter(other for doc, other in senders if (doc, id) in recipients)
    both = sent + received
    others = sorted(both.keys() - {id}, key=lambda other: (-both[other], other))
    statuses = store.mapping("entities", "id", "status", {"id": others})
    best = [other for other in others if statuses[other] != "ignored"][:limit]
    known = results.summaries(best)
    return [Contact(known[other], sent[other], received[other]) for other in best]
