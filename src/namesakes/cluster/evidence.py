"""A profile for each chain: its terms by TF-IDF, its topics, and its other evidence as bags.

Whatever needs Python is done once per distinct string.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from operator import contains
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Floats, Ints, Ragged, offsets_of, owners, ranks
from namesakes.cluster.full_names import full_names
from namesakes.cluster.profiles import (
    LIMITS,
    NIL,
    Profiles,
    bag_columns,
    labelled,
    name_of,
    names_of,
    read_bags,
)
from namesakes.cluster.term_evidence import Keyed, Keys, term_evidence, topics_of, weighted_terms
from namesakes.language.translation import english_names
from namesakes.names.parse import ParsedName, parse_name, plain_key
from namesakes.options import Settings
from namesakes.resources.cedict import chinese_words
from namesakes.resources.countries import nationality, territories, territory
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import fold

CHINESE, CHINESE_WEIGHT = crc32(b"zh"), 0.6  # in the bag of languages
FEMALE = crc32(b"female")  # in that of genders
_RAREST_NAME = 18.0
_ALIAS_SHARE = 0.5
_UNKNOWN_KIND = 0.45  # how far a chain of no known kind counts as a person
_NIL_VOTE = 0.6  # of a link's: a NIL often says only that this form of the name was not found
_CACHED = 1 << 18


def _key(text: str) -> int:
    return crc32(text.encode())


def _itself(text: str | None) -> Keyed:
    return {_key(text): 1.0} if text else {}


def _language(lang: str | None) -> Keyed:
    """A language as a unit vector. Chinese is near English, whose terms its glosses have."""
    return {CHINESE: CHINESE_WEIGHT, _key("en"): 0.8} if lang == "zh" else _itself(lang)


def _in_letters(form: str) -> list[ParsedName]:
    """A name, or the likeliest English forms of a Chinese one, so that contexts compare."""
    name = name_of(form)
    if not name.han:
        return [name]
    return [parse_name(english.text, "en") for english in english_names(name.written)[:2]] or [name]


@lru_cache(_CACHED)
def _whole_name(form: str) -> Keyed:
    if code := territory(name_of(form)):
        return {_key(code): 5.0}
    name = _in_letters(form)[0]
    return {_key(plain_key(name)): min(name.rarity, _RAREST_NAME)}


@lru_cache(_CACHED)
def name_words(form: str) -> Keyed:
    words = [word for name in _in_letters(form) for word in name.words if word.letters[1:]]
    return {_key(word.sounds[-1][:5]): min(word.rarity, 12) for word in words}


@lru_cache(_CACHED)
def _qualifier(form: str) -> Keyed:
    """Keys for a name and for how its words begin, so that "Kenyan" matches "Kenya"."""
    starts = [_key(word.sounds[0][:4]) for word in _in_letters(form)[0].words]
    return dict.fromkeys([*_whole_name(form), *starts], 1.0)


@lru_cache(_CACHED)
def _country(form: str) -> Keyed:
    """The country that a name stands for, or that a Chinese body's opens with: 伊朗外交部."""
    name = name_of(form)
    first = "".join(chinese_words(name.text)[:1]) if name.han and not name.words[1:] else ""
    is_opening = first and name.text.startswith(first) and name.text[len(first) + 1 :]
    owner = (is_opening and territory(name_of(f"zh {first}"))) or ""
    return _itself(nationality(name) or owner * owner.isalpha())  # a region's code is a number


@cache
def country_keys() -> list[int]:
    """The keys that countries have among neighbours."""
    return list(map(_key, territories("en")))


@lru_cache(_CACHED)
def country_in(form: str) -> int:
    """The key among neighbours of the country that one of a name's words stands for; or 0."""
    lang, *written = form.split()
    return max((key for word in written for key in _country(f"{lang} {word}")), default=0)


def _region(form: str) -> Keyed:
    return {} if _country(form) else dict.fromkeys(_whole_name(form), 1.0)


@lru_cache(_CACHED)
def _is_alias(form: str, other: str, stated: bool) -> bool:
    """Whether a chain's other form says something that its name does not, as an acronym does."""
    name, alias = name_of(form), name_of(other)
    return stated or name.acronym != alias.acronym or name.han != alias.han


def _in_language(chains: pa.Table, offsets: Ints, names: pa.Array) -> pa.Array:
    languages = chains["lang"].fill_null("").combine_chunks().take(owners(offsets))
    return pc.binary_join_element_wise(languages, names, " ")


def own_forms(chains: pa.Table) -> pa.Array:
    """Each chain's name as a form: its language, a space and the name."""
    return _in_language(chains, np.arange(len(chains) + 1), chains["name"].combine_chunks())


def as_neighbours(forms: Iterable[str]) -> Ragged:
    """A row for each form, with the one key and weight that it has in a bag of neighbours."""
    return Ragged.of_bags(list(map(_whole_name, forms)))


def own_keys(chains: pa.Table) -> Keys:
    """Each chain's key among another's neighbours."""
    rows, forms = encode(own_forms(chains))
    keys: Keys = as_neighbours(forms).items[rows]
    return keys


def distinct_rows(*columns: pa.Array | pa.ChunkedArray) -> tuple[Ints, Iterator[tuple[Any, ...]]]:
    """As `encode`, over several columns of strings or of lists of them, which become tuples."""
    lists = [pa.types.is_list(column.type) for column in columns]
    texts = (pc.binary_join(c, "\1") if it else c for c, it in zip(columns, lists, strict=True))
    joined = pc.binary_join_element_wise(*texts, "\2", null_handling="replace")
    rows = encode(pa.chunked_array(joined).combine_chunks())[0]
    firsts = np.unique(rows, return_index=True)[1]
    values = (
        [tuple(value or ()) if it else value or "" for value in column.take(firsts).to_pylist()]
        for column, it in zip(columns, lists, strict=True)
    )
    return rows, zip(*values, strict=True)


def _keyed(
    name: str, offsets: Ints, texts: pa.Array, keys_of: Callable[[str], Keyed], fading: float = 0
) -> Ragged:
    """Each row's strings as keys. With `fading`, later strings weigh less."""
    rows, distinct = encode(texts)
    shares = (1 + fading * ranks(offsets)) ** -0.5
    return Ragged.of_bags(list(map(keys_of, distinct))).pool(rows, shares, offsets, LIMITS[name])


def _forms(chains: pa.Table) -> Ragged:
    main = own_forms(chains)
    offsets, others = _names(chains, "names")
    rows = owners(offsets)
    differ = np.flatnonzero(pc.not_equal(main.take(rows), others).to_numpy(zero_copy_only=False))
    pairs = main.take(rows[differ]).to_pylist(), others.take(differ).to_pylist()
    texts = flatten(chains["names"])[1].take(differ).to_pylist()
    stated = map(contains, chains["stated"].take(rows[differ]).fill_null([]).to_pylist(), texts)
    aliases = differ[np.fromiter(map(_is_alias, *pairs, stated), bool)]
    rows = np.concatenate([np.arange(len(chains)), rows[aliases]])
    order = np.argsort(rows, kind="stable")
    forms = pa.concat_arrays([main, others.take(aliases)]).take(order)
    weights = np.where(order < len(chains), 1, _ALIAS_SHARE).astype(np.float32)
    return labelled(offsets_of(np.bincount(rows)), forms, weights)


def _full_names(chains: pa.Table, kinds: NDArray[Any]) -> Ragged:
    rows, distinct = distinct_rows(
        chains["names"], chains["stated"], chains["lang"], pa.array(kinds)
    )
    found = [
        [f"{lang} {name}" for name in full_names(names, stated, lang, kind)]
        for names, stated, lang, kind in distinct
    ]
    offsets, forms = flatten(pa.chunked_array([pa.array(found, pa.list_(pa.string())).take(rows)]))
    return labelled(offsets, forms, np.ones(len(forms), np.float32))


@lru_cache(_CACHED)
def short_name_key(form: str) -> Keyed:
    return _itself(plain_key(name_of(form)))


@lru_cache(_CACHED)
def usual_title(title: str) -> str:
    """One spelling for Capt. and Captain. What only describes, as "her cousin" does, gives ""."""
    lists = "titles", "personal_titles", "surname_titles"
    tables = table("title_spellings"), table("marital_titles")
    last = title.rpartition(" ")[2]
    known = any(last in words(name) for name in lists) or any(title in it for it in tables)
    return tables[0].get(title, title) * known


def usual_titles(chains: pa.Table) -> tuple[Ints, pa.Array]:
    """The offsets and the items of each chain's usual titles, the commonest first."""
    offsets, titles = flatten(chains["titles"])
    spellings, written = encode(titles)
    titles = pa.array(map(usual_title, written), pa.string()).take(spellings)
    kept = np.asarray(pc.not_equal(titles, ""))
    return offsets_of(kept)[offsets], titles.filter(kept)


def countries_of(chains: pa.Table) -> Ragged:
    """The country that each chain's qualifiers name first, if any."""
    return _keyed("countries", *_names(chains, "qualifiers"), _country, fading=1).heaviest(1)


def _usage(chains: pa.Table) -> dict[str, Ragged]:
    """The bags that tell what documents call an entity, and how often."""
    later = chains.select(["lang"]).append_column("names", pc.list_slice(chains["names"], 1))
    offsets, titles = usual_titles(chains)
    rows, levels = (chains["mentions"].to_numpy()[:, None] > np.array([1, 3, 9])).nonzero()
    return {
        "short_names": _keyed("short_names", *_names(later, "names"), short_name_key),
        "alongside": _keyed("alongside", *_names(chains, "alongside"), short_name_key),
        "titles": labelled(offsets, titles, np.ones(len(titles), np.float32)),
        "mentions": Ragged.of_pairs(rows, levels.astype(np.uint32), len(chains)).unweighted(),
    }


def _linked_neighbours(chains: pa.Table) -> Ragged:
    offsets, keys = flatten(chains["company"])
    bags = Ragged(offsets, keys.to_numpy(), (1 + 0.1 * ranks(offsets)).astype(np.float32) ** -0.5)
    return bags.heaviest(LIMITS["linked_neighbours"])  # which sums repeated entries


def _votes(chains: pa.Table, settings: Settings) -> Ragged:
    confidence = chains["confidence"].to_numpy()
    weights = np.where(chains["kb"].is_valid().to_numpy(), confidence, _NIL_VOTE * confidence)
    answers = chains["kb"].fill_null(NIL).combine_chunks()
    each = np.arange(len(chains) + 1)
    return labelled(each, answers, weights if settings.weighted_votes else np.ones_like(weights))


def _names(chains: pa.Table, column: str) -> tuple[Ints, pa.Array]:
    offsets, texts = flatten(chains[column])
    return offsets, _in_language(chains, offsets, texts)


def neighbourhood(chains: pa.Table) -> dict[str, pa.Array]:
    """Columns for the bags of other names, made while a document's names are at hand."""
    names, columns = _names(chains, "neighbours"), dict[str, pa.Array]()
    for bag, keys_of in (("neighbours", _whole_name), ("neighbour_words", name_words)):
        columns |= bag_columns(f"hashed_{bag}", _keyed(bag, *names, keys_of, fading=0.1))
    return columns


def profiles_of(
    chains: pa.Table, parts: Ints, settings: Settings, familiarity: Floats | None = None
) -> Profiles:
    """A profile for each chain. `chains` are as `group` gives them; `parts` are offsets into it."""
    each, qualifiers = np.arange(len(chains) + 1), _names(chains, "qualifiers")

    def single(bag: str, column: str) -> Ragged:
        return _keyed(bag, each, chains[column].combine_chunks(), _itself)

    def only(wanted: NDArray[Any], found: Ragged) -> Ragged:
        return found._replace(weights=wanted[found.owners].astype(np.float32))

    def per_part(reduce: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(reduce.reduceat(values, parts[:-1]), np.diff(parts))

    def mean_of_part(values: NDArray[Any]) -> Floats:
        return np.asarray(per_part(np.add, values) / per_part(np.add, sizes), np.float32)

    near, near_topics = term_evidence(chains, "near_terms", LIMITS["near"], fading=0.03)
    document, document_topics = term_evidence(chains, "doc_terms", LIMITS["document"], fading=0.1)
    kinds = chains["kind"].fill_null("").to_numpy()
    ids, sizes = chains["chain"].to_numpy(), np.ones(len(chains), np.int64)
    personal = mean_of_part(np.where(kinds == "", _UNKNOWN_KIND, kinds == "person"))
    familiar = mean_of_part(np.zeros(len(chains)) if familiarity is None else familiarity)
    offsets, addresses = flatten(chains["addresses"])
    country, region = countries_of(chains), _keyed("regions", *qualifiers, _region, 1).heaviest(1)
    bags = {
        "near": near,
        "document": document,
        "neighbours": read_bags(chains, "hashed_neighbours"),
        "neighbour_words": read_bags(chains, "hashed_neighbour_words"),
        "linked_neighbours": _linked_neighbours(chains),
        "roles": _keyed("roles", *flatten(chains["roles"]), weighted_terms),
        "qualifiers": _keyed("qualifiers", *qualifiers, _qualifier),
        "countries": only(kinds != "person", country),
        "regions": only(kinds == "location", region),
        "nationalities": only(kinds == "person", country),
        "phrases": _keyed("phrases", *flatten(chains["phrases"]), lambda text: _itself(fold(text))),
        "beside": _keyed("beside", *flatten(chains["before"]), weighted_terms),
        "kinds": single("kinds", "kind"),
        "genders": single("genders", "gender"),
        "languages": _keyed("languages", each, chains["lang"].combine_chunks(), _language),
        "documents": single("documents", "doc"),
        "forms": _forms(chains),
        "full_names": _full_names(chains, np.where(personal >= 0.5, "person", kinds)),
        "addresses": labelled(offsets, addresses, np.ones(len(addresses), np.float32)),
        **_usage(chains),
        "links": labelled(
            *flatten(chains["candidates"]), flatten(chains["probabilities"])[1].to_numpy()
        ),
        "votes": _votes(chains, settings),
    }
    topics = {"near": near_topics, "document": document_topics, "roles": topics_of(bags["roles"])}
    plain = ids, per_part(np.minimum, ids), sizes, personal, familiar
    return Profiles(*plain, bags, topics, names_of(bags["forms"]))
