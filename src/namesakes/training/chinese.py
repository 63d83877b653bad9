"""English chains as a Chinese text would give them, for a corpus that has few Chinese anchors.

Names go through the language links, and terms through the dictionary and back.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from zlib import crc32

from namesakes.kb.entry import Entry
from namesakes.kb.keys import unqualified
from namesakes.mentions.terms import DOC_TERMS, NEAR_TERMS
from namesakes.resources.cedict import senses
from namesakes.text.background import background
from namesakes.text.normalize import has_han
from namesakes.text.terms import terms
from namesakes.training.augment import Chain, named

_CHOICES = 3  # Chinese words for an English one
_LOST = 0.25  # the share of terms that a translation words quite otherwise
_DRAWS = 1009


def chinese_names(entry: Entry) -> list[str]:
    """Its label first."""
    names = entry.labels.get("zh", ""), *entry.aliases
    return [unqualified(name) for name in names if has_han(name)]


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
    """Each document has its own choice of words."""
    known, salt = _words(), crc32(doc.encode())
    draws = ((known.get(term), (term ^ salt) * 2654435761 % _DRAWS) for term in english)
    kept = (words[luck % len(words)] for words, luck in draws if words and luck > _LOST * _DRAWS)
    return list(dict.fromkeys(term for _, own in kept for term in own))


def in_chinese(chain: Chain, names: list[str], others: Callable[[list[str]], list[str]]) -> Chain:
    """The chain under these names. `others` gives the new forms of the names around it."""
    roles = (term for role in chain["roles"] for term in terms(role)[-1:])
    return named(chain, *names) | {
        "lang": "zh",
        "roles": [_words()[term][0][0] for term in roles if term in _words()],
        "qualifiers": others(chain["qualifiers"]),
        "neighbours": others(chain["neighbours"]),
        "phrases": [],
        "before": [],
        "after": [],
        "near_terms": _translated(tuple(chain["near_terms"]), chain["doc"])[:NEAR_TERMS],
        "doc_terms": _translated(tuple(chain["doc_terms"]), chain["doc"])[:DOC_TERMS],
    }
