import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.cached import cached_kb
from namesakes.kb.entry import Entry
from namesakes.kb.stack import open_stack, with_web


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKES_CACHE", str(tmp_path / "cache"))

    def saved(name, *rows):
        (tmp_path / name).write_text("\n".join(["id,name", *rows]))
        return tmp_path / name

    return saved


def test_a_list_is_built_once_and_again_when_it_changes(listed):
    [first] = open_stack([path := listed("a.csv", "1,Jo Benk")])
    assert open_stack(["none", path])[0].folder == first.folder
    assert open_stack([listed("a.csv", "1,Jo Bank")])[0].get(["1"])["1"].name == "Jo Bank"


def test_the_order_is_kept_and_a_repeat_is_dropped(listed):
    a, b = listed("a.csv", "1,Jo Benk"), listed("b.csv", "2,Al Orlo")
    built = open_stack([a])[0].folder
    assert [kb.info["name"] for kb in open_stack([b, built, a])] == ["b.csv", "a.csv"]


def test_two_lists_may_not_give_one_id_to_two_names(listed):
    with pytest.raises(NamesakesError, match="different ids"):
        open_stack([listed("a.csv", "1,Jo Benk"), listed("b.csv", "1,Al Orlo")])


def test_what_is_no_knowledge_base_is_named(listed, tmp_path):
    for path in (tmp_path / "absent", listed("a.docx"), tmp_path):
        with pytest.raises(NamesakesError, match=path.name):
            open_stack([path])


def test_the_web_goes_under_the_users_own_and_over_the_starter():
    assert with_web(["starter", "mine"], "web") == ["mine", "web", "starter"]
    assert with_web(["none"], "web") == ["web"]


def test_two_builds_at_once_both_succeed(tmp_path):
    both_started = Barrier(2, timeout=30)

    def entries():
        both_started.wait()
        return [Entry("x:1", "Jo Benk")]

    with ThreadPoolExecutor(2) as pool:
        built = list(pool.map(lambda _: cached_kb(tmp_path / "kb", entries, name="x"), range(2)))
    assert [len(kb) for kb in built] == [1, 1]
    assert [path.name for path in tmp_path.iterdir()] == ["kb"]


def index_of(path):
    return open_stack([path])[0].folder


def test_no_index_outlives_its_list(listed):
    first = index_of(listed("a.csv", "1,Jo Benk"))
    (of_a_release := first.parents[1] / "36b4838c1030").mkdir()
    other = index_of(path := listed("b.csv", "1,Al Orlo"))
    assert first.exists()
    edited = index_of(listed("a.csv", "1,Jo Bank"))
    path.unlink()
    open_stack(["none"])
    folders = first.parent, of_a_release, other.parent, edited
    assert [folder.exists() for folder in folders] == [False, False, False, True]


def test_an_edited_list_keeps_its_index_only_while_that_is_in_use(listed):
    [kb] = open_stack([listed("a.csv", "1,Jo Benk\n2,Al Orlo")])
    folder, path = kb.folder, listed("a.csv", "1,Jo Benk")
    assert len(open_stack([path])[0]) == 1
    sweep = "from namesakes.kb.cached import forget_outdated_lists as sweep; sweep()"
    subprocess.run([sys.executable, "-c", sweep], check=True)
    assert len(pickle.loads(pickle.dumps(kb))) == 2  # as a worker opens it
    del kb
    open_stack(["none"])
    assert not folder.exists()
