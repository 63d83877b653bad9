"""Collections with what Wikipedia's anchors lack: namesakes, variant names and other languages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from math import exp
from random import Random
from string import ascii_lowercase, ascii_uppercase
from zlib import crc32

from namesakes.names.parse import nicknames, parse_name
from namesakes.names.romanize import is_native, personal_names
from namesakes.names.transliterate import looks_foreign
from namesakes.resources.wordlists import words
from namesakes.text.normalize import acronym, has_han, is_acronym, latin, tokens
from namesakes.training.augment.chains import Chain, named, shortened
from namesakes.training.chance import chance, seeded
from namesakes.training.project_chinese import projected, projected_names

_CHINESE_SHARE = 0.5  # of the documents
_RESPELLED = 0.25  # the share of transliterations that are another region's
_NATIVE_SHARE = 0.15  # of people, who get a Chinese person's name

NO_LINK: Chain = {"kb": None, "confidence": 1.0, "candidates": [], "probabilities": []}
_FOREIGN = ("pl", "cs", "sl", "hr")
_SLIPS = (("rn", "m"), ("m", "rn"), ("l", "1"), ("i", "l"), ("o", "0"), ("d", "cl"))
_RESPELLINGS = (("v", "w"), ("i", "y"), ("c", "k"), ("ph", "f"), ("th", "t"), ("ll", "l"))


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


def by_entity(chains: list[Chain]) -> list[list[Chain]]:
    found = defaultdict(list)
    for chain in chains:
        found[chain["entity"]].append(chain)
    return list(found.values())


def _commonest(chains: list[Chain], column: str) -> str:
    value: str = Counter(chain[column] for chain in chains).most_common(1)[0][0]
    return value


def _is_full(name: str) -> bool:
    return " " in name or "·" in name or is_native(name)


def _fullest(chains: list[Chain]) -> str:
    """The commonest name of several words, if the entity has one."""
    return _commonest([chain for chain in chains if _is_full(chain["name"])] or chains, "name")


def _expected_namesakes(name: str, kind: str, lang: str) -> float:
    """A common name has more bearers, and a name of common words is more often generic."""
    parsed = parse_name(name, lang)
    if kind == "person":
        return min(exp((16.5 - parsed.rarity) / 1.8), 5) if _is_full(name) else 0.0
    return 0.5 if is_acronym(name) else 0.15


def _linked(chain: Chain, kb: str, chance: float) -> Chain:
    link = {"kb": kb if chance > 0.5 else None, "confidence": max(chance, 1 - chance)}
    return chain | link | {"candidates": [kb], "probabilities": [chance]}


def _as_namesake(chain: Chain, name: str, owners: list[Chain], random: Random) -> Chain:
    """A linker often suspects, and now and then believes, that a namesake is the known bearer."""
    known = random.choice(owners)["kb"]
    if known and (not chain["kb"] or random.random() < 0.6):
        chain = _linked(chain, known, random.triangular(0.05, 0.95, 0.2))
    return named(chain, name)


def less_sure(chain: Chain, renamed: bool, random: Random) -> Chain:
    """Now and then, the chain with a weaker or wrong link: the linker is too good on anchors."""
    luck = random.random() / (2.5 if renamed else 1)
    if chain["kb"] and luck < 0.2:
        return _linked(chain, chain["kb"], random.uniform(0, 0.5))
    if 0.2 < luck < 0.26:
        return _linked(chain, f"another {chain['name']}", random.triangular(0.05, 0.95, 0.3))
    return chain


def with_namesakes(chains: list[Chain], random: Random, rate: float = 1) -> Iterator[list[Chain]]:
    """Each entity's chains. Some take the name, or the surname, of another of their kind."""
    waiting: dict[str, list[list[Chain]]] = defaultdict(list)
    for entity in by_entity(chains):
        waiting[_commonest(entity, "kind")].append(entity)
    for kind, entities in waiting.items():
        entities.sort(key=lambda entity: random.random() * min(len(entity), 4))
        while entities:
            owners = entities.pop()
            name = _fullest(owners)
            if kind == "person":
                owners = [c if _is_full(c["name"]) else named(c, name) for c in owners]
            yield owners
            expected = rate * _expected_namesakes(name, kind, owners[0]["lang"])
            while entities and random.random() < expected / (1 + expected):
                entity = entities.pop(-1 - int(len(entities) * random.random() ** 3))
                yield [_as_namesake(chain, name, owners, random) for chain in entity]
            if entities and kind == "person" and " " in name and random.random() < 0.1:
                entity = entities.pop()
                relative = f"{_fullest(entity).split()[0]} {name.split()[-1]}"
                yield [named(chain, relative) for chain in entity]


def _swapped(name: str, swaps: tuple[tuple[str, str], ...], random: Random) -> str:
    possible = [swap for swap in swaps if swap[0] in name[1:]]
    return name[0] + name[1:].replace(*random.choice(possible), 1) if possible else name


def misspelled(name: str, random: Random) -> str:
    at = random.randrange(len(name))
    if len(name) < 5 or not name[at].islower():
        return name
    letters = "aeiou" if name[at] in "aeiou" else ascii_lowercase
    return name[:at] + random.choice(["", random.choice(letters)]) + name[at + 1 :]


def _surname_at_times(chain: Chain, random: Random) -> Chain:
    if "·" in chain["name"] and random.random() < 0.2:
        return named(chain, chain["name"].rpartition("·")[2])
    return shortened(chain, random) if chain["kind"] == "person" else chain


def varied(chain: Chain, random: Random) -> Chain:
    """Now and then, the chain under another form of its name."""
    name, luck = chain["name"], random.random()
    if has_han(name):
        return _surname_at_times(chain, random)
    first, *rest = name.split()
    if luck < 0.01:
        return named(chain, _swapped(name, _SLIPS, random))
    if luck < 0.02:
        return named(chain, misspelled(name, random))
    if luck < 0.03:
        return named(chain, _swapped(name, _RESPELLINGS, random))
    if chain["kind"] == "person" and len(rest) == 1:
        if luck < 0.07:
            return named(chain, f"{first[0]}. {rest[0]}")
        if luck < 0.09:
            return named(chain, f"{rest[0]} {first}")
        if luck < 0.15:
            return named(chain, f"{first} {ascii_uppercase[chain['entity'] % 26]}. {rest[0]}")
        if luck > 0.97:
            return named(chain, f"{name} Jr.")
        if luck < 0.22 and (short := sorted(nicknames(first.lower()))):
            return named(chain, f"{random.choice(short).title()} {rest[0]}")
    if chain["kind"] == "organization" and len(rest) > 1 and luck < 0.2:
        return named(chain, name, acronym(tokens(name)).upper())
    return shortened(chain, random)


@lru_cache(1 << 18)
def _foreign_spelling(name: str, lang: str) -> str:
    random = seeded(lang, name)
    if random.random() < 0.3:
        name = _swapped(name, _RESPELLINGS, random)
    while random.random() < 0.25:
        name = misspelled(name, random)
    return name


@cache
def _endings(lang: str) -> list[str]:
    return sorted(sorted(words("inflections", lang)), key=len)


def _foreign_name(name: str, lang: str, random: Random) -> str:
    """A language spells a name in its own way, and each use has an ending of its own."""
    if is_acronym(name):
        return name
    name, endings = _foreign_spelling(name, lang), _endings(lang)
    if random.random() < 0.4:
        return name
    ending = endings[int(len(endings) * random.random() ** 3)]
    return " ".join(word.rstrip("aeo") + ending if word[3:] else word for word in name.split())


def abroad(chain: Chain, random: Random) -> Chain:
    """The chain as if its document were in an inflected language that has no background table."""
    if has_han(chain["name"]):
        return chain
    lang = _FOREIGN[crc32(chain["doc"].encode()) % len(_FOREIGN)]
    salt = crc32(lang.encode())

    def translated(terms: list[int]) -> list[int]:
        """One term in seven is a name or a loan, which stays."""
        return [term ^ salt if term % 7 else term for term in terms]

    neighbours = [_foreign_spelling(name, lang) for name in chain["neighbours"]]
    return named(chain, _foreign_name(chain["name"], lang, random), *chain["names"][1:]) | {
        "lang": lang,
        "kind": chain["kind"]
        if random.random() < 0.8
        else random.choice(["person", "other", None]),
        "gender": None,
        "roles": [],
        "qualifiers": [],
        "phrases": [],
        "before": [],
        "neighbours": neighbours,
        "near_terms": translated(chain["near_terms"]),
        "doc_terms": translated(chain["doc_terms"]),
    }


def views(chains: list[Chain], chinese: Mapping[str, str]) -> Iterator[list[Chain]]:
    """Collections made of these chains: with links and without, and in several languages.

    `chinese` gives the Chinese forms of their names.
    """
    random = seeded("views")
    project = Bilingual(chinese, random)
    for linked, foreign in ((True, False), (False, False), (False, True)):
        view = []
        for chain in (chain for entity in with_namesakes(chains, random) for chain in entity):
            other = varied(chain, random)
            renamed = other["name"] != chain["name"]
            view.append(less_sure(other, renamed, random) if linked else other | NO_LINK)
        yield [abroad(chain, random) for chain in view] if foreign else view
    for linked in (True, False) * bool(chinese):
        renamed = with_namesakes(list(map(project.with_native_name, chains)), random)
        view = [project(chain) for entity in renamed for chain in entity]
        view = [_surname_at_times(chain, random) for chain in view]
        yield [less_sure(c, c["lang"] == "zh", random) if linked else c | NO_LINK for c in view]
