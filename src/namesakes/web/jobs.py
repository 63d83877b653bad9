"""Additions and removals run one at a time, in a second process, so that pages stay quick."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from secrets import token_hex
from threading import Lock
from typing import Literal

from namesakes._util.files import needing_room
from namesakes._util.workers import Worker, WorkerDied
from namesakes.errors import BusyError, NotFoundError
from namesakes.project.folder import Folder
from namesakes.web.additions import Outcome, Step, last_step
from namesakes.web.limits import MOST_WAITING_JOBS

_IDLE_SECONDS = 600  # after which the worker gives its memory back
_REMEMBERED = 50

Task = Callable[[Path, str | None], Outcome]
"""Changes the project with this folder and store. It is sent to the second process."""


@dataclass(slots=True)
class Job:
    id: str
    label: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    step: Step | None = None
    outcome: Outcome = field(default_factory=Outcome)


class Jobs:
    def __init__(self, project: Path, store: str | None) -> None:
        self._project, self._store = project.absolute(), store
        self._uploads = self._project / "uploads"
        self._jobs: dict[str, Job] = {}
        self._queue = ThreadPoolExecutor(1)
        self._worker = Worker(_IDLE_SECONDS)
        self._lock = Lock()

    def submit(self, label: str, prepare: Callable[[Path], Task]) -> Job:
        """`prepare` gets a private folder in the project, which lasts as long as the job."""
        job = Job(token_hex(8), label)
        with needing_room(self._uploads), ExitStack() as held:
            with self._lock:
                if sum(job.state == "waiting" for job in self._jobs.values()) >= MOST_WAITING_JOBS:
                    raise BusyError(f"{MOST_WAITING_JOBS} jobs are waiting. Try again later.")
                folder = held.enter_context(Folder(self._project, self._store).uploading(job.id))
            task = prepare(folder)
            with self._lock:
                self._jobs = dict([*self._jobs.items(), (job.id, job)][-_REMEMBERED:])
                self._queue.submit(self._run, job, task, held.pop_all())
        return self.get(job.id)

    def get(self, id: str) -> Job:
        if not (job := self._jobs.get(id)):
            raise NotFoundError(f"There is no job {id!r}. The server forgets them when it stops.")
        return self._with_step(job)

    def recent(self) -> list[Job]:
        """The newest first."""
        return [self._with_step(job) for job in reversed(self._jobs.values())]

    def close(self) -> None:
        """A run that is cut short publishes nothing."""
        self._worker.close()
        self._queue.shutdown()

    def _with_step(self, job: Job) -> Job:
        step = last_step(self._uploads / job.id) if job.state == "running" else None
        return replace(job, step=step)

    def _run(self, job: Job, task: Task, upload: ExitStack) -> None:
        job.state = "running"
        try:
            job.outcome = self._worker.call(task, self._project, self._store)
        except WorkerDied:
            job.outcome = Outcome(error="The run died, perhaps for lack of memory")
        except Exception as error:
            job.outcome = Outcome(error=f"The run failed: {error!r}")
        upload.close()
        if job.outcome.removed:
            self._forget_names()
        job.state = "failed" if job.outcome.error else "done"

    def _forget_names(self) -> None:
        """Jobs that have ended keep only their counts, as any text may name a removed document."""
        for job in self._jobs.values():
            if job.state in ("done", "failed"):
                error = job.outcome.error and "The run failed"
                job.outcome = replace(job.outcome, documents=[], problems=[], notes=[], error=error)
                job.label = "Earlier"
