"""Where the product installs, and how it runs with no extra or no folder to write into."""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from namesakes._util.files import cache_folder
from namesakes.errors import NamesakesError
from namesakes.resources.cldr import territory_names, zone_cities
from namesakes.resources.wordlists import words
from namesakes.training.tables import train_background

ROOT = Path(__file__).parents[1]
TASKS = runpy.run_path(str(ROOT / "tasks.py"))
LOOP = """from namesakes._util.compiled import compiled

@compiled
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's variables")


@pytest.mark.parametrize(
    ("python", "system", "release", "cause"),
    [
        ("3.11", "linux-x86_64", "2.28", None),
        ("3.14", "linux-aarch64", "2.41", None),
        ("3.13", "macosx-arm64", "26.0.1", None),
        ("3.12", "win-amd64", "", None),
        ("3.15", "linux-x86_64", "2.41", "Python 3.15"),
        ("3.14t", "win-amd64", "", "Python 3.14t"),
        ("3.12", "macosx-x86_64", "15.1", "Intel"),
        ("3.14", "macosx-arm64", "13.6", "macOS 13.6"),
        ("3.12", "linux-x86_64", "2.9", "glibc 2.28"),
        ("3.12", "linux-x86_64", "", "Alpine"),
        ("3.12", "win-arm64", "", "win-arm64"),
    ],
)
def test_the_cause_of_missing_wheels_is_named(python, system, release, cause):
    said = TASKS["why_no_wheels"](python, system, release)
    assert cause in said if cause else said is None


def test_the_readme_names_what_is_resolved():
    readme, pythons = (ROOT / "README.md").read_text("utf-8"), TASKS["PYTHONS"]
    assert f"Python {pythons[0]} to {pythons[-1]}" in readme
    assert f"macOS {TASKS['MACOS']}" in readme and f"glibc {TASKS['GLIBC']}" in readme


@pytest.mark.parametrize("missing", ["spacy", "rattler"])
def test_a_spacy_model_names_its_extra(missing, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, missing, None)
    (tmp_path / "memo.txt").write_text("The pilot Adaeze Okonkwo reached the harbour at dawn.")
    options = ["--kb", "none", "--spacy-model", "en=xx_absent", "--workers", 1]
    outcome = cli("run", tmp_path / "memo.txt", "-o", tmp_path / "project", *options)
    assert outcome.status == 1 and "pip install '.[spacy]'" in outcome.err


def test_training_the_term_table_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.preprocessing", None)
    with pytest.raises(NamesakesError, match=r"pip install '\.\[train\]'"):
        train_background({"en": ["The pilot reached the harbour."] * 9}, tmp_path / "terms.npz")


def test_the_shipped_cldr_table_has_each_language_of_the_starter():
    for lang in words("starter_languages"):
        assert territory_names(lang)["KE"] and zone_cities(lang)
    assert (territory_names("pl")["DE"], territory_names("xx")) == ("Niemcy", {})


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    """Where the cache should go. Files stand in for folders that even root cannot write into."""
    (tmp_path / "__pycache__").touch()
    for name in ("NAMESAKES_CACHE", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", os.devnull)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return tmp_path / f"namesakes-{os.getuid()}"


def run_loop(folder):
    """The loop's result, and how often it came from a cache."""
    (folder / "loop.py").write_text(LOOP)
    return subprocess.check_output([sys.executable, folder / "loop.py"], text=True).split()


@linux_only
def test_with_no_home_compiled_loops_are_kept_in_a_private_folder(homeless, tmp_path):
    assert [run_loop(tmp_path), run_loop(tmp_path)] == [["42", "0"], ["42", "1"]]
    assert cache_folder() == homeless and homeless.stat().st_mode & 0o777 == 0o700


@linux_only
def test_loops_run_with_nowhere_to_keep_them(homeless, tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKES_CACHE", os.devnull)
    assert run_loop(tmp_path) == ["42", "0"]


@linux_only
def test_a_temporary_cache_that_others_can_reach_is_refused(homeless):
    homeless.mkdir()
    homeless.chmod(0o777)
    with pytest.raises(NamesakesError, match="NAMESAKES_CACHE"):
        cache_folder()
