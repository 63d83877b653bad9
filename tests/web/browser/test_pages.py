"""The main paths, in Chromium, against `namesakes serve`."""

import re

import pytest

import namesakes
from namesakes.records import Document

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def site(browser, serving, make_project):
    with serving(make_project()) as address:
        yield address


def open_entity(page, site, name):
    page.goto(site)
    expect(page.locator(".totals")).to_be_visible()
    page.press_keys("/")
    page.keyboard.type(name)
    page.press_keys("Enter")
    expect(page.get_by_role("button", name="Merge…")).to_be_visible()


def undo(page):
    page.press_keys("u")
    expect(page.locator("#toast")).to_contain_text("Undone")


def test_search_as_you_type_with_facets(page, site):
    page.goto(site)
    page.get_by_role("searchbox").press_sequentially("t")
    expect(page.locator(".row .name")).to_have_text(["Ingrid Thornquist", "Tobias Renner"])
    page.locator(".facet", has_text="Your list").click()
    expect(page.locator(".row .name")).to_have_text(["Tobias Renner"])
    page.get_by_role("searchbox").fill("若岚")
    page.get_by_role("link", name="Search without the filters").click()
    expect(page.locator(".row .name")).to_have_text(["沈若嵐"])


def test_from_an_entity_to_its_reasons_companions_and_document(page, site):
    open_entity(page, site, "thornq")
    expect(page.locator(".occurrence")).to_have_count(4)
    expect(page.locator(".graph a")).to_have_attribute(
        "aria-label", re.compile("^Fjordline Freight")
    )
    page.press_keys("j", "w")
    expect(page.locator(".why").first).to_contain_text("musher")
    page.press_keys("j", "j", "j", "Enter")
    expect(page.locator("h1")).to_have_text("Sled report")
    expect(page.locator(".mention:focus")).to_have_text("Ingrid Thornquist")
    expect(page.locator(".page-break")).to_have_count(2)


def test_a_mention_that_opens_its_document_has_reasons(page, site):
    open_entity(page, site, "onerror")
    page.press_keys("j", "w")
    expect(page.locator(".why")).to_contain_text("Its document")


def test_highlights_are_right_after_emoji(page, site):
    page.goto(f"{site}#/documents")
    page.get_by_text("表情/../😀.txt").click()
    expect(page.locator(".mention")).to_have_text(["沈若嵐", "周明远"])
    expect(page.locator(".text")).to_have_text("👩‍👩‍👧𠮷野家的厨师沈若嵐😀见了翻译周明远。")
    page.locator(".mention").last.click()
    expect(page.locator("h1")).to_have_text("周明远")


def test_markup_stays_text(page, site, make_project):
    open_entity(page, site, "onerror")
    expect(page.locator(".quote")).to_have_text(
        f"{make_project.markup}, the clerk, wrote <b>this</b>."
    )
    expect(page.locator("main img, main b")).to_have_count(0)
    page.locator(".source header a").click()
    expect(page.locator(".mention")).to_have_text(make_project.markup)
    expect(page.locator("main img, main b")).to_have_count(0)


def test_corrections_by_keyboard(page, site):
    open_entity(page, site, "paul martin")
    page.press_keys("m")
    expect(page.get_by_role("option")).to_have_count(1)
    page.press_keys("Enter")
    expect(page.locator(".occurrence")).to_have_count(6)
    page.press_keys("j", "Space", "j", "Space", "s")
    expect(page.locator(".occurrence")).to_have_count(4)
    page.press_keys("r")
    page.keyboard.type("Paolo Martini\n")
    expect(page.locator("h1")).to_have_text("Paolo Martini")
    page.press_keys("c")
    page.keyboard.type("org\n")
    expect(page.locator(".eyebrow")).to_contain_text("organization")
    page.press_keys("l")
    page.keyboard.type("John Smith\n")
    expect(page.locator(".lede")).to_have_text("plumber")
    page.press_keys("x")
    expect(page.locator(".eyebrow")).to_contain_text("no entity")
    page.press_keys("g", "c")
    for left in range(6, 0, -1):
        expect(page.locator(".change")).to_have_count(left)
        undo(page)
    expect(page.get_by_text("No corrections yet")).to_be_visible()


def test_the_mentions_of_one_alias_are_split_off_at_once(page, serving, tmp_path):
    text = "Ingrid Thornquist won. Thornquist waved. Ingrid\nThornquist left. Thornquist slept."
    spans = tuple(found.span() for found in re.finditer(r"(Ingrid\s)?Thornquist", text))
    namesakes.run([Document("a", text, "en", spans)], project=tmp_path, kb="none")
    with serving(tmp_path) as site:
        open_entity(page, site, "thornq")
        page.locator(".aliases").get_by_text("Thornquist", exact=True).click()
        expect(page.locator(".occurrence mark")).to_have_text(["Thornquist"] * 2)
        page.press_keys("a", "s")
        expect(page.locator(".occurrence mark")).to_have_text(["Ingrid Thornquist"] * 2)


def test_undo_passes_over_what_was_undone_elsewhere(page, site):
    open_entity(page, site, "thornq")
    for key, done in [("y", "Confirmed"), ("x", "Marked")]:
        page.press_keys(key)
        expect(page.locator("#toast")).to_contain_text(done)
    assert page.request.post(f"{site}api/corrections/undo", data={}).ok
    page.press_keys("u")
    expect(page.locator("#toast")).to_contain_text("Undone: Confirmed")


def test_the_review_by_keyboard(page, site):
    page.goto(f"{site}#/review")
    place = page.locator(".answers .pager")
    expect(place).to_contain_text("1 of")
    first = page.locator(".card").first.inner_text()
    page.press_keys("]")
    expect(place).to_contain_text("2 of")
    page.press_keys("[")
    expect(place).to_contain_text("1 of")
    before = place.inner_text()
    page.press_keys("y")
    expect(page.locator("#toast")).to_contain_text(re.compile("Confirmed|Merged"))
    assert place.count() == 0 or place.inner_text() != before
    undo(page)
    assert page.locator(".card").first.inner_text() == first
    page.get_by_role("link", name="Places").click()
    page.get_by_role("link", name="Review all kinds").click()
    expect(place).to_contain_text("1 of")


def test_every_page_fits_a_narrow_dark_window(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}#/corrections")
    expect(page.get_by_text("No corrections yet")).to_be_visible()
    for name in [
        "",
        "search",
        "entity?id=p1",
        "documents",
        "document?id=0a",
        "find?text=the",
        "screen",
        "review",
        "add",
        "export",
        "api",
    ]:
        page.evaluate("document.querySelector('main').replaceChildren()")
        page.goto(f"{site}#/{name}")
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator("h1")).not_to_have_text("That did not work")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(21, 23, 26)")
    page.locator("#theme").click()
    page.reload()
    expect(body).to_have_css("background-color", "rgb(250, 248, 244)")


def test_an_export_downloads(page, site):
    page.goto(f"{site}#/export")
    with page.expect_download() as download:
        page.locator("a.row").first.click()
    assert "Ingrid Thornquist" in download.value.path().read_text("utf-8")


def test_a_new_project_gains_a_dropped_file_and_a_pasted_text_and_loses_one(
    page, serving, tmp_path
):
    with serving(tmp_path / "new") as site:
        page.goto(site)
        expect(page.get_by_text("Drop files or folders here")).to_be_visible()
        dropped = page.evaluate_handle("""() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(["The pilot Adaeze Okonkwo sailed to Lisbon."], "a.txt"));
            return transfer;
        }""")
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        expect(page.locator(".job progress").first).to_be_visible()
        page.get_by_label("Text", exact=True).fill("😀 The banker Tobias Renner spoke.")
        page.get_by_role("button", name="Only show its names").click()
        expect(page.locator(".mention")).to_have_text(["Tobias Renner"])
        page.get_by_role("button", name="Add to the project").click()
        expect(page.get_by_text("Added 1 document")).to_have_count(2)
        page.get_by_role("link", name="See who is who").first.click()
        unknown = page.locator("section", has_text="New to the knowledge base").locator(".name")
        expect(unknown).to_have_text(["Adaeze Okonkwo", "Tobias Renner"])
        page.press_keys("g", "d")
        page.get_by_label("Title or file name").fill("A.TX")
        expect(page.locator(".row.document")).to_have_count(1)
        page.locator(".row.document").click()
        page.get_by_role("button", name="Remove…").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(page.locator("#toast")).to_have_text("Removed 1 document")
        expect(page.locator(".row.document .what")).to_contain_text(["Tobias Renner"])
        expect(page.locator(".row.document")).to_have_count(1)


def test_from_a_message_to_its_sender_and_her_address(page, serving, tmp_path):
    message = tmp_path / "lease.eml"
    message.write_text(
        'From: Ilse Varga <ilse@vega.example>\nTo: "Omar Haddad" <oh@vega.example>\n'
        "Subject: <b>Lease</b>\n\nIt is signed.\n\nIlse\n"
    )
    namesakes.run(message, project=tmp_path / "p", kb="none", workers=1)
    with serving(tmp_path / "p") as address:
        page.goto(f"{address}#/documents")
        page.get_by_role("link", name="From Ilse Varga to Omar Haddad").click()
        expect(page.locator("h1")).to_have_text("<b>Lease</b>")
        expect(page.locator(".message > *")).to_have_text(
            ["From", "Ilse Varga", "To", "Omar Haddad"]
        )
        page.locator(".message").get_by_role("link", name="Ilse Varga").click()
        expect(page.locator(".addresses")).to_have_text("ilse@vega.example")
        expect(page.locator(".aliases a", has_text="Ilse").last.locator("small")).to_have_text("1")
