"""Poorer views of a knowledge base, so that one model learns to serve every kind."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Ints, Mask
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.link.vectors import Floats

_ANCHOR, _DISAMBIGUATION = Source.ANCHOR.value, Source.DISAMBIGUATION.value
_UNQUALIFIED, _TITLE, _ALIAS = Source.UNQUALIFIED.value, Source.TITLE.value, Source.ALIAS.value
_ALIAS_ANCHORS = 8

Hits = NDArray[np.void]
Shows = Callable[[Ints], Mask]  # which of these rows a view has


def chance(*seed: object) -> float:
    """A fixed number between 0 and 1 for each seed."""
    return crc32(repr(seed).encode()) * 2654435761 % 2**32 / 2**32


def chances(seed: object, rows: Ints) -> Floats:
    """The same for each row."""
    mixed = rows.astype(np.uint64) + np.uint64(chance(seed) * 2**62)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed / 2.0**64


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
        """Among the famous alone, and rough, as a gazetteer only guesses at fame."""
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
        opening = (entry.text or "").partition(". ")[0][:200]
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
        """Some of what the texts name, and as many strangers as a list of that size would hold."""
        seed = named.tolist()
        share = 0.15 + 0.45 * chance(seed)

        def shows(rows: Ints) -> Mask:
            listed = np.where(np.isin(rows, named), share, size / len(self._kb))
            return self._shown[rows] & (chances(seed, rows) < listed)

        view = UserList(self._kb, shows)
        view.info["entries"] = size
        return view
