"""The types that the product gives to entities of the news sets when it knows nothing of them.

`new` scores the first type of NIL people and organisations against the labels beside this file.
`languages` types the linked entities as if they were NIL, and scores them by their articles.
"""

from collections import Counter, defaultdict
from pathlib import Path

import pyarrow as pa
from common import gold_set, percent, print_table, project_parser, sample_kb

from namesakes.entity_types import Subject, type_entities, type_entry
from namesakes.entity_types.inventory import is_listed, lineage, with_broader
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS

NEWS = ("msnbc", "reuters-128", "meantime", "bilingual-news.dev")
LABELS = Path(__file__).with_suffix(".tsv")
MOST_MENTIONS = 16

Key = tuple[str, str, str | None]  # an entity's set, its gold identity and its article


def subjects(data: Path, lang: str) -> dict[Key, Subject]:
    """What the mention stage finds on each gold entity, from its mentions in one language."""
    found = {}
    for name in NEWS:
        gold = [page for page in gold_set(data, name) if (page.document.lang or "en") == lang]
        rows = [
            {"doc": it.id, "text": it.text, "lang": lang, "spans": it.spans}
            for it in (page.document for page in gold)
        ]
        labels = {
            (page.document.id, it.start, it.end): (name, it.entity, it.kb)
            for page in gold
            for it in page.mentions
        }
        mentions, chains = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))
        chain_rows = {chain["chain"]: chain for chain in chains.to_pylist()}
        grouped = defaultdict(list)
        for mention in mentions.to_pylist():
            grouped[labels[mention["doc"], mention["start"], mention["end"]]].append(mention)
        for key, own in grouped.items():
            its_chains = [chain_rows[chain] for chain in dict.fromkeys(it["chain"] for it in own)]
            kinds = Counter(chain["kind"] for chain in its_chains if chain["kind"])
            roles = Counter(role for chain in its_chains for role in chain["roles"])
            own.sort(key=lambda mention: -len(mention["text"]))
            found[key] = Subject(
                max(kinds, key=kinds.get, default=None),
                [role for role, _ in roles.most_common()],
                [(it["text"], it["quotation"], lang) for it in own[:MOST_MENTIONS]],
            )
    return found


def labelled(data: Path, part: str) -> dict[Key, set[str]]:
    """The true types of each entity in a part of the labels, with those above them."""
    keys = {
        (name, page.document.id, str(it.start), str(it.end)): (name, it.entity, it.kb)
        for name in NEWS
        for page in gold_set(data, name)
        for it in page.mentions
    }
    lines = (line for line in LABELS.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {
        keys[tuple(place)]: {*with_broader(filter(None, types.split("|")))}
        for own, *place, types in (line.split("\t") for line in lines)
        if own == part
    }


def is_true(type: str, true: set[str]) -> bool:
    """A role outside the inventory counts by its last word: "security adviser"."""
    return type in true or (not is_listed(type) and type.split()[-1] in true)


def print_new(english: dict[Key, Subject], data: Path, errors: bool) -> None:
    rows = []
    for part in ("dev", "test"):
        true = labelled(data, part)
        typed = type_entities([english[key] for key in true])
        firsts = {key: next(iter(types)) for key, types in zip(true, typed, strict=True) if types}
        wrong = [key for key, first in firsts.items() if not is_true(first, true[key])]
        shares = len(firsts) / len(true), 1 - len(wrong) / len(firsts)
        plain = sum(first == "company" for first in firsts.values())
        rows.append((part, len(true), *map(percent, (*shares, plain / len(firsts)))))
        for key in wrong if errors and part == "dev" else ():
            print(f"{english[key].mentions[0][0]}: {firsts[key]}, not {sorted(true[key])}")
    print_table(("Part", "Entities", "Typed", "First is true", "First is just company"), rows)


def print_languages(options) -> None:
    kb, rows = sample_kb(options), []
    for lang in ("en", "zh", "es", "it", "nl"):
        found = subjects(options.data, lang)
        entries = kb.get({title for *_, title in found if title})
        known = {title: type_entry(entry) for title, entry in entries.items()}
        for kind in ("person", "organization", "location"):
            keys = [key for key in found if key[2] in known and known[key[2]][0] == kind]
            keys = [key for key in keys if known[key[2]][1]]
            typed = type_entities([found[key] for key in keys])
            firsts = [
                (next(iter(types)), {*known[key[2]][1]})
                for key, types in zip(keys, typed, strict=True)
                if types
            ]
            same = sum(first in listed for first, listed in firsts)
            akin = sum(not listed.isdisjoint(lineage(first)) for first, listed in firsts)
            shares = (percent(count / len(firsts)) if firsts else None for count in (same, akin))
            rows.append((lang, kind, len(keys), percent(len(firsts) / len(keys)), *shares))
    header = ("Language", "Kind", "Entities", "Typed", "First is listed", "It or a broader one is")
    print_table(header, rows)


if __name__ == "__main__":
    parser = project_parser(__doc__)
    parser.add_argument("part", choices=("new", "languages"))
    parser.add_argument("--errors", action="store_true", help="print those of the dev part")
    options = parser.parse_args()
    if options.part == "new":
        print_new(subjects(options.data, "en"), options.data, options.errors)
    else:
        print_languages(options)
