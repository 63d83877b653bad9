"""Chinese names: their words and meanings, and how two of them can be forms of one name."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from namesakes.names.chinese_endings import ending_kind, short_form
from namesakes.names.matches import Match, Variation, left_out
from namesakes.names.parse import ParsedName
from namesakes.names.romanize import is_native
from namesakes.names.transliterate import doubt, looks_foreign, originals, transliteration_odds
from namesakes.resources.cedict import glosses, glosses_table
from namesakes.resources.lexicon import name_prior
from namesakes.resources.personal_names import word_use
from namesakes.resources.rarity import UNSEEN, rarity
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import HAN, has_han, latin, tokens

LONGEST_PART = 12
_RUN = re.compile(rf"[{HAN}]+|\d+|[^\d{HAN}]+")
LONGEST_ABBREVIATION = 5
_LEAST_ODDS = 2.0  # for each character, of an original that two transliterations share
_LEAST_FOR_A_PERSON = -5.0  # the odds of a customary spelling of a famous surname may be low
_MOST_ADDED = 2  # characters that one transliteration has more than another
_LONGEST_LEAD, _LONGEST_TAIL = 8, 10  # characters that a shorter form may leave out


class Part(NamedTuple):
    """A word of a name that has a meaning, or a stretch that has only a sound."""

    text: str
    known: bool  # to the dictionary


def runs_of(name_tokens: Iterable[str]) -> list[str]:
    """The tokens, cut again where the script changes."""
    return [run for token in name_tokens for run in _RUN.findall(token)]


def bare_surname(word: str, name: str) -> str | None:
    """The surname alone, if the dictionary glosses a word by its famous bearer's full name."""
    *given, last = map(latin, tokens(name) or [name])
    if not given:
        return None
    odds = transliteration_odds(word, last)
    least = _LEAST_FOR_A_PERSON if word_use(given[0]).givenness > 1 else 0
    is_surname = odds > least and odds > transliteration_odds(word, "".join([*given, last]))
    return name.split()[-1] if is_surname else None


def dictionary_names(word: str) -> list[str]:
    """The English names of a word. A bare surname comes before its famous bearer."""
    return _listed_names(word) if word in glosses_table() else []


@cache
def _listed_names(word: str) -> list[str]:
    names = [gloss for gloss in glosses(word) if not gloss.islower()]
    return list(dict.fromkeys(x for name in names for x in (bare_surname(word, name), name) if x))


def is_known(word: str) -> bool:
    return word in glosses_table() or word in choices("name_words", "zh")


@lru_cache(maxsize=1 << 16)
def meanings(word: str) -> list[str]:
    """What a word may become as a part of an English name, with a place's adjective."""
    own = [
        bare_surname(word, gloss) or gloss if gloss[0].isupper() else gloss
        for gloss in glosses(word)
    ]
    if len(word) > 1 and own and own[0][0].isupper():
        peoples = (glosses(word + ending)[:1] for ending in sorted(words("demonym_endings", "zh")))
        own[1:1] = [people[0] for people in peoples if people and people[0][0].isupper()]
    return list(dict.fromkeys([*choices("name_words", "zh").get(word, []), *own]))


def _may_end(run: str) -> bool:
    """Whether its last character is a word of its own: the 湖 of 沃尔特湖, the 熊 of 帕丁顿熊."""
    unlike_the_rest = (
        len(run) > 3 and not looks_foreign(run[-1]) and looks_foreign(run[:-1], strictly=True)
    )
    return run[-1] in choices("name_words", "zh") or (unlike_the_rest and bool(meanings(run[-1])))


def _cut(run: str, alone: bool) -> list[Part]:
    """A run's words, by longest match from its end. Only the head word may be one character."""
    parts: list[Part] = []
    end, listed, own = len(run), glosses_table(), choices("name_words", "zh")
    while end:
        start = max(end - LONGEST_PART, 0)
        while start < end - 1 and (word := run[start:end]) not in listed and word not in own:
            start += 1
        is_head = end == len(run) > 2 * alone and _may_end(run)
        part = Part(run[start:end], start < end - 1 or is_head)
        if parts and not part.known and not parts[-1].known:
            part = Part(part.text + parts.pop().text, known=False)
        parts.append(part)
        end = start
    return parts[::-1]


def parts_of(runs: list[str]) -> list[Part]:
    cut = (_cut(run, len(runs) == 1) if has_han(run) else [Part(run, False)] for run in runs)
    return [part for parts in cut for part in parts]


def _distance(a: str, b: str, alone: bool) -> float | None:
    """How doubtful it is that two words spell one foreign name, as 奥巴马 and 欧巴马 do."""
    if a == b:
        return 0.0
    if (ours := dictionary_names(a)) and (theirs := dictionary_names(b)):
        return None if set(ours).isdisjoint(theirs) else 0.0
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if len(long) - len(short) > _MOST_ADDED or not originals(short):
        return None
    if long.startswith(short) and not looks_foreign(long[len(short) :]):  # a word, and no sound
        return None
    shared = [originals(a)[each] for each in originals(a).keys() & originals(b).keys()]
    if shared and alone and is_native(a) and is_native(b):  # 李明 and 黎明 only sound alike
        if min(len(a), len(b)) < 3 or not any(looks_foreign(x, strictly=True) for x in (a, b)):
            return None
        shared = [form for form in shared if rarity(form) < UNSEEN - 2]
    odds = [min(transliteration_odds(word, form) / len(word) for word in (a, b)) for form in shared]
    return doubt(max(odds)) if odds and max(odds) > _LEAST_ODDS else None


def _match_words(a: ParsedName, b: ParsedName) -> Match | None:
    """How two foreign names match word by word, if they do. `a` has no more words than `b`."""
    taken: list[int] = []
    distances, alone = [], len(b.words) == 1
    for word in a.words:
        ours, found = short_form(word.text), []
        for at in range(taken[-1] + 1 if taken else 0, len(b.words)):
            if (distance := _distance(ours, short_form(b.words[at].text), alone)) is not None:
                found.append((distance, at))
        if not found:
            return None
        distances.append(min(found)[0])
        taken.append(min(found)[1])
    left = [at for at in range(len(b.words)) if at not in taken]
    same = all(word.text == b.words[at].text for word, at in zip(a.words, taken, strict=True))
    variations = left_out(left, len(b.words)) | Variation.REGIONAL.value * (not same)
    omitted = sum(b.words[at].rarity for at in left)
    return Match(variations, min(a.rarity, b.rarity - omitted), omitted, max(distances))


def is_place(text: str, fame_above: int = -1) -> bool:
    known = filter(None, map(name_prior, (text, short_form(text))))
    return any(famous.kind == "location" and famous.level > fame_above for famous in known)


def _may_lead(lead: str, rest: str) -> bool:
    """Whether a name may drop `lead`: a place, as in 美国国会, or a given name: 唐纳德特朗普."""
    if not dictionary_names(short_form(lead)):
        return False
    if is_place(lead):
        return not looks_foreign(lead + rest) or bool(dictionary_names(rest))
    return not ending_kind(rest) and (bool(dictionary_names(rest)) or not is_known(rest))


def _may_trail(start: str, rest: str) -> bool:
    """Whether a name may drop `rest`: the trade words of 福特汽车公司, but not 香港电台."""
    if len(rest) == 1:  # 人民日报社
        return ending_kind(start) == "organization" and not ending_kind(rest)
    if ending_kind(rest) != "organization" or not is_known(rest[:2]):
        return False
    return not (is_place(start) or ending_kind(start) == "organization")


@lru_cache(maxsize=1 << 17)
def shortenings(text: str) -> dict[str, int]:
    """The parts of a name that may stand for all of it, in short form, and what each leaves out."""
    if len(text) < 4:
        return {}
    starts = range(2, min(len(text) - 1, _LONGEST_LEAD + 1))
    rests = [text[at:] for at in starts if _may_lead(text[:at], text[at:])]
    found = dict.fromkeys(map(short_form, rests), Variation.NO_FIRST.value)
    for word in words("inner_words", "zh"):
        if text.find(word, 2, -1) > 0:
            found[short_form(text.replace(word, ""))] = Variation.NO_MIDDLE.value
    longest_tail = _LONGEST_TAIL if ending_kind(text) == "organization" else 1
    for rest in [text, *rests]:
        lacks = Variation.NO_LAST.value | Variation.NO_FIRST.value * (rest != text)
        for end in range(max(2, len(rest) - longest_tail), len(rest)):
            if _may_trail(rest[:end], rest[end:]):
                found.setdefault(short_form(rest[:end]), lacks)
    return found


def may_be_abbreviation(text: str) -> bool:
    """Whether it is short and no dictionary word: 国会 does not abbreviate 国际天文联合会."""
    return 1 < len(text) <= LONGEST_ABBREVIATION and not is_known(short_form(text))


def may_be_abbreviated(text: str) -> bool:
    return len(text) > 3 and ending_kind(text) in ("organization", "event")


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` takes enough characters from several words of `long`: 北大, 北京大学."""
    if short[0] != long[0] or len(short_form(long)) > 3 * len(short) + 1:
        return False
    gaps = at = 0
    for character in short:
        if (place := long.find(character, at)) < 0:
            return False
        gaps, at = gaps + (place > at), place + 1
    return gaps + (at < len(long)) > 1 and may_be_abbreviation(short) and may_be_abbreviated(long)


def _are_unlike(ending: str, other: str) -> bool:
    """Whether each says that it is another kind of thing: 纽约州 and 纽约市, a firm and a town."""
    if len(ending) == len(other) == 1:
        return ending != other
    kinds = {ending_kind(ending), ending_kind(other)}
    return len(kinds) > 1 and None not in kinds


def match_within_chinese(a: ParsedName, b: ParsedName) -> Match | None:
    """How two Chinese names match, if they do. `a` is the shorter, in words and then in text."""
    ours, theirs = short_form(a.text), short_form(b.text)
    if _are_unlike(a.text[len(ours) :], b.text[len(theirs) :]):
        return None
    if ours == theirs:
        return Match(0 if a.text == b.text else Variation.RESPELLED, min(a.rarity, b.rarity))
    if len(b.words) == 1:
        if {*ours} <= {*b.text} and (lacks := shortenings(b.text).get(ours)):
            return Match(lacks, a.rarity, max(b.rarity - a.rarity, 0))
        if _abbreviates(a.text, b.text):
            return Match(Variation.ACRONYM, a.rarity)
    return _match_words(a, b)
