"""Gathers the sources, drops the names that would mislead a linker, and writes the entries."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import is_place
from namesakes.kb.starter.catalogue import Catalogue, Thing
from namesakes.kb.starter.definitions import Dictionary, read_dictionary
from namesakes.kb.starter.instances import instances
from namesakes.kb.starter.names import is_generic, is_ordinary, is_word, personal_words
from namesakes.kb.starter.places import places
from namesakes.resources.wordlists import table
from namesakes.resources.wordnet import is_common_noun, is_common_word
from namesakes.text.normalize import acronym, has_han, is_acronym, name_key, simplified, tokens

_MID_SENTENCE = re.compile(r"(in|on|at|of|near|between|from|[a-z]{3,}ed) |\d+(-\d+)?(,|$)")
_MOST_TYPES = 3
_FAMOUS = 7.8  # enough for a city to go by a name that is also a word or a surname
_WELL_KNOWN = 7.5  # enough for a place to keep a Chinese name that is also a common word
_MINOR = 6.5  # two characters are more often a surname or a village than so small a town
_SHORTEST_FOREIGN = 5  # letters; shorter names pass for acronyms once their accents are gone


def starter_entries() -> list[Entry]:
    catalogue, dictionary = Catalogue(), read_dictionary()
    for place in places():
        catalogue.insert(place)
    catalogue.add(instances())
    catalogue.add(dictionary.things)
    catalogue.name_divisions()
    for name, usual in dictionary.references:
        if len(things := catalogue.named(usual)) == 1:
            things[0].aliases.append(name)
    screen = Screen(catalogue.things, dictionary)
    entries: dict[str, Entry] = {}
    for thing in catalogue.things:
        if names := screen.safe_names(thing):
            entries.setdefault(thing.id, _entry(thing, names, screen.rivals(thing, names[0])))
    return list(entries.values())


def _entry(thing: Thing, names: list[str], rivals: list[Thing]) -> Entry:
    """A thing's entry. Its title is qualified unless it is the name's best known bearer."""
    name, *aliases = names
    is_noun = is_common_noun(name) or name in personal_words()
    regions = thing.areas_of("region")[:1]
    countries = [area for inner in (*regions, thing) for area in inner.areas_of("country")]
    areas = regions + countries[:1]
    if areas and thing.grade in ("city", "county"):
        forms = [areas[0].names[0], *areas[0].abbreviations]
        qualified = [f"{name}, {form}" for form in forms]
        margin = 1 if regions else 0
        shared = any(rival.fame > thing.fame - margin for rival in rivals) or is_ordinary(name)
        if shared and (thing.fame < _FAMOUS or any(rival.fame > thing.fame for rival in rivals)):
            name = qualified.pop(0)
        aliases += qualified
    elif thing.grade == "region" and "province" in thing.types:
        aliases.append(f"{name} Province")
    elif thing.kind != "location" and thing.types and is_ordinary(name) and is_noun:
        name = f"{name} ({thing.types[0]})"
    if thing.grade == "country":
        types = ["country" if thing.sovereign else "territory"]
        thing = replace(thing, types=types, within=thing.within[:1])
    description = _description(thing, [area.names[0] for area in areas])
    chinese = next(filter(has_han, aliases), None)
    context = dict.fromkeys(filter(None, [description, *thing.glosses, *thing.within]))
    return Entry(
        id=thing.id,
        name=name,
        wikipedia=thing.wikipedia,
        labels={"en": name} | ({"zh": simplified(chinese)} if chinese else {}),
        aliases=[alias for alias in dict.fromkeys(aliases) if alias != chinese],
        description=description,
        text=".\n".join(context) or None,  # a line each, as they open in lower case
        kind=thing.kind,
        types=[t for t in thing.types if table("starter_type_names").get(t) != "-"][:_MOST_TYPES],
        prominence=thing.fame,
    )


def _description(thing: Thing, areas: list[str]) -> str | None:
    where = areas or thing.within[: thing.is_mapped or thing.sources == {"wordnet"}]
    if (
        thing.types
        and where
        and thing.grade != "continent"
        and (thing.kind == "location" or thing.sources == {"wordnet"})
    ):
        return f"{thing.types[0]} in {', '.join(where)}"
    gloss = max(thing.glosses, key=len, default="")
    if thing.kind == "organization" and thing.types and is_place(gloss):
        gloss = f"in {gloss}"
    if _MID_SENTENCE.match(gloss) and not thing.types and thing.kind == "location":
        return f"place {gloss}"
    if thing.types and (not gloss or _MID_SENTENCE.match(gloss)) and thing.types[0] not in gloss:
        return f"{thing.types[0]} {gloss}".strip()
    return gloss or None


class Screen:
    """Tells which of a thing's names are safe to link by."""

    def __init__(self, things: Iterable[Thing], dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._owners: defaultdict[str, list[Thing]] = defaultdict(list)
        for thing in things:
            for name in (thing.names[0], *thing.chinese[:1]):
                self._owners[name_key(name)].append(thing)

    def rivals(self, thing: Thing, name: str) -> list[Thing]:
        """The other things whose main name this is."""
        return [rival for rival in self._owners.get(name_key(name), []) if rival is not thing]

    def safe_names(self, thing: Thing) -> list[str]:
        """Its names, the main English one first; none if no English name is safe."""
        english = [n for n in thing.names if self._is_safe(thing, n) and self._is_free(thing, n)]
        others = thing.chinese + [name for name in thing.aliases if self._is_free(thing, name)]
        if thing.kind == "organization" and is_generic(thing.names[0]):
            countries = thing.areas_of("country")
            own = [f"{countries[0].names[0]} {thing.names[0]}"] if len(countries) == 1 else []
            english = own + [name for name in english if not is_acronym(name)]
            national = tuple(name for country in countries for name in country.chinese)
            others = [name for name in others if name.startswith(national)]
        if not english or (is_acronym(english[0]) and not is_acronym(thing.names[0])):
            return []
        kept = (name for name in others if self._is_safe_abroad(thing, name))
        return list(dict.fromkeys([*english, *kept]))

    def _is_free(self, thing: Thing, name: str) -> bool:
        """Whether no rival owns a name: a country if it is the main one, else any better known."""
        if name != thing.names[0]:
            return not any(rival.fame > thing.fame for rival in self.rivals(thing, name))
        return thing.is_mapped or not any(rival.wikipedia for rival in self.rivals(thing, name))

    def _is_safe(self, thing: Thing, name: str) -> bool:
        main = name == thing.names[0]
        if thing.is_mapped and (main or name in table("starter_country_names")):
            return True
        if is_acronym(name):
            return _is_safe_acronym(thing, name.replace(".", "").lower())
        if thing.kind is None:  # one bare word that cannot be a person's name, such as a firm's
            sounded = set("".join(thing.chinese)) <= self._dictionary.name_characters
            return name.isalpha() and not (thing.glosses or is_word(name) or sounded)
        if thing.kind == "organization" and is_generic(name):
            return False
        if not is_ordinary(name):
            return True
        only_name = main and not any(name in other.split() for other in thing.names[1:])
        return only_name and (thing.kind == "organization" or thing.grade in ("region", "island"))

    def _is_safe_abroad(self, thing: Thing, name: str) -> bool:
        if has_han(name):
            if len(name) == 2 and thing.sources == {"geonames"} and thing.fame < _MINOR:
                return False
            known = thing.kind == "location" and thing.fame >= _WELL_KNOWN
            return known or simplified(name) not in self._dictionary.common_words
        key = name_key(name)
        return not key.isascii() or (len(key) >= _SHORTEST_FOREIGN and not is_ordinary(name))


def _is_safe_acronym(thing: Thing, letters: str) -> bool:
    """Whether an acronym may be an alias: no place's code, and two letters only as UN or EU."""
    if thing.kind == "location" or (is_common_word(letters) and len(thing.sources) == 1):
        return False
    initials = any(letters == acronym(tokens(name)) for name in thing.names)
    if len(letters) == 2:
        return initials and "world organization" in thing.types
    return initials or len(letters) == 3 or any(letters[0] == n[0].lower() for n in thing.names[:1])
