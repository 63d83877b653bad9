"""The main job as one Python call."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from namesakes.annotator import Annotator, Result
from namesakes.errors import NamesakesError
from namesakes.options import Choices, Options, StrPath, Whole
from namesakes.project import open_project
from namesakes.records import Document
from namesakes.runs import run_job

Input = str | Document | Path

_SHORT = 20_000  # characters in all, for which a temporary project would be most of the work

log = logging.getLogger(__name__)


def run(
    inputs: Input | Iterable[Input] = (),
    *,
    project: StrPath | None = None,
    remove: str | Iterable[str] = (),
    whole: Whole | None = None,
    **choices: Unpack[Choices],
) -> Result:
    """Find who is who in texts, Documents, and files or folders given as Paths.

    A string is a text, never a path, and its document id is its position: "0", "1" and so on.
    With `project`, the documents join that project, those whose ids are in `remove` leave it, and
    the result covers all that it holds. Otherwise nothing stays on disk.
    With `whole`, each removed document takes its "table", "file" or "addition" with it.
    The other options are those of `namesakes run`.
    """
    paths, documents = _sort_inputs(inputs, lasting=project is not None)
    removed = [remove] if isinstance(remove, str) else list(remove)
    if project is None and (removed or choices.get("store")):
        raise NamesakesError("`remove` and `store` need a `project`")
    with suppress(Exception):  # then a project names each document at fault, and does the rest
        if project is None and not paths and _is_small_job(documents, choices):
            return Annotator(**choices)(*documents)
    with ExitStack() as stack:
        if project is None:
            project = stack.enter_context(TemporaryDirectory(prefix="namesakes-"))
        intake = run_job(
            Path(project), choices, paths=paths, documents=documents, remove=removed, whole=whole
        )
        if intake.notices:
            log.warning("Some corrections need attention: see `corrections.needing_attention()`")
        with open_project(project, choices.get("store")) as done:
            return Result(list(done.mentions()), list(done.entities()), intake.skipped)


def _is_small_job(documents: list[Document], choices: Mapping[str, Any]) -> bool:
    plain = choices.keys() <= Options().remembered().keys()
    return plain and 0 < sum(len(document.text) for document in documents) < _SHORT


def _sort_inputs(
    inputs: Input | Iterable[Input], lasting: bool
) -> tuple[list[Path], list[Document]]:
    paths, documents = [], []
    for position, given in enumerate([inputs] if isinstance(inputs, Input) else inputs):
        match given:
            case Path():
                paths.append(given)
            case Document():
                documents.append(given)
            case str() if lasting:
                raise NamesakesError(
                    "A project needs Document(id, text) or Path, not a plain string, "
                    "which would replace the text at the same position of an earlier call"
                )
            case str():
                documents.append(Document(str(position), given))
            case _:
                kind = type(given).__name__
                raise TypeError(f"Input {position} is a {kind}, not a str, Document or Path")
    return paths, documents
