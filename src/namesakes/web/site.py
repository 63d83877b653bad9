"""The project that is served, and what stays open between requests."""

import logging
from collections.abc import Iterator
from pathlib import Path
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from namesakes.annotator import Annotator, Result
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.project import Project
from namesakes.project.catalogue import catalogue, labels
from namesakes.project.chronology import chronology
from namesakes.project.explain_mention import compare
from namesakes.project.folder import Folder
from namesakes.project.new_mentions import ANALYSING
from namesakes.records import Document
from namesakes.web.jobs import Jobs

_WARMING = ["Anna Weber, a pilot from Lisbon, met Weber's lawyer.", "飞行员王伟在上海会见了律师。"]

log = logging.getLogger(__name__)


class Site:
    """The folder may be new or empty: the first documents make it a project."""

    def __init__(self, path: Path, store: str | None = None) -> None:
        self._path, self._store = path, store
        self.open().close()  # a wrong folder or store fails now
        self.name = path.resolve().name
        self.jobs = Jobs(path, store)
        self._kbs: tuple[object, list[KnowledgeBase]] | None = None
        self._annotator: tuple[object, Annotator] | None = None
        self._opening = Lock()

    def open(self) -> Project:
        """The results as they are now."""
        return Project(Folder(self._path, self._store))

    def knowledge_bases(self, project: Project) -> list[KnowledgeBase]:
        with self._opening:
            if self._kbs is None or self._kbs[0] != _version(project):
                self._kbs = _version(project), project.knowledge_bases()
            return self._kbs[1]

    def annotate(self, project: Project, *texts: str | Document) -> Result:
        """With the project's options. One text at a time."""
        with ANALYSING:
            if self._annotator is None or self._annotator[0] != _version(project):
                self._annotator = _version(project), Annotator(**project.options.remembered())
            return self._annotator[1](*texts)

    def warm_up(self) -> None:
        """Load the catalogue and the models, so that no request has to."""
        try:
            with self.open() as project:
                catalogue(project)
                if project.is_indexed:
                    chronology(project)
                self.knowledge_bases(project)
                for pair in project.suggestions():
                    compare(project, pair.entity, pair.other)
                    break
                self.annotate(project, *_WARMING)
                labels(project)
        except NamesakesError as error:
            log.warning("Linking and annotating will not work: %s", error)


def _version(project: Project) -> object:
    """Changes when a run has used other options, models or knowledge bases."""
    head = project.store.head
    return head.get("options"), head.get("made_by", {}).get("analysis"), head.get("stack")


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Served = Annotated[Site, Depends(_site)]


def _project(site: Served) -> Iterator[Project]:
    with site.open() as project:
        yield project


Opened = Annotated[Project, Depends(_project)]
"""One snapshot for the whole of a request."""
