"""The typing corpus, built from small dumps."""

import gzip
import json

import pytest

from namesakes.cli import main
from namesakes.entity_types.clues import BLANK
from namesakes.entity_types.corpus.build import SPLITS, Recipe, build_corpus
from namesakes.entity_types.corpus.mentions import is_name, is_prose
from namesakes.entity_types.graph import read_graph
from namesakes.entity_types.typer.examples import read_typed
from namesakes.errors import NamesakesError

PAGES = {
    "Ann Orlo": "'''Ann Orlo''' (born 1970) is a Peruvian novelist."
    "{{Short description|Peruvian writer}}[[Category:Peruvian novelists]][[Category:1970 births]]"
    "[[Category:Tracked poets]][[Category:Watched painters]]",
    "Orlo": "#REDIRECT [[Ann Orlo]]",
    "Zuwa River": "The '''Zuwa''' flows north.",
    "Irony": "'''Irony''' is what irony does.[[Category:Literary techniques]]",
    "Essay": "It was [[Orlo|Ms Orlo]] who swam the [[Zuwa River|Zuwa]] with much [[irony]].\n\n"
    "[[Ann Orlo]] in 1990\n\n[[Ann Orlo|The novelist]] wrote of the great flood.",
    "Category:Peruvian novelists": "[[Category:Peruvian writers]][[Category:Peruvian novels]]",
    "Category:Tracked poets": "__HIDDENCAT__",
    "Category:Watched painters": "Kept by editors.",
    "Category:Rivers of Peru": "Flowing water.",
}


@pytest.fixture
def wiki(dumps):
    dumps.pages("enwiki", PAGES)
    dumps.page_props("enwiki", [(8, "hiddencat", "")])
    rows = [(3, "Rivers_of_Peru"), (9, "Streams_of_Peru")]
    dumps.table("enwiki", "categorylinks", "cl_from cl_to", rows)
    return dumps


def built(dumps, **recipe):
    folder = dumps.folder.parent / "corpus"
    sizes = build_corpus([dumps.folder], folder, Recipe(**recipe), workers=1)
    return {name: read_typed(folder / f"{name}.jsonl.gz") if sizes[name] else [] for name in SPLITS}


def typed(splits):
    return sorted((it.text, it.entity, it.types) for part in splits.values() for it in part)


def test_anchors_get_their_categories_and_ancestors_projected(wiki):
    assert typed(built(wiki, wordnet_links=False)) == [
        ("Ms Orlo", "Ann Orlo", ("novelist", "writer")),
        ("Zuwa", "Zuwa River", ("river", "stream")),
    ]
    edges = read_graph(wiki.folder.parent / "corpus" / "graph.tsv")
    assert edges == [("novelist", "writer"), ("river", "stream")]


def test_another_language_takes_types_through_the_language_links(wiki):
    wiki.pages("itwiki", {"Anna Orlo": "Nata.", "Saggio": "Ieri [[Anna Orlo]] ha nuotato a lungo."})
    wiki.langlinks("itwiki", [(1, "en", "Ann Orlo")])
    [mention] = [it for part in built(wiki, lang="it").values() for it in part]
    assert (mention.text, mention.lang, mention.types) == (
        "Anna Orlo",
        "it",
        ("novelist", "writer"),
    )
    with pytest.raises(NamesakesError, match="No dump of pages is in nl"):
        built(wiki, lang="nl")


@pytest.fixture
def crowd(dumps):
    jobs = ["poet", "poet", "poet", "painter", "painter", "surgeon"] * 10
    pages = {
        f"Ann Orlo{n}": f"Ann Orlo{n} is a {job} from Peru. Her sister lives in Lima."
        f"[[Category:Peruvian {job}s]]"
        for n, job in enumerate(jobs)
    }
    news = (f"On day {day} we met [[{name}]] in town." for name in pages for day in range(3))
    dumps.pages("enwiki", pages | {"News": " ".join(news)})
    return dumps


def test_the_options_bound_types_and_mentions_and_entities_stay_apart(crowd):
    splits = built(crowd, types=2, mentions=80, per_entity=2, wordnet_links=False)
    found = typed(splits)
    assert len(found) == 80 and max(map(found.count, found)) == 2
    assert {types for *_, types in found} == {("poet",), ("painter",)}
    entities = [{it.entity for it in part} for part in splits.values()]
    assert all(entities) and sum(map(len, entities)) == len(set().union(*entities))
    assert built(crowd, types=2, mentions=80, per_entity=2, wordnet_links=False) == splits


def test_the_plain_corpus_trains_on_subjects_and_tests_on_anchors(crowd):
    splits = built(crowd, plain=True)
    assert all(it.sentence.startswith("On day") and not it.clues for it in splits["test"])
    bare = [it for it in splits["train"] if "poet" in it.types and not it.clues]
    assert {it.types for it in bare} == {("poet", "writer", "person")}
    frames = {it.sentence.replace(it.text, "X") for it in bare}
    assert {"X is a poet from Peru.", "X's sister lives in Lima."} < frames


def test_the_plain_corpus_states_true_roles_and_hides_the_names_of_people(crowd):
    told = [it for it in built(crowd, plain=True)["train"] if "kind=person" in it.clues]
    assert {it.text for it in told} == {BLANK}
    roles = [(clue[5:], it.types) for it in told for clue in it.clues if clue.startswith("role=")]
    assert all(role in types for role, types in roles)
    assert {role for role, _ in roles} >= {"writer", "academic"}  # an article's, and one at random


def test_labelled_texts_and_chinese_articles_join_the_plain_corpus(wiki, tmp_path, capsys):
    (labels := tmp_path / "types.tsv").write_text(
        "# A note\nen/world-news\t0\torganization\t7-10\tparty\tpolitical party\n"
    )
    text = "奧洛航空是秘魯的一家航空公司。總部設在利馬，建於一九九零年。奥洛航空每天飞往十个城市。"
    (articles := tmp_path / "zh.jsonl").write_text(json.dumps({"id": "奧洛航空", "text": text}))
    command = ["train", "type-corpus", str(wiki.folder), "-o", str(tmp_path / "out")]
    command += ["--labelled", str(labels), "--articles", str(articles)]
    assert main([*command, "--plain"]) == 0
    files = [tmp_path / "out" / f"{name}.jsonl.gz" for name in ("train", "dev")]
    read = [it for file in files if gzip.decompress(file.read_bytes()) for it in read_typed(file)]
    assert {it.text for it in read if it.lang == "zh" and "airline" in it.types} == {
        "奧洛航空",
        "奥洛航空",
    }
    party = next(it for it in read if it.text == "PDP")
    assert party.types == ("political party", "organization")
    assert {"organization in documents", "role=political party"} < {*party.clues}
    assert main(command) == 1 and "need --plain" in capsys.readouterr().err
    labels.write_text("en/world-news\t0\tanimal\t7-10\t\t\n")
    assert main([*command, "--plain"]) == 1 and "line 1" in capsys.readouterr().err


def test_namesakes_with_one_lead_give_one_mention(dumps):
    lead = "Orlo is a village in Peru."
    dumps.pages("enwiki", {f"Orlo ({number})": lead for number in range(9)})
    assert [it.sentence for it in built(dumps, plain=True)["train"]] == [lead]


def test_names_and_prose():
    assert all(map(is_name, ["Orlo", "eBay", "Zuwa 9", "奥洛", "March of Time"]))
    assert not any(map(is_name, ["river", "1990", "3 March 1990", "44 BC", "1990年", "3月4日"]))
    assert is_prose("She said: “We swam the Zuwa.”")
    debris = [
        "thumb|The Zuwa in the flood.",
        "Rivers Of Northern Peru.",
        "The Zuwa in 1990",
        "Zuwa.",
    ]
    assert not any(map(is_prose, debris))


def test_the_command(wiki, tmp_path, capsys):
    command = ["train", "type-corpus", str(wiki.folder), "-o"]
    assert main([*command, str(tmp_path / "out")]) == 0
    assert len(list((tmp_path / "out").iterdir())) == 4
    assert main([*command, str(tmp_path / "out" / "graph.tsv")]) == 1
    assert main([*command, str(tmp_path / "out"), "--types", "0"]) == 1
    assert "--types must be at least 1" in capsys.readouterr().err


def test_a_dump_without_types_says_so(dumps):
    dumps.pages(
        "itwiki", {"Anna": "[[Categoria:Scrittori]]", "B": "Ieri [[Anna]] ha nuotato a lungo."}
    )
    with pytest.raises(NamesakesError, match="add the English dump"):
        built(dumps)
