"""Takes what only removed documents had out of the corrections, and out of what `--web` fetched."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import without
from namesakes.entities.names import entry_name, one_line
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of
from namesakes.project.corrected_spans import SPANS, placed, span_rows
from namesakes.project.correction_log import Correction, Pin, pins_of, read_log
from namesakes.project.store_queries import whole_documents
from namesakes.runs.intake import Intake
from namesakes.store import Store
from namesakes.store.tables import unpack
from namesakes.work import Shards, read_shard

REMOVED_NAME = "(a removed name)"


def without_documents(
    store: Store, log: list[Correction], intake: Intake, kbs: Sequence[KnowledgeBase]
) -> tuple[list[Correction], pa.Table]:
    """The log, and the spans to add for entities that outlive all their corrected mentions."""
    removed = pa.array(intake.removed, pa.string())
    where = {"doc": removed.to_pylist() if log else []}
    touched = {number for (number,) in store.find("spans", ["correction"], where)}
    kept, anchors = [], [SPANS.empty_table()]
    for correction in log:
        if correction.number not in touched:
            kept.append(correction)
            continue
        spans = store.table("spans", {"correction": correction.number})
        staying = without(spans, "doc", removed)
        own = [_anchors(store, correction, pin, staying, intake) for pin in correction.pins]
        staying = pa.concat_tables([staying, *own])
        anchors += own
        if len(staying) or correction.rule:
            kept.append(_reduced(correction, staying, kbs))
    return kept, pa.concat_tables(anchors)


def private_names(store: Store, log: Sequence[Correction], intake: Intake, new: Shards) -> set[str]:
    """The chosen names and never-a-name strings that only the removed documents have."""
    where = {"doc": sorted(intake.removed) if log else []}
    written = (t for table in ("mentions", "spans") for (t,) in store.find(table, ["text"], where))
    strings = {c.rule.text for c in log if c.rule and not c.rule.pattern}
    chosen = {pin.name for pin in pins_of(log).values() if pin.name}
    names = (chosen | strings).intersection(map(one_line, written))
    for row in whole_documents(store, intake.removed) if strings else ():
        names |= _occurring(strings, row["text"])
    gone = intake.gone
    staying = chain(
        (text for shard in new for text in read_shard(shard)["text"].to_pylist()),
        (row["text"] for row in whole_documents(store) if row["doc"] not in gone),
    )
    while names and (text := next(staying, None)):
        names -= _occurring(names, text)
    return names


def _occurring(names: set[str], text: str) -> set[str]:
    line = one_line(text)
    return {name for name in names if name in line}


def without_names(correction: Correction, names: set[str]) -> Correction:
    """It no longer gives an entity one of these names, nor has a rule for one."""
    return replace(
        correction,
        names=[REMOVED_NAME if name in names else name for name in correction.names],
        pins=[replace(pin, name=None) if pin.name in names else pin for pin in correction.pins],
        rule=None if correction.rule and correction.rule.text in names else correction.rule,
    )


def _anchors(
    store: Store, correction: Correction, pin: Pin, staying: pa.Table, intake: Intake
) -> pa.Table:
    """Spans on an entity's later mentions, if its name, kind or link would lose all its own."""
    chosen = pin.name or pin.kind or pin.fixed or pin.ignored
    if not chosen or pc.any(pc.equal(placed(staying)["pin"], pin.label)).as_py():
        return SPANS.empty_table()
    holders = [id for (id,) in store.find("entities", ["id"], {"pin": pin.label})]
    gone = pa.array(intake.gone, pa.string())
    rest = without(store.table("mentions", {"entity": holders}), "doc", gone)
    labels, unchecked = (pa.repeat(value, len(rest)) for value in (pin.label, 0))
    return span_rows(rest, correction.number, labels, unchecked)


def _reduced(correction: Correction, staying: pa.Table, kbs: Sequence[KnowledgeBase]) -> Correction:
    """A correction with only the entities and names that its remaining spans still have."""
    written = set(map(one_line, staying["text"].unique().to_pylist()))
    labels, sources = (set(staying[column].unique().to_pylist()) for column in ("pin", "entity"))
    held = {
        id: pin
        for id, pin in zip(correction.entities, correction.pins, strict=False)
        if pin.label in labels
    }
    entries = entries_of([pin.kb for pin in held.values() if pin.kb], kbs).values()
    known = {*written, *(pin.name for pin in held.values())}
    known |= {name for entry in entries for name in (entry.name, entry_name(entry))}
    names = [
        name if name in known or correction.rule else REMOVED_NAME for name in correction.names
    ]
    others = [id for id in correction.entities[len(correction.pins) :] if id in sources]
    return replace(
        correction,
        names=names,
        entities=[*held, *others],
        pins=list(held.values()),
        before={id: label for id, label in correction.before.items() if id in {*sources, *held}},
    )


def fetched_without_documents(store: Store, fetched: Path, intake: Intake) -> str:
    """The name of a knowledge base beside `fetched`, with what the other documents may mean."""
    from namesakes.kb.web.pruning import pruned

    removed = pa.array(intake.removed, pa.string())
    ids, names = set(), set()
    for (data,) in store.find("chains", ["data"]):
        chains = without(unpack(data, ["doc", "name", "candidates"]), "doc", removed)
        ids.update(pc.list_flatten(chains["candidates"]).to_pylist())
        names.update(chains["name"].to_pylist())
    mentions = without(store.table("mentions", columns=["doc", "entity"]), "doc", removed)
    ids.update(mentions["entity"].unique().to_pylist())
    spans = without(store.table("spans", columns=["doc", "pin"]), "doc", removed)
    labels = set(spans["pin"].unique().to_pylist())
    ids |= {pin.kb for label, pin in pins_of(read_log(store)).items() if label in labels}
    return pruned(KnowledgeBase(fetched), ids, sorted(names)).folder.name


def empty_web_cache(cache: Path, fetched: str | None) -> None:
    """Delete the site's answers, which hold every name asked, and all but the pages in use."""
    for path in cache.glob("*"):
        if not path.is_dir():
            path.unlink()
        elif path.name != fetched:
            shutil.rmtree(path)
