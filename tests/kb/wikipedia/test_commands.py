import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from namesakes.kb.build import build, space_to_build, work_folder
from namesakes.kb.wikipedia import scan

PAGES = {"Tarn Quay": "{{Short description|Port\x7f}}'''Tarn'''", "Ell": "[[Tarn Quay|the quay]]"}


def test_build_info_and_lookup(cli, dumps, tmp_path):
    dumps.pages("enwiki", PAGES)
    dumps.save("README.md", "notes")
    kb = tmp_path / "my [kb]"
    built = cli("kb", "build", dumps.folder, "-o", kb)
    assert (built.status, built.out) == (0, "")
    assert "README.md" in built.err and "2 entries" in built.err
    assert {path.name for path in tmp_path.iterdir()} == {"dumps", kb.name}
    assert "2026-03-01" in cli("kb", "info", kb).out
    found = cli("kb", "lookup", "the", "Quay", "--kb", kb).out
    assert "Tarn Quay [enwiki:Tarn Quay]" in found and "1 anchor" in found and "\x7f" not in found
    assert "Ell [" in cli("kb", "lookup", "enwiki:Ell", "--kb", kb).out
    assert cli("kb", "lookup", "Nobody", "--kb", kb).status == 1


def test_a_list_is_built_and_stacked(cli, dumps, tmp_path):
    build([dumps.pages("enwiki", PAGES)], tmp_path / "wiki")
    own = dumps.save("own.csv", "name,aliases\nTarn Holdings,Tarn\n")
    assert cli("kb", "build", own, "-o", tmp_path / "own").status == 0
    found = cli("kb", "lookup", "Tarn", "--kb", tmp_path / "own", "--kb", tmp_path / "wiki").out
    assert found.index("Tarn Holdings") < found.index("Tarn Quay")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: d.folder / "missing", "does not exist"),
        (lambda d: d.folder, "Nothing to build from"),
        (lambda d: d.save("list.docx", "PK"), "neither a dump nor a list"),
        (lambda d: d.save("enwiki.xml.bz2", "<html>"), "is not a dump"),
        (lambda d: d.save("enwiki.xml.bz2.part", ""), "unfinished download"),
        (lambda d: d.pages("enwiki", {}), "No rows came from"),
        (lambda d: d.pages("enwiki", {"A": "#REDIRECT [[B]]"}), "No entries"),
        (lambda d: d.langlinks("enwiki", [(1, "zh", "甲")]), "needs the pages of enwiki"),
        (lambda d: d.langlinks("enwiki", []) and d.pages("enwiki", PAGES).parent, "langlinks.sql"),
        (lambda d: d.save("a.json", '[\n{"type":"item","labels":{"en'), "cut short"),
        (lambda d: [d.save(f"{n}.csv", f"id,name\n1,{n}") for n in "ab"] and d.folder, "the id 1"),
    ],
)
def test_bad_sources_are_named(cli, dumps, tmp_path, make, message):
    outcome = cli("kb", "build", make(dumps), "-o", tmp_path / "kb")
    assert outcome.status == 1 and message in outcome.err
    assert not (tmp_path / "kb").exists()


def test_a_full_disk_is_noticed_first(cli, dumps, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    outcome = cli("kb", "build", dumps.pages("enwiki", PAGES), "-o", tmp_path / "kb")
    assert "disk space" in outcome.err and not work_folder(tmp_path / "kb").exists()


def test_small_dumps_are_given_more_space_for_their_size():
    def needed(*sizes):
        return space_to_build(("pages.xml.bz2", size) for size in sizes)

    assert needed(10**8) >= 7 * 10**8  # what a build from short articles takes
    assert needed(*[10**9] * 25) == needed(25 * 10**9) == 75 * 10**9


def test_lookup_shows_an_id_that_is_also_a_name(cli, dumps, tmp_path):
    build([dumps.save("own.csv", "id,name\n7,Tarn Bank\n8,7 Quays\n")], tmp_path / "own")
    found = cli("kb", "lookup", "7", "--kb", tmp_path / "own").out
    assert found.index("Tarn Bank [7]") < found.index("organization") < found.index("7 Quays")


def test_a_second_build_of_a_folder_is_refused_while_the_first_goes_on(cli, dumps, tmp_path):
    pages, outcomes = dumps.pages("enwiki", PAGES), []

    def meanwhile(step, *_):
        if step == "Joining pages":
            outcomes.append(cli("kb", "build", pages, "-o", tmp_path / "kb"))

    assert len(build([pages], tmp_path / "kb", progress=meanwhile)) == len(PAGES)
    assert outcomes[0].status == 1 and "Another build" in outcomes[0].err


def test_no_knowledge_base_has_nothing_to_show(cli):
    assert "Name a knowledge base" in cli("kb", "info", "none").err


KILLED_BUILD = """
import os, sys
from namesakes.kb.build import build
build(sys.argv[1:2], sys.argv[2], progress=lambda step, *_: "Writing" in step and os._exit(9))
"""


def test_a_killed_build_resumes_and_rereads_only_what_changed(dumps, tmp_path, monkeypatch):
    dumps.pages("enwiki", PAGES)
    dumps.langlinks("enwiki", [(1, "zh", "甲")])
    killed = subprocess.run([sys.executable, "-c", KILLED_BUILD, dumps.folder, tmp_path / "kb"])
    assert killed.returncode == 9 and not (tmp_path / "kb").exists()
    dumps.langlinks("enwiki", [(1, "zh", "塔恩")])
    monkeypatch.setattr(scan, "page_table", None)
    assert dumps.build()["Tarn Quay"].labels["zh"] == "塔恩"
    assert not work_folder(tmp_path / "kb").exists()
