from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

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


def test_only_languages_without_a_model_of_their_own_are_named(models, caplog, monkeypatch):
    located = []
    monkeypatch.setattr(spacy_models, "locate_model", located.append)
    spacy_models.prepare_models(["en-GB", "zh", "es", "it", "nl"], {"NL": NAME})
    [notice] = caplog.messages
    assert notice.startswith("Names in es, it are found by")
    assert set(located) == {spacy_models.MULTILINGUAL, NAME}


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
