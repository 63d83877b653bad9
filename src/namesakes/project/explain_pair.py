"""Why two mentions were joined or kept apart, from the chains that the project stores."""

from dataclasses import dataclass, field
from math import log

import pyarrow as pa

from namesakes._util.arrow import among
from namesakes.analysis import as_evidence
from namesakes.cluster import Settings
from namesakes.cluster.explanation import Weighing, score_sides, shared_address
from namesakes.cluster.feature_table import FEATURES
from namesakes.cluster.pile import PILE_COLUMNS
from namesakes.entities import sample_chains
from namesakes.project.caching import until_next_run
from namesakes.project.corrected_spans import REMOVED
from namesakes.project.explain_likeness import likeness
from namesakes.project.explain_short import short_form_reasons
from namesakes.project.results import Results, Row
from namesakes.project.store_queries import packed_chains, some_chains

_MOST_MENTIONS = 500  # of an entity, from which its chains are sampled
_MOST_PACKS = 8  # that are unpacked for one side
_SAMPLED = ("entity", "lang", "chain", "pack")
_NEGLIGIBLE = 0.15  # in log-odds
_SUREST = 1 - 1e-6
_MINOR, _BEYOND = "minor evidence", "beyond this pair: other documents, rivals and links"
_REWORDED = {  # much to compare makes some overlap a matter of chance
    FEATURES["document_size"].label: "allowance for words shared by chance",
    FEATURES["neighbours_size"].label: "allowance for names shared by chance",
    FEATURES["linked_neighbours_size"].label: "allowance for linked names shared by chance",
}


@dataclass(frozen=True, slots=True)
class Explanation:
    """If they were joined, `probability` is the first mention's confidence.

    If not, it is that of their entities being one, as in the suggestions.
    """

    joined: bool
    reason: str
    points: list[str] = field(default_factory=list)  # what speaks for and against, in sentences
    probability: float | None = None
    threshold: float | None = None  # of the pair classifier, if it had a say
    evidence: dict[str, float] | None = None  # parts that add up to the probability's log-odds


def explain(results: Results, first: Row, second: Row) -> Explanation:
    """The mentions are rows of the store."""
    settings, joined = Settings.of(results.options), first["entity"] == second["entity"]
    known = round(first["confidence"], 4) if joined else _suggested(results, first, second)

    def sides(*shared: str) -> list[pa.Table]:
        return [_chains(results, mention, shared) for mention in (first, second)]

    def weigh(stage: int, chains: list[pa.Table]) -> Weighing | None:
        return score_sides(chains, settings, stage, _pile_sample(results))

    def plainly(reason: str, *points: str) -> Explanation:
        return Explanation(joined, reason, list(points), known)

    def weighed(reason: str, chains: list[pa.Table], weighing: Weighing | None) -> Explanation:
        points = list(likeness(results, (first, second), chains, weighing))
        if not weighing:
            return plainly(reason, *points)
        chance = round(weighing.probability, 4) if known is None else known
        figures = _adding_up(weighing.evidence, weighing.probability if known is None else known)
        return Explanation(joined, reason, points, chance, weighing.threshold, figures)

    if all(is_pinned(results, side) for side in (first, second)):
        return plainly("A correction decided it.")
    if first["chain"] == second["chain"]:
        return plainly("They are forms of one name in one document.")
    links = [results.entity(side["entity"]).kb for side in (first, second)]
    if settings.mode == "link" or (settings.mode == "deductive" and any(links)):
        named = " and ".join(kb or "no entry" for kb in links)
        return plainly(f"In {settings.mode} mode their links decide: {named}.")
    if reasons := short_form_reasons(results, first, second):
        return plainly(*reasons)
    if not joined:
        if not (weighing := weigh(3, wholes := sides())):
            return plainly("Their names cannot be forms of one name.")
        return weighed(_kept_apart(weighing, known), wholes, weighing)
    if address := shared_address(clusters := sides("profile")):
        return plainly(f"They share the address {address}.")
    own = sides("doc", "chain")
    if first["profile"] == second["profile"]:
        return weighed(
            "They have one name, and fit this entity's other mentions.", own, weigh(2, own)
        )
    weighing = weigh(3, clusters)
    if weighing and weighing.probability > weighing.threshold:
        reason = "Their names match, and what is written of them agrees."
    elif links[0] and first["cluster"] != second["cluster"]:
        reason = "Both fit one entry of the knowledge base."
    else:
        reason = "Each matches this entity's mentions in other documents."
    return weighed(reason, own, weighing)


@until_next_run(2)
def _pile_sample(results: Results) -> list[pa.Table]:
    return some_chains(results.store, PILE_COLUMNS)


def is_pinned(results: Results, mention: Row) -> bool:
    """Whether the user vouched for it."""
    where = {column: mention[column] for column in ("doc", "start", "end")} | {"checked": 1}
    rows = results.store.find("spans", ["pin", "lost"], where)
    return any(pin != REMOVED and not lost for pin, lost in rows)


def _chains(results: Results, mention: Row, shared: tuple[str, ...]) -> pa.Table:
    """A sample of those that have this mention's entity, and these other columns."""
    where = {column: mention[column] for column in ("entity", *shared)}
    sample = sample_chains(results.store.table("mentions", where, _SAMPLED, limit=_MOST_MENTIONS))
    sample = among(sample, "pack", sample.sort_by("chain")["pack"].unique()[:_MOST_PACKS])
    return as_evidence(pa.concat_tables(packed_chains(results.store, sample)))


def _suggested(results: Results, first: Row, second: Row) -> float | None:
    near = results.near_misses(first["entity"], by_weight=False)
    return next(
        (n.probability for n in near if second["entity"] in (n.first.id, n.second.id)), None
    )


def _adding_up(evidence: dict[str, float], probability: float) -> dict[str, float]:
    """The classifier's parts, and last what separates their sum from the probability."""
    reworded = ((_REWORDED.get(name, name), weight) for name, weight in evidence.items())
    ranked = sorted(reworded, key=lambda part: -part[1])
    parts = {name: round(weight, 1) for name, weight in ranked if abs(weight) > _NEGLIGIBLE}
    chance = min(max(probability, 1 - _SUREST), _SUREST)
    total = log(chance / (1 - chance))
    beyond = round(total - sum(evidence.values()), 1)
    parts[_MINOR] = round(total - beyond - sum(parts.values()), 1)
    return {name: weight for name, weight in (parts | {_BEYOND: beyond}).items() if weight}


def _kept_apart(weighing: Weighing, suggested: float | None) -> str:
    if (suggested or weighing.probability) <= weighing.threshold:
        return "There is too little evidence that they are one."
    if weighing.conflict:
        return f"They are alike, but this rules a merge out: {weighing.conflict}."
    return "They are alike, but another entity fits as well or better, so this is yours to decide."
