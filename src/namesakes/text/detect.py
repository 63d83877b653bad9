"""A text's language, from its script and its commonest words, and only then from statistics."""

import re
from collections import Counter

from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import HAN, HAN_RUN

_SAMPLES, _SAMPLE_LENGTH = 5, 600
_KANA_RANGE = "\u3041-\u3096\u30a1-\u30fc"
_KANA_RUN = re.compile(f"[{_KANA_RANGE}]+")
_WORD = re.compile(f"[^\\W\\d_{HAN}{_KANA_RANGE}]+")
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[!-~]+|(?<![!-~])[!-?A-~]++@[!-~]+")  # web, e-mail
_HEAD_START = 8.0  # in log probability; English has twice as much
_TELLTALES = 0.08  # of a text's words
_LATIN_END = 0x250


def detect_language(text: str) -> str:
    """An ISO 639 code. A text with no evidence either way counts as English."""
    sample = _sample(text)
    if _is_plain_english(sample):
        return "en"
    sample = _ADDRESS.sub(" ", sample)
    found = _WORD.findall(sample)
    han, kana = (len("".join(run.findall(sample))) for run in (HAN_RUN, _KANA_RUN))
    # Capitalised words are mostly names, which say little about the text around them.
    plain = Counter(word for word in found if word == word.lower())
    if han + kana > 2 * plain.total() + 0.3 * (len(found) - plain.total()):
        return "ja" if kana > han / 4 else "zh"
    is_latin = all(ord(word[0]) < _LATIN_END for word in plain or found)
    telling = plain.total() - sum(plain[word] for word in words("connectors"))  # "van der Berg"
    if (is_latin and telling < 2) or _has_english_words(plain):
        return "en"
    from py3langid import rank

    scores = dict(rank(" ".join(plain.elements() if is_latin and len(found) < 40 else found)))
    for lang in words("major_languages"):
        scores[lang] += _HEAD_START * (2 if lang == "en" else 1)
    return str(max(scores, key=scores.__getitem__))


def _is_plain_english(sample: str) -> bool:
    """Whether a text is nearly all ASCII and rich in English function words, as most are."""
    if len(sample.encode(errors="replace")) > 1.05 * len(sample):
        return False
    found = sample.split()
    return sum(map(words("telltale_words", "en").__contains__, found)) > _TELLTALES * len(found)


def _has_english_words(counts: Counter[str]) -> bool:
    telltales = sum(counts[word] for word in words("telltale_words", "en"))
    if telltales > _TELLTALES * counts.total():
        return True
    known = sum(counts[w] for w in counts if w in words("stop_words") or is_common_word(w))
    return known > 0.75 * counts.total()


def _sample(text: str) -> str:
    """Evenly spaced excerpts of a text, so that a cover page does not decide its language."""
    if len(text) <= _SAMPLE_LENGTH:
        return text
    step = max(_SAMPLE_LENGTH, len(text) // _SAMPLES)
    return "".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
