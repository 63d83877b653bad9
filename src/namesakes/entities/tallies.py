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
_FULLEST = 3  # names of several words, each of which adds a chain
_LONG = r"[\s·]|^\p{Han}{2,4}$"

Row = dict[str, Any]


@dataclass(slots=True)
class Tally:
    id: str
    counts: Row  # the counted fields of ENTITIES
    doubt: float
    open_doubt: float  # of a corrected entity: that of the mentions which nobody has checked
    chains: list[Row]
    titles: list[tuple[str, str, int]]  # a name, a title that it has, and how often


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


def _with_fullest(sample: pa.Table, mentions: pa.Table) -> pa.Table:
    """The sample, with a chain for each of the commonest long names of an entity that it omits."""
    large = among(mentions, "entity", sample.filter(sample["size"].to_numpy() > SAMPLE)["entity"])
    long = sorted_by(large.filter(pc.match_substring_regex(large["text"], _LONG)), "chain", "pack")
    firsts = [("chain", "first"), ("pack", "first"), ([], "count_all")]
    names = long.group_by(["entity", "lang", "text"], use_threads=False).aggregate(firsts)
    names = with_columns(names, chain=names["chain_first"], pack=names["pack_first"])
    names = with_columns(names, rarity=pc.negate(names["count_all"]))
    names = sorted_by(names, "entity", "lang", "rarity", "text")
    more = names.filter(places(names, "entity", "lang")[0] < _FULLEST)
    keys = ["entity", "lang", "chain"]
    return distinct(pa.concat_tables(it.select([*keys, "pack"]) for it in (sample, more)), *keys)


def _titles(mentions: pa.Table) -> defaultdict[str, list[tuple[str, str, int]]]:
    titled = mentions.filter(mentions["title"].is_valid()).group_by(["entity", "text", "title"])
    found = defaultdict(list)
    for id, *counted in zip(
        *titled.aggregate([([], "count_all")]).to_pydict().values(), strict=True
    ):
        found[id].append(tuple(counted))
    return found


def tallies(mentions: pa.Table, chains: Lookup, corrected: Container[str]) -> list[Tally]:
    """A tally for each entity of some ASSIGNMENTS. A corrected one may hold part of a chain."""
    sample, titles = _with_fullest(sample_chains(mentions), mentions), _titles(mentions)
    sampled = defaultdict(list)
    rows = matching(sample, chains(sample), "chain").select(CHAIN_COLUMNS).to_pylist()
    for entity, chain in zip(sample["entity"].to_pylist(), rows, strict=True):
        sampled[entity].append(chain)
    if ids := [id for id in sampled if id in corrected]:
        kept = among(among(mentions, "chain", sample["chain"]), "entity", pa.array(ids))
        _trim({id: sampled[id] for id in ids}, kept)

    own = among(mentions, "entity", pa.array(ids, pa.string()))
    unchecked = counts(own.filter(pc.less(own["confidence"], 1))) if ids else {}
    open_doubts = {id: _doubt(its) for id, its in unchecked.items()}
    return [
        Tally(id, its, _doubt(its), open_doubts.get(id, 0.0), sampled[id], titles[id])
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
