"""Stage 1: group chains by similar names."""

from itertools import starmap
from zlib import crc32

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from namesakes._util.arrow import encode, matching, sort_order, with_columns
from namesakes._util.ragged import offsets_of
from namesakes.cluster.evidence import distinct_rows, neighbourhood
from namesakes.cluster.features import MU
from namesakes.cluster.full_names import Texts, full_names
from namesakes.names.parse import ParsedName, parse_name, plain_key
from namesakes.resources.wordlists import table

_STEPS = np.array(sorted(range(-8, 9), key=abs))  # to the links on either side of a chain
_KEY_COLUMNS = ["name", "names", "stated", "titles", "addresses", "lang", "kind"]
_LINK_COLUMNS = ("kb", "confidence", "candidates", "probabilities", "route")


def _linked_neighbours(chains: pa.Table) -> pa.Array:
    """For each chain, hashes of the other entries that its document links to, the nearest first."""
    order = sort_order(chains, "doc", "start", "chain")
    docs = encode(chains["doc"].combine_chunks())[0][order]
    rows, ids = encode(chains["kb"].combine_chunks())
    keys = np.array([crc32(id.encode()) if id else 0 for id in ids], np.uint32)[rows][order]
    sure = np.flatnonzero((keys > 0) & (chains["confidence"].to_numpy()[order] > MU))
    places = sure.searchsorted(np.arange(len(order)))[:, None] + _STEPS
    near = np.append(sure, 0)[places.clip(-1, len(sure))]
    exists = (places >= 0) & (places < len(sure))
    kept = exists & (docs[near] == docs[:, None]) & (keys[near] != keys[:, None])
    lists = pa.ListArray.from_arrays(offsets_of(kept.sum(axis=1)), keys[near][kept])
    return lists.take(order.argsort())


def _middle_initials(name: ParsedName) -> list[str]:
    return [word.letters for word in name.words[1:-1] if len(word.text) == 1]


def _key(
    name: str, names: Texts, stated: Texts, titles: Texts, addresses: Texts, lang: str, kind: str
) -> int:
    """A hash of a name in any order, case or inflection, and of what may set its bearers apart.

    That is a middle initial, a further name, an address, and a wife's title: Mrs. John Smith.
    """
    parsed = parse_name(name, lang)
    key = plain_key(parsed)
    marks = _middle_initials(parsed)
    for text in full_names(names, stated, lang, kind) if names[1:] else ():
        words = plain_key(other := parse_name(text, lang)).split()
        marks += [word for word in words if word[1:] and word not in key.split()]
        if len(parsed.words) < 3:
            marks += _middle_initials(other)
    if " " in key:  # Mr. and Mrs. Smith are resolved together
        hers = (title for title in titles if table("genders").get(title) == "female")
        marks += [table("marital_titles").get(title, "female") for title in hers]
    return xxh3_64_intdigest(" ".join([key, *sorted({*marks, *addresses})]).encode())


def group(chains: pa.Table, links: pa.Table) -> pa.Table:
    """The chains with their links, evidence from their documents, and the `group` of the name."""
    rows, distinct = distinct_rows(*chains.select(_KEY_COLUMNS).columns)
    groups = np.fromiter(starmap(_key, distinct), np.uint64)
    chains = with_links(chains, matching(chains, links, "chain"))
    evidence = neighbourhood(chains) | {"company": chains["company"]}
    return with_columns(chains.drop_columns("company"), **evidence, group=groups[rows])


def with_links(chains: pa.Table, links: pa.Table) -> pa.Table:
    """The chains of whole documents, each with the link in its row, and its linked neighbours."""
    chains = with_columns(chains, **{column: links[column] for column in _LINK_COLUMNS})
    return with_columns(chains, company=_linked_neighbours(chains))  # as projects store them
