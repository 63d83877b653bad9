"""How a Chinese name aligns with another, which the matcher then weighs; and blocking keys."""

from collections.abc import Collection
from enum import IntFlag, auto
from typing import NamedTuple

FARTHEST = 0.3  # the share of a word's letters that may differ


class Variation(IntFlag):
    REORDERED = auto()  # 奥尔班·维克托, Viktor Orbán
    RESPELLED = auto()  # another generic ending: 宁波, 宁波市
    NICKNAME = auto()
    INITIAL = auto()
    NO_MIDDLE = auto()  # one lacks a middle word
    NO_FIRST = auto()  # one lacks the first words: a surname
    NO_LAST = auto()  # one lacks the last words
    ACRONYM = auto()
    ROMANISED = auto()  # 陈大文, Chen Dawen, Chan Tai-man
    SINOXENIC = auto()  # 山本茂, Yamamoto Shigeru; 陈文明, Tran Van Minh
    TRANSLITERATED = auto()  # 亨德森, Henderson
    TRANSLATED = auto()  # 国家气象局, National Weather Service
    REGIONAL = auto()  # two transliterations: 奥巴马, 欧巴马


class Match(NamedTuple):
    """How two names align."""

    variations: int
    shared: float  # the rarity of what both have
    omitted: float = 0.0  # the rarity of what only one has
    distance: float = 0.0  # the share of letters that differ in the worst word


class Key(NamedTuple):
    """A blocking key. A name looks it up if it is a `query`, and is found by it if `indexed`."""

    text: str
    query: bool = True
    indexed: bool = True
    spelling: str = ""  # of the words behind a coarse key, with which a guess at them is compared


def left_out(places: Collection[int], size: int) -> int:
    """The variations of a name that lacks the words at these places of a longer one."""
    if not places:
        return 0
    ends = Variation.NO_FIRST.value * (0 in places) | Variation.NO_LAST.value * (size - 1 in places)
    return ends or Variation.NO_MIDDLE.value
