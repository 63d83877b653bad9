import gzip
import json

from namesakes.kb.wikipedia import entries
from namesakes.kb.wikipedia.corpus import write_anchor_corpus

HARBOUR = {
    "Tarn Quay": (
        "{{Short description|Port town}}{{Infobox|mayor=[[Ida Brandt|Brandt]]}}\n"
        "'''Tarn Quay''' or '''Tarnquay''' lies on the [[river Ell|Ell]]."
        "<ref>[[Ida Brandt]]</ref>\n"
        "== History ==\n[[Ell]] floods met [[Ida Brandt|Brandt]], [[Lost Town|Brandt]] and "
        "[[Old Ell|the river]].\n[[Category:Ports|Tarn]][[Kategorie:Stubs]][[:Category:Rivers]]"
    ),
    "River Ell": "The '''Ell''' flows past [[Tarn Quay]].\n== See also ==\n* [[Ida Brandt]]",
    "Ida Brandt": "'''Ida Brandt''' governs [[Tarn_Quay#History|the town]] on the [[Old Ell|Ell]].",
    "Ell": "* [[River Ell]], near [[Tarn Quay]]\n* A song by [[Ida Brandt]]\n{{dab}}",
    "Old Ell": "#REDIRECT [[Ell Water]]",
    "Ell Water": "#REDIRECT [[River Ell]]",
    "Quay Lighthouse": "#REDIRECT [[Tarn Quay#Sights]]",
    "Ping": "#REDIRECT [[Pong]]",
    "Pong": "#REDIRECT [[Ping]]",
    "Category:Stubs": "__HIDDENCAT__",
    "Empty": "",
}


def test_articles_become_entries(dumps):
    dumps.pages("enwiki", HARBOUR)
    built = dumps.build()
    assert set(built.entries) == {"Tarn Quay", "River Ell", "Ida Brandt", "Empty"}
    town = built["Tarn Quay"]
    assert (town.id, town.wikipedia) == ("enwiki:Tarn Quay", "Tarn Quay")
    assert (town.description, town.text) == ("Port town", "Tarn Quay or Tarnquay lies on the Ell.")
    assert (town.aliases, town.categories) == (["Tarnquay"], ["Ports"])
    assert (town.kind, town.languages, town.inlinks) == (None, None, 2)
    assert built.names(town.links) == ["Ida Brandt", "River Ell"]
    assert set(built.names(town.backlinks)) == {"Ida Brandt", "River Ell"}
    assert built["Empty"].prominence == 0 < town.prominence
    assert (built.kb.info["date"], built.kb.info["links"]) == ("2026-03-01", 6)


def test_redirect_chains_give_aliases_and_loops_give_nothing(dumps):
    dumps.pages("enwiki", HARBOUR)
    built = dumps.build()
    assert built["River Ell"].aliases == ["Ell", "Ell Water", "Old Ell"]
    assert built.hits("the river", "ANCHOR") == {"River Ell": 1}
    assert not built.hits("Ping", "ALIAS")
    assert not built.hits("Quay Lighthouse", "ALIAS")  # a section is not the whole


def test_anchors_count_pages_and_disambiguations_list_entries(dumps):
    dumps.pages("enwiki", HARBOUR)
    built = dumps.build()
    assert built.hits("Brandt", "ANCHOR") == {"Ida Brandt": 1, None: 1}
    assert built.hits("Ida Brandt", "ANCHOR") == {"Ida Brandt": 1}  # references do not count
    assert built.hits("Ell", "ANCHOR") == {"River Ell": 2}
    assert list(built.hits("Ell", "DISAMBIGUATION")) == [None, "River Ell"]


def test_held_out_pages_stay_but_link_to_nothing(dumps):
    dumps.pages("enwiki", HARBOUR)
    built = dumps.build(hold_out=["Tarn Quay"])
    assert (built["Tarn Quay"].links, built["Tarn Quay"].inlinks) == ([], 2)
    assert built.hits("Ell", "ANCHOR") == {"River Ell": 1}
    assert built["Ida Brandt"].inlinks == 1


def test_links_are_bounded_across_stretches(dumps, monkeypatch):
    monkeypatch.setattr(entries, "MAX_LINKS", 20)
    monkeypatch.setattr(entries, "STRETCH_ROWS", 64)
    spokes = [f"Spoke {number}" for number in range(150)]
    hub = " ".join(f"[[{spoke}]]" for spoke in reversed(spokes))
    dumps.pages("enwiki", {spoke: f"{spoke}, [[Hub]]" for spoke in spokes} | {"Hub": hub})
    built = dumps.build()
    assert built.names(built["Hub"].links) == spokes[::-1][:20]
    assert (len(set(built["Hub"].backlinks)), built["Hub"].inlinks) == (20, 150)
    assert all(built[spoke].text == f"{spoke}, Hub" for spoke in spokes)


def test_languages_join_into_one_entity(dumps):
    english = ["By link", "By reverse link", "By item", "By sitelink", "By script", "Rival"]
    dumps.pages("enwiki", dict.fromkeys(english, "") | {"Ambiguous": "{{Disambiguation}}"})
    dumps.pages(
        "zhwiki",
        {"甲": "", "乙": "", "丙": "", "丁": "", "東門": "", "己": "见[[东门|城门]]。", "歧": ""},
    )
    dumps.langlinks(
        "enwiki",
        [
            (1, "zh", "甲"),
            (1, "fr", "Par lien"),
            (5, "zh", "东门"),
            (6, "zh", "丙"),
            (7, "zh", "歧"),
        ],
    )
    dumps.langlinks("zhwiki", [(2, "en", "By reverse link"), (6, "en", "By link#Part")])
    dumps.page_props("enwiki", [(3, "wikibase_item", "Q3"), (6, "wikibase_item", "Q6")])
    dumps.page_props("zhwiki", [(3, "wikibase_item", "Q3")])
    dumps.wikidata({"id": "Q4", "sitelinks": {"enwiki": "By sitelink", "zhwiki": "丁"}})
    built = dumps.build(languages=["fr"])
    assert set(built.entries) == {*english, "己"}
    assert [built[name].labels["zh"] for name in english[:5]] == ["甲", "乙", "丙", "丁", "東門"]
    assert built["By link"].labels["fr"] == "Par lien"
    assert (built["By link"].languages, built["By sitelink"].id) == (2, "Q4")
    assert (built["己"].id, built["己"].wikipedia) == ("zhwiki:己", None)
    assert built.hits("城門", "ANCHOR") == {"By script": 1}


def test_simple_english_gets_english_and_chinese_titles(dumps):
    dumps.pages("simplewiki", {"Tarn": "A town.", "Alone": ""})
    dumps.langlinks("simplewiki", [(1, "en", "Tarn Quay"), (1, "zh", "塔恩")])
    built = dumps.build()
    assert built["Tarn"].labels == {"en": "Tarn Quay", "zh": "塔恩"}
    assert (built["Tarn"].wikipedia, built["Alone"].wikipedia) == ("Tarn Quay", None)
    assert (list(built.hits("Tarn Quay", "TITLE")), built["Tarn"].aliases) == (["Tarn"], [])


def test_chinese_variants_are_aliases(dumps):
    text = "{{NoteTA|1=zh-cn:塔恩;zh-hk:他恩|2=zh-cn:河;zh-tw:川}}"
    text += "'''-{zh-tw:泰恩;zh-cn:塔恩}-'''是港。"
    dumps.pages("zhwiki", {"塔恩": text})
    town = dumps.build()["塔恩"]
    assert (set(town.aliases), town.text) == ({"他恩", "泰恩"}, "塔恩是港。")


def test_tables_add_what_the_text_lacks(dumps):
    pages = {"A": "[[Category:Quiet]]", "B": "[[A]]", "C": "", "D": "", "Category:Quiet": ""}
    dumps.pages("enwiki", pages)
    dumps.page_props(
        "enwiki",
        [(1, "wikibase-shortdesc", "First"), (2, "disambiguation", ""), (5, "hiddencat", "")],
    )
    dumps.table("enwiki", "categorylinks", "cl_target_id cl_from", [(7, 1), (8, 1)])
    dumps.table("enwiki", "pagelinks", "pl_from pl_target_id", [(3, 8), (3, 7)])
    columns = "lt_id lt_namespace lt_title"
    dumps.table("enwiki", "linktarget", columns, [(7, 14, "New_style"), (8, 0, "A")])
    built = dumps.build()
    assert (built["A"].description, built["A"].categories) == ("First", ["New style"])
    assert (built.names(built["A"].backlinks), "B" in built.entries) == (["C"], False)

    dumps.table("enwiki", "categorylinks", "cl_from cl_to", [(1, "Old_style")])
    dumps.table("enwiki", "pagelinks", "pl_from pl_namespace pl_title", [(4, 0, "A"), (3, 4, "A")])
    built = dumps.build()
    assert (built["A"].categories, built.names(built["A"].backlinks)) == (["Old style"], ["D"])


def test_wikidata_enriches_pages_or_stands_alone(dumps):
    dumps.wikidata(
        {
            "id": "Q901",
            "labels": {"mul": "Tarn", "zh-hant": "塔恩", "de": "Tarnkai"},
            "aliases": ["TQ"],
            "description": "port",
            "sitelinks": {"enwiki": "Tarn Quay", "dewiki": "Tarnkai", "commonswiki": "Tarn"},
            "P31": "Q902",
        },
        {"id": "Q902", "labels": {"en": "Port town"}, "P279": "Q486972"},
        {"id": "Q903", "sitelinks": {"enwiki": "Ell"}, "P31": "Q4167410"},
    )
    assert set(dumps.build().entries) == {"Tarn", "Port town"}
    dumps.pages("enwiki", {"Tarn Quay": "", "Ell": ""})
    [town] = dumps.build().entries.values()
    assert (town.id, town.labels) == ("Q901", {"en": "Tarn Quay", "zh": "塔恩"})
    assert (town.aliases, town.description, town.languages) == (["Tarn", "TQ"], "port", 1)
    assert (town.kind, town.types) == ("location", ["port town"])


def test_lists_join_dumps(dumps):
    dumps.pages("enwiki", HARBOUR)
    dumps.save("own.csv", "id,name\nenwiki:Ida Brandt,The Mayor\np1,Olu Vance\n")
    built = dumps.build()
    assert list(built.hits("The Mayor", "ALIAS")) == ["Ida Brandt"]
    assert (built["Olu Vance"].id, built["Olu Vance"].prominence) == ("p1", None)


def test_anchor_corpus(dumps, tmp_path):
    dumps.pages("enwiki", HARBOUR)
    dumps.pages("zhwiki", {"塔恩": "近[[埃尔河]]。", "埃爾河": ""})
    dumps.langlinks("enwiki", [(2, "zh", "埃爾河")])
    out = tmp_path / "anchors.jsonl.gz"
    assert write_anchor_corpus([dumps.folder], out) == 4
    documents = {
        d["id"]: d for d in map(json.loads, gzip.decompress(out.read_bytes()).splitlines())
    }

    def labels(page):
        text, mentions = documents[page]["text"], documents[page]["mentions"]
        return [(text[m["start"] : m["end"]], m["gold"], m["kb"]) for m in mentions]

    assert documents["River Ell"]["text"] == "The Ell flows past Tarn Quay."
    assert labels("Tarn Quay") == [
        ("Ell", "River Ell", "River Ell"),
        ("Brandt", "Ida Brandt", "Ida Brandt"),
        ("Brandt", "Lost Town", None),
        ("the river", "River Ell", "River Ell"),
    ]
    assert (documents["zhwiki:塔恩"]["lang"], labels("zhwiki:塔恩")) == (
        "zh",
        [("埃尔河", "埃爾河", "River Ell")],
    )
