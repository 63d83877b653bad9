"""Transliteration, entities that cross Chinese and English, and Spanish, Italian and Dutch."""

import argparse
from collections import defaultdict
from collections.abc import Sequence

from common import gold_set, percent, print_table, project_parser, run_gold, sample_kb, timed
from gold import f1, share, without_spans

from namesakes.evaluate import score
from namesakes.evaluate.scoring import Pair, align
from namesakes.names.transliterate import latin_forms
from namesakes.text.normalize import latin, tokens
from namesakes.training.names import read_spellings


def transliteration(options: argparse.Namespace) -> None:
    spellings = read_spellings(options.data / "names" / "en-zh.test.tsv.gz")
    pairs = [
        ("".join(tokens(chinese)), latin("".join(tokens(word)))) for word, chinese in spellings
    ]
    latin_forms("马丁")  # loads the model
    with timed() as seconds:
        ranked = [[form for form, _ in latin_forms(chinese)] for chinese, _ in pairs]
    tops = (
        [word in forms[:n] for (_, word), forms in zip(pairs, ranked, strict=True)] for n in (1, 10)
    )
    row = [len(pairs), *map(share, tops), round(len(pairs) / seconds.cpu)]
    print_table(["Words", "Top 1", "Top 10", "Words a CPU second"], [row], "Chinese to Latin")


def crossing_cells(pairs: Sequence[Pair]) -> list[object]:
    """Of the entities named in both languages, those that are exactly one cluster; false merges."""
    entities, clusters = defaultdict(list), defaultdict(list)
    for pair in pairs:
        entities[pair.gold.entity].append(pair)
        clusters[pair.system.entity].append(pair)
    both = [its for its in entities.values() if len({pair.lang for pair in its}) > 1]
    nil = [its for its in both if not its[0].gold.kb]
    mixed = [its for its in clusters.values() if len({pair.gold.entity for pair in its}) > 1]
    whole = (sum(clusters[its[0].system.entity] == its for its in some) for some in (nil, both))
    counts = zip((*whole, len(mixed)), map(len, (nil, both, clusters)), strict=True)
    return [f"{count} of {total}" for count, total in counts]


def bilingual(options: argparse.Namespace) -> None:
    gold, rows = gold_set(options.data, "bilingual-news.dev"), []
    for name, kb in ("none", "none"), ("starter", "starter"), ("sample", sample_kb(options).folder):
        given = run_gold(gold, f"given {name} bilingual", options, kb=[kb])
        raw = run_gold(without_spans(gold), f"raw {name} bilingual-news.dev", options, kb=[kb])
        scores, pairs = score(gold, given, links=False), align(gold, given)
        people = [pair.system for pair in pairs if pair.is_person]
        rows.append(
            [
                name,
                *crossing_cells(pairs),
                *map(percent, scores["all"].b_cubed),
                f1(scores["people"].b_cubed),
                share([bool(ours.kb) and "person" not in ours.types for ours in people]),
                f1(score(gold, raw, links=False)["all"].end_to_end),
            ]
        )
    header = ["Knowledge base", "NIL entities whole", "All whole", "Mixed clusters", "B³ P", "R"]
    header += ["F1", "People's B³", "People linked to no person", "End-to-end B³"]
    print_table(header, rows, "bilingual-news.dev")


def meantime(options: argparse.Namespace) -> None:
    gold, kb = gold_set(options.data, "meantime"), [sample_kb(options).folder]
    given = score(gold, run_gold(gold, "given meantime", options, kb))
    unlinked = score(gold, run_gold(gold, "given none meantime", options, ["none"]), links=False)
    raw = score(gold, run_gold(without_spans(gold), "raw sample meantime", options, kb))
    rows = [
        [
            part,
            *(percent(ours.accuracy), f1(ours.b_cubed_plus), f1(ours.b_cubed)),
            *(
                f1(unlinked[part].b_cubed),
                percent(raw[part].spans.recall),
                f1(raw[part].b_cubed_plus),
            ),
        ]
        for part, ours in given.items()
    ]
    header = ["Language", "Accuracy", "B³+", "B³", "B³ with no knowledge base"]
    print_table([*header, "Raw text: spans found", "Their B³+"], rows, "meantime")


def main() -> None:
    tables = {table.__name__: table for table in (transliteration, bilingual, meantime)}
    parser = project_parser(__doc__)
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(tables)} (default: all)")
    options = parser.parse_args()
    for name in options.tables or tables:
        tables[name](options)


if __name__ == "__main__":
    main()
