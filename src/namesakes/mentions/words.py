"""Capitalised words in running text: where they are, and what each is besides a name."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from namesakes.mentions.nouns import noun_kind
from namesakes.records import Kind, Span
from namesakes.resources.lexicon import is_given_name, lower_share, name_prior
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word, sense_kind, singular, wordnet
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import has_han, name_key

_LONGEST_RUN = 12
_OPENING = re.compile(r"""(?:^|[.!?:|•–—]|\s-|(?:^|[\s,])["'“(])[\s"'“”()\]\-+•]*$""")
_SMALL_WORD = re.compile(r"(?<![\w'-])[a-z]{4,}")


def runs(doc: DocumentText, start: int, end: int) -> Iterator[list[Span]]:
    """The runs of adjacent capitalised words, perhaps with "van" or "de" between them."""
    run: list[Span] = []
    first, last = (bisect_left(doc.capitals, (offset, 0)) for offset in (start, end))
    for word in doc.capitals[first:last]:
        if run and (len(run) == _LONGEST_RUN or not _connects(doc.text[run[-1][1] : word[0]])):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _connects(gap: str) -> bool:
    return len(gap) <= 12 and "\n" not in gap and words("connectors").issuperset(gap.split())


def is_headline(doc: DocumentText, offset: int) -> bool:
    """Whether the sentence capitalises all its words, so that capitals say nothing."""
    start, end = doc.sentence(offset)
    return _is_headline(doc.text[max(start, offset - 200) : min(end, offset + 200)])


@lru_cache(maxsize=1 << 8)
def _is_headline(sentence: str) -> bool:
    if has_han(sentence) or (small := len(_SMALL_WORD.findall(sentence))) > 3:
        return False
    capitalised = WORD.findall(sentence)
    if small > len(capitalised) // 6:
        return False
    unended = not sentence.rstrip(" \n\"”'").endswith(".") or sentence.isupper()
    least = min(2, len(capitalised)) if unended else max(3, 0.7 * len(capitalised))
    return sum(map(is_ordinary, capitalised)) >= least


def opens_sentence(doc: DocumentText, offset: int) -> bool:
    before = doc.before(offset, 12)
    if doc.lang == "zh" and has_han(before + doc.after(offset, 24)):
        return False
    return bool(_OPENING.search(before)) and not follows_title(doc, offset)


def follows_title(doc: DocumentText, offset: int) -> bool:
    return is_title(doc.word_before(offset))


def follows_honorific(doc: DocumentText, offset: int) -> bool:
    return name_key(doc.word_before(offset)) in words("honorifics")


def capital_tells(doc: DocumentText, offset: int) -> bool:
    """Whether a capital here marks a name: it opens no sentence and is in no headline."""
    return not opens_sentence(doc, offset) and not is_headline(doc, offset)


@lru_cache(maxsize=1 << 16)
def is_ordinary(word: str) -> bool:
    """Whether an English word is mostly no name. A hyphenated one goes by its first part."""
    first = word.partition("-")[0].lower()
    if first in words("connectors"):
        return False
    if first.endswith("'t") or first in words("stop_words"):
        return True
    prior = name_prior(first)
    if prior and prior.level > 1 and prior.kind not in (None, "other"):
        return lower_share(first) > 0.7
    only_a_word = not prior and is_common_word(first) and not is_demonym(first)
    return only_a_word or lower_share(first) > 0.4


@lru_cache(maxsize=1 << 16)
def is_title(word: str) -> bool:
    """Whether it is a title, or a compound of titles such as "Secretary-General"."""
    compound = "-" in word and all(map(is_title, word.split("-")))
    return compound or name_key(word) in words("titles")


@lru_cache(maxsize=1 << 16)
def is_role_word(word: str) -> bool:
    """Whether a word is a title or a role, and no name: "Senator", "Plumber", not "Baker"."""
    last = word.rpartition("-")[2].lower()
    if is_title(last):
        return True
    if noun_kind(last) != "person":
        return False
    rare = not lower_share(last) and not name_prior(last) and not is_given_name(last)
    return rare or lower_share(last) > (0.9 if is_given_name(last) else 0.7)


@lru_cache(maxsize=1 << 16)
def is_demonym(word: str) -> bool:
    """Whether a word is an adjective that always has its capital: "Korean", "Methodists"."""
    last = word.rpartition("-")[2].lower()
    stem = last.removesuffix("s")
    if len(stem) < 4:  # "Li" and "Xi" are adjectives too, as Roman numerals
        return False
    if not stem.endswith(("an", "ese", "ish", "i", "ic", "ist", "ch", "ant", "eek", "ab", "im")):
        return False
    adjectives = wordnet().other_words
    adjective = last in adjectives or singular(last) in adjectives
    named = filter(wordnet().is_instance, wordnet().senses(last)[:1])
    is_place = "location" in map(sense_kind, named)  # "Pacific"
    return adjective and lower_share(stem) < 0.2 and not is_place and not is_party(last)


@lru_cache(maxsize=1 << 16)
def is_people(name: str) -> bool:
    """Whether a word's first sense is the people of a place: "Chechen", "Sri Lankans"."""
    graph, noun = wordnet(), singular(name)
    senses = graph.senses(noun)
    if not senses or any(map(graph.is_instance, senses)) or is_party(name) or is_given_name(name):
        return False
    peoples = map(graph.sense, words("people_roots"))
    return not set(graph.ancestors(senses[0])[1:]).isdisjoint(peoples)


def usual_kind(name: str) -> Kind | None:
    """The coarse type that the lexicon gives a name, if any."""
    prior = name_prior(name_key(name))
    return prior.kind if prior else None


def is_head(word: str) -> bool:
    """Whether a word such as "Council" or "River" heads names."""
    return word.lower() in table("title_heads") or word.lower() in table("heads")


def is_tail(word: str) -> bool:
    """Whether a word such as "Inc." or "Jr." ends names."""
    return name_key(word) in words("legal_forms") or name_key(word) in words("name_suffixes")


def is_party(word: str) -> bool:
    return word.lower() in words("party_words")


@lru_cache(maxsize=1 << 16)
def is_no_name(word: str) -> bool:
    """Whether a word that stands alone names nothing: a month, "CEO", a nationality."""
    key = name_key(word)
    stem = key.removesuffix("s") if word[:-1].isupper() else key  # "DVDs"
    if key in words("not_names") or stem in words("not_names"):
        return True
    if word.lower() in words("stop_words") and word.istitle():
        return True
    return len(key) < 2 or is_title(word) or is_title(word.removesuffix("s")) or is_demonym(word)
