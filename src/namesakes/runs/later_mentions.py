"""The mentions that a run puts in corrected entities, and that no correction holds.

They can be doubted. And a split or a keep-apart teaches that a name which only one side has is not
the other's.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, among, matching, with_columns
from namesakes.project.corrected_spans import UNSEEN
from namesakes.project.correction_log import KEEPING_APART, Correction, last_heirs
from namesakes.text.normalize import has_han, name_key, tokens

Lessons = Mapping[tuple[str, str], str]
"""For an entity and the key of a name, the entity that it was kept apart from and that has it."""


def lessons(log: Sequence[Correction], spans: pa.Table, entities: Mapping[int, str]) -> Lessons:
    """What the splits and keep-aparts teach. `entities` has the entity of each pin in force."""
    heirs, apart = last_heirs(log), set()
    for correction in log:
        if correction.action in KEEPING_APART and len(correction.pins) == 2:
            first, second = (heirs[pin.label] for pin in correction.pins)
            if first != second and entities.keys() >= {first, second}:
                apart |= {(first, second), (second, first)}
    names = defaultdict(set)
    sides = among(spans, "pin", pa.array({label for label, _ in apart}, pa.int64()))
    for row in sides.group_by(["pin", "text"]).aggregate([]).to_pylist():
        names[row["pin"]].add(name_key(row["text"]))
    bearers = defaultdict(set)
    for own, other in apart:
        for key in names[other] - names[own]:
            bearers[entities[own], key].add(entities[other])
    return {lesson: min(ids) for lesson, ids in bearers.items() if len(ids) == 1}


def reconsidered(
    assignments: pa.Table, held: Lookup, chains: Lookup, lessons: Lessons, profiles: pa.Table
) -> pa.Table:
    """The assignments, with later mentions moved as their names were taught, and less sure.

    `profiles` has each corrected `entity`, and the `confidence` of its profile in its cluster.
    """
    free = among(assignments, "entity", profiles["entity"])
    free = free.filter(matching(free, held(free), "mention")["mention"].is_null())
    most = matching(free, profiles, "entity")["confidence"]
    free = with_columns(free, confidence=pc.min_element_wise(free["confidence"], most))
    changed = pa.concat_tables([_taught(free, chains, lessons), free])
    changed = matching(assignments, changed, "mention")
    columns = {
        name: changed[name].fill_null(assignments[name]) for name in ("entity", "confidence")
    }
    return with_columns(assignments, **columns)


def _taught(mentions: pa.Table, chains: Lookup, lessons: Lessons) -> pa.Table:
    """The mentions that a lesson moves. A person's short name follows its chain's fullest."""
    mentions = among(mentions, "entity", pa.array({id for id, _ in lessons}, pa.string()))
    chain = matching(mentions, chains(mentions), "chain")
    columns = mentions["entity"], mentions["text"], chain["names"], chain["kind"]
    entities = []
    for entity, text, names, kind in zip(*(c.to_pylist() for c in columns), strict=True):
        is_short = kind == "person" and len(tokens(text)) == 1 and not has_han(text)
        entities.append(lessons.get((entity, name_key(names[0] if is_short else text))))
    unsure = pc.min_element_wise(mentions["confidence"], pa.scalar(UNSEEN, pa.float32()))
    moved = with_columns(mentions, entity=pa.array(entities, pa.string()), confidence=unsure)
    return moved.filter(moved["entity"].is_valid())
