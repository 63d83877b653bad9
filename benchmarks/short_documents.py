"""Generates short documents with given mentions, and knows their entities.

The names are made of real given names and surnames, and are Zipf-distributed, with planted
namesakes and variants. A sentence has some of its entity's own words, some of its field's, and
common ones.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import orjson
from cluster_collection import FIELDS, ROLES, World, mixed, one_name_world, variant, zipf_world

_SENTENCES = [
    "{first} said on Monday that the {0} and {1} of the {2} would {3} a {4} for {5} with {6} {7}",
    "A report on {0} {1} names {first} as the {2} behind the {3} of {4} and {5} in a {6} {7}",
    "After the {0} of {1}, {first} turned to {2} and {3}, a {4} that {5} the {6} of its {7}",
]
_SECOND = 0.25  # the share of documents with a second mention
_BATCH = 50_000


def _real_words(data: Path) -> list[str]:
    with gzip.open(data / "names" / "en-zh.train.tsv.gz", "rt", encoding="utf-8") as file:
        return sorted({word.title() for line in file if (word := line.split()[0]).isalpha()})


def _vocabulary(data: Path) -> np.ndarray:
    """The commonest first."""
    with gzip.open(data / "text" / "en.jsonl.gz", "rt", encoding="utf-8") as file:
        counts = Counter(re.findall(r" ([a-z]{4,})(?= )", "".join(islice(file, 3000))))
    return np.array([word for word, _ in counts.most_common(15_000)], object)


def _batch(world: World, words: np.ndarray, count: int, random: np.random.Generator) -> Iterator:
    entities = random.choice(len(world.shares), count, p=world.shares)
    friends = mixed(entities, random.integers(4, size=(count, 1)), len(world.shares))[:, 0]
    fields = mixed(entities, np.array([-1]), FIELDS)[:, 0]
    own = mixed(entities, random.integers(8, size=(count, 4)), len(words))
    shared = mixed(fields - FIELDS, random.integers(40, size=(count, 2)), len(words))
    common = random.integers(500, size=(count, 2))
    chosen = words[random.permuted(np.hstack([own, shared, common]), axis=1)].tolist()
    roles = mixed(entities, np.array([-2]), len(ROLES))[:, 0]
    varied = len(world.names) > 1
    for at, (style, stated, second, luck) in enumerate(random.random((count, 4)).tolist()):
        row = world.name_of[entities[at]]
        name = variant(world.names[row], world.kinds[row], luck if varied else 1)
        role = f"{ROLES[roles[at]]} " if stated < 0.3 and world.kinds[row] == "person" else ""
        before, after = _SENTENCES[int(3 * style)].format(*chosen[at], first="\0").split("\0")
        before += role and f"{'the' if before else 'The'} {role}"
        text, named = before + name + after, [(len(before), name, entities[at])]
        if varied and second < _SECOND and friends[at] != entities[at]:
            text += ", according to "
            named.append((len(text), world.names[world.name_of[friends[at]]], friends[at]))
            text += named[-1][1]
        mentions = [{"start": a, "end": a + len(n), "gold": str(e)} for a, n, e in named]
        yield {"text": text + ".", "mentions": mentions}


def write_documents(data: Path, paths: dict[Path, int], one_name: bool = False) -> None:
    """So many documents in each file, all about one world of entities."""
    random, total = np.random.default_rng(0), sum(paths.values())
    world = (
        one_name_world(total // 200) if one_name else zipf_world(total, random, _real_words(data))
    )
    words, ids = _vocabulary(data), iter(range(total))
    for path, count in paths.items():
        with path.open("wb") as file:
            for start in range(0, count, _BATCH):
                for document in _batch(world, words, min(_BATCH, count - start), random):
                    file.write(orjson.dumps({"id": f"d{next(ids)}", **document}) + b"\n")
