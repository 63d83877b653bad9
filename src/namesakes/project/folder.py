"""A project folder.

- `namesakes.json` marks it, gives its format version, names its MongoDB store if it has one, and
  says whether a run has published results.
- `results.sqlite` is its store otherwise.
- `work/` holds the work files of a run that has not finished.
- `web/` holds what `--web` fetched.
- `uploads/` holds files from the front end until they are read, in a locked folder for each job.
- `reports/` holds what became of each job.
- `serve.token` is the secret that opens the front end.
- `run.lock` keeps a second run out, and `edit.lock` a second writer.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

from namesakes._util.files import PARTIAL, atomic, locked, needing_room
from namesakes.errors import BusyError, NamesakesError, check_format
from namesakes.project.migration import OlderStore, migrate
from namesakes.store import SqliteStore, Store, address
from namesakes.store.tables import FORMAT, OLDER_FORMATS

TOKEN = "serve.token"
ORDER = "order.json"  # in the folder of a job that was accepted and has not ended
REPORTS, REPORT_NAMES = "reports", "reports/names"
_PATIENCE = 20  # seconds for which a migration waits for a correction
_MARK, _RESULTS = "namesakes.json", "results.sqlite"
_SCRATCH = f"tmp????????{PARTIAL}"  # as `atomic` names them: a browser's downloads end alike


def is_project(folder: Path) -> bool:
    return (folder / _MARK).is_file()


class Folder:
    """`store` is a URL for a new project, or another address of the store that a project has."""

    def __init__(self, path: Path, store: str | None = None) -> None:
        if store is not None:
            address.check(store)
        self.path, self._shown, self._url = path.absolute(), path, store
        if is_project(path):
            self._mark = self._read_mark()
        elif path.exists() and (not path.is_dir() or _holds_files(path)):
            raise NamesakesError(
                f"{path} exists and is not a Namesakes project, so it is left alone. "
                "Name a new or empty folder for the results."
            )
        else:
            self._mark = {"format": FORMAT}
            if store:
                self._mark |= {"store": address.public(store), "id": token_hex(8)}

    @property
    def is_read_only(self) -> bool:
        paths = (self.path, *(self.path / name for name in (_RESULTS, "run.lock", "edit.lock")))
        return any(path.exists() and not os.access(path, os.W_OK) for path in paths)

    def open_store(self) -> Store:
        """The results as they are now."""
        store = self._published()
        return store if store.format == FORMAT else OlderStore(store)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Make the project if it is new, and hold it against other runs."""
        self._check_writable()
        self.path.mkdir(parents=True, exist_ok=True)
        busy = f"Another run is working on {self._shown}. Wait for it to end."
        with needing_room(self._shown), locked(self.path / "run.lock", busy):
            if is_project(self.path):
                self._mark = self._read_mark()
            else:
                self.path.chmod(0o700)
                self._write_mark()
            if self._mark["format"] != FORMAT:
                with self.editing(_PATIENCE):
                    pass
            for left_over in self.path.glob(f"**/{_SCRATCH}"):
                left_over.unlink()
            self.sweep_uploads()
            yield

    @contextmanager
    def editing(self, patience: float) -> Iterator[Store]:
        """The store, which nobody else changes meanwhile. Waits some seconds for its turn."""
        self._check_writable()
        busy = f"A run is updating the entities of {self._shown}. Try again when it has ended."
        with locked(self.path / "edit.lock", busy, patience), closing(self._published()) as store:
            if store.format != FORMAT:
                migrate(store)
            self._update_mark(format=FORMAT)
            yield store
            if store.head:
                self._update_mark(published=True)

    @contextmanager
    def uploading(self, job: str) -> Iterator[Path]:
        """A private folder for a job's files. It outlasts the block while it holds an ORDER."""
        self._check_writable()
        if not is_project(self.path):
            with self.running():
                pass
        folder = self.path / "uploads" / job
        folder.parent.mkdir(0o700, exist_ok=True)
        with _holding_upload(folder):
            folder.mkdir(exist_ok=True)
            yield folder

    def sweep_uploads(self) -> None:
        """Delete the files of uploads that were interrupted before they were accepted."""
        for folder in filter(Path.is_dir, self.path.glob("uploads/*")):
            with suppress(BusyError), _holding_upload(folder):
                pass

    def forget_reported_names(self) -> None:
        """Reports keep only their counts, as any of their text may name a removed document."""
        shutil.rmtree(self.path / REPORT_NAMES, ignore_errors=True)

    def _published(self) -> Store:
        store = self._connect()
        if self._mark.get("published") and not store.head:
            store.close()
            raise NamesakesError(
                f"The results of {self._shown} are gone from {self._mark.get('store', _RESULTS)}. "
                "Restore them from a backup, or run the documents again into a new folder."
            )
        return store

    def _check_writable(self) -> None:
        if self.is_read_only:
            raise NamesakesError(f"{self._shown} is read-only. Copy it to make changes.")

    def _update_mark(self, **fields: object) -> None:
        if self._mark | fields != self._mark:
            self._mark |= fields
            self._write_mark()

    def _connect(self) -> Store:
        recorded = self._mark.get("store")
        if not recorded:
            if self._url:
                raise NamesakesError(
                    f"{self._shown} keeps its results in its own folder. "
                    "Name a new folder to use --store."
                )
            return SqliteStore(self.path / _RESULTS)
        try:
            from namesakes.store.mongo import MongoStore
        except ModuleNotFoundError as error:
            raise NamesakesError.for_extra("A MongoDB store", "mongodb") from error
        url = self._url or recorded
        store = MongoStore(address.with_password(url), self._mark["id"])
        if not store.head and address.public(url) != recorded:
            raise NamesakesError(
                f"{self._shown} keeps its results at {recorded}, and {address.public(url)} has none"
            )
        return store

    def _write_mark(self) -> None:
        with atomic(self.path / _MARK) as scratch:
            scratch.write_text(json.dumps(self._mark) + "\n", "utf-8")

    def _read_mark(self) -> dict[str, Any]:
        try:
            mark: dict[str, Any] = json.loads((self.path / _MARK).read_bytes())
            version = mark["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise NamesakesError(
                f"{self._shown / _MARK} does not describe a Namesakes project"
            ) from error
        check_format(self._shown, version, FORMAT, *OLDER_FORMATS)
        return mark


@contextmanager
def _holding_upload(folder: Path) -> Iterator[None]:
    """Holds the lock of a job's folder, and deletes both at the end, unless it is to resume."""
    lock = folder.with_suffix(".lock")
    held = ExitStack()
    held.enter_context(locked(lock, "The job is under way"))
    try:
        yield
    finally:
        if not (folder / ORDER).exists():
            shutil.rmtree(folder, ignore_errors=True)
        held.close()
        lock.unlink(missing_ok=True)


def _holds_files(path: Path) -> bool:
    """Other than a server's token, and those of a first run that was killed at its very start."""
    ours = ("run.lock", TOKEN, _SCRATCH)
    return any(not any(map(file.match, ours)) for file in path.iterdir())
