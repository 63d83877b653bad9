"""A chain's name, as the linker sees it. All that depends on the name alone is worked out once."""

from functools import lru_cache

from namesakes._util.ragged import packed
from namesakes.kb.keys import key_hash
from namesakes.names.long_forms import expanded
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


class Name:
    """Equal only to itself, which makes it a quick key for caches."""

    __slots__ = ("folded", "forms", "han", "hash", "key", "kind", "places", "words", "written")

    def __init__(self, written: tuple[str, ...], kind: str | None) -> None:
        forms = list(written)
        self.places: list[str] = []
        if ", " in forms[0] and kind != "person":  # "Lahore, Punjab"
            plain, *self.places = forms[0].split(", ")
            forms.insert(0, plain)
        article, _, rest = forms[0].partition(" ")
        if " " in rest and article.lower() in words("articles"):  # "The Hague" keeps its article
            forms.insert(0, rest)
        if kind == "location" or "." in forms[0]:
            forms.insert(0, expanded(forms[0]))
        if kind == "person" and has_han(forms[0]) and len(tokens(forms[0])) == 1:
            # A lone Chinese surname says less than the full name in brackets behind it.
            forms.sort(key=lambda form: has_han(form) or " " not in form)
        self.kind, self.written, self.words = kind, forms[0], tokens(forms[0])
        others = [form for form in dict.fromkeys(forms) if form != self.written]
        if kind == "person" and len(self.words) > 1:
            # The full name decides: a lone surname would only bring its famous bearer.
            others = [form for form in others if len(tokens(form)) > 1]
        self.forms = others[: MOST_FORMS - 1]  # beside the fullest
        self.folded, self.key = " ".join(self.words), "".join(self.words)
        self.hash, self.han = key_hash(self.key), has_han(self.key)


name_of = lru_cache(REMEMBERED)(Name)


@lru_cache(REMEMBERED)
def name_features(name: Name) -> tuple[float, ...]:
    """In the order of FEATURES."""
    return (
        len(name.words),
        len(latin(name.folded)),
        sum(map(rarity, name.key if name.han else name.words)),
        is_acronym(name.written),
        name.written.islower(),
        name.han,
        name.folded.rpartition(" ")[2] in words("legal_forms"),
        0 if name.han else common_uses(name.written),
    )


@lru_cache(REMEMBERED)
def name_words(name: Name) -> tuple[frozenset[str], frozenset[str]]:
    """The words that carry a name, and those of its words that have capitals."""
    capitalised = " ".join([word for word in name.written.split() if not word.islower()])
    return frozenset(core(name.words)), frozenset(tokens(capitalised))


@lru_cache(REMEMBERED)
def packed_terms(text: str) -> bytes:
    """The terms of a name or a role, spelled out if it is an abbreviation."""
    return packed(set(terms(expanded(text))))
