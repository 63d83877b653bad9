"""Additions and removals run one at a time, in a second process, so that pages stay quick.

Each is written into the project before it is accepted, so the next server resumes it.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import token_hex
from threading import Event, Lock

from pydantic import TypeAdapter

from namesakes._util.files import needing_room
from namesakes._util.workers import Worker, WorkerDied
from namesakes.errors import BusyError, NamesakesError, NotFoundError, check_format
from namesakes.project.folder import ORDER, Folder
from namesakes.web.additions import Addition, Outcome, Removal, carry_out, last_step
from namesakes.web.limits import MOST_WAITING_JOBS
from namesakes.web.reports import Job, Reports, write_json

FORMAT = 1
STOPPING_SECONDS = 5  # for which a server that stops goes on answering
_IDLE_SECONDS = 600  # after which the worker gives its memory back
_RETRY_SECONDS = 2  # while another run holds the project

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Order:
    format: int
    label: str
    task: Addition | Removal


class Jobs:
    def __init__(self, project: Path, store: str | None) -> None:
        self._project, self._store = project.absolute(), store
        self._uploads = self._project / "uploads"
        self._open: dict[str, Job] = {}  # those without a report
        self._reports = Reports(self._project)
        self._queue = ThreadPoolExecutor(1)
        self._worker = Worker(_IDLE_SECONDS)
        self._lock, self._closing = Lock(), Event()

    def submit(self, label: str, prepare: Callable[[Path], Addition | Removal]) -> Job:
        """`prepare` gets a private folder in the project, which lasts as long as the job."""
        id = f"{time.time_ns():016x}{token_hex(2)}"
        with needing_room(self._uploads), ExitStack() as held:
            with self._lock:
                if sum(job.state == "waiting" for job in self._open.values()) >= MOST_WAITING_JOBS:
                    raise BusyError(f"{MOST_WAITING_JOBS} jobs are waiting. Try again later.")
                folder = held.enter_context(Folder(self._project, self._store).uploading(id))
            order = _Order(FORMAT, label, prepare(folder))
            write_json(folder / ORDER, order)
            return self._enqueue(id, order, held)

    def resume(self) -> None:
        """Take up the jobs that a server left unfinished, but not those of one that still runs."""
        project = Folder(self._project, self._store)
        for path in [] if project.is_read_only else sorted(self._uploads.glob(f"*/{ORDER}")):
            try:
                with suppress(BusyError), ExitStack() as held:
                    held.enter_context(project.uploading(path.parent.name))
                    order = TypeAdapter(_Order).validate_json(path.read_bytes())
                    check_format(path, order.format, FORMAT)
                    self._enqueue(path.parent.name, order, held)
            except (NamesakesError, OSError, ValueError):
                log.warning("The job in %s cannot be resumed by this version", path.parent)

    def get(self, id: str) -> Job:
        if job := self._open.get(id):
            step = last_step(self._uploads / id) if job.state == "running" else None
            return replace(job, step=step)
        if id.isascii() and id.isalnum() and (job := self._reports.get(id)):
            return job
        raise NotFoundError(f"There is no job {id!r}. Only the latest are remembered.")

    def skipped(self, id: str) -> list[str]:
        return self._reports.skipped(self.get(id).id)

    def recent(self) -> list[Job]:
        """The newest first."""
        jobs = []
        for id in sorted({*self._open.copy(), *self._reports.ids()}, reverse=True):
            with suppress(NotFoundError):
                jobs.append(self.get(id))
        return jobs

    def close(self) -> None:
        """A run that is cut short publishes nothing."""
        self._closing.set()
        self._worker.close()
        self._queue.shutdown()

    def _enqueue(self, id: str, order: _Order, held: ExitStack) -> Job:
        with self._lock:
            job = self._open[id] = Job(id, order.label)
            self._queue.submit(self._run, job, order.task, held.pop_all())
        return replace(job)

    def _run(self, job: Job, task: Addition | Removal, upload: ExitStack) -> None:
        with upload:
            if not (outcome := self._outcome(job, task)):
                return
            (self._uploads / job.id / ORDER).unlink(missing_ok=True)
        ended = replace(job, outcome=outcome, state="failed" if outcome.error else "done")
        try:
            self._reports.add(ended)
        except OSError:  # a full disk, which the outcome tells of
            self._open[job.id] = ended
        else:
            with self._lock:
                del self._open[job.id]

    def _outcome(self, job: Job, task: Addition | Removal) -> Outcome | None:
        """None if the server stops first."""
        places = self._uploads / job.id, self._project, self._store
        while not self._closing.is_set():
            job.state = "running"
            try:
                return self._worker.call(carry_out, task, *places)
            except BusyError:
                job.state = "waiting"
                self._closing.wait(_RETRY_SECONDS)
            except WorkerDied:  # perhaps of the very signal that is stopping the server
                if not self._closing.wait(STOPPING_SECONDS + 1):
                    return Outcome(error="The run died, perhaps for lack of memory")
            except Exception as error:
                return Outcome(error=f"The run failed: {error!r}")
        return None
