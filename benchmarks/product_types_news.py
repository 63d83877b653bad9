"""The types that the product gives to entities of the news sets when it knows nothing of them.

`sample` prints 200 NIL people and organisations of the English sets, for a reader to label.
`languages` types the linked entities as if they were NIL, and scores them by their articles.
"""

from collections import Counter, defaultdict
from pathlib import Path

import pyarrow as pa
from common import gold_set, percent, print_table, project_parser, sample_kb
from xxhash import xxh3_64_intdigest

from namesakes.entity_types import Subject, type_entities, type_entry
from namesakes.entity_types.inventory import lineage
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS

NEWS = ("msnbc", "reuters-128", "meantime", "bilingual-news.dev")
SAMPLE, MOST_MENTIONS = 200, 16
HELD_OUT = 0.6  # of the NIL entities; the rest serve for development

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


def draw(key: Key) -> float:
    return xxh3_64_intdigest(str(key[1]).encode(), seed=1) / 2**64


def print_sample(english: dict[Key, Subject], development: bool) -> None:
    keys = [
        key
        for key in sorted(english, key=draw)
        if not key[2]
        and english[key].kind in ("person", "organization")
        and (draw(key) >= HELD_OUT) == development
    ][:SAMPLE]
    chosen = [english[key] for key in keys]
    typed = type_entities(chosen)
    for number, (subject, types) in enumerate(zip(chosen, typed, strict=True), 1):
        name = " ".join(subject.mentions[0][0].split())
        print(f"{number}. {name} ({subject.kind}): {next(iter(types), '-')}")
        for sentence in list(dict.fromkeys(sentence for _, sentence, _ in subject.mentions))[:3]:
            print("   ", " ".join(sentence.split()))
    print(f"\n{sum(map(bool, typed))} of {len(typed)} have a fine type")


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
    parser.add_argument("part", choices=("sample", "languages"))
    parser.add_argument("--development", action="store_true", help="sample the other entities")
    options = parser.parse_args()
    if options.part == "sample":
        print_sample(subjects(options.data, "en"), options.development)
    else:
        print_languages(options)
