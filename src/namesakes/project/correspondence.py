"""Whom an entity wrote to, and who wrote to it."""

from collections import Counter
from dataclasses import dataclass

from namesakes.project.messages import ANY_ROLE, messages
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
    sent, received = Counter[str](), Counter[str]()
    for message in messages(store, {doc for (doc,) in found}):
        senders = {it.entity for it in message.senders}
        recipients = {it.entity for it in message.recipients}
        if id in senders:
            sent.update(recipients - {id})
        if id in recipients:
            received.update(senders - {id})
    both = sent + received
    best = sorted(both, key=lambda other: (-both[other], other))[:limit]
    known = results.summaries(best)
    return [Contact(known[other], sent[other], received[other]) for other in best]
