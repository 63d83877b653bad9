"""Writes a run's outcome into the store, all at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from secrets import randbits
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes import pipeline
from namesakes._util.arrow import Lookup, matching, with_columns
from namesakes.entities import Edit
from namesakes.entities.ids import is_nil
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of
from namesakes.project.correction_log import edits_of
from namesakes.project.editor import Editor, Traces
from namesakes.project.store_queries import ERASED, erased
from namesakes.records import is_listed
from namesakes.runs.carrying import Carried
from namesakes.runs.intake import Intake
from namesakes.runs.update import Outcome
from namesakes.store import Store
from namesakes.store.search import searchable
from namesakes.store.tables import TABLES, as_packs, chain_packs
from namesakes.work import Shards, WorkFiles, batched, read_shard, read_shards

_INDEX_ROWS_IN_A_PACK = 50_000


@dataclass(frozen=True)
class Publisher:
    store: Store
    work: WorkFiles
    intake: Intake
    corrections: Carried
    kbs: Sequence[KnowledgeBase]
    documents: Shards  # new to the store
    chains: Shards  # the same
    head: Mapping[str, Any]

    def replace(self, outcome: Outcome, all_chains: bool, reread: set[str]) -> None:
        """The outcome covers every document. With `all_chains`, so do the chains to store."""
        by_entity = self.work.sort(outcome.assignments, "entity")
        rows = self._rows(outcome)
        dropped = self._dropped_rows() if all_chains and self.store.head else set()
        described = pipeline.describe(
            self.work, by_entity, outcome.chains, self.kbs, self._edits(outcome), searchable
        )
        first = next(described)  # the workers describe the rest while this process writes
        with self.store.writing(forget=bool(self.intake.removed or dropped)):
            editor = Editor(self.store)
            self._change_documents(editor)
            editor.remove_mentions(reread)
            editor.clear_computed()
            self.store.clear("outdated")
            if all_chains:
                self.store.clear("chains")
            self._insert(**rows, mentions=by_entity.shards)
            for shards in chain([first], described):
                editor.add_entities(*map(read_shard, shards))
            self._finish(editor, outcome)
            if dropped:
                editor.erase_ids(dropped)
                editor.forget_ids()

    def extend(self, outcome: Outcome) -> None:
        """The outcome covers the new documents, and the entities that they touch."""
        rows, edits = self._rows(outcome), self._edits(outcome)
        moves = {old: new for old, new, _ in _successions(outcome)}
        with self.store.writing(forget=bool(self.intake.removed)):
            editor = Editor(self.store)
            traces = self._change_documents(editor)
            moved = self.store.table("mentions", {"entity": list(moves)})
            heirs = pa.array([moves[id] for id in moved["entity"].to_pylist()], pa.string())
            editor.replace_mentions(moves, with_columns(moved, entity=heirs))
            self._insert(**rows, mentions=outcome.assignments)
            grown = read_shards(outcome.assignments)["entity"].unique().to_pylist()
            touched = {*traces.entities, *grown, *moves, *moves.values()}
            editor.describe_again(touched, self.kbs, edits, outcome.chains)
            self._finish(editor, outcome)
            editor.forget(traces)

    def _rows(self, outcome: Outcome) -> dict[str, Shards]:
        """Those that workers can prepare."""
        lookups, work = (outcome.placements, outcome.ids), self.work
        (chains,) = work.map(chain_packs, batched(self.chains), into=["chain-packs"])
        (block_index,) = work.map(
            _index_packs, batched(outcome.block_index), *lookups, into=["index-packs"]
        )
        (near,) = work.map(_near_misses, batched(outcome.suggestions), *lookups, into=["near"])
        return {"chains": chains, "filings": block_index, "suggestions": near}

    def _dropped_rows(self) -> set[str]:
        """The stored ids of rows that no list has any longer, less those that corrections name."""
        ids = {id for id, listed in self.store.find("entities", ["id", "listed"]) if listed}
        retired = (
            id for (id,) in self.store.find("redirects", ["old"]) if not id.startswith(ERASED)
        )
        ids.update(id for id in retired if not is_nil(id) and is_listed(id))
        ids.difference_update(*(correction.entities for correction in self.corrections.log))
        return ids - entries_of([*ids], self.kbs).keys()

    def _edits(self, outcome: Outcome) -> dict[str, Edit]:
        return edits_of(self.corrections.log, {id: label for label, id in outcome.pinned.items()})

    def _change_documents(self, editor: Editor) -> Traces:
        traces = editor.remove_documents(self.intake.gone)
        self.corrections.write(self.store, self.intake)
        editor.set_sources(self.intake.moved)
        for path in self.documents:
            editor.add_documents(read_shard(path))
        return traces

    def _insert(self, **tables: Sequence[Path]) -> None:
        for table, shards in tables.items():
            for path in shards:
                self.store.insert(table, read_shard(path))

    def _finish(self, editor: Editor, outcome: Outcome) -> None:
        retired = {old: new for old, new, lives in _successions(outcome) if not lives}
        if redirected := {id for (id,) in self.store.find("redirects", ["old"])}:
            ids = (id for it in outcome.ids.shards for id in read_shard(it)["entity"].to_pylist())
            editor.reuse(id for id in ids if id in redirected or erased(id) in redirected)
        editor.redirect(retired)
        if self.intake.removed:
            editor.forget_ids()
        editor.finish()
        self.store.head |= self.head


def _successions(outcome: Outcome) -> Iterator[tuple[str, str, bool]]:
    for run, _ in outcome.successions.runs():
        yield from zip(*run.select(["old", "new", "lives"]).to_pydict().values(), strict=True)


def _placed(profiles: pa.ChunkedArray, placements: Lookup, ids: Lookup) -> pa.Table:
    """Each profile's `entity` and `size`."""
    wanted = pa.table({"profile": profiles})
    placed = matching(wanted, placements(wanted), "profile")
    return with_columns(placed, entity=matching(placed, ids(placed), "cluster")["entity"])


def _index_packs(block_index: pa.Table, placements: Lookup, ids: Lookup) -> pa.Table:
    block_index = with_columns(
        block_index, entity=_placed(block_index["profile"], placements, ids)["entity"]
    )
    pieces = [
        block_index.slice(at, _INDEX_ROWS_IN_A_PACK)
        for at in range(0, len(block_index), _INDEX_ROWS_IN_A_PACK)
    ]
    return as_packs("filings", ((randbits(63), piece) for piece in pieces))


def _near_misses(suggestions: pa.Table, placements: Lookup, ids: Lookup) -> pa.Table:
    """A review is worth more the nearer the odds are to even, and the more it would move."""
    sides = [_placed(suggestions[side], placements, ids) for side in ("profile", "other")]
    first, second = (side["entity"] for side in sides)
    chance = suggestions["probability"].to_numpy().astype(float).round(4)
    moved = np.minimum(*(side["size"].to_numpy() for side in sides))
    weight = (np.minimum(chance, 0.5) * np.log2(1 + moved)).round(4)
    ends = pc.min_element_wise(first, second), pc.max_element_wise(first, second)
    rows = pa.table([*ends, chance, weight], schema=TABLES["suggestions"].schema)
    return rows.filter(pc.not_equal(first, second))
