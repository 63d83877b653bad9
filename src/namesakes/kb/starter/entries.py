"""Gathers the sources, and words an entry for each thing that has a safe name."""

import re
from dataclasses import replace

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import is_place
from namesakes.kb.starter.catalogue import Catalogue, Thing
from namesakes.kb.starter.definitions import read_dictionary
from namesakes.kb.starter.instances import instances
from namesakes.kb.starter.names import is_ordinary, personal_words
from namesakes.kb.starter.places import places
from namesakes.kb.starter.screening import Screen
from namesakes.resources.wordlists import table
from namesakes.resources.wordnet import is_common_noun
from namesakes.text.normalize import has_han, simplified

_MID_SENTENCE = re.compile(r"(in|on|at|of|near|between|from|[a-z]{3,}ed) |\d+(-\d+)?(,|$)")
_MOST_TYPES = 3
_FAMOUS = 7.8  # enough for a city to go by a name that is also a word or a surname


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
        text=". ".join(context) or None,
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
