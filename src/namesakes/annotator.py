"""All the stages on a few documents, in memory: no project, no workers and nothing on disk."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa

from namesakes import cluster
from namesakes._util.arrow import matching, with_columns
from namesakes.analysis import Analyser, as_evidence, with_languages
from namesakes.entities import describe_entities
from namesakes.entities.ids import nil_id
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.furniture import furniture_of
from namesakes.options import Choices, Options
from namesakes.project import tables
from namesakes.project.results import MENTION, SUMMARY, mention, summary_fields
from namesakes.read import Skipped, accept
from namesakes.records import Document, Entity, Mention
from namesakes.runs.intake import holding
from namesakes.runs.run import checked_stack
from namesakes.store.tables import HOLDINGS

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, slots=True)
class Result:
    mentions: list[Mention]  # by document and position
    entities: list[Entity]  # those in most documents first
    skipped: list[Skipped] = field(default_factory=list)  # each is also logged as a warning

    def entities_frame(self) -> "DataFrame":
        return tables.data_frame([tables.entity_table(self.entities)])

    def mentions_frame(self) -> "DataFrame":
        names = {entity.id: entity.name for entity in self.entities}
        return tables.data_frame([tables.mention_table(self.mentions, names)])


class Annotator:
    """Opens its knowledge bases once, and then answers at once. It takes the options of `run`."""

    def __init__(self, **choices: Unpack[Choices]) -> None:
        options = Options().choosing(choices)
        self.kbs: Sequence[KnowledgeBase] = (kbs := checked_stack(options))
        self._analyse = Analyser.of(options, kbs, kbs)
        self._settings = cluster.Settings.of(options)

    def __call__(self, *texts: str | Document) -> Result:
        """Who is who in these texts, taken together. A string's id is its position."""
        rows = {}
        for position, text in enumerate(texts):
            document = Document(str(position), text) if isinstance(text, str) else text
            item = accept(document, f"document {position}")
            if isinstance(item, Skipped):
                raise NamesakesError(str(item))
            if document.id in rows:
                raise NamesakesError(f"{item.where}: the id {document.id!r} is already used")
            rows[document.id] = holding(item.document)
        documents = with_languages(pa.Table.from_pylist(list(rows.values()), HOLDINGS))
        self._analyse.prepare(documents["lang"].unique().to_pylist())
        furniture = furniture_of(documents["text"].to_pylist())
        mentions, chains = replace(self._analyse, furniture=furniture)(documents)
        assigned = cluster.assign(as_evidence(chains), self._settings, kbs=self.kbs)
        placed = matching(mentions, assigned, "chain")
        links = zip(placed["kb"].to_pylist(), placed["cluster"].to_pylist(), strict=True)
        ids = pa.array([kb or nil_id(cluster) for kb, cluster in links], pa.string())
        mentions = with_columns(mentions, entity=ids, confidence=placed["confidence"])
        return _result(mentions, describe_entities(mentions, lambda _: chains, self.kbs, {}))


def _result(assignments: pa.Table, described: pa.Table) -> Result:
    rows = sorted(assignments.to_pylist(), key=lambda row: (row["doc"], row["start"], row["end"]))
    documents: dict[str, dict[str, None]] = {}
    for row in rows:
        documents.setdefault(row["entity"], {})[row["doc"]] = None
    summaries = (
        summary_fields(list(row.values())) for row in described.select(SUMMARY).to_pylist()
    )
    entities = {s["id"]: Entity(**s, documents=tuple(documents[s["id"]])) for s in summaries}
    mentions = [_mention(row, entities[row["entity"]]) for row in rows]
    order = sorted(
        entities.values(), key=lambda e: (-e.document_count, -e.mentions, e.name.casefold(), e.id)
    )
    return Result(mentions, order)


def _mention(row: dict[str, Any], entity: Entity) -> Mention:
    return mention([row[name] for name in MENTION], entity.kb, entity.wikipedia, entity.types)
