"""The rows to screen: those of a list, or the entities of another project."""

from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.list_facts import as_text
from namesakes.kb.user_list import read_list
from namesakes.names.matcher import bare_name, is_full
from namesakes.options import StrPath
from namesakes.project import Project, is_project, open_project
from namesakes.project.results import SUMMARY, summary_fields
from namesakes.records import EntitySummary
from namesakes.store.tables import ENTITY_ORDER


def rows_of(source: Project | StrPath) -> list[Entry]:
    if isinstance(source, Project):
        stored = source.store.find("entities", SUMMARY, order=ENTITY_ORDER)
        entities = (EntitySummary(**summary_fields(row)) for row in stored)
        return [_row(entity) for entity in entities if entity.status != "ignored"]
    path = Path(source).expanduser()
    if not path.exists():
        raise NamesakesError(f"There is no list at {path}")
    if is_project(path):
        with open_project(path) as other:
            return rows_of(other)
    if (path / "info.json").exists():
        return list(KnowledgeBase(path))
    if path.is_dir():
        raise NamesakesError(f"{path} is a folder, but neither a project nor a knowledge base")
    return read_list(path)


def _row(entity: EntitySummary) -> Entry:
    """Its short forms are left out, since they would fit every other bearer."""
    others = dict.fromkeys([*entity.names.values(), *entity.aliases])
    aliases = [it for it in others if it != entity.name and is_full(bare_name(it), entity.kind)]
    return Entry(
        entity.id,
        entity.name,
        aliases=aliases,
        description=entity.description,
        text=as_text({"addresses": entity.addresses}),
        kind=None if entity.kind == "other" else entity.kind,
    )
