import pyarrow as pa
import pytest

from namesakes.entities import describe_entities
from namesakes.entities.names import entry_name, linked_names, with_title, written_names
from namesakes.kb.entry import Entry
from namesakes.kb.writer import write_entries
from namesakes.records import ASSIGNMENTS


@pytest.mark.parametrize(
    ("forms", "best"),
    [
        (["Okafor", "Okafor", "Ada Okafor"], "Ada Okafor"),
        (["ADA OKAFOR", "ADA OKAFOR", "Ada Okafor"], "Ada Okafor"),
        (["A. Okafor", "A. Okafor", "Ada\nOkafor"], "Ada Okafor"),
        (["Ada\n> > Okafor"], "Ada Okafor"),
        (["RWB", "RWB", "River Works Board"], "River Works Board"),
        (["Ada Okafor", "Ada Okafor", "Ada Okafor Tuesday"], "Ada Okafor"),
    ],
)
def test_the_fullest_best_cased_form_is_shown(forms, best):
    assert written_names((form, "en") for form in forms) == {"en": best}


def test_a_body_is_not_shown_under_a_rare_long_name_unless_it_has_only_an_acronym():
    for usual, best in (("Quillon", "Quillon"), ("QTR", "Quillon Trade Resources")):
        forms = [(usual, "en")] * 15 + [("Quillon Trade Resources", "en")]
        assert written_names(forms, personal=False) == {"en": best}


def test_a_name_belongs_to_the_language_of_its_script():
    forms = [("河务局", "zh"), ("河务局", "en"), ("River Board", "zh")]
    assert written_names(forms) == {"zh": "河务局", "en": "River Board"}


def test_brackets_are_dropped_but_not_from_the_users_list():
    assert entry_name(Entry("Q308", "Mercury (planet)")) == "Mercury"
    assert entry_name(Entry("list:7", "Acme (UK)")) == "Acme (UK)"


@pytest.mark.parametrize(
    ("forms", "shown"), [([], "里斯本市"), (["葡京"], "葡京"), (["葡京", "里斯本市"], "里斯本市")]
)
def test_a_label_gives_way_to_the_form_that_the_documents_use(forms, shown):
    entry = Entry("Q597", "Lisbon", labels={"zh": "里斯本市"})
    written = {"zh": forms[0]} if forms else {}
    assert linked_names(entry, written, forms) == {"en": "Lisbon", "zh": shown}


def described(chains, quotes, id="NIL-1", kbs=()):
    """One entity. `quotes` has, for each chain, the text and sentence of each mention."""
    rows, mentions = [], []
    for number, (chain, pairs) in enumerate(zip(chains, quotes, strict=True)):
        listed = [{"start": n, "text": t, "quotation": q} for n, (t, q) in enumerate(pairs)]
        chain = {"chain": number, "lang": "en", "kind": None, "roles": [], "qualifiers": []} | chain
        rows.append(chain | {"mentions": len(pairs), "quotes": listed})
        shared = {"doc": "ab"[number], "entity": id, "confidence": 1.0}
        mentions += [chain | quote | shared for quote in listed]
    assignments = pa.Table.from_pylist(mentions, ASSIGNMENTS)
    (entity,) = describe_entities(
        assignments, lambda _: pa.Table.from_pylist(rows), kbs, {}
    ).to_pylist()
    return entity


def describe(id="NIL-1", kbs=()):
    intro = "On Monday the harbour pilot Ada Okafor brought the last ship through the storm safely."
    chain = {"kind": "person", "qualifiers": ["Lisbon"]}
    chains = [
        chain | {"names": ["Ada Okafor"], "roles": ["harbour pilot"]},
        chain | {"lang": "zh", "names": ["奥卡福"], "roles": ["领航员"]},
    ]
    quotes = [[("Okafor", "Okafor wins"), ("Ada Okafor", intro)], [("奥卡福", "奥卡福赢了。")]]
    entity = described(chains, quotes, id, kbs)
    assert entity["quotation"] == intro
    return entity


def test_a_nil_is_described_by_what_the_text_says():
    entity = describe()
    assert dict(entity["names"]) == {"en": "Ada Okafor", "zh": "奥卡福"}
    assert entity["aliases"] == ["Okafor", "奥卡福"]
    assert entity["description"] == "harbour pilot (Lisbon)"
    assert "pilot" in entity["types"][0]
    assert entity["types"][-1] == "person"
    assert (entity["mentions"], entity["document_count"]) == (3, 2)


@pytest.mark.parametrize("own_list_first", [True, False])
def test_an_entry_of_the_users_list_borrows_no_wikipedia_title(tmp_path, own_list_first):
    own = write_entries(tmp_path / "own", [Entry("Okafor", "Captain Okafor")], name="own")
    wiki = write_entries(tmp_path / "wiki", [Entry("Q9", "Okafor", "Okafor")], name="wiki")
    entity = describe("Okafor", [own, wiki] if own_list_first else [wiki, own])
    assert (entity["name"], entity["wikipedia"]) == ("Captain Okafor", None)
    assert entity["types"][-1] == "person"


@pytest.mark.parametrize("listed", ["ada okafor", "Ada OKAFOR"])
def test_the_documents_make_up_for_a_careless_list(tmp_path, listed):
    entity = describe("p1", [write_entries(tmp_path / "own", [Entry("p1", listed)], name="own")])
    assert (entity["name"], entity["description"]) == ("Ada Okafor", "harbour pilot (Lisbon)")


def describe_one(name, quotations, roles=()):
    """An entity of one chain, whose kind no document was sure of."""
    return described([{"names": [name], "roles": list(roles)}], [quotations])


def test_a_stated_role_gives_the_kind_where_nothing_else_does():
    assert describe_one("Quarn", [("Quarn", "Quarn")], ["software firm"])["kind"] == "organization"
    assert describe_one("Quarn", [("Quarn", "Quarn")], [])["kind"] == "other"


def test_a_short_sentence_with_the_full_name_beats_a_headline_and_a_long_one_without():
    short = "Ada Okafor is the harbour's newest pilot."
    long = "Okafor brought the last ship through the storm, and then went home to sleep until noon."
    quotations = [("Ada Okafor", "Ada Okafor wins the harbour's yearly prize"), ("Okafor", long)]
    assert describe_one("Ada Okafor", [*quotations, ("Ada Okafor", short)])["quotation"] == short


def test_a_chinese_name_is_not_parted_where_its_line_was_wrapped():
    assert describe_one("奥卡福", [("奥卡\r\n福", "奥卡福")])["aliases"] == []


@pytest.mark.parametrize(
    ("name", "mentions", "titles", "shown"),
    [
        ("Tarrow", 9, {"Mrs.": 4, "Mrs": 2, "Lady": 3}, "Mrs. Tarrow"),
        ("Tarrow", 2, {"former Vice President": 2}, "Vice President Tarrow"),
        ("Tarrow", 1, {"MRS.": 1}, "Mrs. Tarrow"),
        ("Tarrow", 2, {"the baker": 2}, "Tarrow"),
        ("Hester", 30, {"Miss": 3}, "Hester"),
        ("Alice Tarrow", 2, {"Mrs.": 2}, "Alice Tarrow"),
        ("Edward Tarrow", 2, {"Mrs.": 2}, "Mrs. Edward Tarrow"),
        ("E. Tarrow", 2, {"Mrs.": 2}, "Mrs. E. Tarrow"),
        ("韩", 2, {"总": 2}, "韩总"),
        ("韩立群", 2, {"总经理": 2}, "韩立群"),
    ],
)
def test_a_name_shows_the_title_that_tells_it_apart(name, mentions, titles, shown):
    assert with_title(name, mentions, [(name, *counted) for counted in titles.items()]) == shown


def test_the_one_full_name_among_many_short_ones_is_shown():
    rows = []
    for number, name in enumerate(["Hester"] * 60 + ["Hester Tarrow"]):
        quote = {"start": 0, "text": name, "quotation": f"{name} smiled."}
        chain = {"chain": number, "lang": "en", "kind": "person", "roles": [], "qualifiers": []}
        chain |= {"names": [name], "mentions": 1, "quotes": [quote]}
        rows.append(chain | quote | {"doc": str(number), "entity": "NIL-1", "confidence": 1.0})
    mentions, chains = pa.Table.from_pylist(rows, ASSIGNMENTS), pa.Table.from_pylist(rows)
    (entity,) = describe_entities(mentions, lambda _: chains, (), {}).to_pylist()
    assert (entity["name"], entity["aliases"]) == ("Hester Tarrow", ["Hester"])
