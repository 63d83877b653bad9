"""Shards, workers, stores and the order of files never show in the result."""

from collections import Counter
from pathlib import Path

import pytest

import namesakes
from namesakes import Document, NamesakesError, pipeline
from namesakes.runs import intake, run_job
from namesakes.work import WorkFiles, shards

DOCUMENTS = [Document(f.name, f.read_bytes().decode()) for f in sorted(namesakes.EXAMPLE.iterdir())]


@pytest.fixture(scope="module")
def expected():
    return namesakes.run(DOCUMENTS, workers=1)


@pytest.fixture(autouse=True)
def small_shards(expected, monkeypatch):
    monkeypatch.setattr(intake, "SHARD_CHARACTERS", 2000)
    monkeypatch.setattr(shards, "BATCH_BYTES", 100_000)
    monkeypatch.setattr(pipeline, "ROWS", dict.fromkeys(pipeline.ROWS, 60) | {"index": 400})


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    on_loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **on_loopback
    ) as cluster:
        yield cluster


@pytest.mark.parametrize("workers", [1, 2])
def test_workers(expected, tmp_path, store_url, workers):
    options = {"project": tmp_path, "workers": workers, "store": store_url}
    assert namesakes.run(DOCUMENTS[::-1], **options) == expected


def test_dask(expected, tmp_path, store_url, dask):
    options = {"project": tmp_path, "scheduler": dask.scheduler_address, "store": store_url}
    assert namesakes.run(DOCUMENTS[1::2] + DOCUMENTS[::2], **options) == expected


def test_dask_with_a_worker_killed_half_way(expected, tmp_path, dask):
    psutil = pytest.importorskip("psutil")
    victim = psutil.Process(dask.workers[0].pid)

    def progress(steps, label, total):
        for done, step in enumerate(steps):
            if done == total // 2 and victim.is_running():
                victim.kill()
            yield step

    run_job(tmp_path, {"scheduler": dask.scheduler_address}, documents=DOCUMENTS, progress=progress)
    assert not victim.is_running()
    assert namesakes.run(project=tmp_path) == expected


def test_a_scheduler_that_is_no_address_is_refused(tmp_path):
    pytest.importorskip("distributed")
    with pytest.raises(NamesakesError, match="No Dask scheduler"):
        namesakes.run(DOCUMENTS, project=tmp_path / "out", scheduler="odd://127.0.0.1:1")
    assert not (tmp_path / "out").exists()


def test_a_name_too_common_for_one_task_is_rejoined(news, monkeypatch):
    monkeypatch.setattr(pipeline, "LARGEST_GROUP", 30)
    monkeypatch.setattr(shards, "_SAMPLING", 1)
    documents = [news.about(number % 2, f"d{number}") for number in range(100)]
    mentions = namesakes.run(documents, kb="none", workers=1).mentions
    assert list(Counter((int(m.doc[1:]) % 2, m.entity) for m in mentions).values()) == [50, 50]
    assert len({mention.entity for mention in mentions}) == 2


def test_no_file_is_renamed_or_deleted_while_open_as_windows_demands(news, tmp_path, monkeypatch):
    process, checked = pytest.importorskip("psutil").Process(), []
    replace, remove = Path.replace, WorkFiles.remove

    def replace_closed(path, target):
        checked.append(str(path) not in [file.path for file in process.open_files()])
        return replace(path, target)

    def remove_unmapped(work):
        mapped = process.memory_maps() if hasattr(process, "memory_maps") else []
        checked.append(not [file for file in mapped if file.path.startswith(str(work.folder))])
        remove(work)

    monkeypatch.setattr(Path, "replace", replace_closed)
    monkeypatch.setattr(WorkFiles, "remove", remove_unmapped)
    namesakes.run(news.collection(1), project=tmp_path, kb="none", workers=1)
    assert len(checked) > 20
    assert all(checked)
