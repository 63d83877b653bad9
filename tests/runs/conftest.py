import pytest

import namesakes
from namesakes.runs import run


@pytest.fixture
def add(tmp_path):
    """Runs on one project, and gives each document's entity."""

    def add(documents=(), **options):
        result = namesakes.run(documents, project=tmp_path / "project", **{"kb": "none"} | options)
        return {mention.doc: mention.entity for mention in result.mentions}

    return add


@pytest.fixture(params=["afresh", "extending"])
def either_way(request, monkeypatch):
    """A project this small is clustered afresh, unless told otherwise."""
    if request.param == "extending":
        monkeypatch.setattr(run, "FEW_MENTIONS", 0)
        monkeypatch.setattr(run, "MOST_DRIFT", 99)
    return request.param
