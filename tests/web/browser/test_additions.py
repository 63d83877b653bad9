"""Adding and removing, in Chromium, and a project that allows neither."""

import os
import re
import shutil
import subprocess

import pytest

import namesakes

expect = pytest.importorskip("playwright.sync_api").expect


def table(*texts):
    rows = "".join(f"r{number},{text}\n" for number, text in enumerate(texts))
    return {"name": "notes.csv", "mimeType": "text/csv", "buffer": f"id,text\n{rows}".encode()}


def remove(page, outcome):
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator("#toast")).to_have_text(outcome)


def test_a_table_is_updated_and_removed_whole(page, serving, tmp_path):
    rows = ["They paid zorro in cash.", "It rained all day.", "The ship left at noon."]
    memo = {"name": "memo.txt", "mimeType": "text/plain", "buffer": b"The harbour was shut."}
    with serving(tmp_path) as site:
        page.goto(f"{site}#/add")
        chooser, job = page.locator("[type=file]"), page.locator(".job").first
        additions = page.locator(".addition")
        chooser.set_input_files([table(*rows), memo])
        expect(additions).to_contain_text(["and 3 other documents"])

        span = {"doc": "r0", "start": 10, "end": 15}
        assert page.request.post(f"{site}api/corrections/mark", data=span).ok
        chooser.set_input_files(table("Nobody has seen zorro.", *rows[1:], "The fog lifted."))
        expect(job).to_contain_text("Added 1 document · 1 replaced · 2 already here")
        expect(job).to_contain_text("1 correction needs attention")
        expect(page.locator("#notices")).to_have_text("1")

        expect(additions).to_have_count(2)
        additions.first.get_by_role("button").click()
        expect(page.get_by_role("dialog")).to_contain_text("this addition of 1 document")
        remove(page, "Removed 1 document")
        expect(additions).to_have_count(1)
        expect(page.locator(".job")).to_have_count(3)
        expect(page.locator(".job", has_text=re.compile(r"notes\.csv|r3"))).to_have_count(0)

        page.goto(f"{site}#/document?id=r1")
        expect(page.locator(".text")).to_have_text(rows[1])
        page.get_by_role("button", name="Remove…").click()
        sizes = page.locator("dialog .what")
        expect(sizes).to_have_text(["1 document", "3 documents", "4 documents"])
        page.get_by_label("Its whole file").check()
        remove(page, "Removed 3 documents")
        expect(page.locator(".row.document .name")).to_have_text(["memo.txt"])
        expect(page.locator("#notices")).to_be_hidden()
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert files and not any(b"zorro" in path.read_bytes() for path in files)


def test_an_upload_to_a_full_disk_names_the_folder(page, serving, tmp_path):
    script = 'mount -t tmpfs -o size=64k tmpfs "$0" && exec "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path]
    if not shutil.which("unshare") or subprocess.call([*on_small_disk, "true"]):
        pytest.skip("needs to mount a tmpfs")
    with serving(tmp_path, on_small_disk) as site:
        page.goto(f"{site}#/add")
        page.locator("[type=file]").set_input_files(table(*["It rained all day."] * 5000))
        expect(page.locator("#toast")).to_contain_text(f"no room to write into {tmp_path}")


def test_a_read_only_project_offers_no_editing_and_says_why(page, serving, news, tmp_path):
    namesakes.run(news.collection(1), project=tmp_path, kb="none", workers=1)
    with namesakes.open_project(tmp_path) as project:
        (id,) = project.corrections.confirm(news.entities(project)["2a"]).entities
    for path in (*tmp_path.iterdir(), tmp_path):
        path.chmod(0o500)
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with serving(tmp_path, bound_by_modes) as site:
        for path, title in [
            (f"entity?id={id}", "Ingrid Thornquist"),
            ("document?id=2a", "2a"),
            ("corrections", "Corrections"),
            ("add", "Documents cannot be added to a read-only project"),
        ]:
            page.goto(f"{site}#/{path}")
            expect(page.locator("main :is(h1, h2)").first).to_have_text(title)
            reading = re.compile("Why|Save its profile")
            expect(page.locator("main :is(button, input)", has_not_text=reading)).to_have_count(0)
        expect(page.get_by_text("This project is read-only")).to_be_visible()
        expect(page.get_by_role("link", name="Add", exact=True)).to_have_count(0)
