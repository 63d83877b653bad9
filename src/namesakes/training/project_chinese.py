"""English chains as a Chinese text would give them, for a corpus that has few Chinese anchors.

Names go through the language links, and terms through the dictionary and back.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from random import Random
from zlib import crc32

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.keys import unqualified
from namesakes.mentions.terms import DOC_TERMS, NEAR_TERMS
from namesakes.names.chinese_endings import short_form
from namesakes.resources.cedict import senses
from namesakes.text.normalize import has_han, name_key
from namesakes.text.terms import background, terms
from namesakes.training.augment.chains import Chain, mistyped, named
from namesakes.training.chance import seeded

_CHOICES = 3  # Chinese words for an English one
_LOST = 0.25  # the share of terms that a translation words quite otherwise
_DRAWS = 1009
_IN_LETTERS = 0.12  # the share of names that Chinese text leaves in letters
_WITH_LETTERS = 0.04  # and that it gives in both scripts
_CLUB = "足球俱乐部"
_NAMED = Source.TITLE | Source.ALIAS | Source.UNQUALIFIED


def chinese_names(entry: Entry) -> list[str]:
    """An entry's Chinese names, its label first."""
    names = entry.labels.get("zh", ""), *entry.aliases
    return [unqualified(name) for name in names if has_han(name)]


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


@cache
def _words() -> dict[int, list[tuple[str, list[int]]]]:
    """For an English term: the commonest Chinese words that chiefly mean it, with their terms."""
    listed = [(word, own) for word in senses() if len(own := terms(word)) > 1]
    weights = background().weights([own[0] for _, own in listed]).tolist()
    offers = [
        (weight + len(own) / 2 + at, term, word, own)
        for weight, (word, own) in zip(weights, listed, strict=True)
        for at, term in enumerate(own[1:3])
    ]
    found = defaultdict(list)
    for _, term, word, own in sorted(offers):
        found[term].append((word, own))
    return {term: offered[:_CHOICES] for term, offered in found.items()}


@lru_cache(maxsize=1 << 12)
def _translated(english: tuple[int, ...], doc: str) -> list[int]:
    """The terms of a Chinese translation. Each document has its own choice of words."""
    known, salt = _words(), crc32(doc.encode())
    draws = ((known.get(term), (term ^ salt) * 2654435761 % _DRAWS) for term in english)
    kept = (words[luck % len(words)] for words, luck in draws if words and luck > _LOST * _DRAWS)
    return list(dict.fromkeys(term for _, own in kept for term in own))


def _as_in_news(names: Sequence[str], is_person: bool, random: Random) -> str:
    """One of an entity's Chinese names, often cut to a surname or without its generic ending."""
    name, luck = random.choice(names) if random.random() < 0.3 else names[0], random.random()
    if "·" in name and is_person:
        parts = name.split("·")
        return parts[-1] if luck < 0.3 else f"{parts[0]}·{parts[-1]}" if luck < 0.6 else name
    if name.endswith(_CLUB) and luck < 0.4:
        return name.removesuffix(_CLUB) + "队"
    if luck < 0.5 and (short := short_form(name)) != name:
        return short
    if not is_person and len(name) > 4 and luck > 0.88:
        return name[2:] if luck > 0.94 else name[:-2]
    return name


def projected_names(chain: Chain, chinese: Sequence[str], random: Random) -> list[str]:
    """What a Chinese text calls a chain whose entity has these Chinese names; perhaps nothing."""
    name = _as_in_news(chinese, chain["kind"] == "person", random) if chinese else None
    luck = random.random()
    if luck < _IN_LETTERS:
        return [chain["name"]]
    if name is None:
        return []
    return [name, chain["name"]] if luck > 1 - _WITH_LETTERS else [name]


def projected(chain: Chain, names: Sequence[str], others: Mapping[str, str]) -> Chain:
    """The chain in Chinese under these names. Of the names around it, those in `others` stay."""
    roles = (term for role in chain["roles"] for term in terms(role)[-1:])
    return named(chain, *names) | {
        "lang": "zh",
        "roles": [_words()[term][0][0] for term in roles if term in _words()],
        "qualifiers": [others[name] for name in chain["qualifiers"] if name in others],
        "neighbours": [others[name] for name in chain["neighbours"] if name in others],
        "phrases": [],
        "before": [],
        "after": [],
        "near_terms": _translated(tuple(chain["near_terms"]), chain["doc"])[:NEAR_TERMS],
        "doc_terms": _translated(tuple(chain["doc_terms"]), chain["doc"])[:DOC_TERMS],
    }


def projected_document(chains: Sequence[Chain], entries: Sequence[Entry | None]) -> list[Chain]:
    """One document's chains in Chinese, given each one's entry. Those with no name there go."""
    random = seeded(chains[0]["doc"])
    kept = [
        (chain, names)
        for chain, entry in zip(chains, entries, strict=True)
        if (names := projected_names(chain, chinese_names(entry) if entry else [], random))
    ]
    called = {chain["name"]: names[0] for chain, names in kept}
    translated = (projected(chain, names, called) for chain, names in kept)
    return [mistyped(chain, random) if random.random() < 0.6 else chain for chain in translated]
