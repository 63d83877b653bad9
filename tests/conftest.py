"""What all tests share."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import HTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from joblib import cpu_count

from namesakes._util.digests import digest
from namesakes._util.workers import ONE_THREAD
from namesakes.cli import main
from namesakes.records import Document

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")

MOST_PROCESSES = 4  # each loads the models, and may start MongoDB and Chromium


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return min(cpu_count(), MOST_PROCESSES)  # unlike xdist, joblib heeds a container's limit


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """The processes fill the cores, so threads within them would only wait for each other."""
    os.environ.update(ONE_THREAD)


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of ids, which must agree between processes: an archive holds the time."""
    return argname if isinstance(val, bytes) else None


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """`cli("export", project, "--format", "csv")` runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The training and benchmark data beside the repository. Without it, the test is skipped."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture
def http_server():
    """`http_server(Handler)` serves on loopback until the test ends."""
    with ExitStack() as running:

        def start(handler):
            quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
            server = running.enter_context(HTTPServer(("127.0.0.1", 0), quiet))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            running.callback(server.shutdown)
            server.url = f"http://127.0.0.1:{server.server_port}"
            return server

        yield start


class MongoServer:
    """A real mongod on loopback. `.ci/run` puts one in `.tools`."""

    def __init__(self, folder):
        tools = Path(__file__).parents[1] / ".tools" / "bin"
        self._program = shutil.which("mongod", path=tools) or shutil.which("mongod")
        if not self._program:
            pytest.skip("needs mongod")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self._folder = f"mongodb://127.0.0.1:{self.port}/tests", folder

    def start(self):
        place = ["--dbpath", self._folder, "--bind_ip", "127.0.0.1", "--port", str(self.port)]
        quiet = ["--nounixsocket"] * (sys.platform != "win32")
        self._process = subprocess.Popen([self._program, *place, *quiet], stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail("mongod did not start")

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture(scope="session")
def mongo(tmp_path_factory):
    pytest.importorskip("pymongo")
    server = MongoServer(tmp_path_factory.mktemp("mongo"))
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="module", params=["sqlite", "mongodb"])
def store_url(request):
    """The value of `--store`, for a test that runs on each kind of store."""
    return request.getfixturevalue("mongo").url if request.param == "mongodb" else None


@pytest.fixture
def finder(monkeypatch):
    """`finder(pattern)` swaps the name finder for one that finds what a pattern matches."""
    from namesakes import mentions
    from namesakes.analysis import Analyser
    from namesakes.mentions.span import only

    real, fingerprint = mentions._find_names, Analyser.fingerprint

    def use(pattern):
        def find(doc, given, kbs, models):
            if given is not None:
                return real(doc, given, kbs, models)
            spans = (found.span() for found in re.finditer(pattern, doc.text))
            return [mentions.MentionSpan(*span, only("person"), span) for span in spans]

        monkeypatch.setattr(mentions, "_find_names", find)
        monkeypatch.setattr(Analyser, "fingerprint", lambda it: digest(fingerprint(it), pattern))

    return use


class News:
    """Invented documents, whose people are marked."""

    PEOPLE = (
        ("Paul Martin", "Glaciologist {} measured the melting glacier on Svalbard with radar"),
        ("Paul Martin", "The tenor {} sang an aria at the Verona opera festival"),
        ("Ingrid Thornquist", "The musher {} drove the dog sled across the frozen fjord"),
        ("Adaeze Okonkwo", "The harbour pilot {} steered the tanker into the docks"),
        ("Tobias Renner", "The banker {} raised interest rates on mortgage loans"),
    )

    def about(self, person, id, name=None):
        """The same id gives the same text, and another id gives another."""
        full, sentence = self.PEOPLE[person]
        name = name or full
        text = f"{sentence.format(name)}, says report {id}."
        return Document(id, text, "en", ((text.index(name), text.index(name) + len(name)),))

    def collection(self, each=3):
        """Document "2b" is the second about person 2."""
        return [
            self.about(person, f"{person}{letter}")
            for person in range(5)
            for letter in "abcdefgh"[:each]
        ]

    @staticmethod
    def entities(project):
        """Each document's entity."""
        return {mention.doc: mention.entity for mention in project.mentions()}


@pytest.fixture(scope="session")
def news():
    return News()
