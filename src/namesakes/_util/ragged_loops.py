"""The compiled loops behind the methods of `Ragged`, which says what each returns."""

from typing import Any

import numpy as np

from namesakes._util.compiled import compiled

LARGEST = 1 << 9  # items in a left row of `overlap`
_SLOTS = LARGEST << 4


@compiled
def take(offsets: Any, items: Any, rows: Any, new_offsets: Any) -> Any:
    taken = np.empty(new_offsets[-1], items.dtype)
    for at, row in enumerate(rows):
        source, target = items[offsets[row] : offsets[row + 1]], taken[new_offsets[at] :]
        for place in range(len(source)):
            target[place] = source[place]
    return taken


@compiled
def sift(offsets: Any, items: Any, other_offsets: Any, others: Any, rows: Any, shared: bool) -> Any:
    kept, ends, total = np.empty(len(items) + 1, items.dtype), np.zeros(len(offsets), np.int64), 0
    for at, row in enumerate(rows):
        start, size = other_offsets[row], other_offsets[row + 1] - other_offsets[row]
        for place in range(offsets[at], offsets[at + 1]):
            item, low, span = items[place], start, size
            while span > 1:  # a binary search without branches
                half = span >> 1
                low += half * (others[low + half] <= item)
                span -= half
            kept[total] = item
            total += (span > 0 and others[low] == item) == shared
        ends[at + 1] = total
    return ends, kept[:total]


@compiled
def overlap(a: Any, b: Any, left: Any, right: Any) -> Any:
    (a_offsets, a_keys, a_weights), (b_offsets, b_keys, b_weights) = a, b
    dots, shared = np.zeros(len(left), np.float32), np.zeros(len(left), np.float32)
    table = np.full(_SLOTS, -1, np.int32)  # the left row's keys, by open addressing
    used = np.zeros(LARGEST, np.int64)
    row, start, size = -1, 0, 0
    for pair in range(len(left)):
        if left[pair] != row:
            for at in range(size):
                table[used[at]] = -1
            row = left[pair]
            start, size = a_offsets[row], min(a_offsets[row + 1] - a_offsets[row], LARGEST)
            for at in range(size):
                slot = a_keys[start + at] & (_SLOTS - 1)
                while table[slot] >= 0:
                    slot = (slot + 1) & (_SLOTS - 1)
                table[slot], used[at] = at, slot
        if size == 0:
            continue
        for at in range(np.uint64(b_offsets[right[pair]]), np.uint64(b_offsets[right[pair] + 1])):
            slot = b_keys[at] & (_SLOTS - 1)
            while table[slot] >= 0:
                if a_keys[start + table[slot]] == b_keys[at]:
                    weight = a_weights[start + table[slot]]
                    dots[pair] += weight * b_weights[at]
                    shared[pair] += min(weight, b_weights[at])
                    break
                slot = (slot + 1) & (_SLOTS - 1)
    return dots, shared


@compiled
def pool(bag: Any, rows: Any, shares: Any, starts: Any, limit: int) -> Any:
    offsets, keys, weights = bag
    room, widest = 0, 1
    for run in range(len(starts) - 1):
        size = 0
        for at in range(starts[run], starts[run + 1]):
            size += offsets[rows[at] + 1] - offsets[rows[at]]
        room, widest = room + min(size, limit), max(widest, size)
    slots = 16
    while slots < 4 * widest:
        slots *= 2
    table, used = np.full(slots, -1, np.int64), np.zeros(widest, np.int64)
    found, sums = np.zeros(widest, np.uint32), np.zeros(widest, np.float32)
    ends = np.zeros(len(starts), np.int64)
    kept_keys, kept_weights = np.zeros(room, np.uint32), np.zeros(room, np.float32)
    for run in range(len(starts) - 1):
        size = 0
        for member in range(starts[run], starts[run + 1]):
            for at in range(offsets[rows[member]], offsets[rows[member] + 1]):
                slot = keys[at] & (slots - 1)
                while table[slot] >= 0 and found[table[slot]] != keys[at]:
                    slot = (slot + 1) & (slots - 1)
                if table[slot] < 0:
                    table[slot], used[size], found[size], sums[size] = size, slot, keys[at], 0
                    size += 1
                sums[table[slot]] += weights[at] * shares[member]
        least, ties = -np.inf, size  # keep all above the least weight, and the first that equal it
        if size > limit:
            least = np.sort(sums[:size])[-limit]  # np.partition takes seconds longer to compile
            ties = limit
            for at in range(size):
                ties -= sums[at] > least
        end = ends[run]
        for at in range(size):
            table[used[at]] = -1
            if sums[at] > least or (sums[at] == least and ties > 0):
                ties -= sums[at] == least
                kept_keys[end], kept_weights[end] = found[at], sums[at]
                end += 1
        ends[run + 1] = end
    return ends, kept_keys[: ends[-1]], kept_weights[: ends[-1]]
