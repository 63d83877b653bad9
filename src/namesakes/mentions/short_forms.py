"""The shorter forms that a name may take later in a document, and when one is to be believed."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from namesakes.mentions.coarse_type import predict, probabilities
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.words import is_demonym, is_party, is_title
from namesakes.names.parse import expanded
from namesakes.records import Kind
from namesakes.resources.cedict import glosses
from namesakes.resources.lexicon import is_given_name, name_prior
from namesakes.resources.wordlists import words
from namesakes.text.normalize import acronym, has_han, is_acronym, tokens

_LONGEST_NAME = 8  # words
_POSSIBLE = 0.25  # the probability of a kind at which its short forms are offered
_HEADLINE = 120  # characters in which a short form may come before its full name


class Relation(Enum):
    """How a short form comes from a full name."""

    SURNAME = auto()
    GIVEN_NAME = auto()
    PERSONAL = auto()  # without middle names, with initials, or in the other order
    ACRONYM = auto()
    TRADE = auto()  # without words such as "Motor" or "Group"
    BEGINNING = auto()  # "Lockheed" of "Lockheed Martin"
    PART = auto()  # "Security Council" of "UN Security Council"
    GENERIC = auto()  # "Pinellas" of "Pinellas County"
    CLIPPED = auto()  # "Calif."


ShortForms = Iterator[tuple[str, Relation]]


def may_abbreviate(short: MentionSpan, full: MentionSpan) -> bool:
    """Whether one name could be short for another: a quick filter that rejects no true pair."""
    if not short.key.isascii() or is_acronym(short.form):
        return True
    return any(stem in full.key or stem[1:] in full.stems for stem in short.stems)


def short_forms(form: Sequence[MentionSpan]) -> ShortForms:
    """The keys of the short forms of these equal names."""
    name, parts = form[0], list(form[0].stems)
    if not 0 < len(parts) <= _LONGEST_NAME:
        return
    kinds = {kind for kind, share in probabilities(form).items() if share > _POSSIBLE}
    if "person" in kinds and len(parts) > 1 and not _is_phrase(name.form):
        yield from _personal_forms(parts)
    if has_han(name.form):
        yield from _chinese_forms("".join(parts), kinds)
        return
    if "location" in kinds:
        yield from ((parts[0][:size], Relation.CLIPPED) for size in (3, 4, 5) if len(parts) == 1)
        if len(parts) > 1 and parts[-1] in words("place_words"):
            yield "".join(parts[:-1]), Relation.GENERIC
    if len(parts) > 1 and kinds != {"person"}:
        written = list(name.words)
        every = "".join(word[0] for word in written)
        for initials in sorted({acronym(written), acronym(tokens(name.form)), every}):
            yield initials, Relation.ACRONYM
    if kinds & {"organization", "event"}:
        simple = all(word.isalpha() and word[0].isupper() for word in name.form.rstrip(".").split())
        divisible = simple and name.stems == name.words and predict(form) is not None
        yield from _corporate_forms(parts, name.words, divisible)


def _is_phrase(form: str) -> bool:
    """Whether a name runs on in small words that are no particles: "Ann meets Bob"."""
    *opening, last = form.split()
    small = (word for word in opening if word[3:] and word.islower() and word.isalpha())
    return form[0].isupper() and (last.islower() or not words("connectors").issuperset(small))


def _personal_forms(parts: list[str]) -> ShortForms:
    if parts[-1] in words("name_suffixes") and len(parts) > 2:
        parts = parts[:-1]
    yield parts[0], Relation.GIVEN_NAME
    for start in range(1, len(parts)):
        yield "".join(parts[start:]), Relation.SURNAME
    yield parts[0][0] + parts[-1], Relation.PERSONAL
    yield "".join([parts[-1], *parts[:-1]]), Relation.PERSONAL
    if len(parts) > 2:
        middle_initials = "".join(part[0] for part in parts[1:-1])
        for given in (parts[0], parts[0] + middle_initials, parts[0][0] + middle_initials):
            yield given + parts[-1], Relation.PERSONAL
        yield parts[-2], Relation.GIVEN_NAME  # the first of two surnames


def _corporate_forms(parts: list[str], written: Sequence[str], divisible: bool) -> ShortForms:
    for size in range(1, len(parts)):
        if words("trade_words").issuperset(written[size:]):
            yield "".join(parts[:size]), Relation.TRADE
        elif divisible:
            yield "".join(parts[:size]), Relation.BEGINNING
        if divisible and written[-1] not in words("titles"):
            yield "".join(parts[size:]), Relation.PART


def _chinese_forms(key: str, kinds: set[Kind]) -> ShortForms:
    if "person" in kinds:
        if len(key) <= 3:
            yield key[0], Relation.SURNAME
            yield key[1:], Relation.GIVEN_NAME
        yield from ((key[start:], Relation.SURNAME) for start in range(2, len(key) - 2))
        return
    if "organization" in kinds and len(key) > 3:
        for short in (key[0] + key[2], key[0] + key[2] + key[4:], key[0] + key[-1]):
            if not glosses(short) or set(glosses(short)) & set(glosses(key)):
                yield short, Relation.PART  # 北大, 世卫组织, 欧盟
        yield from ((key[start:], Relation.PART) for start in range(2, len(key) - 2))
    endings = words("generic_endings", "zh") | words("trade_words", "zh")
    while size := next((n for n in range(len(key) - 2, 0, -1) if key[-n:] in endings), 0):
        key = key[:-size]
        yield key, Relation.TRADE if "organization" in kinds else Relation.GENERIC


def is_initials(short: MentionSpan, full: MentionSpan) -> bool:
    """Whether an acronym's letters run through a full name, from its first letter on."""
    letters = "".join(short.words)
    if sum(map(str.isupper, short.form)) < 2 or " " in short.form or len(full.words) < 2:
        return False
    written = tokens(full.form)
    rest = iter("".join(written))
    in_order = letters[:1] == full.words[0][0] and all(letter in rest for letter in letters)
    return in_order and len(set(acronym(written)) & set(letters)) >= 2


def abbreviates(form: Sequence[MentionSpan], full: MentionSpan, relation: Relation) -> bool:
    """Whether these equal names are short for a full name that they could be short for."""
    name, shares = form[0], probabilities(form)
    prior = name_prior("".join(name.words))
    own_kind = prior.kind if prior and prior.whole and prior.level > 1 else None
    titled, placed = any(name.titled for name in form), any(name.placed for name in form)
    match relation:
        case Relation.ACRONYM:
            fixed = tuple(tokens(expanded(name.form)))  # "S.D." is South Dakota, whatever else fits
            rivalled = expanded(name.form) != name.form and full.words[: len(fixed)] != fixed
            return is_acronym(name.form) and not titled and not rivalled
        case Relation.CLIPPED:
            return name.words[0] in words("abbreviations") and name.form.endswith(".")
        case Relation.PERSONAL:
            return len(name.words) > 1
        case Relation.GENERIC:
            return not titled and (full.form.endswith(("市", "省")) or own_kind is None)
        case Relation.SURNAME | Relation.GIVEN_NAME:
            if placed and shares["location"] > 0.5:
                return False
            if relation is Relation.GIVEN_NAME and (_is_label(name) or _names_after(name, full)):
                return False
            if titled or sum(name.label == "person" for name in form) > 0.3 * len(form):
                return True
            if relation is Relation.GIVEN_NAME:
                is_town = prior and prior.whole and all(n.label == "location" for n in form)
                return not is_town and shares["person"] > 0.1 and name.stems == name.words
            if has_han(name.form) and len(full.words) > 1:  # the end of a dotted, foreign name
                return not placed
            return own_kind in (None, "person", "other") and not placed
    # A firm may bear a town's name: "Dayton" after "Dayton Industries Inc" is the firm.
    firm = relation is Relation.TRADE and full.legal_form and name.start > full.start
    is_place = shares["location"] > 0.5 and not (firm and not _is_household(name))
    if is_place or titled or placed or name.legal_form:
        return False
    if relation is Relation.BEGINNING and (own_kind or _is_label(name)):
        return False  # a famous firm is not short for its product or its branch
    follows = all(name.start > full.start or name.start < _HEADLINE for name in form)
    return follows or relation is Relation.TRADE


def _names_after(word: MentionSpan, full: MentionSpan) -> bool:
    """Whether a famous word that is no first name begins the name of a thing, and not a person."""
    prior = name_prior("".join(word.words))
    if word.titled or not prior or not _is_household(word) or is_given_name(word.form):
        return False
    return prior.kind != "person" or predict([full]) != "person"


def _is_household(name: MentionSpan) -> bool:
    prior = name_prior("".join(name.words))
    return prior is not None and prior.level > 2


def _is_label(name: MentionSpan) -> bool:
    """Whether a name is a title, a nationality or a party's adjective, and so no short form."""
    form = name.form
    return name.label != "person" and (is_title(form) or is_demonym(form) or is_party(form))
