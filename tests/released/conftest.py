"""Copies of what release 0.1.0 stored. `scripts/make-0.1.0-fixtures` records how it was made.

The stored files are never made again or edited: a change that fails these tests needs a migration.
The tests use only what the manual offers to users. The SQL here is on 0.1.0's own tables, before
the product sees the copy.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

MADE_IN = "/tmp/namesakes-0.1.0"  # the folder that the projects remember, which is gone


@pytest.fixture
def stored(tmp_path):
    """A copy of all the fixtures."""
    return shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path / "stored")


class OldProject:
    """A corrected project, with the rows that 0.1.0 gave for it."""

    def __init__(self, folder, server_url):
        self.path, self.inputs = folder / "project", folder.parent / "inputs"
        self._folder, self._server_url = folder, server_url

    def expected(self, name):
        lines = (self._folder / f"{name}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    def restore(self, made_in):
        """Set the store up, as that of a project whose files were then in this folder."""
        if self._server_url:
            self._restore_mongodb(made_in)
            return
        with closing(sqlite3.connect(self.path / "results.sqlite")) as database, database:
            for table, column in (("head", "json"), ("documents", "source")):
                update = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                database.execute(update, (MADE_IN, made_in))

    def _restore_mongodb(self, made_in):
        from bson import json_util
        from pymongo import MongoClient

        url = f"{self._server_url}-released"
        mark = self.path / "namesakes.json"
        mark.write_text(json.dumps(json.loads(mark.read_text()) | {"store": url}))
        dump = (self._folder / "database.jsonl").read_text("utf-8").replace(MADE_IN, made_in)
        with MongoClient(url) as client:
            database = client.get_default_database()
            client.drop_database(database)
            for collection in map(json_util.loads, dump.splitlines()):
                database.command("createIndexes", collection["name"], indexes=collection["indexes"])
                if collection["records"]:
                    database[collection["name"]].insert_many(collection["records"])


@pytest.fixture
def unrestored(stored, store_url):
    return OldProject(stored / ("mongodb" if store_url else "sqlite"), store_url)


@pytest.fixture
def moved(unrestored):
    """The project of a user who has since moved it, its documents and its list."""
    unrestored.restore(MADE_IN)
    return unrestored


@pytest.fixture
def in_place(unrestored, stored):
    """The project of a user whose documents and list are where they were."""
    unrestored.restore(stored.as_posix())
    return unrestored
