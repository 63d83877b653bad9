"""How two Chinese names can be forms of one: shortened, abbreviated, or from another region."""

from functools import lru_cache

from namesakes.language.chinese_names import short_form
from namesakes.language.matches import Match, Variation, left_out
from namesakes.language.name_parts import dictionary_names, meanings
from namesakes.language.names import Name
from namesakes.language.rarity import UNSEEN, rarity
from namesakes.language.romanisation import is_native
from namesakes.language.transliteration import (
    doubt,
    latin_forms,
    looks_foreign,
    transliteration_odds,
)

_LEAST_ODDS = 2.0  # for each character, of an original that two transliterations share
_ORIGINALS = 4


@lru_cache(maxsize=1 << 16)
def _distance(a: str, b: str, alone: bool) -> float | None:
    """How doubtful it is that two words spell one foreign name, as 奥巴马 and 欧巴马 do."""
    if a == b:
        return 0.0
    ours, theirs = dictionary_names(a), dictionary_names(b)
    if not set(ours).isdisjoint(theirs):
        return 0.0
    if ours and theirs:
        return None
    native = alone and is_native(a) and is_native(b)  # 李明 and 黎明 only sound alike
    if min(len(a), len(b)) < 2 + native or not (looks_foreign(a) and looks_foreign(b)):
        return None
    if native and not (looks_foreign(a, strictly=True) or looks_foreign(b, strictly=True)):
        return None
    originals = {form for word in (a, b) for form, _ in latin_forms(word)[:_ORIGINALS]}
    odds = [
        min(transliteration_odds(word, form) / len(word) for word in (a, b))
        for form in originals
        if not native or rarity(form) < UNSEEN - 2
    ]
    return doubt(max(odds)) if odds and max(odds) > _LEAST_ODDS else None


def _match_words(a: Name, b: Name) -> Match | None:
    """Foreign names word by word, where `a` has no more words than `b`."""
    taken: list[int] = []
    distances = []
    for word in a.words:
        later = range(taken[-1] + 1 if taken else 0, len(b.words))
        pairs = ((short_form(word.text), short_form(b.words[at].text), at) for at in later)
        options = ((_distance(ours, theirs, len(b.words) == 1), at) for ours, theirs, at in pairs)
        found = [(distance, at) for distance, at in options if distance is not None]
        if not found:
            return None
        distances.append(min(found)[0])
        taken.append(min(found)[1])
    left = [at for at in range(len(b.words)) if at not in taken]
    same = all(word.text == b.words[at].text for word, at in zip(a.words, taken, strict=True))
    variations = left_out(left, len(b.words)) | Variation.REGIONAL.value * (not same)
    omitted = sum(b.words[at].rarity for at in left)
    return Match(variations, min(a.rarity, b.rarity - omitted), omitted, max(distances))


def _is_cut_between_words(long: str, rest: str) -> bool:
    """马丁 is no short form of 马丁内斯, but 特朗普 is one of 唐纳德特朗普."""
    native = is_native(long) and not looks_foreign(long, strictly=True)
    return native or not looks_foreign(long) or (len(rest) > 1 and bool(meanings(rest)))


def _match_shortened(a: Name, b: Name) -> Match | None:
    """`a` is shorter than `b`."""
    short, long = short_form(a.text), b.text
    omitted = max(b.rarity - a.rarity, 0)
    if long.endswith((a.text, short)) and _is_cut_between_words(long, long[: long.rindex(short)]):
        return Match(Variation.NO_FIRST, a.rarity, omitted)
    if long.startswith(a.text) and _is_cut_between_words(long, long[len(a.text) :]):
        return Match(Variation.NO_LAST, a.rarity, omitted)
    rest = iter(long)
    if short[0] == long[0] and len(long) > len(a.text) + 1 and not looks_foreign(long):
        abbreviates = all(character in rest for character in a.text)  # 北大 of 北京大学
        return Match(Variation.ACRONYM, a.rarity) if abbreviates else None
    return None


def match_within_chinese(a: Name, b: Name) -> Match | None:
    """`a` has no more words than `b`, and is no longer if it has as many."""
    if (stem := short_form(a.text)) == short_form(b.text):
        if a.text != b.text and len(a.text) == len(b.text) == len(stem) + 1:
            return None  # each says that it is another kind of thing: 纽约州, 纽约市
        return Match(0 if a.text == b.text else Variation.RESPELLED, min(a.rarity, b.rarity))
    if len(b.words) == 1 and 1 < len(a.text) < len(b.text) and (found := _match_shortened(a, b)):
        return found
    return _match_words(a, b)
