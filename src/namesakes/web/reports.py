"""What became of each addition and removal. It lasts in the project's `reports/` folder.

All that may name a document lies apart from the counts, so that any removal can delete it.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import orjson

from namesakes.project.folder import REPORT_NAMES, REPORTS
from namesakes.runs.intake import MOST_LISTED
from namesakes.web.additions import Outcome, Step

FORMAT = 1
_KEPT = 50
_NAMING = ("documents", "files", "problems", "notes", "error")


@dataclass(slots=True)
class Job:
    id: str  # a later job's sorts later
    label: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    step: Step | None = None
    outcome: Outcome = field(default_factory=Outcome)


def write_json(path: Path, value: object) -> None:
    """Whole or not at all. A run that starts meanwhile would sweep away `atomic`'s scratch file."""
    scratch = path.with_suffix(".new")
    scratch.write_bytes(orjson.dumps(value))
    scratch.replace(path)


class Reports:
    def __init__(self, project: Path) -> None:
        self._counts, self._names = project / REPORTS, project / REPORT_NAMES

    def add(self, job: Job) -> None:
        counts = asdict(job.outcome)
        names = {key: counts.pop(key) for key in _NAMING}
        for folder in (self._counts, self._names):
            folder.mkdir(0o700, exist_ok=True)
        write_json(self._names / f"{job.id}.skipped", names["problems"])
        names |= {"label": job.label, "problems": names["problems"][:MOST_LISTED]}
        write_json(self._names / f"{job.id}.json", names)
        write_json(self._counts / f"{job.id}.json", counts | {"state": job.state, "format": FORMAT})
        for id in self.ids()[_KEPT:]:
            for path in self._counts.glob(f"**/{id}.*"):
                path.unlink(missing_ok=True)

    def ids(self) -> list[str]:
        """The newest first."""
        return sorted((path.stem for path in self._counts.glob("*.json")), reverse=True)

    def get(self, id: str) -> Job | None:
        counts = _read(self._counts / f"{id}.json", {})
        if counts.pop("format", None) != FORMAT:
            return None
        state = counts.pop("state")
        forgotten = {"label": "Earlier", "error": "The run failed" if state == "failed" else None}
        names = _read(self._names / f"{id}.json", forgotten)
        return Job(id, names.pop("label"), state, None, Outcome(**counts, **names))

    def skipped(self, id: str) -> list[str]:
        """All of a job's problems."""
        return list(_read(self._names / f"{id}.skipped", []))


def _read(path: Path, default: Any) -> Any:
    with suppress(OSError, ValueError):
        return orjson.loads(path.read_bytes())
    return default
