import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from multiprocessing import active_children
from multiprocessing.connection import Connection
from threading import Lock

import pytest

from namesakes._util.workers import Pool, Worker, WorkerDied, warm_pool

UNGUARDED = """
import os, time
from namesakes._util.workers import Pool, Worker
print("started", flush=True)
main = os.getpid()
with Pool(2) as pool:
    print(list(pool.map(lambda n: n * (os.getpid() != main), [3, 1, 2])), flush=True)
Worker(600).call(lambda: Worker(600).call(lambda: os.kill(main, 9) or time.sleep(600)))
"""


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as pool:
        yield pool


def test_a_script_needs_no_main_guard_and_busy_workers_end_with_it(tmp_path):
    """Workers inherit the script's output, which so ends only when they all have."""
    (script := tmp_path / "unguarded.py").write_text(UNGUARDED)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout.splitlines(), done.stderr) == (["started", "[3, 1, 2]"], "")


def test_a_pool_takes_few_tasks_in_advance(pool):
    tasks = count()
    assert next(pool.map(str, tasks)) == "0" and next(tasks) == 5


def test_workers_stay_warm_when_their_memory_grows_or_a_task_fails(pool):
    def grow(megabytes):
        vars(sys).setdefault(f"held {megabytes}", b"x" * (megabytes << 20))
        time.sleep(0.3)
        return os.getpid()

    before = set(pool.map(grow, [0] * 4))
    with pytest.raises(ValueError, match="invalid literal"):
        list(pool.map(int, ["x"]))
    assert len(before | set(pool.map(grow, [350, *[0] * 9]))) == 2


def test_a_dead_worker_is_reported_and_replaced(pool):
    with pytest.raises(WorkerDied, match="finished work is kept"):
        list(pool.map(os._exit, [1]))
    assert list(pool.map(abs, [-1, -2])) == [1, 2]


def test_what_cannot_be_pickled_is_an_error_and_no_death(pool):
    def fail(_):
        raise ValueError("the real cause", Lock())

    with pytest.raises(RuntimeError, match="the real cause"):
        list(pool.map(fail, [0]))
    with pytest.raises(TypeError, match="cannot pickle"):
        list(pool.map(lambda _: Lock(), [0]))


def test_a_death_in_the_middle_of_an_answer_is_reported():
    def cut_the_next_answer():
        Connection.send = lambda pipe, _: os.write(pipe.fileno(), b"\0\0\1\0cut") and os._exit(1)

    with closing(Worker(600)) as worker:
        worker.call(cut_the_next_answer)
        with pytest.raises(WorkerDied):
            worker.call(os.getpid)


def test_a_worker_that_was_killed_while_idle_costs_no_call():
    with closing(Worker(600)) as worker:
        os.kill(first := worker.call(os.getpid), signal.SIGTERM)
        while first in [child.pid for child in active_children()]:
            time.sleep(0.05)
        assert worker.call(os.getpid) != first


def test_a_warm_pool_is_reused_until_the_environment_changes_or_a_block_fails(monkeypatch):
    def worker(fail=False):
        with warm_pool() as pool:
            pool.size = 2
            [pid] = pool.map(lambda _: os.getpid(), [0])
            if fail:
                raise KeyboardInterrupt
        return pid

    first = worker()
    assert worker() == first
    with monkeypatch.context() as patch:
        patch.setenv("NAMESAKES_CONTACT", "another@example.org")
        assert worker() != first
    with pytest.raises(KeyboardInterrupt):
        worker(fail=True)
    assert first not in [child.pid for child in active_children()]


def test_an_idle_worker_ends_and_another_takes_the_next_call():
    with closing(Worker(idle_seconds=0)) as worker:
        first = worker.call(os.getpid)
        assert any(time.sleep(0.05) or worker.call(os.getpid) != first for _ in range(100))


def test_closing_cuts_a_call_short_and_refuses_the_next(tmp_path):
    worker, begun = Worker(600), tmp_path / "begun"
    with ThreadPoolExecutor(1) as thread:
        calls = [
            thread.submit(worker.call, lambda: begun.touch() or time.sleep(600)) for _ in range(2)
        ]
        while not (begun.exists() or calls[0].done()):
            time.sleep(0.05)
        worker.close()
    assert [type(call.exception()) for call in calls] == [WorkerDied] * 2
