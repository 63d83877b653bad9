"""Seeded changes to a folded word that leave it the same name."""

import re
from random import Random

from namesakes.names.word_features import next_keys
from namesakes.resources.wordlists import words

INFLECTING = ("pl", "cs", "sl", "sk", "hr")
# What systems of romanisation, and the languages that quote a name, spell in more than one way.
_SPELLINGS = [
    (re.compile(spelled), others.split(","))
    for spelled, others in {
        "(?<=[eaoi])[iyj]$": "i,y,j", "(?<=[^aeiou])(?:iy|ii|ij|y|i)$": "y,i,iy,ii,ij",
        "ks|x": "ks,x", "kh": "h,ch,kh", "(?<!s)ch": "tch,cz,tsch", "sh": "sch,sz,ch,s",
        "zh": "j,z,sh,sch", "ts|tz": "ts,tz,c,z", "(?<=[eo])v$": "ff,w,f", "v": "w", "w": "v",
        "ph": "f", "f": "ph", "^y?e(?=[^aeiou])": "e,ye,je", "[yij]u": "yu,iu,ju",
        "[yij]a": "ya,ia,ja",
        "(?<=[aeo])y?e(?=v)": "e,ye,je", "q": "k,g,gh", "k(?=[aou])": "c,q", "c(?=[aour])": "k",
        "ck": "k,c", "ou|oo": "u,ou,oo", "u(?=[^aeiou].)": "ou,oo,o", "ee": "i",
        "i(?=[^aeiou]$)": "ee", "(?<=[^aeiou])[ae](?=[dfmn]$)": "a,e",
        "(?<=..[^aeiou])[aeu](?=[fs]$)": "a,e,u", "(?<=.[^aeiou])y(?=[^aeiou])": "i",
        "(?<=[^aeiou])i(?=[^aeiou].)": "y", "^dj|^dzh|^j": "dj,dzh,j",
        "(?<=[aeiou])([dlmnst])\\1?(?=[aeiou])": "\\1,\\1\\1", "([^aeiou])\\1": "\\1", "dh": "d,z",
        "th": "t", "gh": "g", "ah$": "a", "[ae][iy](?=[^aeiou])": "ai,ay,ei,ey",
        "(?<=[dt])e?r$": "r,er", "([ou])e(?=[^aeiou].)": "\\1",
        "^ma?c(?=[^aeiou])": "mc,mac", "ou?r$": "or,our", "(?<=[bt])(?:re|er)$": "re,er",
        "(?<=s)[eo]n$": "en,on", "[ae]y$": "ay,ey", "^[gq](?=a)": "g,q,k", "(?<=.[lkrnz])e$": "",
        "eau": "o", "(?<=[lnr])d$": "t,dt", "(?<=[aeiou])[sz](?=[aeiou])": "s,z", "[iy]o(?=v)": "e",
    }.items()
]  # fmt: skip
_MISREADINGS = [
    ("m", "rn"),
    ("rn", "m"),
    ("l", "1"),
    ("i", "1"),
    ("i", "l"),
    ("l", "i"),
    ("o", "0"),
]
_MISREADINGS += [
    ("s", "5"),
    ("b", "8"),
    ("d", "cl"),
    ("w", "vv"),
    ("g", "9"),
    ("e", "c"),
    ("h", "b"),
    ("a", "4"),
    ("e", "3"),
    ("t", "7"),
    ("g", "q"),
]
FLEETING_VOWEL = re.compile("(?<=..[^aeiou])i?e([klcr])$")
_CONSONANTS = "bdfgklmnprstv"
_ENDS = ("ton", "son", "man", "ley", "ford", "worth", "berg", "stein", "enko", "ini", "ez", "ard")
_ALIKE = ("aeiou", "bp", "dt", "gk", "fv", "sz", "mn", "lr")


def respelled(word: str, random: Random) -> str:
    """The word as another system would romanise it, in one place or two."""
    for _ in range(random.choice((1, 1, 1 + (len(word) > 6)))):
        places = [(found, to) for spelled, to in _SPELLINGS for found in spelled.finditer(word)]
        if places:
            found, others = random.choice(places)
            word = word[: found.start()] + found.expand(random.choice(others)) + word[found.end() :]
    return word


def misread(word: str, random: Random) -> str:
    """The word as a scanner may read it."""
    for _ in range(random.choice((1, 1, 1, 2))):
        if met := [pair for pair in _MISREADINGS if pair[0] in word[1:]]:
            word = word[0] + word[1:].replace(*random.choice(met), 1)
    return word


def mistyped(word: str, random: Random) -> str:
    """The word with a letter dropped, added, swapped or changed; seldom its first or last."""
    if len(word) < 5:
        return word
    at = random.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    # Another first vowel makes another name: Bolden, Belden.
    alike = next((group for group in _ALIKE[at < 3 :] if letter in group), letter)
    beside = random.choice(next_keys(letter) or letter)
    slips = [after, letter * 2 + after, after[0] + letter + after[1:], random.choice(alike) + after]
    slips = slips * 3 + [beside + after, letter + beside + after, beside + letter + after]
    start, last = word[:-1], word[-1]
    at_ends = [word + last, start + random.choice(next_keys(last) or last)]
    if len(word) > 5:
        at_ends += [word + "e" * (last not in "aeiou"), word[1] + word[0] + word[2:]]
        at_ends += [start] * 2 * (last not in "as") + [word[1:]] * (len(word) > 7)
    return random.choice([before + slip for slip in slips] + at_ends)


def another(word: str, random: Random) -> str:
    """A word like this one that is another name: it has a syllable more, or another end."""
    at = random.randrange(2, max(len(word) - 1, 3))
    syllable = random.choice("aeiou") + random.choice(_CONSONANTS)
    syllable = syllable if word[:at][-1] in _CONSONANTS else syllable[::-1]
    return random.choice(
        [
            word[:at] + syllable + word[at:],
            word[:at] + syllable + word[at + 1 :],
            word[:at] + syllable + word[at + 2 :],
            word[: max(len(word) - 3, 3)] + random.choice(_ENDS),
            word[: max(len(word) - 4, 3)] + random.choice(_ENDS),
            random.choice(_CONSONANTS) + word[1:] if len(word) < 7 else word + random.choice(_ENDS),
        ]
    )


def inflected(word: str, lang: str, random: Random) -> str:
    """The word in some case of a language. A fleeting vowel may go: Marek, Marka."""
    if len(word) < 4 or random.random() < 0.2:
        return word
    stem = re.sub("[aeiouy]$", "", word)
    if random.random() < 0.7:
        stem = FLEETING_VOWEL.sub(r"\1", stem)
    return stem + random.choice(sorted(words("inflections", lang)))


def abbreviated(word: str, random: Random) -> str:
    """A long word of a body's name, cut or contracted: Univ, Dept, Hldgs."""
    cut = re.match("[^aeiou]*[aeiou]+[^aeiou]+(?:(?<!....)[aeiou]+[^aeiou])?", word)
    if len(word) < 7 or not cut:
        return word
    inner = re.sub(r"[aeiouy]|(.)(?=\1)", "", word[1:-1])
    kept = sorted(random.sample(range(len(inner)), min(len(inner), random.randint(1, 3))))
    contracted = word[0] + "".join(inner[at] for at in kept) + word[-1]
    return random.choice([contracted, *[cut[0], cut[0], word[:3] + word[-1]] * (len(word) > 8)])
