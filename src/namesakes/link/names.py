"""The name by which a chain is linked, and the features of that name alone."""

from dataclasses import replace
from functools import lru_cache

from namesakes._util.ragged import packed
from namesakes.names.long_forms import expanded
from namesakes.names.parse import ParsedName, parse_name
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import common_uses
from namesakes.text.normalize import core, has_han, is_acronym, latin, tokens
from namesakes.text.terms import terms

MOST_FORMS = 4
REMEMBERED = 1 << 16  # names, and other things that are worked out for each

FEATURES = (
    "name_words", "name_length", "name_rarity", "name_is_acronym", "name_is_lower", "name_is_han",
    "name_has_legal_form", "name_is_a_word",
)  # fmt: skip


@lru_cache(REMEMBERED)
def query_name(written: tuple[str, ...], kind: str | None, lang: str | None) -> ParsedName:
    """The form of a chain's name that is looked up first, with its kind, places and aliases.

    Its `written` and `tokens` are not respelled, since a knowledge base's keys are not.
    """
    forms, places = list(written), list[str]()
    if ", " in forms[0] and kind != "person":  # "Lahore, Punjab"
        plain, *places = forms[0].split(", ")
        forms.insert(0, plain)
    article, _, rest = forms[0].partition(" ")
    if " " in rest and article.lower() in words("articles"):  # "The Hague" keeps its article
        forms.insert(0, rest)
    if kind == "location" or "." in forms[0]:
        forms.insert(0, expanded(forms[0]))
    if kind == "person" and has_han(forms[0]) and len(tokens(forms[0])) == 1:
        # A lone Chinese surname says less than the full name in brackets behind it.
        forms.sort(key=lambda form: has_han(form) or " " not in form)
    main, *others = dict.fromkeys(forms)
    parts = tokens(main)
    if kind == "person" and len(parts) > 1:
        # The full name decides: a lone surname would only bring its famous bearer.
        others = [form for form in others if len(tokens(form)) > 1]
    return replace(
        parse_name(main, lang or ""),
        written=main,
        tokens=parts,
        han=has_han("".join(parts)),
        kind=kind,
        places=tuple(places),
        aliases=tuple(others[: MOST_FORMS - 1]),
    )


@lru_cache(REMEMBERED)
def name_features(name: ParsedName) -> tuple[float, ...]:
    """The values of FEATURES for a name."""
    return (
        len(name.tokens),
        len(latin(name.folded)),
        sum(map(rarity, name.key if name.han else name.tokens)),
        is_acronym(name.written),
        name.written.islower(),
        name.han,
        name.folded.rpartition(" ")[2] in words("legal_forms"),
        0 if name.han else common_uses(name.written),
    )


@lru_cache(REMEMBERED)
def name_words(name: ParsedName) -> tuple[frozenset[str], frozenset[str]]:
    """The words that carry a name, and those of its words that have capitals."""
    capitalised = " ".join([word for word in name.written.split() if not word.islower()])
    return frozenset(core(name.tokens)), frozenset(tokens(capitalised))


@lru_cache(REMEMBERED)
def packed_terms(text: str) -> bytes:
    """The terms of a name or a role, spelled out if it is an abbreviation."""
    return packed(set(terms(expanded(text))))
