"""Why two mentions were joined or kept apart, from the chains that the project stores."""

from typing import NamedTuple

import pyarrow as pa

from namesakes._util.arrow import among
from namesakes.analysis import as_evidence
from namesakes.cluster import Settings
from namesakes.cluster.explanation import Weighing, score_sides, shared_address
from namesakes.cluster.pile import PILE_COLUMNS
from namesakes.entities import sample_chains
from namesakes.project.corrected_spans import REMOVED
from namesakes.project.explain_short import short_form_reason
from namesakes.project.results import Results, Row
from namesakes.project.store_queries import packed_chains, some_chains

_MOST_MENTIONS = 500  # of an entity, from which its chains are sampled
_MOST_PACKS = 8  # that are unpacked for one side
_SAMPLED = ("entity", "lang", "chain", "pack")


class Explanation(NamedTuple):
    joined: bool
    reason: str
    weighing: Weighing | None = None


def explain(results: Results, first: Row, second: Row) -> Explanation:
    """The mentions are rows of the store."""
    settings, joined = Settings.of(results.options), first["entity"] == second["entity"]

    def chains(mention: Row, *shared: str) -> pa.Table:
        """A sample of those that have this mention's entity, and these other columns."""
        where = {column: mention[column] for column in ("entity", *shared)}
        sample = sample_chains(
            results.store.table("mentions", where, _SAMPLED, limit=_MOST_MENTIONS)
        )
        sample = among(sample, "pack", sample.sort_by("chain")["pack"].unique()[:_MOST_PACKS])
        return as_evidence(pa.concat_tables(packed_chains(results.store, sample)))

    def weigh(stage: int, *shared: str) -> Weighing | None:
        sides = [chains(side, *shared) for side in (first, second)]
        return score_sides(sides, settings, stage, some_chains(results.store, PILE_COLUMNS))

    if all(is_pinned(results, side) for side in (first, second)):
        return Explanation(joined, "A correction decided it.")
    if first["chain"] == second["chain"]:
        return Explanation(joined, "They are forms of one name in one document.")
    links = [results.entity(side["entity"]).kb for side in (first, second)]
    if settings.mode == "link" or (settings.mode == "deductive" and any(links)):
        named = " and ".join(kb or "no entry" for kb in links)
        return Explanation(joined, f"In {settings.mode} mode their links decide: {named}.")
    if reason := short_form_reason(results, first, second):
        return Explanation(joined, reason)
    if not joined:
        return _kept_apart(weigh(3))
    if address := shared_address([chains(side, "profile") for side in (first, second)]):
        return Explanation(True, f"They share the address {address}.")
    if first["profile"] == second["profile"]:
        reason = "Stage 2 joined them: one name, in a cluster whose contexts agree on the whole."
        return Explanation(True, reason, weigh(2, "doc", "chain"))
    weighing = weigh(3, "profile")
    if weighing and weighing.probability > weighing.threshold:
        return Explanation(True, "Stage 3 merged their clusters, by name and context.", weighing)
    if links[0] and first["cluster"] != second["cluster"]:
        return Explanation(True, f"In stage 4 both clusters voted for the entry {links[0]}.")
    return Explanation(True, "Stage 3 merged both their clusters with a third.", weighing)


def is_pinned(results: Results, mention: Row) -> bool:
    """Whether the user vouched for it."""
    where = {column: mention[column] for column in ("doc", "start", "end")} | {"checked": 1}
    rows = results.store.find("spans", ["pin", "lost"], where)
    return any(pin != REMOVED and not lost for pin, lost in rows)


def _kept_apart(weighing: Weighing | None) -> Explanation:
    if not weighing:
        reason = "Their names cannot be forms of one name."
    elif weighing.probability <= weighing.threshold:
        reason = "There is too little evidence that they are one."
    elif weighing.conflict:
        reason = f"Stage 3 found them alike, but their clusters conflict: {weighing.conflict}."
    else:
        reason = "Their clusters are alike as they stand, but each had likelier partners."
    return Explanation(False, reason, weighing)
