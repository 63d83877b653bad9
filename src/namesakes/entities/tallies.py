"""Counts an entity's mentions, and picks the few chains that stand for it however large it is."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, among, distinct, matching, places, sorted_by, with_columns
from namesakes.entities.counts import counts

CHAIN_COLUMNS = ("chain", "lang", "mentions", "names", "kind", "roles", "qualifiers", "quotes")

SAMPLE = 16  # chains of an entity in each language

Row = dict[str, Any]


@dataclass(slots=True)
class Tally:
    id: str
    counts: Row  # the counted fields of ENTITIES
    doubt: float
    open_doubt: float  # of a corrected entity: that of the mentions which nobody has checked
    chains: list[Row]


def sample_chains(mentions: pa.Table, owner: str = "entity") -> pa.Table:
    """A sample of each owner's chains in each language, by hash, with its `size` in chains."""
    chains = distinct(mentions.select([owner, "lang", "chain", "pack"]), owner, "lang", "chain")
    chains = chains.append_column("size", pa.array(places(chains, owner)[1]))
    return chains.filter(places(chains, owner, "lang")[0] < SAMPLE)


def sample_of_all_names(mentions: pa.Table, owner: str, profiles: Sequence[int] = ()) -> pa.Table:
    """As `sample_chains`, with a chain for each name and for each of these profiles, too."""
    mentions, sample = sorted_by(mentions, "chain"), sample_chains(mentions, owner)
    wanted = among(mentions, "profile", pa.array(profiles, pa.int64()))
    more = pa.concat_tables([distinct(mentions, owner, "text"), distinct(wanted, "profile")])
    more = with_columns(more, size=matching(more, sample, owner)["size"])
    return distinct(pa.concat_tables([sample, more.select(sample.column_names)]), owner, "chain")


def tallies(mentions: pa.Table, chains: Lookup, corrected: Container[str]) -> list[Tally]:
    """A tally for each entity of some ASSIGNMENTS. A corrected one may hold part of a chain."""
    sample = sample_chains(mentions)
    sampled = defaultdict(list)
    rows = matching(sample, chains(sample), "chain").select(CHAIN_COLUMNS).to_pylist()
    for entity, chain in zip(sample["entity"].to_pylist(), rows, strict=True):
        sampled[entity].append(chain)
    if ids := [id for id in sampled if id in corrected]:
        kept = among(among(mentions, "chain", sample["chain"]), "entity", pa.array(ids))
        _trim({id: sampled[id] for id in ids}, kept)

    own = among(mentions, "entity", pa.array(ids, pa.string()))
    unchecked = counts(own.filter(pc.less(own["confidence"], 1))) if ids else {}
    return [
        Tally(id, its, _doubt(its), _doubt(unchecked[id]) if id in unchecked else 0.0, sampled[id])
        for id, its in counts(mentions).items()
    ]


def _doubt(counted: Row) -> float:
    return float(round((1 - counted["confidence"]) * log2(1 + counted["document_count"]), 4))


def _trim(sampled: dict[str, list[Row]], mentions: pa.Table) -> None:
    """Drop the names, quotes and roles of mentions that a correction took out of the entity."""
    texts: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for row in mentions.select(["entity", "chain", "start", "text"]).to_pylist():
        texts[row["entity"], row["chain"]][row["start"]] = row["text"]
    for entity, chains in sampled.items():
        for chain in chains:
            own = texts[entity, chain["chain"]]
            if len(own) < chain["mentions"]:
                if chain["quotes"][0]["start"] not in own:
                    chain.update(roles=[], qualifiers=[])
                bare = {"start": min(own), "text": own[min(own)], "quotation": own[min(own)]}
                chain["quotes"] = [q for q in chain["quotes"] if q["start"] in own] or [bare]
                chain["names"] = sorted(set(own.values()))
