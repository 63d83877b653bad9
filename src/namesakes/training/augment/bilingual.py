"""A collection in two languages, with Chinese people and regional spellings of foreign names."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from zlib import crc32

from namesakes.names.romanize import personal_names
from namesakes.names.transliterate import looks_foreign
from namesakes.text.normalize import latin
from namesakes.training.augment.chains import Chain, named
from namesakes.training.chance import chance
from namesakes.training.project_chinese import projected, projected_names

_CHINESE_SHARE = 0.5  # of the documents
_RESPELLED = 0.25  # the share of transliterations that are another region's
_NATIVE_SHARE = 0.15  # of people, who get a Chinese person's name


class Bilingual:
    """Projects half of the documents into Chinese. `chinese` has the Chinese forms of names."""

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
        """Now and then, a transliteration with one character changed for a homophone."""
        if self._random.random() >= _RESPELLED or not looks_foreign(name[-3:], strictly=True):
            return name
        at = self._random.randrange(len(name))
        other = self._random.choice(self._alike.get(latin(name[at])) or name[at])
        return name[:at] + other + name[at + 1 :]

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

    def __call__(self, chain: Chain) -> Chain:
        if chain["lang"] != "en":
            return chain
        doc, random = chain["doc"], self._random
        if chance("language", doc) >= _CHINESE_SHARE:
            spelled = self._spellings.get(chain["name"])
            return named(chain, random.choice(spelled[:1] * 8 + spelled)) if spelled else chain
        known = self._chinese.get(chain["name"])
        name, *more = projected_names(chain, [known] if known else [], random) or [chain["name"]]
        # A name with no known Chinese form stays in letters or is lost, by an even chance.
        around = (*chain["qualifiers"], *chain["neighbours"])
        others = {x: self._chinese.get(x, x) for x in around if x in self._chinese or len(x) % 2}
        stated = {
            "gender": chain["gender"] if chance("gender", doc) < 1 / 3 else None,
            "roles": chain["roles"] if chance("roles", doc) < 4 / 7 else [],
        }
        return projected(chain | stated, [self._respelled(name), *more], others)
