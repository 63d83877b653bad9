"""Which Chinese names the linker's projected chains get, and which its knowledge base lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Ints
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.keys import index_keys, key_hash
from namesakes.names.chinese_endings import short_form
from namesakes.text.normalize import has_han
from namesakes.training.augment import Chain, mistyped
from namesakes.training.chinese import chinese_names, in_chinese
from namesakes.training.kb_views import Hits, View, chance, chances

UNLABELLED = 0.5  # the share of entries whose Chinese names are withheld
_CLUB = "足球俱乐部"


class Unlabelled(View):
    """Some entries lack their Chinese names, so that only translation leads to them.

    Entries that really have none are more obscure, so most of these are made obscure too.
    """

    def __init__(self, kb: KnowledgeBase, entries: Mapping[int, Entry]) -> None:
        super().__init__(kb, lambda rows: np.ones(len(rows), bool))
        chosen = {
            row: entry
            for row, entry in entries.items()
            if chance("label", entry.id) < UNLABELLED and not has_han(entry.name)
        }
        self._ids = {entry.id for entry in chosen.values()}
        self._obscure = np.zeros(len(kb), bool)
        self._obscure[[row for row, entry in chosen.items() if _is_obscure(entry)]] = True
        withheld = {
            key_hash(key) ^ row
            for row, entry in chosen.items()
            for name in filter(has_han, (entry.labels.get("zh", ""), *entry.aliases))
            for key, _ in index_keys(name, Source.TITLE.value)
        }
        self._withheld = np.array([*sorted(withheld), 2**64 - 1], np.uint64)

    def hits(self, hashes: NDArray[np.uint64]) -> tuple[Ints, Hits]:
        owners, hits = self.kb.hits(hashes)
        pairs = hashes[owners] ^ hits["row"].astype(np.uint64)
        kept = self._withheld[self._withheld.searchsorted(pairs)] != pairs
        return owners[kept], hits[kept]

    def prominences(self, rows: Ints) -> NDArray[np.float32]:
        shares = np.where(self._obscure[rows], chances("obscurity", rows) ** 0.5, 1)
        return np.asarray(self.kb.prominences(rows) * shares, np.float32)

    def _entry(self, entry: Entry) -> Entry:
        if entry.id not in self._ids:
            return entry
        labels = {lang: name for lang, name in entry.labels.items() if not has_han(name)}
        aliases = [name for name in entry.aliases if not has_han(name)]
        entry = replace(entry, labels=labels, aliases=aliases)
        if _is_obscure(entry):
            entry.languages = entry.languages and 0
            if chance("stub", entry.id) < 0.4:
                entry.text, entry.categories, entry.links = None, [], []
        return entry


def _is_obscure(entry: Entry) -> bool:
    """Never the most famous, which do have Chinese names, if not the one that a text uses."""
    return chance("obscure", entry.id) < 0.7 and (entry.prominence or 0) < 0.99


def _chinese_name(chain: Chain, entry: Entry | None, random: Random) -> str | None:
    """As news would write it: often a surname, or without its generic ending."""
    names = chinese_names(entry) if entry else []
    if not names:
        return None
    name, luck = random.choice(names) if random.random() < 0.3 else names[0], random.random()
    if "·" in name and chain["kind"] == "person":
        parts = name.split("·")
        return parts[-1] if luck < 0.3 else f"{parts[0]}·{parts[-1]}" if luck < 0.6 else name
    if name.endswith(_CLUB) and luck < 0.4:
        return name.removesuffix(_CLUB) + "队"
    if luck < 0.5 and (short := short_form(name)) != name:
        return short
    if chain["kind"] != "person" and len(name) > 4 and luck > 0.88:
        return name[2:] if luck > 0.94 else name[:-2]
    return name


def projected(chains: Sequence[Chain], entries: Sequence[Entry | None]) -> list[Chain]:
    """One document's chains in Chinese, given each one's entry. Some keep their Latin name."""
    random = Random(chains[0]["doc"])
    names: dict[int, list[str]] = {}
    for chain, entry in zip(chains, entries, strict=True):
        chinese, luck = _chinese_name(chain, entry, random), random.random()
        if luck < 0.12:
            names[chain["chain"]] = [chain["name"]]
        elif chinese:
            names[chain["chain"]] = [chinese, chain["name"]] if luck > 0.96 else [chinese]
    kept = [chain for chain in chains if chain["chain"] in names]
    called = {chain["name"]: names[chain["chain"]][0] for chain in kept}

    def others(english: list[str]) -> list[str]:
        return [called[name] for name in english if name in called]

    translated = (in_chinese(chain, names[chain["chain"]], others) for chain in kept)
    return [mistyped(chain, random) if random.random() < 0.6 else chain for chain in translated]
