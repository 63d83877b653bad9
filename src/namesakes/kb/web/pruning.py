"""What was fetched, less the pages that only removed documents led to."""

from collections.abc import Collection
from dataclasses import replace

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.cached import cached_kb, version
from namesakes.kb.entry import Source
from namesakes.kb.web.entries import Harvest
from namesakes.text.normalize import name_key


def pruned(kb: KnowledgeBase, ids: Collection[str], names: Collection[str]) -> KnowledgeBase:
    """A knowledge base beside `kb`, with those of its entries that have these ids.

    It keeps what disambiguation pages list under these names.
    """
    kept = {row: entry for row, entry in enumerate(kb) if entry.id in ids}
    if len(kept) == len(kb):
        return kb
    harvest = Harvest()
    for entry in kept.values():
        harvest.entries[entry.id] = replace(entry, links=[], backlinks=[])
        harvest.links |= {(entry.id, kept[row].id) for row in entry.links if row in kept}
    for name, hits in zip(names, kb.lookup(list(map(name_key, names))), strict=True):
        rows = [hit.row for hit in hits if hit.sources & Source.DISAMBIGUATION.value]
        harvest.listed |= {(name, kept[row].id if row in kept else None) for row in rows}
    folder = kb.folder.with_name(f"kb-{version(kb.fingerprint, sorted(kept))}")
    return cached_kb(folder, harvest.content, name=kb.info["name"])
