"""Which documents of a collection become Chinese, and under which names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from zlib import crc32

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.names.romanize import personal_names
from namesakes.names.transliterate import looks_foreign
from namesakes.text.normalize import latin, name_key
from namesakes.training.augment import Chain, named
from namesakes.training.chinese import chinese_names, in_chinese

_NAMED = Source.TITLE | Source.ALIAS | Source.UNQUALIFIED
_CHINESE_SHARE = 0.5  # of the documents
_QUOTED = 0.15  # the share of names that Chinese text leaves in letters
_RESPELLED = 0.25  # the share of transliterations that are another region's
_NATIVE_SHARE = 0.15  # of people, who get a Chinese person's name


def chinese_forms(names: Iterable[str], kbs: Sequence[KnowledgeBase]) -> dict[str, str]:
    """The Chinese name of the best-known entry that has each of these as its title or an alias."""
    listed, found = sorted(set(names)), dict[str, str]()
    for kb in reversed(kbs):
        hits = zip(listed, kb.lookup(list(map(name_key, listed))), strict=True)
        rows = {
            name: h.row
            for name, its in hits
            for h in its[::-1]
            if h.row >= 0 and h.sources & _NAMED
        }
        entries = kb.entries(rows.values())
        known = ((name, chinese_names(entries[row])) for name, row in rows.items())
        found |= {name: chinese[0] for name, chinese in known if chinese}
    return found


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
        return named(chain, pinyin)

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
            return named(chain, name) if name else chain
        unsaid = {"gender": None} if salt % 3 else {}
        stated = chain | unsaid | {"roles": chain["roles"] * (salt % 7 < 4)}
        return in_chinese(stated, [self._own_name(chain)], self._names)
