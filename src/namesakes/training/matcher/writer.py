"""Seeded forms of whole names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from namesakes.names.parse import nicknames
from namesakes.resources.personal_names import formal_names, word_use
from namesakes.training.matcher.respelling import INFLECTING, inflected
from namesakes.training.matcher.sources import Pair
from namesakes.training.matcher.words import ABROAD, SYLLABIC, varied


@dataclass(frozen=True)
class Name:
    given: list[str]
    surnames: list[str]  # each with its particles


class Writer:
    """Writes names in the forms that documents give them."""

    def __init__(self, word_pairs: Sequence[Pair], kinds: tuple[str, ...], random: Random) -> None:
        self.random = random
        self._near: dict[tuple[bool, str], list[str]] = defaultdict(list)
        self._pairs: dict[bool, list[Pair]] = {True: [], False: []}
        for pair in word_pairs:
            a, b, same, kind, langs = pair
            is_nickname = a in formal_names() or b in formal_names()
            if kind not in kinds or (same and (is_nickname or kind == SYLLABIC)):
                continue
            if kind != SYLLABIC:
                self._pairs[same].append(pair)
            if langs == ("en", "en"):
                self._near[same, a].append(b)
                self._near[same, b].append(a)

    def sometimes(self, share: float) -> bool:
        return self.random.random() < share

    def look_alike(self, word: str) -> str | None:
        return self.random.choice(self._near.get((False, word)) or [None])

    def around(self, before: str, after: str, share: float) -> Pair:
        """Two names that differ in any pair of words, of which this share are forms of one."""
        pair = self.random.choice(self._pairs[self.sometimes(share)])
        a, b = (f"{before} {word.title()} {after}".strip() for word in pair[:2])
        return pair._replace(a=a, b=b)

    def word(self, word: str, given: bool) -> str:
        familiar = sorted(x for x in nicknames(word) if formal_names()[x][word] > 0.08)
        if given and familiar and self.sometimes(0.2):
            return self.random.choice(familiar)
        if " " in word:
            return self.random.choice([word, word, word.replace(" ", ""), word.split()[-1]])
        if len(word) < 3 or not self.sometimes(0.16):
            return word
        return self.random.choice(
            [varied(word, self.random), *self._near.get((True, word), [])[:1]]
        )

    def full(self, name: Name, whole: bool = False) -> str:
        """A form with a given name or its initial, and a surname; if `whole`, with every word."""
        first, *middle = name.given
        brief = self.sometimes(0.18)
        given = [f"{first[0]}." if brief else self.word(first, True)]
        style = self.random.choice(["whole", "initial"] + ["none"] * 2 * (not whole))
        for word in middle if style != "none" else ():
            given.append(f"{word[0]}." if brief or style == "initial" else self.word(word, False))
        kept = name.surnames if whole or self.sometimes(0.6) else name.surnames[:1]
        surnames = [self.word(word, False) for word in kept]
        ours, family = " ".join(given).title(), " ".join(surnames).title()
        if self.sometimes(0.12):
            return f"{family}, {ours}"
        is_clear = not word_use(surnames[0]).givenness > 1
        if not whole and is_clear and self.sometimes(0.15):
            return f"{family} {ours}"
        return f"{ours} {family}"

    def short(self, name: Name) -> str:
        given, surnames = name.given, name.surnames
        forms = [self.word(given[0], True), self.word(surnames[0], False)] * 2
        forms += [" ".join(surnames), f"{given[0]} {surnames[0].split()[-1][0]}."]
        if len(given) > 1 and len(given[-1]) > 1:
            givenness = word_use(given[-1]).givenness
            if givenness > 3:
                forms += [" ".join(given)] * 2
            elif givenness < -1:  # Conan Doyle
                forms += [f"{given[-1]} {surnames[0]}"] * 2
        return self.random.choice(forms).title()


def in_other_languages(pair: Pair, random: Random) -> Pair:
    """Now and then, the pair in other languages, with their endings."""
    luck, langs = random.random(), (random.choice(INFLECTING), random.choice(INFLECTING))
    if luck > 0.2:
        return pair._replace(langs=ABROAD) if luck < 0.25 else pair
    langs = random.choice([langs, (langs[0], langs[0])])
    a, b = (
        " ".join(
            [
                inflected(x, lang, random) if x[1:].islower() and x.isalpha() else x
                for x in name.split()
            ]
        )
        for name, lang in zip(pair[:2], langs, strict=True)
    )
    is_clear = pair.same or len(pair.a.split()) != len(pair.b.split()) or luck < 0.1
    return Pair(a, b, pair.same, pair.kind, langs) if is_clear else pair
