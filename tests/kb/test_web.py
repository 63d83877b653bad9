"""Against a real MediaWiki on loopback. test_web_client.py has the outages."""

import runpy
from pathlib import Path

import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.entry import Source
from namesakes.kb.web import client, fetch_kb
from namesakes.text.normalize import name_key

local = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "local_wiki.py"))
Page = local["WikiPage"]
pytestmark = pytest.mark.skipif(not local["INSTALLED"], reason="needs mediawiki and php")

MANY = [f"Pier {number}" for number in range(55)]
PAGES = [
    Page(
        "Ilse Varnhagen",
        "'''Ilse Maria Varnhagen''' is a cellist from [[Tolvik]].\n== Life ==\nShe toured."
        "[[Category:Cellists]][[Category:Stubs]]",
        {"wikibase_item": "Q901", "wikibase-shortdesc": "Danish cellist"},
        {"zh": "伊尔莎·瓦恩哈根", "de": "Ilse Varnhagen"},
    ),
    Page("Category:Stubs", "__HIDDENCAT__"),
    Page("I. M. Varnhagen", "#REDIRECT [[Ilse Varnhagen]]"),
    Page("Loop", "#REDIRECT [[Loop]]"),
    Page("Tolvik", "'''Tolvik''' is a town."),
    Page("Tolvik (ship)", "The '''Tolvik''' is a ferry."),
    Page("Tolvik (disambiguation)", "* [[Tolvik]]\n* [[Tolvik (ship)]]", {"disambiguation": ""}),
    Page(
        "Marrow Bay",
        "* [[Marrow Bay, Oregon]] in [[Tolvik]]\n* [[Marrow Bay (film)]]\n* [[Marrow Bay (song)]]",
        {"disambiguation": ""},
    ),
    Page("Marrow Bay, Oregon", "'''Marrow Bay''' is a city in Oregon."),
    Page("Marrow Bay (film)", "'''Marrow Bay''' is a 1999 film."),
    Page("Quillon Freight Lines", "'''Quillon Freight Lines''' is a shipping company."),
    Page("Haulage", "Quillon Freight is one example."),
    *(
        Page(
            title,
            f"{title} is a pier.",
            translations={f"a{c}": title for c in "abcdefghijklmnopqrstuvwxyz"},
        )
        for title in MANY
    ),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    local["install"](folder, PAGES)
    with local["serve"](folder) as url:
        yield url


def fetch(site, cache, *names):
    return fetch_kb([(name, "en") for name in names], site=site, cache=cache)


def titles(kb):
    return {entry.name for entry in kb.entries(range(len(kb))).values()}


def test_a_redirect_leads_to_a_whole_entry(site, tmp_path):
    kb = fetch(site, tmp_path, "I. M. Varnhagen", "Tolvik")
    entry = kb.get(["Q901"])["Q901"]
    assert (entry.wikipedia, entry.description) == ("Ilse Varnhagen", "Danish cellist")
    assert entry.text == "Ilse Maria Varnhagen is a cellist from Tolvik."
    assert entry.aliases == ["Ilse Maria Varnhagen", "I. M. Varnhagen"]
    assert (entry.labels["zh"], entry.languages) == ("伊尔莎·瓦恩哈根", 2)
    assert entry.categories == ["Cellists"]
    assert entry.links == [kb.rows(["enwiki:Tolvik"])["enwiki:Tolvik"]]


def test_disambiguation_pages_give_the_rivals(site, tmp_path):
    kb = fetch(site, tmp_path, "MARROW BAY")
    assert titles(kb) == {"Marrow Bay, Oregon", "Marrow Bay (film)"}
    assert all(
        hit.sources & Source.DISAMBIGUATION for hit in kb.lookup([name_key("Marrow Bay")])[0]
    )
    assert titles(fetch(site, tmp_path, "Tolvik")) == {"Tolvik", "Tolvik (ship)"}


def test_search_finds_a_longer_title_but_not_a_passing_mention(site, tmp_path):
    assert titles(fetch(site, tmp_path, "Quillon Freight")) == {"Quillon Freight Lines"}


def test_batches_and_continuations_lose_nothing(site, tmp_path):
    kb = fetch(site, tmp_path, *MANY)
    assert titles(kb) == set(MANY)
    assert {entry.languages for entry in kb.entries(range(len(kb))).values()} == {26}


def test_names_that_are_no_titles_find_nothing(site, tmp_path):
    odd = [
        "Nobody|Haulage x",
        "Category:Stubs",
        "Special:Random",
        "Loop",
        '"a" -b*',
        "::",
        "é" * 99,
    ]
    assert titles(fetch(site, tmp_path, *odd)) == set()


def test_a_real_lag_error_is_waited_for_then_reported(site, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(client, "MAXLAG", -2)
    monkeypatch.setattr(client.time, "sleep", waits.append)
    with pytest.raises(NamesakesError, match="lagged"):
        fetch(site, tmp_path, "Tolvik")
    assert max(waits) == pytest.approx(5, abs=1)
