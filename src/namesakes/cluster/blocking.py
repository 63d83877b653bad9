"""Blocking: the candidate pairs of profiles for stage 3, a bounded number for each."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cpdist
from xxhash import xxh3_64_intdigest

from namesakes._util.arrow import MIX, encode
from namesakes._util.ragged import Ints, offsets_of, owners, ranks, runs, spread
from namesakes.cluster.addresses import owners_names, spells
from namesakes.cluster.full_names import is_address
from namesakes.cluster.profiles import NIL, Pairs, Profiles, name_of
from namesakes.names.keys import blocking_keys
from namesakes.names.parse import ParsedName
from namesakes.options import Settings

LARGEST = 8  # a profile meets this many others under each key, the largest of each form first
ALIKE = 2  # and in a fuller block, this many of those that share each of its clues
CLUES = {"neighbours": 4, "near": 3, "document": 3, "qualifiers": 1, "phrases": 1}
OFFICE, _OFFICE_WORDS = "(office)", 3  # the `spelling` of an office's keys, and their number
# The flags of a row's `role`. SPELLED: the address spells the name. THING: it is no person's.
QUERY, INDEXED, GUESSED, BY_LINK, HELD, BY_ADDRESS, SPELLED, THING = (1 << bit for bit in range(8))
# Per cent, of a guessed spelling and one that is worth scoring: of a word, and of two.
LIKENESS, _LIKENESS_OF_TWO = 66, 72

# A row for each blocking key of each form of a profile.
BLOCK_INDEX = pa.schema(
    [
        ("key", pa.uint64()),
        ("role", pa.uint8()),
        ("spelling", pa.string()),  # as in `Key`
        ("profile", pa.int64()),
        ("slot", pa.int8()),  # which of the profile's forms
        ("form", pa.string()),
        ("size", pa.int64()),
        ("clues", pa.list_(pa.uint32(), sum(CLUES.values()))),  # its most telling evidence, or 0
    ]
)
_KEYS = pa.schema(list(BLOCK_INDEX)[:3])
PAIRS = pa.schema(
    [
        ("profile", pa.int64()),
        ("other", pa.int64()),
        ("slot", pa.int8()),
        ("other_slot", pa.int8()),
        ("addressed", pa.bool_()),  # whether they share a personal address
    ]
)


class _Postings(NamedTuple):
    """Items under blocking keys. An item numbers a form of a profile, larger profiles first."""

    key: NDArray[np.uint64]
    item: Ints
    row: Ints  # of the block index

    def take(self, chosen: NDArray[np.bool_] | Ints) -> "_Postings":
        return _Postings(self.key[chosen], self.item[chosen], self.row[chosen])


def _name_keys(profiles: Profiles) -> pa.Table:
    """The key, role and spelling of each form's blocking keys, with its `item` in the bags."""
    sizes, hashes, roles, spellings = [], [], bytearray(), []
    bags = profiles.bags["forms"]
    uses, forms = np.unique(2 * bags.items + profiles.are_things[bags.owners], return_inverse=True)
    for form, is_thing in (divmod(use, 2) for use in uses.tolist()):
        name = profiles.names[form]
        keys = dict.fromkeys([] if is_address(name) else blocking_keys(name, not is_thing))
        sizes.append(len(keys))
        guessed = GUESSED * name.han
        for text, query, indexed, spelling in keys:
            hashes.append(xxh3_64_intdigest(text.encode()))
            roles.append(QUERY * query + INDEXED * indexed + guessed * bool(spelling))
            spellings.append(spelling)
    starts = offsets_of(sizes)
    items, at = spread(starts[forms], np.diff(starts)[forms])
    keyed = pa.table([hashes, np.array(roles, np.uint8), spellings], schema=_KEYS)
    return keyed.take(at).append_column("item", pa.array(items))


def _address_role(address: str, name: ParsedName) -> int:
    return QUERY | INDEXED | BY_ADDRESS | SPELLED * spells(address, name)


def _main_items(profiles: Profiles) -> Ints:
    """The place of each profile's main form in the bags of forms."""
    forms = profiles.bags["forms"]
    return np.flatnonzero(forms.items == profiles.main_form[forms.owners])


def _office_keys(profiles: Profiles) -> pa.Table:
    """As `_name_keys`, for a country and a word of an office, which no transliteration distorts."""
    roles, countries = (
        profiles.bags["roles"].heaviest(_OFFICE_WORDS),
        profiles.bags["nationalities"],
    )
    known = (countries.totals > 0)[roles.owners]
    rows = roles.owners[known]
    hashes = countries.first[0][rows].astype(np.uint64) * MIX + roles.items[known]
    flags = np.full(len(rows), QUERY | INDEXED, np.uint8)
    keyed = pa.table([hashes, flags, [OFFICE] * len(rows)], schema=_KEYS)
    return keyed.append_column("item", pa.array(_main_items(profiles)[rows]))


def _label_keys(profiles: Profiles, bag: str, role: Callable[[str, ParsedName], int]) -> pa.Table:
    """As `_name_keys`, with a key for each label in a bag, on its profile's main form."""
    forms, bags = profiles.bags["forms"], profiles.bags[bag]
    labels = np.array(bags.labels, object)[bags.items]
    items, labels = _main_items(profiles)[bags.owners][labels != NIL], labels[labels != NIL]
    hashes = [xxh3_64_intdigest(f"{bag} {label}".encode()) for label in labels]
    roles = list(map(role, labels, (profiles.names[form] for form in forms.items[items])))
    keyed = pa.table([hashes, roles, [""] * len(hashes)], schema=_KEYS)
    return keyed.append_column("item", pa.array(items))


def _clues(profiles: Profiles) -> NDArray[np.uint32]:
    columns = []
    for number, (bag, count) in enumerate(CLUES.items()):
        best = profiles.bags[bag].heaviest(count)
        columns.append(np.zeros((len(profiles), count), np.uint32))
        columns[-1][best.owners, ranks(best.offsets)] = best.items + np.uint32(number)
    return np.hstack(columns)


def block_index(profiles: Profiles, settings: Settings, flags: int = 0) -> pa.Table:
    """The BLOCK_INDEX of the profiles' names, offices and addresses.

    The entries that they vote for are listed too. They pair nothing, but lead to stored entities.
    """
    if settings.mode == "link":
        return BLOCK_INDEX.empty_table()
    found = [
        _name_keys(profiles),
        _office_keys(profiles),
        _label_keys(profiles, "addresses", _address_role),
        _label_keys(profiles, "votes", lambda *_: BY_LINK),
    ]
    keys, roles, spellings, items = pa.concat_tables(found).columns
    forms, items = profiles.bags["forms"], items.to_numpy()
    rows, clues = forms.owners[items], _clues(profiles)
    columns = [
        keys,
        roles.to_numpy() | np.uint8(flags) | np.uint8(THING) * profiles.are_things[rows],
        spellings,
        profiles.profile[rows],
        ranks(forms.offsets)[items],
        pa.array(forms.labels, pa.string()).take(forms.items[items]),
        profiles.size[rows],
        pa.FixedSizeListArray.from_arrays(clues[rows].ravel(), clues.shape[1]),
    ]
    return pa.table(columns, schema=BLOCK_INDEX)


def _distinct(codes: Ints) -> Ints:
    codes.sort()
    return codes[runs(codes)[:-1]]


def _join(
    queries: _Postings, indexed: _Postings, limit: int, index: pa.Table
) -> tuple[Ints, NDArray[np.bool_]]:
    """Codes of the pairs of items that share a key, and which queries had over `limit` hits.

    The hits are the first of each key's postings, in the order given.
    """
    indexed = indexed.take(np.argsort(indexed.key, kind="stable"))
    order = np.argsort(queries.key)
    starts, ends = np.zeros((2, len(order)), np.int64)
    starts[order] = indexed.key.searchsorted(queries.key[order], "left")
    ends[order] = indexed.key.searchsorted(queries.key[order], "right")
    whose, at = spread(starts, np.minimum(ends - starts, limit))
    kept = _are_plausible(queries.row[whose], indexed.row[at], index)
    asking, found = queries.item[whose[kept]], indexed.item[at[kept]]
    return _distinct(asking << 32 | found), ends - starts > limit


def _forms_in_turn(postings: _Postings, index: pa.Table) -> _Postings:
    """The largest under each form first, so that the parts of one name crowd out no other."""
    forms = encode(index["form"].take(postings.row).combine_chunks())[0]
    order = np.lexsort([postings.item, forms, postings.key])
    postings, turns = postings.take(order), ranks(runs(postings.key[order], forms[order]))
    return postings.take(np.lexsort([postings.item, turns]))


def _are_plausible(asking: Ints, found: Ints, index: pa.Table) -> NDArray[np.bool_]:
    """Which pairs of rows have no guessed spelling, or one that is like the other's real one."""
    guessed = (index["role"].to_numpy() & GUESSED > 0).astype(np.int8)
    guesses = guessed[asking] + guessed[found]
    ours, theirs = (index["spelling"].take(rows[guesses == 1]) for rows in (asking, found))
    least = np.where(pc.match_substring(ours, " "), _LIKENESS_OF_TWO, LIKENESS)
    plausible: NDArray[np.bool_] = guesses == 0
    plausible[guesses == 1] = cpdist(ours.to_numpy(), theirs.to_numpy(), scorer=ratio) >= least
    return plausible


def _with_clues(postings: _Postings, clues: NDArray[np.uint32]) -> _Postings:
    rows, columns = clues[postings.item].nonzero()
    key, item, row = postings.take(rows)
    return _Postings(key + clues[item, columns] * MIX, item, row)


def _not_all_held(
    a: _Postings, b: _Postings, held: NDArray[np.bool_]
) -> tuple[_Postings, _Postings]:
    """Both sides, less the keys that no new profile has. In a grown project that is most keys."""
    if not held.any():
        return a, b
    wanted = pa.array(np.concatenate([side.key[~held[side.item]] for side in (a, b)]))
    first, second = (side.take(np.asarray(pc.is_in(side.key, wanted))) for side in (a, b))
    return first, second


def _personal(index: pa.Table) -> pa.Table:
    """Those rows of addresses that are their owners'."""
    keys, names = index["key"].to_pylist(), list(map(name_of, index["form"].to_pylist()))
    bearers: dict[int, list[ParsedName]] = defaultdict(list)
    spelled: dict[int, list[ParsedName]] = defaultdict(list)
    for key, name, role in zip(keys, names, index["role"].to_pylist(), strict=True):
        bearers[key].append(name)
        spelled[key] += [name] * bool(role & SPELLED)
    own = {key: owners_names(its, spelled[key]) for key, its in bearers.items()}
    return index.filter([name in own[key] for key, name in zip(keys, names, strict=True)])


def candidate_rows(index: pa.Table) -> tuple[Ints, Ints]:
    """Candidate pairs as rows of a BLOCK_INDEX of whole blocks. Two held rows are no pair."""
    key, role, profile, slot, size = (
        index[name].to_numpy() for name in ("key", "role", "profile", "slot", "size")
    )
    order = np.lexsort([slot, profile, -size])
    starts = runs(profile[order], slot[order])
    items, rows = np.empty(len(index), np.int64), order[starts[:-1]]
    items[order] = owners(starts)
    postings = _Postings(key, items, np.arange(len(index)))
    queries, indexed = (postings.take(role & flag > 0) for flag in (QUERY, INDEXED))
    largest, crowded = _join(queries, _forms_in_turn(indexed, index), LARGEST, index)
    queries = queries.take(crowded)
    indexed = indexed.take(np.isin(indexed.key, queries.key))
    indexed = indexed.take(np.argsort(indexed.item, kind="stable"))
    clues = index["clues"].take(rows).combine_chunks().flatten().to_numpy()
    clues = clues.reshape(-1, sum(CLUES.values()))
    sides = _with_clues(queries, clues), _with_clues(indexed, clues)
    alike, _ = _join(*_not_all_held(*sides, held=role[rows] & HELD > 0), ALIKE + 1, index)
    first, second = rows[np.array(np.divmod(_distinct(np.concatenate([largest, alike])), 1 << 32))]
    kept = (profile[first] != profile[second]) & (role[first] & role[second] & HELD == 0)
    return first[kept], second[kept]


def _pairs(index: pa.Table, addressed: bool) -> pa.Table:
    first, second = candidate_rows(index)
    profile, slot = index["profile"].to_numpy(), index["slot"].to_numpy()
    swap = profile[first] > profile[second]
    left, right = np.where(swap, second, first), np.where(swap, first, second)
    ends = profile[left], profile[right], slot[left], slot[right]
    return pa.table([*ends, np.full(len(left), addressed)], schema=PAIRS)


def candidate_pairs(index: pa.Table) -> pa.Table:
    """The PAIRS of profiles that share a key, with the lower on the left. Some come twice."""
    by_address = index["role"].to_numpy() & BY_ADDRESS > 0
    if not by_address.any():
        return _pairs(index, addressed=False)
    named, personal = index.filter(~by_address), _personal(index.filter(by_address))
    return pa.concat_tables([_pairs(named, addressed=False), _pairs(personal, addressed=True)])


def as_pairs(profiles: Profiles, table: pa.Table) -> Pairs:
    """A table of PAIRS as indices into `profiles`, which are sorted by id, and their forms."""
    forms = profiles.bags["forms"]
    left, right = (profiles.profile.searchsorted(table[end]) for end in ("profile", "other"))
    sides = (left, table["slot"]), (right, table["other_slot"])
    keys = (forms.items[forms.offsets[rows] + slots.to_numpy()] for rows, slots in sides)
    return Pairs(left, right, *(found.astype(np.int64) for found in keys))


def as_rows(profiles: Profiles, pairs: Pairs) -> list[Ints]:
    """The first four columns of PAIRS for some pairs: the reverse of `as_pairs`."""
    forms = profiles.bags["forms"]
    codes = forms.owners << 32 | forms.items
    order = codes.argsort()
    sides = (pairs.left, pairs.left_form), (pairs.right, pairs.right_form)
    items = (order[codes.searchsorted(rows << 32 | keys, sorter=order)] for rows, keys in sides)
    slots = (ranks(forms.offsets)[found] for found in items)
    return [profiles.profile[pairs.left], profiles.profile[pairs.right], *slots]
