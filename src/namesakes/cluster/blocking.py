"""Finds the pairs of profiles that stage 3 weighs: a bounded number for each, never all."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cpdist
from xxhash import xxh3_64_intdigest

from namesakes._util.arrow import MIX
from namesakes._util.ragged import Ints, offsets_of, owners, ranks, runs, spread
from namesakes.cluster.features import MU, Pairs
from namesakes.cluster.profiles import Profiles
from namesakes.cluster.settings import Settings
from namesakes.names.keys import meeting_keys

LARGEST = 8  # a profile meets this many of a block's largest profiles
ALIKE = 2  # and in a fuller block, this many of those that share each of its clues
CLUES = {"neighbours": 4, "near": 3, "document": 3, "qualifiers": 1, "phrases": 1}
SEEKS, SOUGHT, GUESSED, BY_LINK, HELD = 1, 2, 4, 8, 16  # the flags of a filing's `role`
_LIKENESS = 60  # per cent, of a guessed spelling and one that is worth weighing

# One form of one profile, filed under a key.
FILINGS = pa.schema(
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
_KEYS = pa.schema(list(FILINGS)[:3])
PAIRS = pa.schema(
    [("profile", pa.int64()), ("other", pa.int64()), ("slot", pa.int8()), ("other_slot", pa.int8())]
)


class _Entries(NamedTuple):
    """Items under keys. An item is one form of one profile, and those of larger ones are lower."""

    key: NDArray[np.uint64]
    item: Ints
    row: Ints  # of the filings

    def take(self, chosen: NDArray[np.bool_] | Ints) -> "_Entries":
        return _Entries(self.key[chosen], self.item[chosen], self.row[chosen])


def _name_keys(profiles: Profiles) -> pa.Table:
    """For every key of every `item` in the bags of forms, the first columns of FILINGS."""
    sizes, hashes, roles, spellings = [], [], bytearray(), []
    for name in profiles.names:
        keys = dict.fromkeys(meeting_keys(name))
        sizes.append(len(keys))
        guessed = GUESSED * name.han
        for text, seeks, sought, spelling in keys:
            hashes.append(xxh3_64_intdigest(text.encode()))
            roles.append(SEEKS * seeks + SOUGHT * sought + guessed * bool(spelling))
            spellings.append(spelling)
    starts, forms = offsets_of(sizes), profiles.bags["forms"].items
    items, at = spread(starts[forms], np.diff(starts)[forms])
    keyed = pa.table([hashes, np.array(roles, np.uint8), spellings], schema=_KEYS)
    return keyed.take(at).append_column("item", pa.array(items))


def _link_keys(profiles: Profiles) -> pa.Table:
    """The same for confident links, under which a profile's main form is filed."""
    forms, links = profiles.bags["forms"], profiles.bags["links"]
    entries, confidence = links.first
    items = np.flatnonzero(forms.items == profiles.main_form[forms.owners])
    hashes = [xxh3_64_intdigest(f"link {id}".encode()) for id in links.labels or ()]
    roles, sure = [SEEKS | SOUGHT | BY_LINK] * len(hashes), confidence > MU
    keyed = pa.table([hashes, roles, [""] * len(hashes)], schema=_KEYS)
    return keyed.take(entries[sure]).append_column("item", pa.array(items[sure]))


def _clues(profiles: Profiles) -> NDArray[np.uint32]:
    columns = []
    for number, (bag, count) in enumerate(CLUES.items()):
        best = profiles.bags[bag].heaviest(count)
        columns.append(np.zeros((len(profiles), count), np.uint32))
        columns[-1][best.owners, ranks(best.offsets)] = best.items + np.uint32(number)
    return np.hstack(columns)


def filings(profiles: Profiles, settings: Settings, flags: int = 0) -> pa.Table:
    """Each profile under the keys of its names, and under its link if that is confident."""
    if settings.mode == "link":
        return FILINGS.empty_table()
    found = [_name_keys(profiles), *([_link_keys(profiles)] if settings.link_features else [])]
    keys, roles, spellings, items = pa.concat_tables(found).columns
    forms, items = profiles.bags["forms"], items.to_numpy()
    rows, clues = forms.owners[items], _clues(profiles)
    columns = [
        keys,
        roles.to_numpy() | np.uint8(flags),
        spellings,
        profiles.profile[rows],
        ranks(forms.offsets)[items],
        pa.array(forms.labels, pa.string()).take(forms.items[items]),
        profiles.size[rows],
        pa.FixedSizeListArray.from_arrays(clues[rows].ravel(), clues.shape[1]),
    ]
    return pa.table(columns, schema=FILINGS)


def _distinct(codes: Ints) -> Ints:
    codes.sort()
    return codes[runs(codes)[:-1]]


def _join(
    seekers: _Entries, sought: _Entries, limit: int, filed: pa.Table
) -> tuple[Ints, NDArray[np.bool_]]:
    """Pairs of items under one key, each as a number; and which seekers' blocks held more."""
    sought = sought.take(np.lexsort([sought.item, sought.key]))
    order = np.argsort(seekers.key)
    starts, ends = np.zeros((2, len(order)), np.int64)
    starts[order] = sought.key.searchsorted(seekers.key[order], "left")
    ends[order] = sought.key.searchsorted(seekers.key[order], "right")
    whose, at = spread(starts, np.minimum(ends - starts, limit))
    kept = _are_plausible(seekers.row[whose], sought.row[at], filed)
    seeking, found = seekers.item[whose[kept]], sought.item[at[kept]]
    return _distinct(seeking << 32 | found), ends - starts > limit


def _are_plausible(seeking: Ints, found: Ints, filed: pa.Table) -> NDArray[np.bool_]:
    """For pairs of rows: a guess must meet a spelling that is no guess, and be at all like it."""
    guessed = (filed["role"].to_numpy() & GUESSED > 0).astype(np.int8)
    guesses = guessed[seeking] + guessed[found]
    sides = (filed["spelling"].take(rows[guesses == 1]).to_numpy() for rows in (seeking, found))
    plausible: NDArray[np.bool_] = guesses == 0
    plausible[guesses == 1] = cpdist(*sides, scorer=ratio) >= _LIKENESS
    return plausible


def _with_clues(entries: _Entries, clues: NDArray[np.uint32]) -> _Entries:
    rows, columns = clues[entries.item].nonzero()
    key, item, row = entries.take(rows)
    return _Entries(key + clues[item, columns] * MIX, item, row)


def _not_all_held(a: _Entries, b: _Entries, held: NDArray[np.bool_]) -> tuple[_Entries, _Entries]:
    """Leaves out the keys that only held items have, which in a grown project is nearly all."""
    if not held.any():
        return a, b
    wanted = pa.array(np.concatenate([side.key[~held[side.item]] for side in (a, b)]))
    first, second = (side.take(np.asarray(pc.is_in(side.key, wanted))) for side in (a, b))
    return first, second


def meetings(filed: pa.Table) -> tuple[Ints, Ints]:
    """Pairs of rows of some FILINGS, which hold all under their keys. Two held ones never meet."""
    key, role, profile, slot, size = (
        filed[name].to_numpy() for name in ("key", "role", "profile", "slot", "size")
    )
    order = np.lexsort([slot, profile, -size])
    starts = runs(profile[order], slot[order])
    items, rows = np.empty(len(filed), np.int64), order[starts[:-1]]
    items[order] = owners(starts)
    entries = _Entries(key, items, np.arange(len(filed)))
    seekers, sought = (entries.take(role & flag > 0) for flag in (SEEKS, SOUGHT))
    largest, crowded = _join(seekers, sought, LARGEST, filed)
    seekers = seekers.take(crowded)
    sought = sought.take(np.isin(sought.key, seekers.key))
    clues = filed["clues"].take(rows).combine_chunks().flatten().to_numpy()
    clues = clues.reshape(-1, sum(CLUES.values()))
    sides = _with_clues(seekers, clues), _with_clues(sought, clues)
    alike, _ = _join(*_not_all_held(*sides, held=role[rows] & HELD > 0), ALIKE + 1, filed)
    first, second = rows[np.array(np.divmod(_distinct(np.concatenate([largest, alike])), 1 << 32))]
    kept = (profile[first] != profile[second]) & (role[first] & role[second] & HELD == 0)
    return first[kept], second[kept]


def meet(filed: pa.Table) -> pa.Table:
    """The PAIRS of profiles that share a key, with the lower on the left. Some come twice."""
    first, second = meetings(filed)
    profile, slot = filed["profile"].to_numpy(), filed["slot"].to_numpy()
    swap = profile[first] > profile[second]
    left, right = np.where(swap, second, first), np.where(swap, first, second)
    return pa.table([profile[left], profile[right], slot[left], slot[right]], schema=PAIRS)


def as_pairs(profiles: Profiles, table: pa.Table) -> Pairs:
    """PAIRS as rows and forms of profiles that are in order."""
    forms = profiles.bags["forms"]
    left, right = (profiles.profile.searchsorted(table[end]) for end in ("profile", "other"))
    sides = (left, table["slot"]), (right, table["other_slot"])
    keys = (forms.items[forms.offsets[rows] + slots.to_numpy()] for rows, slots in sides)
    return Pairs(left, right, *(found.astype(np.int64) for found in keys))


def as_rows(profiles: Profiles, pairs: Pairs) -> list[Ints]:
    """The reverse: the columns of PAIRS."""
    forms = profiles.bags["forms"]
    codes = forms.owners << 32 | forms.items
    order = codes.argsort()
    sides = (pairs.left, pairs.left_form), (pairs.right, pairs.right_form)
    items = (order[codes.searchsorted(rows << 32 | keys, sorter=order)] for rows, keys in sides)
    slots = (ranks(forms.offsets)[found] for found in items)
    return [profiles.profile[pairs.left], profiles.profile[pairs.right], *slots]
