"""Takes what only removed documents had out of the corrections, and out of what `--web` fetched."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import among, without
from namesakes.entities.names import entry_name, one_line
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of
from namesakes.project.corrected_spans import SPANS, placed, span_rows
from namesakes.project.correction_log import Correction, Pin, pins_of, read_log
from namesakes.runs.intake import Intake
from namesakes.store import Store
from namesakes.store.tables import unpack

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
            kept.append(_reduced(correction, staying, among(spans, "doc", removed), kbs))
    return kept, pa.concat_tables(anchors)


def _anchors(
    store: Store, correction: Correction, pin: Pin, staying: pa.Table, intake: Intake
) -> pa.Table:
    """A name, kind or link that was chosen passes to the mentions that its entity has gained."""
    chosen = pin.name or pin.kind or pin.fixed or pin.ignored
    if not chosen or pc.any(pc.equal(placed(staying)["pin"], pin.label)).as_py():
        return SPANS.empty_table()
    holders = [id for (id,) in store.find("entities", ["id"], {"pin": pin.label})]
    gone = pa.array(intake.gone, pa.string())
    rest = without(store.table("mentions", {"entity": holders}), "doc", gone)
    labels, unchecked = (pa.repeat(value, len(rest)) for value in (pin.label, 0))
    return span_rows(rest, correction.number, labels, unchecked)


def _reduced(
    correction: Correction, staying: pa.Table, going: pa.Table, kbs: Sequence[KnowledgeBase]
) -> Correction:
    """With only the entities and names that its other spans bear out. A rule keeps its words."""
    written, lost = (set(map(one_line, t["text"].unique().to_pylist())) for t in (staying, going))
    labels, sources = (set(staying[column].unique().to_pylist()) for column in ("pin", "entity"))
    held = {
        id: replace(pin, name=None) if pin.name in lost - written else pin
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
