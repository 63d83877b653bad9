"""The end of stage 4. Clusters that elect one entry become one entity, if their names allow it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import matching, places, sorted_by, with_columns
from namesakes.cluster.full_names import Names, incompatible, is_address, united
from namesakes.cluster.profiles import name_of
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import unqualified
from namesakes.names.matcher import is_full
from namesakes.names.parse import ParsedName, parse_name
from namesakes.options import Settings
from namesakes.text.normalize import has_han

CLAIMING_COLUMNS = ["profile", "size", "personal", "full_names", "held", "pin"]
_OWN_NAME = Source.TITLE | Source.ALIAS | Source.ANCHOR | Source.DISAMBIGUATION | Source.UNQUALIFIED
_DOUBTFUL = 0.5  # the most confidence in a cluster that was refused its entry


@dataclass(slots=True)
class _Claimant:
    names: Names = ()
    size: int = 0
    people: float = 0
    strength: float = 0  # its chains' confidences, summed
    standing: int = 0  # 1 if it has the entry from an earlier run, and 2 if the user placed it


def claims_of(placements: pa.Table, profiles: pa.Table) -> pa.Table:
    """The placements that have a link, with their profiles' CLAIMING_COLUMNS."""
    linked = placements.filter(placements["kb"].is_valid())
    own = matching(linked, profiles.select(CLAIMING_COLUMNS), "profile")
    return with_columns(own, **{name: linked[name] for name in ("cluster", "kb", "confidence")})


def as_corrected(placements: pa.Table, fixed: pa.Table) -> pa.Table:
    """The placements, in which each `pin` whose link the user fixed has that `kb`."""
    own = matching(placements, fixed, "pin")
    return with_columns(
        placements, kb=pc.if_else(own["pin"].is_valid(), own["kb"], placements["kb"])
    )


def _aliases(
    id: str, written: Sequence[ParsedName], kind: str | None, kbs: Sequence[KnowledgeBase]
) -> Names:
    """An entry's full names, with those of the written ones that its index lists for it."""
    found = []
    for kb in kbs:
        if (row := kb.rows([id]).get(id)) is None:
            continue
        entry = kb.entries([row])[row]
        listed = map(unqualified, [entry.name, *entry.labels.values(), *entry.aliases])
        found += [parse_name(text, "zh" if has_han(text) else "en") for text in listed]
        for name, hits in zip(written, kb.lookup([name.key for name in written]), strict=True):
            found += [name] * any(hit.row == row and hit.sources & _OWN_NAME for hit in hits)
    return united((), [name for name in found if is_full(name, kind) and not is_address(name)])


def _refused(id: str, claimants: dict[int, _Claimant], kbs: Sequence[KnowledgeBase]) -> list[int]:
    """The clusters whose names conflict with those of a stronger claimant."""
    ranked = sorted(claimants.items(), key=lambda it: (-it[1].standing, -it[1].strength, it[0]))
    leader, refused = ranked[0][1], []
    kind = "person" if 2 * leader.people >= leader.size else None
    names, aliases = leader.names, None
    for cluster, claimant in ranked[1:]:
        if incompatible(names, claimant.names, kind):
            if aliases is None:
                aliases = _aliases(id, [name for _, it in ranked for name in it.names], kind, kbs)
            if incompatible(names, claimant.names, kind, aliases):
                refused.append(cluster)
                continue
        names = united(names, claimant.names)
    return refused


def refused_clusters(
    claimed: pa.Table, settings: Settings, kbs: Sequence[KnowledgeBase]
) -> pa.Table:
    """Each `cluster` that cannot have its entry, from all the claims on some entries.

    In the modes in which links are final, there are none.
    """
    claimed = sorted_by(claimed, "kb", "profile")
    contested = claimed.filter((places(claimed, "kb")[1] > 1) & (settings.mode == "inductive"))
    entries: dict[str, dict[int, _Claimant]] = defaultdict(lambda: defaultdict(_Claimant))
    for row in contested.to_pylist():
        claimant = entries[row["kb"]][row["cluster"]]
        claimant.names = united(claimant.names, list(map(name_of, row["full_names"])))
        claimant.size += row["size"]
        claimant.people += row["size"] * row["personal"]
        claimant.strength += row["size"] * row["confidence"]
        standing = 2 if row["pin"] is not None else int(row["held"] == row["kb"])
        claimant.standing = max(claimant.standing, standing)
    refused = [cluster for id, its in entries.items() for cluster in _refused(id, its, kbs)]
    return pa.table({"cluster": pa.array(refused, pa.int64())})


def without_refused(placements: pa.Table, refused: pa.Table) -> pa.Table:
    """The placements, in which those clusters are NIL."""
    lost = pc.is_in(placements["cluster"], refused["cluster"].combine_chunks())
    confidence = placements["confidence"]
    doubtful = pc.min_element_wise(confidence, pa.scalar(_DOUBTFUL, confidence.type))
    kb = pc.if_else(lost, None, placements["kb"])
    return with_columns(placements, kb=kb, confidence=pc.if_else(lost, doubtful, confidence))
