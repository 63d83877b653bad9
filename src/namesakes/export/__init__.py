"""A project's results in formats that other tools read. Each is a stream, in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from namesakes._util.batches import batches

if TYPE_CHECKING:
    from namesakes.project import Project

_CHUNK = 1 << 16  # bytes
_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".jsonl": "application/x-ndjson",
    ".parquet": "application/vnd.apache.parquet",
    ".gexf": "application/gexf+xml",
}


@dataclass(frozen=True, slots=True)
class Format:
    title: str
    about: str
    file_name: str
    writer: str  # module:function, imported on use. It takes a project, and yields bytes

    @property
    def ending(self) -> str:
        return self.file_name[self.file_name.rindex(".") :]

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[self.ending]

    def chunks(self, project: "Project") -> Iterator[bytes]:
        """The file's content. The project must stay open until it ends."""
        pieces = resolve_name(f"{__name__}.{self.writer}")(project)
        return map(b"".join, batches(pieces, _CHUNK, len))


FORMATS = {
    "csv": Format(
        "Who's who", "A row for each entity, for Excel", "whos-who.csv", "tables:whos_who"
    ),
    "mentions-csv": Format(
        "Mentions in context",
        "A row for each mention, with its page and context, for Excel",
        "mentions.csv",
        "tables:mentions_csv",
    ),
    "entities": Format(
        "Entities as JSON Lines", "A line for each entity", "entities.jsonl", "json_lines:entities"
    ),
    "mentions": Format(
        "Mentions as JSON Lines", "A line for each mention", "mentions.jsonl", "json_lines:mentions"
    ),
    "suggestions": Format(
        "Suggestions",
        "Pairs of entities that may be one, as JSON Lines",
        "suggestions.jsonl",
        "json_lines:suggestions",
    ),
    "entities-parquet": Format(
        "Entities as Parquet",
        "The entities, for pandas, DuckDB or Spark",
        "entities.parquet",
        "tables:entities_parquet",
    ),
    "mentions-parquet": Format(
        "Mentions as Parquet",
        "The mentions in context, for pandas, DuckDB or Spark",
        "mentions.parquet",
        "tables:mentions_parquet",
    ),
    "ftm": Format(
        "FollowTheMoney",
        "Entities and the documents that name them, for Aleph",
        "entities.ftm.jsonl",
        "ftm:entities",
    ),
    "gexf": Format(
        "Graph", "Who appears near whom, for Gephi", "co-occurrence.gexf", "gexf:co_occurrence"
    ),
    "training": Format(
        "Training data",
        "Your corrections, as labelled documents",
        "corrections.jsonl",
        "json_lines:corrections",
    ),
}
