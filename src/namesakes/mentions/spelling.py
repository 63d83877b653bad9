"""The forms under which a document's names are compared."""

import re
from collections.abc import Sequence
from functools import lru_cache

from namesakes.mentions.span import MentionSpan
from namesakes.mentions.words import is_tail
from namesakes.names.matcher import is_full
from namesakes.names.parse import expanded, inflects, parse_name
from namesakes.names.romanize import surname_and_given
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import core, has_han, is_acronym, tokens

_DOTTED_END = re.compile(r"(?<= )(?:[A-Z][a-z]?\.){1,2}[A-Z]\.?$")
_SPACED_LETTERS = re.compile(r"\b[^\W\d_](?: [^\W\d_]\b){3,}")  # W e i d l i c h


@lru_cache(maxsize=1 << 16)
def _spelled(form: str) -> tuple[tuple[str, ...], tuple[str, ...], str]:
    """A name's words, its stems and its legal form, of which a dotted one ("B.V.") is one word."""
    written = tokens(form)
    dotted = "." in form and _DOTTED_END.search(form)
    if dotted and (last := "".join(tokens(dotted[0]))) in words("legal_forms"):
        written = [*tokens(form[: dotted.start()]), last]
    stems = kept = tuple(core(written))
    if len(kept) == 1 and kept[0] in words("party_words"):
        stems = (kept[0].removesuffix("s"),)
    return kept, stems, written[-1] if written[1:] and written[-1] in words("legal_forms") else ""


def spell(doc: DocumentText, names: Sequence[MentionSpan]) -> None:
    """Fill in each name's words and stems, and its form unless it has one."""
    for name in names:
        form = name.form or doc.form(name.start, name.end) or doc.source[name.start : name.end]
        form = _SPACED_LETTERS.sub(lambda word: word[0].replace(" ", ""), form)
        if "," in form and name.label == "person":
            form = in_natural_order(form)
        elif len(form) == 1 and _is_country(doc, name):
            form = table("country_letters").get(form, form)
        respell(name, form)
    if inflects(doc.lang):
        inflected = [name for name in names if not is_acronym(name.form)]
        stems = _stems({word for name in inflected for word in name.words}, doc.lang)
        for name in inflected:
            name.pieces = name.stems = tuple(stems[word] for word in name.words)
            name.key = "".join(name.stems)


def respell(name: MentionSpan, form: str) -> None:
    name.form, name.pieces = form, _pieces(form)
    name.words, name.stems, name.legal_form = _spelled(form)
    name.key = "".join(name.stems)


@lru_cache(maxsize=1 << 16)
def _pieces(form: str) -> tuple[str, ...]:
    abbreviated = form.endswith(".") or is_acronym(form)
    stems = _spelled(expanded(form) if abbreviated else form)[1]
    if not has_han(form):
        return stems
    native = surname_and_given("".join(stems))
    return tuple("".join(native or stems))  # 老李 is 李


def is_part(name: MentionSpan, fuller: MentionSpan) -> bool:
    """Whether a name's pieces stand in a fuller one, in their order."""
    rest = iter(fuller.pieces)
    return all(piece in rest for piece in name.pieces)


def is_short(name: MentionSpan, lang: str, kind: Kind | None = None) -> bool:
    """Whether it is a short form, such as a surname or an acronym, or only an address."""
    return "@" in name.form or not is_full(parse_name(name.form, lang), kind or name.label)


def in_natural_order(form: str) -> str:
    """Turns "Lay, Kenneth" round, but not "Kenneth Lay, Jr."."""
    surname, given, *rest = map(str.strip, form.split(","))
    return form if is_tail(given) else " ".join([given, surname, *rest]).strip()


def _is_country(doc: DocumentText, name: MentionSpan) -> bool:
    """Whether a character such as 美 stands for its country."""
    beside = {doc.before(name.start, 1), doc.after(name.end, 1)}
    paired = not beside.isdisjoint(table("country_letters"))
    return name.label == "location" or (paired and name.label != "person")


def _stems(vocabulary: set[str], lang: str) -> dict[str, str]:
    """Each word's stem: the shortest word of the vocabulary that differs only in inflection."""
    by_sound: dict[str, str] = {}
    stems = {}
    for word in sorted(vocabulary, key=lambda word: (len(word), word)):
        sounds = parse_name(word, lang).words[0].sounds if word.isalpha() else (word,)
        stems[word] = next((by_sound[sound] for sound in sounds if sound in by_sound), word)
        for sound in sounds:
            by_sound.setdefault(sound, stems[word])
    return stems
