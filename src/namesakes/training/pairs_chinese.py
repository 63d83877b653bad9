"""Projects English chains into Chinese, for a corpus that has few Chinese anchors of its own.

Names go through the language links, and terms through the dictionary and back.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from random import Random
from zlib import crc32

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import name_key, unqualified
from namesakes.language.dictionary import senses
from namesakes.language.forms import has_han, latin
from namesakes.language.rarity import rarity
from namesakes.language.romanisation import personal_names
from namesakes.language.terms import terms
from namesakes.language.transliteration import looks_foreign
from namesakes.training.renaming import Chain

_CHINESE_SHARE = 0.5  # of the documents
_LOST = 0.25  # the share of terms that a translation words quite otherwise
_QUOTED = 0.15  # the share of names that Chinese text leaves in letters
_RESPELLED = 0.25  # the share of transliterations that are another region's
_NATIVE_SHARE = 0.15  # of people, who get a Chinese person's name


def chinese_names(names: Iterable[str], kbs: Sequence[KnowledgeBase]) -> dict[str, str]:
    """The Chinese name of the best-known entry that has each of these as its title or an alias."""
    listed, found = sorted(set(names)), dict[str, str]()
    for kb in reversed(kbs):
        hits = zip(listed, kb.lookup(list(map(name_key, listed))), strict=True)
        known = Source.TITLE | Source.ALIAS | Source.UNQUALIFIED
        rows = {
            name: h.row for name, its in hits for h in its[::-1] if h.row >= 0 and h.sources & known
        }
        entries = kb.entries(rows.values())
        labels = {
            name: unqualified(entries[row].labels.get("zh", "")) for name, row in rows.items()
        }
        found |= {name: label for name, label in labels.items() if has_han(label)}
    return found


@cache
def _round_trips() -> dict[int, list[list[int]]]:
    """For each English term, the terms of the few Chinese words that chiefly mean it."""
    found = defaultdict(list)
    for word in sorted(senses(), key=lambda word: sum(map(rarity, word))):
        if len(word) < 5:
            translated = terms(word)
            for term in translated[1:3]:
                found[term].append(translated)
    return {term: listed[:3] for term, listed in found.items()}


def _translated(found: list[int], salt: int) -> list[int]:
    """Each document has its own choice of words."""
    trips = ((_round_trips().get(term, ()), (term ^ salt) * 2654435761 % 1009) for term in found)
    kept = (
        options[luck % len(options)] for options, luck in trips if options and luck > _LOST * 1009
    )
    return list(dict.fromkeys(term for word in kept for term in word))[: 2 * len(found)]


class Projection:
    """Turns some of the documents of a collection into Chinese ones."""

    def __init__(self, chinese: Mapping[str, str], random: Random) -> None:
        self._chinese, self._random = dict(chinese), random
        self._spellings: dict[str, list[str]] = {}  # of the native names
        self._alike = defaultdict(list)  # characters of foreign names, by syllable
        for character in "".join(name for name in chinese.values() if "·" in name):
            if looks_foreign(character):
                self._alike[latin(character)].append(character)
        self._natives = sorted(
            x
            for x in chinese.values()
            if len(x) == 3 and personal_names(x) and personal_names(x[:2]) and not looks_foreign(x)
        )

    def _respelled(self, name: str) -> str:
        at = self._random.randrange(len(name))
        other = self._random.choice(self._alike.get(latin(name[at])) or name[at])
        return name[:at] + other + name[at + 1 :]

    def _own_name(self, chain: Chain) -> str:
        """News often gives a foreigner's surname alone, and regions differ in their characters."""
        name, luck = self._chinese.get(chain["name"]), self._random.random()
        if not name or luck < _QUOTED:
            return str(chain["name"])
        if "·" in name and self._random.random() < 0.4:
            name = name.rpartition("·")[2]
        regional = luck > 1 - _RESPELLED and looks_foreign(name[-3:], strictly=True)
        return self._respelled(name) if regional else name

    def with_native_name(self, chain: Chain) -> Chain:
        """Some people get a Chinese name, in pinyin. Its parts depend on those of the old name."""
        *given, last = chain["name"].split()
        luck = crc32(last.encode())
        native = chain["lang"] == "en" and chain["kind"] == "person" and self._natives
        if not native or luck % 100 >= 100 * _NATIVE_SHARE:
            return chain
        seeds = luck // 100, crc32(chain["name"].encode())
        first, second = (self._natives[seed % len(self._natives)] for seed in seeds)
        name = first[0] + second[1:]
        if not (spelled := personal_names(name)):
            return chain
        pinyin = spelled[1] if given else spelled[1].split()[-1]
        self._chinese[pinyin], self._spellings[spelled[1]] = name if given else name[0], spelled
        return chain | {"name": pinyin, "names": [pinyin]}

    def _names(self, names: list[str]) -> list[str]:
        """A name with no known Chinese form stays in letters or is lost, by an even chance."""
        return [self._chinese.get(x, x) for x in names if x in self._chinese or len(x) % 2]

    def __call__(self, chain: Chain) -> Chain:
        if chain["lang"] != "en":
            return chain
        salt = crc32(chain["doc"].encode())
        if salt % 100 >= 100 * _CHINESE_SHARE:
            spelled = self._spellings.get(chain["name"])
            name = self._random.choice(spelled[:1] * 8 + spelled) if spelled else None
            return chain | {"name": name, "names": [name]} if name else chain
        name = self._own_name(chain)
        return chain | {
            "name": name,
            "names": [name],
            "lang": "zh",
            "gender": chain["gender"] if salt % 3 == 0 else None,
            "roles": chain["roles"] * (salt % 7 < 4),
            "qualifiers": self._names(chain["qualifiers"]),
            "phrases": [],
            "before": [],
            "neighbours": self._names(chain["neighbours"]),
            "near_terms": _translated(chain["near_terms"], salt),
            "doc_terms": _translated(chain["doc_terms"], salt),
        }
