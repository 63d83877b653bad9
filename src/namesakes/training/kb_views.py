"""Poorer views of a knowledge base, so that one model learns to serve every kind."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Ints, Mask
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import index_keys, key_hash, unqualified
from namesakes.text.normalize import has_han
from namesakes.text.sentences import sentence_ends
from namesakes.training.chance import chance, chances

_ANCHOR, _DISAMBIGUATION = Source.ANCHOR.value, Source.DISAMBIGUATION.value
_UNQUALIFIED, _TITLE, _ALIAS = Source.UNQUALIFIED.value, Source.TITLE.value, Source.ALIAS.value
_ALIAS_ANCHORS = 8
UNLABELLED = 0.5  # the share of entries whose Chinese names are withheld

Hits = NDArray[np.void]
Shows = Callable[[Ints], Mask]  # which of these rows a view has


class View(KnowledgeBase):
    """A knowledge base less some entries. Mentions of those are NILs with their rivals in place."""

    def __init__(self, kb: KnowledgeBase, shows: Shows) -> None:
        self.kb, self.shows = kb, shows
        self.info = kb.info | {"fingerprint": f"{kb.fingerprint} {type(self).__name__}"}

    def hits(self, hashes: NDArray[np.uint64]) -> tuple[Ints, Hits]:
        owners, hits = self.kb.hits(hashes)
        rows = hits["row"].astype(np.int64)
        hidden = (rows >= 0) & ~self.shows(rows)
        red_link = (hits["anchors"] > 0) & (chances("red link", rows) < 0.5)
        hits["row"][hidden], hits["sources"][hidden] = -1, _ANCHOR * red_link[hidden]
        self._edit(hits)
        return owners[hits["sources"] > 0], hits[hits["sources"] > 0]

    def entries(self, rows: Iterable[int]) -> dict[int, Entry]:
        return {row: self._entry(entry) for row, entry in self.kb.entries(rows).items()}

    def names(self, rows: Ints) -> list[str]:
        return self.kb.names(rows)

    def prominences(self, rows: Ints) -> NDArray[np.float32]:
        return self.kb.prominences(rows)

    def _edit(self, hits: Hits) -> None:
        """A hit that is left with no source is dropped."""

    def _entry(self, entry: Entry) -> Entry:
        return entry


class WithoutAnchors(View):
    """Articles and disambiguation pages with no link statistics, as a wiki's API gives them."""

    def __init__(self, kb: KnowledgeBase, shows: Shows) -> None:
        super().__init__(kb, shows)
        self.info["anchors"] = 0

    def prominences(self, rows: Ints) -> NDArray[np.float32]:
        return np.where(chances("prominence", rows) < 0.7, self.kb.prominences(rows), np.nan)

    def _edit(self, hits: Hits) -> None:
        hits["sources"] &= ~np.uint16(_ANCHOR)
        hits["anchors"] = 0

    def _entry(self, entry: Entry) -> Entry:
        return replace(entry, inlinks=None, backlinks=[])


class Gazetteer(WithoutAnchors):
    """Names with a kind and a line of description, as in the starter."""

    FAMOUS = 0.88  # it holds the entries that are more prominent than this

    def __init__(self, kb: KnowledgeBase, shows: Shows) -> None:
        super().__init__(kb, shows)
        self.info["links"] = 0

    def prominences(self, rows: Ints) -> NDArray[np.float32]:
        """Each row's rank among the famous entries, with noise, as a gazetteer guesses at fame."""
        ranks = np.fmax(0, self.kb.prominences(rows) - self.FAMOUS) / (1 - self.FAMOUS)
        return np.asarray(ranks * np.sqrt(chances("fame", rows)), np.float32)

    def _edit(self, hits: Hits) -> None:
        sources = hits["sources"]
        usual = (hits["anchors"] >= _ALIAS_ANCHORS) & (sources & (_TITLE | _UNQUALIFIED) == 0)
        sources[usual] |= _ALIAS
        sources &= ~np.uint16(_DISAMBIGUATION)
        sources[hits["row"] < 0] = 0
        super()._edit(hits)

    def _entry(self, entry: Entry) -> Entry:
        kind, types = classify(entry)
        lead = (entry.text or "")[:200]
        opening = lead[: next(sentence_ends(lead), None)].rstrip(".\n")
        return Entry(
            entry.id,
            entry.name,
            labels=entry.labels,
            aliases=entry.aliases,
            description=entry.description or opening,
            kind=kind,
            types=types,
        )


class UserList(Gazetteer):
    """Bare names with no sign of popularity, and often nothing else."""

    def prominences(self, rows: Ints) -> NDArray[np.float32]:
        return np.full(len(rows), np.nan, np.float32)

    def _edit(self, hits: Hits) -> None:
        sources = hits["sources"]
        plain = sources & _UNQUALIFIED > 0
        sources[plain] = sources[plain] & ~np.uint16(_UNQUALIFIED) | _TITLE
        super()._edit(hits)

    def _entry(self, entry: Entry) -> Entry:
        listed = replace(super()._entry(entry), name=unqualified(entry.name))
        if chance("description", entry.id) < 0.4:
            listed.description = None
        if chance("types", entry.id) < 0.5:
            listed.kind, listed.types = None, []
        return listed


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


class Views:
    """Makes the views for some texts. None shows the `hidden` rows."""

    def __init__(self, kb: KnowledgeBase, hidden: Ints, meant: Ints) -> None:
        """Of the rows that the texts name, `meant`, the obscure are left out most often."""
        self._kb = kb
        self._shown = np.ones(len(kb), bool)
        self._shown[hidden] = False
        ranked = meant[np.lexsort((chances("rank", meant), kb.prominences(meant)))]
        self._obscurity = np.zeros(len(kb), np.float32)
        self._obscurity[ranked] = (1 - np.arange(len(ranked)) / max(len(ranked), 1)) ** 0.8

    def view(self, name: str, named: Ints) -> View:
        """A view for a few of the texts, which name these rows."""
        if name == "as it is":
            return View(self._kb, self._lacking(0))
        if name == "whole":
            return View(self._kb, self._lacking(0.6))
        if name == "no anchors":
            return WithoutAnchors(self._kb, self._lacking(0.5))
        if name == "gazetteer":
            return Gazetteer(self._kb, self._well_known)
        return self._list({"short list": 200, "long list": 20_000}[name], named)

    def _lacking(self, share: float) -> Shows:
        return lambda rows: (
            self._shown[rows] & (chances(share, rows) >= share * self._obscurity[rows])
        )

    def _well_known(self, rows: Ints) -> Mask:
        famous = self._kb.prominences(rows) > Gazetteer.FAMOUS
        return self._shown[rows] & famous & (chances("gazetteer", rows) < 0.8)

    def _list(self, size: int, named: Ints) -> UserList:
        """A user's list of about this size, with some of the `named` rows and random others."""
        seed = named.tolist()
        share = 0.15 + 0.45 * chance(seed)

        def shows(rows: Ints) -> Mask:
            listed = np.where(np.isin(rows, named), share, size / len(self._kb))
            return self._shown[rows] & (chances(seed, rows) < listed)

        view = UserList(self._kb, shows)
        view.info["entries"] = size
        return view
