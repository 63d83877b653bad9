"""Documents in the order that people expect: 1, 2, 10, whatever the case."""

from threading import Lock

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.project.results import Results

_DIGITS = 20  # to which each number is padded
_latest: dict[object, pa.Array] = {}  # one order, as it reads every id
_sorting = Lock()


def ordered_ids(results: Results) -> pa.Array:
    """Sorted again only after a run, as corrections change no id."""
    head = results.store.head
    state = results.folder, head.get("runs"), repr(head.get("additions"))
    with _sorting:
        if state not in _latest:
            rows = results.store.find("documents", ["doc"], {"part": 0}, ["doc"])
            ids = pa.array((id for (id,) in rows), pa.large_string())
            keys = pc.replace_substring_regex(pc.utf8_lower(ids), r"\d+", "0" * _DIGITS + r"\0")
            keys = pc.replace_substring_regex(keys, rf"0*(\d{{{_DIGITS}}})", r"\1")
            _latest.clear()
            _latest[state] = ids.take(pc.sort_indices(keys))
        return _latest[state]
