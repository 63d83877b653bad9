"""Corrections, in Chromium. Spans are given and entities set up, so no model's choice matters."""

import re
from urllib.parse import urlencode

import httpx
import pytest

import namesakes
from namesakes.records import Document

expect = pytest.importorskip("playwright.sync_api").expect

LIST = """id,name,kind,description
town,Yebyu,location,town in Myanmar
bank,Tobias Renner,person,banker
free,Maria Lindqvist,person,sculptor
"""
LINKS = {"Yebyu": "town", "Tobias Renner": "bank"}
EMOJI = "👩‍👩‍👧𠮷野家的厨师"
TEXTS = {
    **{f"pilot{n}": f"The pilot [Adaeze Okonkwo] steered tanker {n}." for n in range(7)},
    "singer": "The singer [Kofi Westlake] sang. Then [Yebyu] bowed.",
    "bank": "The banker [Tobias Renner] spoke. Later [Tobias Renner] left with zed.",
    "zh": f"{EMOJI}[沈若嵐]😀见了翻译周明远。",
    "pair": "😀 Then [Ilse Brandt and Omar Haddad] met Dr [Quill] at [REF 12] and [REF 345].",
    "long": f"{EMOJI} and nothing else.\n" * 800 + "😀 The courier zed met [Petra Volkan] there.",
}
REFUSED = "Not done, and the page was refreshed"


def document(id, text):
    """Brackets mark the mentions."""
    names = enumerate(re.finditer(r"\[.*?]", text))
    spans = tuple((name.start() - 2 * n, name.end() - 2 * n - 2) for n, name in names)
    return Document(id, re.sub(r"[][]", "", text), "zh" if id == "zh" else "en", spans)


class Site:
    """A served project with one entity for each name, none of it checked."""

    def __init__(self, folder, kb, address, bearer):
        self.folder, self.kb, self.address = folder, kb, address
        self.client = httpx.Client(
            base_url=f"{address}api/", headers=bearer, timeout=60, trust_env=False
        )

    def read(self, path, **parameters):
        return self.client.get(path, params=parameters).raise_for_status().json()

    def correct(self, action, **body):
        return self.client.post(f"corrections/{action}", json=body).raise_for_status().json()

    def entity(self, name):
        return self.read("search", q=name)["entities"][0]

    def checked(self, name):
        return self.read("entity", id=self.entity(name)["id"])["checked_mentions"]

    def open(self, page, path, **parameters):
        page.goto("about:blank")
        page.goto(f"{self.address}#/{path}?{urlencode(parameters)}")
        expect(page.locator("main h1, main h2").first).to_be_visible()

    def open_entity(self, page, name):
        self.open(page, "entity", id=self.entity(name)["id"])

    def open_review(self, page, *names):
        """Which questions are asked is up to the models, so the queue alone is made up."""
        question = {"entities": list(map(self.entity, names)), "probability": 0.4, "worth": 1}
        page.route("**/api/review?*", lambda route: route.fulfill(json=[question]), times=1)
        self.open(page, "review")


@pytest.fixture(scope="module")
def served(browser, serving, tmp_path_factory):
    folder, kb = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("kb") / "list.csv"
    kb.write_text(LIST, "utf-8")
    namesakes.run([document(*item) for item in TEXTS.items()], project=folder, kb=kb, workers=1)
    with namesakes.open_project(folder) as project:
        unseen = project.corrections.as_seen(shown=[])
        for name in sorted({mention.text for mention in project.mentions()}):
            first, *others = {m.entity for m in project.mentions() if m.text == name}
            for other in others:
                unseen.merge(other, first)
            unseen.link(first, LINKS.get(name))
    with serving(folder) as address:
        yield Site(folder, kb, address, serving.bearer)


@pytest.fixture
def site(served):
    """A test's corrections are undone after it."""
    last = served.read("corrections")[0]["number"]
    yield served
    while served.read("corrections")[0]["number"] > last:
        served.correct("undo")


def told(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def act(page, *steps):
    """A step is a key, or in a list what to type into the dialog that opens, before Enter."""
    for step in steps:
        if isinstance(step, str):
            page.press_keys(step)
        else:
            expect(page.get_by_role("dialog")).to_be_visible()
            page.keyboard.type("".join(step))
            with_dialog = page.get_by_role("dialog").element_handle()
            page.keyboard.press("Enter")
            with_dialog.wait_for_element_state("hidden")


def drag_over(page, words):
    """Select words of the document with the mouse."""
    boxes = page.locator(".text").evaluate(
        """(text, words) => {
            const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), ranges = [];
            const first = text.textContent.indexOf(words);
            for (let at = 0; nodes.nextNode(); at += nodes.currentNode.length) {
                for (const unit of [first - at, first + words.length - 1 - at]) {
                    if (unit < 0 || unit >= nodes.currentNode.length) continue;
                    ranges.push(new Range());
                    ranges.at(-1).setStart(nodes.currentNode, unit);
                    ranges.at(-1).setEnd(nodes.currentNode, unit + 1);
                }
            }
            scrollBy(0, ranges[0].getBoundingClientRect().top - 300);
            return ranges.map((range) => range.getBoundingClientRect().toJSON());
        }""",
        words,
    )
    page.mouse.move(boxes[0]["left"] + 1, boxes[0]["top"] + 8)
    page.mouse.down()
    page.mouse.move(boxes[1]["right"] - 1, boxes[1]["top"] + 8, steps=3)
    page.mouse.up()
    expect(page.locator(".chosen strong")).to_have_text(words)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_only_the_mentions_that_were_shown_count_as_checked(page, site):
    site.open_review(page, "Adaeze")
    expect(page.locator(".occurrence")).to_have_count(5)
    act(page, "y")
    told(page, "Confirmed")
    site.open_entity(page, "Adaeze")
    expect(page.locator(".badge.checked")).to_have_text("5 of 7 checked")
    act(page, "y")
    expect(page.locator(".badge.checked")).to_have_text("7 of 7 checked")


def test_keeping_apart_checks_the_mentions_that_were_quoted(page, site):
    site.open_review(page, "Adaeze", "Kofi")
    act(page, "n")
    told(page, "Kept")
    assert (site.checked("Adaeze"), site.checked("Kofi")) == (3, 1)


def test_yes_splits_off_the_ticked_mentions_and_confirms_the_rest(page, site):
    site.open_review(page, "Adaeze")
    act(page, "j", "Space", "y")
    told(page, "Split off 1 mention")
    assert (site.entity("Adaeze")["mentions"], site.checked("Adaeze")) == (6, 4)


def test_a_mention_ticked_in_the_review_takes_its_repeats_along(page, site):
    site.correct("merge", entity="bank", into=site.entity("Kofi")["id"], shown=[])
    site.open_review(page, "Kofi")
    row = page.locator(".occurrence", has_text="Tobias Renner")
    expect(row).to_contain_text("and 1 repeat")
    row.get_by_role("checkbox").check()
    act(page, "y")
    told(page, "Split off 2 mentions")
    assert (site.entity("Kofi")["mentions"], site.entity("Tobias")["mentions"]) == (1, 2)


STALE = {
    "merge": ("entity", "m", ["Kofi"], []),
    "link": ("entity", "l", ["Maria Lindqvist"]),
    "rename": ("entity", "r", ["Toby"]),
    "set-kind": ("entity", "c", ["org"]),
    "confirm": ("entity", "y"),
    "ignore": ("entity", "x"),
    "split": ("entity", "j", "Space", "s"),
    "move": ("entity", "j", "Space", "t", ["Kofi"]),
    "unmark": ("entity", "j", "Space", "d"),
    "review yes": ("doubt", "y"),
    "review unlink": ("doubt", "n"),
    "review merge": ("pair", "y"),
    "keep-apart": ("pair", "n"),
    "mark": ("document", "f", ["banker Tobias"], "m", []),
    "resize": ("document", "f", ["banker Tobias"], "e"),
    "cut": ("document", "j", "Space", "c", [], [], []),
    "no name": ("document", "j", "Space", "x"),
}


def test_each_correction_from_a_tab_that_is_behind_is_refused(page, other_page, site):
    openers = {
        "entity": lambda: site.open(page, "entity", id="bank"),
        "doubt": lambda: site.open_review(page, "bank"),
        "pair": lambda: site.open_review(page, "bank", "Kofi"),
        "document": lambda: site.open(page, "document", id="bank"),
    }
    site.open(other_page, "entity", id="bank")
    for number, (case, (where, *steps)) in enumerate(STALE.items()):
        openers[where]()
        act(other_page, "r", [name := f"Banker {number}"])
        told(other_page, f"to {name}")
        act(page, *steps)
        expect(page.locator("#toast"), case).to_contain_text(REFUSED)
        assert site.read("corrections")[0]["summary"].endswith(name), case
        if where == "entity":
            expect(page.locator("h1")).to_have_text(name)


def test_an_entity_that_was_merged_away_takes_nothing_with_it(page, other_page, site):
    for tab in (page, other_page):
        site.open_entity(tab, "Kofi")
    act(other_page, "m", ["Adaeze"])
    told(other_page, "Merged")
    act(page, "x")
    told(page, REFUSED)
    expect(page.locator(".occurrence")).to_have_count(8)
    assert site.entity("Adaeze")["status"] == "new"


def test_undoing_what_another_tab_undid_refreshes(page, other_page, site):
    site.correct("never-a-name", text="Quill")
    for tab in (page, other_page):
        site.open(tab, "corrections")
    for tab, outcome in [(other_page, "Undone"), (page, REFUSED)]:
        tab.locator(".change button").first.click()
        told(tab, outcome)
    expect(page.locator(".change", has_text="Never a name")).to_have_count(0)


def test_a_merge_asks_before_it_takes_or_drops_a_link(page, site):
    site.open_entity(page, "Yebyu")
    act(page, "m", ["Kofi"])
    expect(page.get_by_role("dialog")).to_contain_text("town in Myanmar")
    act(page, [])
    told(page, "dropped the link")
    assert site.entity("Kofi")["kb"] is None
    act(page, "u")
    told(page, "Undone")

    site.open_review(page, "Tobias", "Yebyu")
    act(page, "y")
    page.get_by_label("The link of Yebyu").check()
    click(page, "Merge")
    told(page, "with the link")
    assert (site.entity("Tobias")["kb"], site.entity("Tobias")["mentions"]) == ("town", 3)


def test_an_entry_in_use_says_that_linking_merges(page, site):
    site.open_entity(page, "Kofi")
    act(page, "l")
    page.keyboard.type("Tobias Renner")
    page.get_by_text("merges this entity into Tobias Renner (2 mentions)").click()
    expect(page.locator(".occurrence")).to_have_count(3)


def test_restoring_brings_the_link_back_and_renaming_keeps_a_chinese_name(page, site):
    site.open_entity(page, "Tobias")
    act(page, "x")
    told(page, "no entity")
    act(page, "y")
    expect(page.locator(".profile code")).to_have_text("bank")
    expect(page.locator(".badge.linked")).to_be_visible()

    site.open_entity(page, "沈若嵐")
    act(page, "r", ["Shen the chef"])
    expect(page.locator("h1 bdi")).to_have_text(["Shen the chef", "沈若嵐"])
    assert site.entity("Shen the chef")["names"]["zh"] == "沈若嵐"


def test_a_missed_name_after_emoji_is_marked_with_the_mouse(page, site):
    site.open(page, "document", id="zh")
    drag_over(page, "周明远")
    click(page, "Mark…")
    page.get_by_role("option", name="A new entity").click()
    expect(page.locator(".mention")).to_have_text(["沈若嵐", "周明远"])
    drag_over(page, "厨师沈若嵐")
    click(page, "Move its ends here")
    expect(page.locator(".mention")).to_have_text(["厨师沈若嵐", "周明远"])
    drag_over(page, "周明")
    click(page, "Not a name")
    expect(page.locator(".mention")).to_have_text(["厨师沈若嵐"])


def test_a_name_in_a_later_part_is_marked_everywhere_by_keyboard(page, site):
    site.open(page, "document", id="long")
    act(page, "]")
    expect(page.locator(".mention")).to_have_text(["Petra Volkan"])
    act(page, "f", ["ZED"], "m")
    page.keyboard.type("Kofi")
    act(page, "Tab", "Space", [])
    told(page, "Marked zed as Kofi Westlake, here and in 1 other place")
    expect(page.locator(".mention")).to_have_text(["zed", "Petra Volkan"])
    assert site.entity("Kofi")["mentions"] == 3


def test_mentions_are_cut_resized_and_removed_by_keyboard(page, site):
    site.open(page, "document", id="pair")
    mentions = page.locator(".mention")
    act(page, "j", "Space", "c", [], [], ["Kofi"])
    expect(mentions).to_have_text(["Ilse Brandt", "Omar Haddad", "Quill", "REF 12", "REF 345"])
    assert site.entity("Omar Haddad")["id"] == site.entity("Kofi")["id"]
    act(page, "j", "j", "j", "Space", "e", ["Dr Quill"])
    told(page, "Changed the mention Quill to Dr Quill")
    act(page, "j", "Space", "x")
    expect(mentions).to_have_text(["Omar Haddad", "Dr Quill", "REF 12", "REF 345"])


def test_a_mention_is_cut_around_the_words_dragged_over(page, site):
    site.open(page, "document", id="pair")
    drag_over(page, "Omar")
    click(page, "Cut…")
    expect(page.get_by_label("First mention")).to_have_value("Ilse Brandt and")
    page.get_by_label("First mention").fill("Brandt")
    click(page, "Next")
    expect(page.locator("input:invalid")).to_have_count(1)
    page.get_by_label("First mention").fill("Ilse")
    click(page, "Next")
    for _ in range(2):
        page.get_by_role("option", name="A new entity").click()
    told(page, "into Ilse and Haddad")


def test_words_and_patterns_become_never_a_name(page, site):
    site.open(page, "document", id="pair")
    drag_over(page, "Quill")
    click(page, "Never a name…")
    click(page, "Remove its mentions")
    expect(page.locator(".mention")).to_have_count(3)
    act(page, "g", "c")
    expect(page.locator(".change").first).to_contain_text("Never a name: Quill")
    act(page, "n")
    page.keyboard.type(r"REF \d+")
    act(page, "Tab", "Space", [])
    expect(page.locator(".change").first).to_contain_text(r"/REF \d+/ (2 mentions)")


def test_an_entity_that_loses_its_last_mention_leads_to_the_others(page, site):
    site.open_entity(page, "Quill")
    act(page, "j", "Space", "d")
    told(page, "Removed the mention Quill")
    assert page.url.endswith("#/search")


def test_lost_corrections_are_made_again_undone_or_dismissed(page, other_page, site):
    couriers = {"a": "Zorro", "b": "Yuki", "c": "Xavi"}

    def run(wording):
        texts = [document(id, wording.format(name)) for id, name in couriers.items()]
        namesakes.run(texts, project=site.folder, workers=1)

    run("They paid {} in cash.")
    for id, name in couriers.items():
        site.correct("mark", doc=id, start=10, end=10 + len(name))
    run("😀 Nobody has seen {} since May.")
    for tab in (page, other_page):
        site.open(tab, "corrections")
    count = page.locator("#notices")
    expect(count).to_have_text("3")
    expect(page.locator(".notice").first).to_contain_text("They paid Zorro in cash.")

    page.get_by_role("link", name="Select the words again").first.click()
    expect(page.get_by_text("Select the words to correct again")).to_be_visible()
    site.correct("mark", doc="a", start=13, end=23)
    page.reload()
    expect(page.locator(".mention")).to_have_text(["seen Zorro"])
    site.correct("rename", entity=site.entity("seen Zorro")["id"], name="A colleague's find")
    act(page, "f", [], "y")
    told(page, REFUSED)
    act(page, "f", [], "y")
    expect(count).to_have_text("2")
    assert site.read("document", id="a")["mentions"][0]["start"] == 18
    act(page, "j", "u")
    told(page, "Undone: Marked Yuki")
    act(page, "j", "d")
    told(page, "Dismissed")
    expect(count).to_be_hidden()
    click(other_page, "Dismiss")
    told(other_page, REFUSED)
    expect(other_page.locator(".notice")).to_have_count(0)


def test_a_link_whose_entry_is_gone_is_made_again(page, site):
    site.correct("link", entity=site.entity("Kofi")["id"], kb="free")
    site.kb.write_text(LIST.replace("free,", "other,"), "utf-8")
    namesakes.run(project=site.folder, workers=1)
    site.open(page, "corrections")
    expect(page.locator(".notice")).to_contain_text("no longer have the entry")
    act(page, "j", "r", ["Maria Lindqvist"])
    told(page, "Linked")
    expect(page.locator(".notice")).to_have_count(0)
    assert site.entity("Kofi")["kb"] == "other"
