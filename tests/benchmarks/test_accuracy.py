"""The accuracy benchmark's halves, definitions, error lists, cache and pages."""

import argparse
import gzip
import json
import random
from dataclasses import replace

import accuracy
import accuracy_runs
import pytest
from accuracy_cases import identity_faults, marked_document, reported_cases, span_faults
from accuracy_collections import confident_outcomes, joined_across_languages, with_entities
from accuracy_errors import cluster_errors, link_errors, span_errors
from accuracy_halves import by_career, by_date, by_rare_names, split
from accuracy_pages import ROOT, with_block
from accuracy_sets import BOTH, READ, UNREAD, measuring_set
from accuracy_spans import span_pairs

import namesakes
from namesakes.evaluate.scoring import Pair, align_by_overlap
from namesakes.records import Document, Mention


def labelled(line, id="d", lang="en"):
    """A document of [name|label]. The label is both the identity and the kind."""
    gold = marked_document(id, line)
    mentions = tuple(replace(mention, kind=mention.entity) for mention in gold.mentions)
    return replace(gold, document=replace(gold.document, lang=lang), mentions=mentions)


def found(line, id="d", confidence=1.0):
    """A run's mentions. The label is the entity and the kind, and in capitals also the link."""
    gold = marked_document(id, line)
    return [
        Mention(
            *(id, m.start, m.end, gold.document.text[m.start : m.end], m.entity),
            *(m.entity if m.entity.isupper() else None, None, confidence, (m.entity,)),
        )
        for m in gold.mentions
    ]


def read_spans(name, gold):
    is_read = split(name, gold)
    pairs = (Pair(labelled, mention, None) for labelled in gold for mention in labelled.mentions)
    return {(pair.source.document.id, pair.gold.entity) for pair in pairs if is_read(pair)}


def test_people_are_dealt_by_size_whatever_the_order_of_the_documents():
    people = "aaaaaabbbbbccccdddeef"
    gold = [labelled(f"[Name|{who}]", str(number)) for number, who in enumerate(people)]
    read = read_spans("letters", gold)
    assert {who for _, who in read} == {"b", "c", "f"}
    assert len(read) == 10
    random.Random(0).shuffle(gold)
    assert read_spans("letters", gold) == read


def test_translations_share_a_story():
    dates = ["March 01 , 2008", "1 de marzo de 2008", "01-Mar-08", "2 marzo 2008"]
    *same, other = by_date([labelled(f"Title\n{date}\nText") for date in dates])
    assert len(set(same)) == 1 and other not in same


def test_a_career_runs_until_the_next_name():
    lines = ["[甲|PER]先生，", "任[乙厂|ORG]厂长，师从[丙|PER]。", "[丁|PER]女士。"]
    assert by_career(list(map(labelled, lines))) == [1, 1, 2]


def test_a_rare_name_or_the_other_language_joins_a_story_and_a_common_name_does_not():
    gold = [labelled(f"[Peru|peru] [Name|{who}]") for who in "aabc"]
    gold += [labelled("[Chile|chile]") for _ in range(3)]
    assert by_rare_names(gold) == [0, 0, 2, 3, 4, 4, 4]
    gold.append(labelled("[智利|chile]", lang="zh"))
    assert by_rare_names(gold) == [0, 0, 2, 3, 4, 4, 4, 4]


def test_errors_show_nothing_of_the_unread_half_but_a_count():
    gold = labelled("[Ann|a] [Ann|a] [Annie|a] [Hid|h] [Hid|h] [Hiddy|h] Hidden [Bo|b] [Cy|c]")
    run = found("[Ann|x] [Ann|x] [Annie|y] [Hid|x] [Hid|x] [Hiddy|z] [Hidden|x] [Bo|w] [Cy|w]")
    pairs = align_by_overlap([gold], run)
    assert cluster_errors(pairs, lambda pair: pair.gold.entity != "h") == {
        "Merged": [
            "merged with others in the unread half ×2\n    2 of a: Ann ×2 (at d:0)",
            "merged\n    1 of b: Bo ×1 (at d:35)\n    1 of c: Cy ×1 (at d:38)",
        ],
        "Split or missed": [
            "a: 2 of 3 together\n    2 in one entity: Ann ×2 (at d:0)"
            "\n    1 in one entity: Annie ×1 (at d:8)"
        ],
    }


@pytest.mark.parametrize("errors", [cluster_errors, link_errors, span_errors])
def test_an_unread_error_is_not_listed(errors):
    pairs = align_by_overlap([labelled("[Ann|a] [Bo|b]")], found("[Ann|X] [Bo|X]"))
    if errors is span_errors:
        pairs = [pair._replace(system=None) for pair in pairs]
    assert any(errors(pairs, lambda _: True).values())
    assert not any(errors(pairs, lambda _: False).values())


def test_entities_of_two_collections_stay_apart():
    gold = [replace(labelled("[Ann|a]", id), case=id) for id in "de"]
    pairs = align_by_overlap(gold, found("[Ann|x]") + found("[Ann|x]", "e"))
    assert len({pair.system.entity for pair in with_entities(pairs, lambda m: m.entity)}) == 2


def test_people_across_languages_and_confident_mentions():
    gold = [labelled("[Li|a] [Li|a] [Wu|b] [Bo|c]"), labelled("[李|a][吴|b]", "z", "zh")]
    run = found("[Li|x] [Li|x] [Wu|x] [Bo|w]") + found("[李|x][吴|y]", "z", confidence=0.5)
    pairs = align_by_overlap(gold, run)
    assert list(joined_across_languages(pairs)) == [True, False]
    assert list(confident_outcomes(pairs, [True] * 6)) == [True, True, False, True]


def test_spans_lose_titles_and_some_count_neither_way():
    gold = labelled("[Mr. Drew's|PER] [@anna|PER] the [UN|ORG] [Rio Cup|OTHER] Ajax Oslo [Bo|PER]")
    run = found("Mr. [Drew|x]'s @[anna|x] [the UN|work] Rio [Cup|x] [Ajax|product] [Oslo|x] Bo")
    outcomes = [(bool(p.gold), p.system and p.system.text) for p in span_pairs([gold], run)]
    expected = [(True, "Drew"), (True, "anna"), (True, "the UN"), (True, None), (False, "Oslo")]
    assert outcomes == expected


@pytest.mark.parametrize(
    ("run", "fault"),
    [
        ("[Ann|A] [Bo Ltd|x]. [Bo|x] URGENT Cy", None),
        ("[Ann|A] [Bo|x] Ltd. [Bo|x] URGENT Cy", "found 'Bo' for 'Bo Ltd.'"),
        ("[Ann|A] [Bo Ltd.|x] Bo URGENT Cy", "missed 'Bo'"),
        ("[Ann|A] [Bo Ltd.|x] [Bo|y] URGENT Cy", "split 'Bo Ltd.'"),
        ("[Ann|A] [Bo Ltd.|x] [Bo|x] [URGENT|y] Cy", "found 'URGENT'"),
        ("[Ann|y] [Bo Ltd.|x] [Bo|x] URGENT Cy", "linked 'Ann' (d0) to nothing"),
        ("[Ann|A] [Bo Ltd.|x] [Bo|x] URGENT [Cy|A]", "linked 'Cy' (d0) to A"),
    ],
)
def test_a_case_names_its_fault(run, fault):
    [case] = reported_cases("# Title\n= A,Ann,,person\n[Ann|A] [Bo Ltd.|b] [Bo|b] [URGENT|0] Cy\n")
    mentions = found(run, "d0")
    faults = [*span_faults(case, mentions), *identity_faults(case, mentions)]
    assert [each[: len(fault or "")] for each in faults] == ([fault] if fault else [])


def test_a_run_is_reused_until_its_input_options_or_package_change(tmp_path, monkeypatch):
    options = argparse.Namespace(work=tmp_path, workers=1)
    memo = [Document("a", "The pilot Adaeze Okonkwo left.", "en")]

    def runs_kept(documents, **choices):
        accuracy_runs.cached_run(documents, options, kb="none", **choices)
        return len(list(tmp_path.glob("runs/*")))

    assert (
        accuracy_runs.cached_run(memo, options, kb="none")
        == namesakes.run(memo, kb="none").mentions
    )
    with monkeypatch.context() as patch:
        patch.setattr(namesakes, "run", None)
        assert runs_kept(memo) == 1
    assert runs_kept([replace(memo[0], text="It rained.")]) == 2
    assert runs_kept(memo, mode="link") == 3
    monkeypatch.setattr(accuracy_runs, "package_digest", lambda: "another")
    assert runs_kept(memo) == 4


def test_a_collection_is_scored_by_half_and_its_tenth_keeps_the_halves(tmp_path):
    names = ["Tobias Renner"] * 5 + ["Adaeze Okonkwo"] * 6
    (tmp_path / "collections").mkdir()
    with gzip.open(tmp_path / "collections" / "letters.jsonl.gz", "wt") as file:
        for id, name in enumerate(names):
            label = {"start": 0, "end": len(name), "gold": name}
            record = {"id": id, "lang": "en", "text": f"{name} wrote to us.", "mentions": [label]}
            print(json.dumps(record), file=file)
    options = argparse.Namespace(data=tmp_path, work=tmp_path, workers=1)
    [row] = accuracy.TABLES["collections"].measure("letters", options)
    scores = {half: (cells["Mentions"], cells["Whole"]) for half, cells in row.cells.items()}
    assert scores == {UNREAD: (6, 100), READ: (5, 100), BOTH: (11, 100)}
    tenth = measuring_set("letters:tenth", options)
    assert [tenth.is_read(Pair(g, g.mentions[0], None)) for g in tenth.gold] == [True, False]


def test_sets_are_chosen_by_name_or_by_table():
    assert accuracy.chosen_sets(["mail", "clustering", "gum.train"]) == {
        "collections": ["mail"],
        "linking": ["gum.train"],
        "clustering": ["weps.dev", "slavic.dev"],
    }


def test_only_the_marked_block_is_rewritten():
    page = "a\n<!-- generated: one -->\nold\n<!-- end -->\nb\n<!-- generated: two -->\n<!-- end -->"
    assert with_block(page, "one", r"\1") == page.replace("old", r"\1")
    with pytest.raises(ValueError, match="generated: three"):
        with_block(page, "three", "")


def test_the_manual_has_a_place_for_every_table():
    page = (ROOT / "docs" / "benchmarks.md").read_text("utf-8")
    assert all("NEW" in with_block(page, name, "NEW") for name in accuracy.TABLES)
