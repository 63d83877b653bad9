"""One run: check the options, lock the project, take in the documents, and bring it up to date."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from namesakes.errors import NamesakesError
from namesakes.options import WHOLES, Options, Whole
from namesakes.project.attention import notices
from namesakes.project.folder import Folder, is_project
from namesakes.project.store_queries import scans
from namesakes.read import File, Item, Ocr, Skipped, accept, find_files, read_files
from namesakes.read.files import source_of
from namesakes.records import Document
from namesakes.runs.intake import Collection, Intake
from namesakes.runs.run import Run, checked_stack
from namesakes.work import Crashed, Progress, WorkFiles, open_executor

log = logging.getLogger(__name__)


def run_job(
    path: Path,
    choices: Mapping[str, Any],
    *,
    paths: Sequence[Path] = (),
    documents: Iterable[Document | Item] = (),
    remove: Sequence[str] = (),
    whole: Whole | None = None,
    progress: Progress | None = None,
) -> Intake:
    """Change the documents of the project at `path`. `choices` override its remembered options.

    With `whole`, each document to `remove` takes its table, file or addition with it.
    """
    if whole not in (None, *WHOLES):
        raise NamesakesError(f"The whole to remove is one of: {', '.join(WHOLES)}")
    folder, intake = Folder(path, choices.get("store")), Intake()
    with closing(folder.open_store()) as store:
        earlier = Options().choosing(store.head.get("options", {}))
        options, is_new = earlier.choosing(choices), not store.head
    files, missing = find_files(paths, is_project)
    lists = _lists(options) - set(map(source_of, paths))  # one given as a file is meant to be read
    unwanted = lists - _lists(earlier)
    for kb in [file for file in files if file.source in lists]:
        log.info("Left out %s: it is one of the project's lists", kb.path)
        files.remove(kb)
        unwanted.add(kb.source)
    for skipped in missing:
        intake.skip(skipped)
    if not (files or documents) and (paths or is_new):
        raise NamesakesError("There are no documents to read")
    kbs = checked_stack(options)

    with open_executor(options.workers, options.scheduler) as executor, folder.running():
        executor.check_shared([folder.path, *(kb.folder for kb in kbs)])
        work = WorkFiles(folder.path / "work", executor, progress)
        with closing(folder.open_store()) as store:
            collection = Collection(store, work, intake)
            collection.remove(remove, whole)
            ocr = Ocr(options.workers, work.folder, progress, scans(store))
            items = _read(files, documents, options, ocr)
            shards = collection.gather(items, {file.source for file in files})
            for source in sorted(unwanted):
                collection.remove_list(source)
        while intake.accepted or not (files or documents):
            try:
                Run(folder, work, options, kbs, intake).bring_up_to_date(shards)
            except Crashed as crashed:
                shards = collection.give_up(shards, crashed.errors)
            else:
                work.remove()
                with closing(folder.open_store()) as store:
                    intake.notices = len(notices(store))
                return intake
    raise NamesakesError("None of the documents could be read")


def _lists(options: Options) -> set[str]:
    """The sources of the files that the options name."""
    paths = [*map(Path, options.kb), *filter(None, [options.never_names])]
    return {source_of(path) for path in paths if path.is_absolute()}


def _read(
    files: Iterable[File], documents: Iterable[Document | Item], options: Options, ocr: Ocr
) -> Iterator[Item | Skipped]:
    for position, document in enumerate(documents):
        yield document if isinstance(document, Item) else accept(document, f"document {position}")
    yield from read_files(
        files, text_column=options.text_column, encoding=options.encoding, ocr=ocr
    )
