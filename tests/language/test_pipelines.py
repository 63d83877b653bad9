import json
import tarfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Barrier, Event, Thread

import pytest

from namesakes.errors import NamesakesError
from namesakes.resources import spacy_models

NAME = "xx_test_model"
FOLDER = f"{NAME}-{spacy_models.VERSION}"


@pytest.fixture
def models(tmp_path, monkeypatch):
    """An empty cache, and a language whose model is not installed."""
    monkeypatch.setenv("NAMESAKES_CACHE", str(tmp_path))
    monkeypatch.setitem(spacy_models.MODELS, "tlh", NAME)
    return tmp_path / "models"


def unpack(scratch):
    folder = scratch / "package" / "site-packages" / NAME / FOLDER
    folder.mkdir(parents=True)
    (folder / "meta.json").write_text("{}")


def test_the_real_model_loads_with_the_recogniser_alone():
    assert spacy_models.load_tagger(spacy_models.ensure_model("en")).pipe_names == ["ner"]


def test_only_a_model_that_the_user_named_is_fetched(models, monkeypatch):
    located = []
    monkeypatch.setattr(spacy_models, "locate_model", located.append)
    spacy_models.prepare_models(["en-GB", "zh", "es", "pcm", "nl"], {"NL": NAME, "fr": "unused"})
    assert located == [NAME]


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A conda channel on loopback with one model. Its first answers for it are `faults`."""
    package, served = f"spacy-model-{NAME}-{spacy_models.VERSION}-0.tar.bz2", tmp_path / "noarch"
    served.mkdir()
    unpack(tmp_path)
    with tarfile.open(served / package, "w:bz2") as archive:
        archive.add(tmp_path / "package" / "site-packages", "site-packages")
    content = (served / package).read_bytes()
    record = {"name": f"spacy-model-{NAME}", "version": spacy_models.VERSION, "build": "0"}
    record |= {"build_number": 0, "size": len(content), "sha256": sha256(content).hexdigest()}
    (served / "repodata.json").write_text(json.dumps({"packages": {package: record}}))
    faults, over = [], Event()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            fault = faults.pop() if faults and self.path.endswith(package) else None
            if fault == "busy":
                self.send_error(503)
            elif fault == "silent":
                over.wait(60)
            else:
                super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever).start()
        monkeypatch.setattr(spacy_models, "CHANNEL", f"http://127.0.0.1:{server.server_port}")
        yield faults
        over.set()
        server.shutdown()


def test_a_download_is_tried_again_and_shows_progress(models, channel, caplog):
    channel.append("busy")
    caplog.set_level("INFO")
    assert (spacy_models.ensure_model("tlh") / "meta.json").read_text() == "{}"
    assert not channel
    assert caplog.messages[-1].startswith("100% of")


def test_a_download_gives_up_on_a_silent_server(models, channel, monkeypatch):
    channel.append("silent")
    monkeypatch.setattr(spacy_models, "SECONDS", 1)
    monkeypatch.setattr(spacy_models, "RETRIES", 0)
    with pytest.raises(NamesakesError, match="could not be fetched"):
        spacy_models.ensure_model("tlh")


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(NamesakesError, match="neither the name of a spaCy model nor a folder"):
        spacy_models.prepare_models(["es"], {"es": str(tmp_path)})


def test_two_fetches_at_once_leave_one_model(models, monkeypatch):
    both = Barrier(2)

    async def download(name, scratch):
        unpack(scratch)
        both.wait(30)

    monkeypatch.setattr(spacy_models, "_download", download)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(spacy_models.ensure_model, ["tlh", "tlh"])) == {models / FOLDER}
    assert [path.name for path in models.iterdir()] == [FOLDER]


def test_a_broken_fetch_says_so_and_leaves_nothing(models, monkeypatch):
    async def download(name, scratch):
        unpack(scratch)
        raise ConnectionError("no route")

    monkeypatch.setattr(spacy_models, "_download", download)
    with pytest.raises(NamesakesError, match=f"{NAME} could not be fetched.*no route"):
        spacy_models.ensure_model("tlh")
    assert list(models.iterdir()) == []


def test_a_damaged_model_names_its_folder(models):
    (models / FOLDER).mkdir(parents=True)
    with pytest.raises(NamesakesError, match=f"{FOLDER} cannot be loaded"):
        spacy_models.load_tagger(spacy_models.ensure_model("tlh"))


def test_the_user_is_not_told_to_delete_a_model_of_their_own(tmp_path):
    with pytest.raises(NamesakesError, match="cannot be loaded") as refusal:
        spacy_models.load_tagger(tmp_path)
    assert "Delete" not in str(refusal.value)
