"""An investigator's questions, in Chromium, on one project."""

import random
import re
from itertools import product

import pytest
from reportlab.pdfgen.canvas import Canvas

import namesakes
from namesakes.records import Document

expect = pytest.importorskip("playwright.sync_api").expect

ADA, TOM = "Adaeze Okonkwo", "Tobias Renner"
PILOT, BANKER = f"The harbour pilot {ADA}", f"the banker {TOM}"
FILLER = "Nothing else happened on the quay that day.\n"
TEXTS = {
    "letters/1.txt": f"Lisbon, 3 March 2019\n\n{PILOT} met {BANKER} about the <b>ledger</b>.",
    "letters/2.txt": f"{PILOT} left. {FILLER * 40}Later {BANKER} came.",
    "ledger.txt": f"😀 {FILLER * 60}The secret ledger was burnt." + f"\n{FILLER * 9}A ledger." * 4,
    "family.txt": f"Ilse Varga, the daughter of {TOM}, sang.",
    "zh.txt": "他在北京大學讀書。",
    "names.txt": "李开复见了吕晓明和唐纳德·特朗普。",
    **{f"notes/{n}.txt": "The organist Wilfred Quayle played." + "!" * n for n in (1, 10, 2)},
}
SYLLABLES, PICK = list(map("".join, product("bdgklmnprsv", "aeiou"))), random.Random(0)
CROWD = ["Zy{}{}{} Xa{}{}{}".format(*PICK.choices(SYLLABLES, k=6)) for _ in range(1100)]
TEXTS["crowd.txt"] = ".\n".join(f"Mr {name} came" for name in CROWD)
NAME = re.compile(rf"{ADA}|{TOM}|Ilse Varga|Wilfred Quayle|Zy\w+ Xa\w+|李开复|吕晓明|唐纳德·特朗普")
MAIL = (
    f"From: {ADA} <ada@port.example>\nTo: {TOM} <tr@bank.example>\nSubject: The loan\n"
    "Date: Mon, 6 May 2024 09:00:00 +0000\n\nThe tanker has docked.\n"
)
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "suspects.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def site(browser, serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    (folder / "loan.eml").write_text(MAIL)
    pdf = Canvas(str(folder / "ruling.pdf"))
    for line in ("The court sat on Monday.", "It was all put into the", "public record at noon."):
        pdf.drawString(50, 700, line)
        pdf.showPage()
    pdf.save()
    documents = [
        Document(id, text, spans=tuple(it.span() for it in NAME.finditer(text)))
        for id, text in TEXTS.items()
    ]
    files = folder / "loan.eml", folder / "ruling.pdf"
    namesakes.run([*documents, *files], project=folder / "p", kb="none", workers=1)
    with namesakes.open_project(folder / "p") as project:
        for name in (ADA, TOM):
            first, *others = project.named(name)
            for other in others:
                first = project.corrections.merge(other, into=first).entities[0]
    with serving(folder / "p") as address:
        yield address


def open_ada(page, site):
    page.goto(f"{site}#/search?q=okonkwo")
    page.locator(".row").first.click()
    expect(page.locator("h1")).to_have_text(ADA)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text("utf-8-sig")


def test_a_companion_leads_to_the_shared_passages(page, site):
    open_ada(page, site)
    page.get_by_role("link", name="2 shared passages", exact=True).click()
    expect(page.locator(".hit mark")).to_contain_text([ADA, TOM, ADA, TOM])
    expect(page.locator(".found h2")).to_have_text("2 documents")
    page.get_by_label("Together").select_option("document")
    expect(page.locator(".hit").last).to_contain_text("far apart")
    page.get_by_role("button", name=f"Without {TOM}").click()
    expect(page.locator(".finding .dot")).to_have_count(1)
    page.press_keys("e")
    page.keyboard.type("renner")
    page.keyboard.press("Enter")
    expect(page.locator(".finding .dot")).to_have_count(2)


def test_words_are_found_exported_and_shown_in_their_document(page, site):
    def find(label, typed):
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")

    page.goto(f"{site}#/find")
    find("Words in the documents", "北京大学")
    expect(page.locator(".hit mark")).to_have_text(["北京大學"])
    find("Words in the documents", "ledger")
    page.get_by_role("button", name="Show all 5 passages").click()
    expect(page.locator(".hit mark")).to_have_count(6)
    assert downloaded(page, "Export as CSV").count("ledger.txt") == 5
    find("Folder", "letters")
    expect(page.locator(".hit .quote")).to_contain_text(["<b>ledger</b>"])
    expect(page.locator(".hit")).to_have_count(1)
    find("From", "soon")
    expect(page.get_by_role("alert")).to_contain_text("is no date")
    page.goto(f'{site}#/find?text="secret ledger"')
    page.locator(".hit a.row").click()
    expect(page.locator(".text")).to_be_visible()
    assert page.evaluate("String([...CSS.highlights.get('found')][0])") == "secret ledger"
    assert page.evaluate("scrollY") > 0


def test_a_phrase_is_found_across_a_page_break(page, site):
    page.goto(f'{site}#/find?text="into the public record"')
    expect(page.locator(".hit .figures")).to_have_text("p. 2")
    page.locator(".hit a.row").click()
    expect(page.locator(".page-break")).to_have_count(3)
    marked = page.evaluate("String([...CSS.highlights.get('found')][0])")
    assert marked.split() == ["into", "the", "public", "record"]


def test_an_input_method_composes_words_and_an_entity(page, site):
    def compose(field, pinyin, characters):
        expect(field).to_be_focused()
        keys.send("Input.imeSetComposition", {"text": pinyin, **caret})
        field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        keys.send("Input.insertText", {"text": characters})
        expect(field).to_have_value(characters)
        page.keyboard.press("Enter")

    page.goto(f"{site}#/find")
    keys = page.context.new_cdp_session(page._page)
    caret = {"selectionStart": 0, "selectionEnd": 0}
    compose(page.get_by_label("Words in the documents"), "jian", "见了")
    expect(page.locator(".hit mark")).to_have_text(["见了"])
    page.press_keys("e")
    compose(page.get_by_label("Search the project"), "kaifu", "开复")
    expect(page.locator(".hit mark")).to_have_text(["李开复", "见了"])


def test_names_are_found_as_people_type_them(page, site):
    page.goto(site)
    for typed, name in [
        ("Li Kaifu", "李开复"),
        ("lvxiaoming", "吕晓明"),
        ("kaifu", "李开复"),
        ("唐纳德特朗普", "唐纳德·特朗普"),
        ("President Renner", TOM),
        ("Okonkwo's", ADA),
    ]:
        page.locator("#search").fill(typed)
        expect(page.locator(".faceted .row .name")).to_have_text([name])


def test_counts_go_beyond_a_thousand(page, site):
    page.goto(f"{site}#/search?q=zy")
    expect(page.locator("h1")).to_have_text(re.compile(r"^1,(?!000)\d{3} entities"))
    total = page.locator("h1").inner_text().split()[0]
    expect(page.locator(".facet", has_text="New").locator("small")).to_have_text(total)


def test_mentions_and_hits_sort_by_the_numbers_of_their_files(page, site):
    files = [f"notes/{n}.txt" for n in (1, 2, 10)]
    page.goto(f"{site}#/search?q=quayle")
    page.locator(".row").first.click()
    expect(page.locator(".source header a")).to_have_text(files)
    page.get_by_role("link", name="Find in its documents").click()
    expect(page.locator(".hit header a")).to_have_text(files)


def test_an_entity_has_a_timeline_correspondents_and_a_profile(page, site):
    open_ada(page, site)
    expect(page.locator(".timeline p")).to_have_text(
        "First 2019-03-03 · last 2024-05-06 · 1 undated"
    )
    profile = downloaded(page, "Save its profile")
    assert f"<li>{TOM} <small>1 to them" in profile and profile.count("<li>ada@port.example") == 1
    page.locator(".bars a").first.click()
    expect(page.locator(".hit header")).to_contain_text(["2019-03-03 by its heading"])
    page.go_back()
    page.get_by_role("link", name="1 to them").click()
    expect(page.locator(".hit header a")).to_have_text(["The loan"])


def test_a_dropped_list_is_screened_and_verdicts_last(page, site):
    page.goto(f"{site}#/screen")
    expect(page.locator(".drop")).to_be_visible()
    binary = {"name": "old.csv", "mimeType": "text/csv", "buffer": b"name\n\0\1\2\0\0\xff"}
    page.locator("[type=file]").set_input_files(binary)
    expect(page.locator(".problem")).to_have_text(re.compile("old.csv.*save the file as UTF-8$"))
    page.evaluate(DROP, f"name\n{ADA}\nWilhelmina Quist\n")
    expect(page.locator(".answer .name")).to_have_text([ADA])
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".answer .badge")).to_have_text("Rejected")
    page.reload()
    page.get_by_label("Names").fill(ADA)
    page.get_by_role("button", name="Screen these names").click()
    page.get_by_role("button", name="Undo the rejection").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    page.press_keys("j", "y")
    expect(page.locator(".answer .badge")).to_have_text("Accepted")
    assert "You accepted it" in downloaded(page, "Export as CSV")


def test_a_path_has_its_relations_and_can_be_expanded(page, site):
    open_ada(page, site)
    page.get_by_role("link", name="Connections").click()
    page.get_by_role("button", name=f"Expand {ADA}").click()
    expect(page.locator(".network a text")).to_have_text([ADA, TOM])
    page.press_keys("e")
    page.keyboard.type("varga")
    page.keyboard.press("Enter")
    expect(page.locator(".network a text")).to_have_text([ADA, TOM, "Ilse Varga"])
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(".paths li")).to_have_text([f"{ADA} → {TOM} → Ilse Varga"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator(".relation")).to_contain_text(f"Ilse Varga child of {TOM}")
    page.locator(".relation .cited").click()
    expect(page.locator("h1")).to_have_text("family.txt")
