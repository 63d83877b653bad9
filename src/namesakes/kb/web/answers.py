"""The disk cache of a site's answers, one for each title or name, whatever batch it came in."""

import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import orjson

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError

FORMAT = 1


class Answers:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / f"answers-{FORMAT}.sqlite"
        try:
            self._database = sqlite3.connect(path, timeout=60)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS answers"
                "(question TEXT, subject TEXT, answer BLOB, PRIMARY KEY (question, subject))"
            )
        except sqlite3.Error as error:
            raise NamesakesError(f"{path} cannot be read ({error}); delete it") from error

    def close(self) -> None:
        self._database.close()

    def get(
        self,
        question: str,
        subjects: Iterable[str],
        ask: Callable[[list[str]], dict[str, Any]],
        batch: int,
    ) -> dict[str, Any]:
        """The answer about each subject. Those not yet known are asked, and kept batch by batch."""
        found, unknown = {}, []
        select = "SELECT answer FROM answers WHERE question = ? AND subject = ?"
        for subject in sorted(set(subjects)):
            if row := self._database.execute(select, (question, subject)).fetchone():
                found[subject] = orjson.loads(row[0])
            else:
                unknown.append(subject)
        for asked in batches(unknown, batch):
            answered = ask(asked)
            found |= {subject: answered.get(subject) for subject in asked}
            rows = [(question, subject, orjson.dumps(found[subject])) for subject in asked]
            with self._database:
                self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
        return found
