import os
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes._util.workers import Pool
from namesakes.errors import NamesakesError
from namesakes.work import Crashed, WorkFiles, read_shard, shards
from namesakes.work.executor import LocalExecutor


def start(folder, *lists, column="n"):
    work = WorkFiles(folder, LocalExecutor(Pool(), 1))
    tables = (pa.table({column: values, "at": range(len(values))}) for values in lists)
    return work, [work.put("input", table.to_pylist(), table) for table in tables]


def test_only_new_input_and_new_makers_are_worked_on(tmp_path):
    seen = []

    def run(*lists, made_by="v1"):
        def stage(table):
            seen.append(table["n"].to_pylist())
            return table

        work, numbers = start(tmp_path, *lists)
        work.by(made_by).map(stage, numbers, into=["copies"])

    run([1], [2])
    run([1], [2], [3])
    run([1], made_by="v2")
    assert seen == [[1], [2], [3], [1]]


def test_a_failed_stage_keeps_finished_shards_and_leaves_no_partial_one(tmp_path):
    work, numbers = start(tmp_path, [1], [2])
    with pytest.raises(AttributeError):
        work.map(lambda t: t if t["n"][0].as_py() == 1 else None, numbers, into=["out"])
    made = set(tmp_path.iterdir()) - set(numbers)
    assert [read_shard(path)["n"].to_pylist() for path in made] == [[1]]


def test_the_documents_that_crash_a_stage_are_named(tmp_path):
    def stage(table):
        return pa.table({"n": [int(doc) for doc in table["doc"].to_pylist()]})

    work, documents = start(tmp_path, ["1", "x", "2", "3", "y"], ["4"], ["z"], column="doc")
    with pytest.raises(Crashed) as crashed:
        work.map(stage, documents, into=["out"])
    assert list(crashed.value.errors) == ["x", "y", "z"]
    assert "ValueError" in crashed.value.errors["x"]


keys = st.integers(-3, 30)


@given(st.lists(st.lists(keys, min_size=1), min_size=1), st.sets(keys), st.sampled_from([int, str]))
def test_a_sorted_table_gives_ranges_and_looks_up(tmp_path_factory, lists, wanted, kind):
    work, inputs = start(tmp_path_factory.mktemp("work"), *([kind(n) for n in ns] for ns in lists))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "BATCH_BYTES", 1500)
        table = work.sort(inputs, "n")
    counts = Counter(kind(n) for numbers in lists for n in numbers)
    parts = [Counter(part.read()["n"].to_pylist()) for part in table.parts(4)]
    assert sorted(item for part in parts for item in part.items()) == sorted(counts.items())
    asked = [kind(n) for n in (*wanted, 99)]
    found = table(pa.table({"n": asked}))["n"].to_pylist()
    assert Counter(found) == {key: count for key, count in counts.items() if key in asked}


def test_a_very_common_key_is_dealt_into_pieces(tmp_path):
    work, inputs = start(tmp_path, [7] * 3000 + [1, 2], [7] * 500 + [1])
    parts = [part.read() for part in work.sort(inputs, "n").bounded_parts(9999, 1000, "at")]
    assert max(map(len, parts)) < 1000
    assert Counter(pa.concat_tables(parts)["n"].to_pylist()) == {7: 3500, 1: 2, 2: 1}


def test_a_damaged_file_is_named(tmp_path):
    _, (path,) = start(tmp_path, [1])
    path.write_bytes(b"damaged")
    with pytest.raises(NamesakesError, match="Delete the folder"):
        read_shard(path)


def test_little_work_stays_in_this_process():
    assert set(LocalExecutor(Pool()).map(lambda _: os.getpid(), range(3))) == {os.getpid()}


def test_workers_that_have_started_take_a_lone_task():
    with Pool() as pool:
        executor = LocalExecutor(pool, 2)
        before, several, after = (
            set(executor.map(lambda _: os.getpid(), range(tasks))) for tasks in (1, 2, 1)
        )
    assert before == {os.getpid()}
    assert after <= several - before


def test_a_stream_gives_each_result_as_it_is_made_and_resumes(tmp_path):
    seen = []

    def stage(table):
        seen.extend(table["n"].to_pylist())
        return table

    work, numbers = start(tmp_path, [1], [2], [3])
    next(work.stream(stage, numbers, into=["copies"]))
    assert seen == [1]
    copies = [read_shard(path) for (path,) in work.stream(stage, numbers, into=["copies"])]
    assert seen == pa.concat_tables(copies)["n"].to_pylist() == [1, 2, 3]
