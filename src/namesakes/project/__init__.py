"""A project: a folder, with documents, results and corrections in its store."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from namesakes.errors import NamesakesError
from namesakes.options import StrPath
from namesakes.project import tables, verdicts
from namesakes.project.corrections import PATIENCE, Corrections, Place, span_of
from namesakes.project.correspondence import Contact, contacts
from namesakes.project.folder import Folder, is_project
from namesakes.project.paths import Paths, shortest_paths
from namesakes.project.relations import Relation, relations
from namesakes.project.results import Results
from namesakes.project.selection import Selection, Within
from namesakes.store.tables import FORMAT

if TYPE_CHECKING:
    from pandas import DataFrame

    from namesakes.project.explain_pair import Explanation

__all__ = ["Project", "is_project", "open_project"]


class Project(Results):
    """The results as they were when opened, or after the last correction made through it."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder.open_store(), folder.path)
        self._folder = folder

    @property
    def corrections(self) -> Corrections:
        return Corrections(self._folder, self.refresh)

    @property
    def is_read_only(self) -> bool:
        return self._folder.is_read_only

    @property
    def is_indexed(self) -> bool:
        """False until a project of an older release is upgraded."""
        return self.store.format == FORMAT

    def explain(self, mention: Place, other: Place) -> "Explanation":
        """Why two mentions were joined or kept apart."""
        from namesakes.project.explain_pair import explain

        return explain(self, *(self.mention_row(*span_of(side)) for side in (mention, other)))

    def find(
        self,
        text: str = "",
        entities: Iterable[str] = (),
        *,
        since: str = "",
        until: str = "",
        folder: str = "",
        within: Within = "document",
    ) -> Selection:
        """The documents with these words and entities. Ask it for `hits()` or a `timeline()`."""
        return Selection(
            self, text, entities, since=since, until=until, folder=folder, within=within
        )

    def correspondents(self, entity: str, limit: int | None = None) -> list[Contact]:
        """Whom an entity wrote to or heard from, those with the most messages first."""
        return contacts(self, entity, limit)

    def relations(self, entity: str | None = None, other: str | None = None) -> list[Relation]:
        """Those that the documents state, with their sentences: all, an entity's, or a pair's."""
        return relations(self, *filter(None, [entity, other]))

    def paths(self, entity: str, other: str) -> Paths:
        """The shortest, through people and organizations that share passages."""
        return shortest_paths(self, entity, other)

    def judge(self, row: str, name: str, entity: str, accepted: bool | None) -> None:
        """Say whether an entity is a list's row of this id and name. None takes that back."""
        self.entity(entity)  # before a folder with no project is written to
        with self._folder.editing(PATIENCE) as store, store.writing():
            current = Results(store, self.folder).entity(entity).id
            verdicts.record(store, verdicts.row_key(row, name), current, accepted)
        self.refresh()

    def upgrade(self) -> None:
        """Migrate a project of an older release, as its first run or correction would."""
        if self.store.head:
            with self._folder.editing(PATIENCE):
                pass
            self.refresh()

    def entities_frame(self) -> "DataFrame":
        return tables.data_frame(tables.entity_tables(self))

    def mentions_frame(self) -> "DataFrame":
        """With their documents' titles and dates, their pages and their contexts."""
        return tables.data_frame(tables.mention_tables(self))

    def refresh(self) -> None:
        """See what was published since."""
        self.store = self._folder.open_store()

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_project(folder: StrPath, store: str | None = None) -> Project:
    """Open the results of `namesakes run`. `store` is its MongoDB URL, if that needs a password."""
    path = Path(folder)
    if not is_project(path):
        fault = "is not a Namesakes project" if path.exists() else "does not exist"
        raise NamesakesError(f"{path} {fault}. Make a project with: namesakes run INPUT -o FOLDER")
    project = Project(Folder(path, store))
    if not project.store.head:
        raise NamesakesError(f"{path} has no results yet: no run on it has finished")
    return project
