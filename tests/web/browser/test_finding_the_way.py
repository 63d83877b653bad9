"""Keeping one's place, reading reasons, and additions across a restart: one project, one server."""

import os
import re
import subprocess
import sys
from math import exp

import psutil
import pyarrow as pa
import pytest

import namesakes
from namesakes.project.folder import Folder
from namesakes.records import Document
from namesakes.store.tables import TABLES

expect = pytest.importorskip("playwright.sync_api").expect

FILLER = "The tide came in and went out again.\n" * 60
JUDGE = "The judge Anselm Okoro heard the smuggling case with Petra Lindahl. He adjourned it."
NAME = re.compile(r"(Anselm\s)?Okoro|Petra Lindahl|Clerk\w+ Vane|沈若嵐")


def document(id, text, lang="en", **more):
    return Document(id, text, lang, tuple(name.span() for name in NAME.finditer(text)), **more)


class Server:
    """`namesakes serve` as a user starts it, with the project's own token."""

    def __init__(self, folder):
        self.folder, self.port = folder, "0"

    def start(self):
        command = [sys.executable, "-m", "namesakes", "serve", self.folder, "--port", self.port]
        env = os.environ | {"NAMESAKES_TOKEN": ""}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env)
        self.printed = self.process.stdout.readline().strip()
        self.port = re.search(r":(\d+)/", self.printed)[1]

    def kill(self):
        with self.process:
            self.process.kill()

    def open(self, page, path):
        page.goto(f"{self.printed}#/{path}")
        expect(page.locator("main :is(h1, h2)").first).to_be_visible()


@pytest.fixture(scope="module")
def server(browser, news, tmp_path_factory):
    verdict = f"{FILLER}{JUDGE}\n{FILLER}It was signed by Anselm\nOkoro. Then Okoro left.\n{FILLER}"
    documents = [
        *(document(f"{n}.txt", f"Clerk{'a' * n} Vane filed note {n}.") for n in range(1, 35)),
        *news.collection(2),
        document("Hearing.txt", JUDGE),
        document("verdict.pdf", verdict, title="The verdict", pages=(0, verdict.index("Okoro."))),
        document("厨师.txt", "厨师沈若嵐做了晚饭。", "zh"),
    ]
    server = Server(tmp_path_factory.mktemp("project"))
    namesakes.run(documents, project=server.folder, kb="none", workers=1)
    server.start()
    yield server
    server.kill()


def open_entity(page, server, name):
    server.open(page, f"search?q={name}")
    page.locator("a.row").first.click()
    expect(page.locator(".occurrence").first).to_be_visible()


def test_only_the_printed_address_opens_the_pages(page, server):
    assert page.goto(server.printed.partition("?")[0]).status == 401
    server.open(page, "documents")
    expect(page.locator("h1")).to_have_text("Documents")
    assert "token" not in page.url


def test_files_sort_by_their_numbers_and_a_page_past_the_end_says_so(page, server):
    server.open(page, "documents?q=.txt")
    expect(page.locator(".row .name")).to_have_text([f"{n}.txt" for n in range(1, 31)])
    for path in ("documents", "search", "add"):
        server.open(page, f"{path}?skip=900")
        expect(page.get_by_text("past the end")).to_be_visible()
        page.get_by_role("link", name="Go to the first page").click()
        expect(page.locator(".row").first).to_be_visible()


def test_back_and_reload_keep_the_place_and_the_focus(page, server):
    def leave_and_return(control):
        control.focus()
        top = page.evaluate("scrollY")
        assert top > 500
        page.keyboard.press("Enter")
        expect(control).to_have_count(0)
        for come_back in (page.go_back, page.reload):
            come_back()
            expect(control).to_be_focused()
            assert page.evaluate("scrollY") == top

    server.open(page, "documents")
    leave_and_return(page.locator(".row.document").nth(25))
    server.open(page, "document?id=verdict.pdf")
    leave_and_return(page.locator(".mention").last)


def test_the_mention_jumped_to_is_marked_across_a_page_break(page, server):
    open_entity(page, server, "okoro")
    page.locator(".occurrence", has_text="It was signed by Anselm").locator("mark").first.click()
    marked = page.locator(".mention[aria-current]")
    expect(marked).to_have_text(["Anselm", "Okoro"])
    expect(marked.first).to_be_in_viewport()
    expect(marked.last).to_have_css("outline-style", "solid")


def test_filters_are_one_tab_away_and_the_own_name_is_an_alias(page, server):
    server.open(page, "search")
    page.press_keys("Tab")
    expect(page.locator(".facet").first).to_be_focused()
    open_entity(page, server, "okoro")
    page.locator(".aliases").get_by_text("Anselm Okoro").click()
    expect(page.locator(".occurrence mark")).to_have_text(["Anselm Okoro"] * 3)


def test_a_chinese_input_method_keeps_its_keys(page, server):
    server.open(page, "documents")
    keys, field = page.context.new_cdp_session(page._page), page.locator("#search")
    field.focus()
    keys.send("Input.imeSetComposition", {"text": "shen", "selectionStart": 4, "selectionEnd": 4})
    expect(page.locator(".faceted")).to_be_visible()
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    keys.send("Input.insertText", {"text": "沈若"})
    expect(field).to_have_value("沈若")
    expect(field).to_be_focused()
    expect(page.locator(".row .name")).to_have_text(["沈若嵐"])
    page.press_keys("Enter")
    expect(page.locator("h1")).to_have_text("沈若嵐")
    page.go_back()
    expect(field).to_have_value("沈若")


def figures_add_up(panel, percent):
    assert set(re.findall(r"\d+%", panel.inner_text())) == {percent}
    assert not re.search(r"(?i)stage|cluster|log-odds", panel.inner_text())
    panel.get_by_text("The model’s figures").click()
    *parts, total = (float(w.replace("−", "-")) for w in panel.locator(".weight").all_inner_texts())
    assert sum(parts) == pytest.approx(total)
    assert 100 / (1 + exp(-total)) == pytest.approx(int(percent[:-1]), abs=2)


def test_why_says_what_a_colleague_would(page, server):
    open_entity(page, server, "okoro")
    page.press_keys("j", "w")
    why = page.locator(".why").first
    expect(why.locator(".cited")).to_contain_text("The verdict, p. ")
    expect(why).to_contain_text("Both have the name “Anselm Okoro”.")
    expect(why).to_contain_text(re.compile("Both call (him|this person) “judge”."))
    expect(why).to_contain_text("Both mention Petra Lindahl.")
    figures_add_up(why, page.locator(".confidence").first.inner_text())

    open_entity(page, server, "paul martin")
    page.get_by_role("button", name="Why apart?").click()
    why = page.locator("dialog .why")
    expect(why).to_contain_text("no other name in common")
    expect(why).to_contain_text(re.compile("One passage has .*“Svalbard”"))
    figures_add_up(why, why.locator("strong").inner_text().split()[0])


def test_the_review_asks_no_absurd_pair(page, server):
    with namesakes.open_project(server.folder) as project:
        absurd = [project.search(name)[0].id for name in ("okoro", "lindahl")]
        fair = [entity.id for entity in project.search("paul martin")]
    rows = [(*absurd, 0.5, 99.0), (*fair, 0.5, 98.0)]
    with Folder(server.folder).editing(20) as store, store.writing():
        columns = list(zip(*rows, strict=True))
        store.insert("suggestions", pa.table(columns, TABLES["suggestions"].schema))
    server.open(page, "review")
    expect(page.locator(".cards h2")).to_have_text(["Paul Martin"] * 2)


def test_an_addition_outlives_its_server_and_its_worker_does_not(page, server):
    def file(name, text, encoding="utf-8"):
        return {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}

    server.open(page, "add")
    with Folder(server.folder).running():  # so that nothing can end before the server does
        page.get_by_label("Text", exact=True).fill("The fog lifted at noon.")
        page.get_by_role("button", name="Add to the project").click()
        page.get_by_text("Options for tables").click()
        page.get_by_label("Encoding").fill("koi8-r")
        page.get_by_text("Options for tables").click()
        expect(page.get_by_label("Encoding")).to_have_value("")
        page.get_by_text("Options for tables").click()
        page.get_by_label("Encoding").fill("cp1251")
        files = [
            file('the "final" one.txt', "Туман рассеялся.", "cp1251"),
            file("notes.csv", "id,text\n1,It rained.\n"),
            file("unclear.csv", "a,b\n1,2\n"),
            *(file(f"empty {n}.txt", "") for n in range(120)),
        ]
        page.locator("[type=file]").set_input_files(files)
        expect(page.locator(".job .name")).to_have_count(2)
        expect(page.get_by_label("Encoding")).to_have_value("")
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.kill()
        expect(page.get_by_role("alert")).to_contain_text("resumes when")
        expect(page.locator("progress:visible")).to_have_count(0)
        psutil.wait_procs(workers, 30)
        assert workers and not [w for w in workers if w.is_running() and w.status() != "zombie"]
    server.start()
    done = page.locator(".job.done header span")
    expect(done).to_have_text(["Added 2 documents · 121 skipped", "Added 1 document"])
    page.reload()
    page.get_by_text("116 more skipped").click()
    expect(page.locator(".skipped")).to_contain_text("empty 119.txt")
    expect(page.locator(".job.done").first).to_contain_text(
        "name it under Options, in “Text column”"
    )
    expect(page.locator(".chips").first).to_contain_text("notes.csv: 1")
    page.get_by_role("link", name='the "final" one.txt').first.click()
    expect(page.locator(".text")).to_have_text("Туман рассеялся.")
    page.press_keys("g", "d")
    page.get_by_label("Title or file name").fill("notes")
    expect(page.locator(".row .name")).to_have_text(["notes.csv: 1"])
