"""Keeps out the names that would lead a linker astray."""

from collections import defaultdict
from collections.abc import Iterable

from namesakes.kb.starter.catalogue import Thing
from namesakes.kb.starter.definitions import Dictionary
from namesakes.kb.starter.names import is_generic, is_ordinary, is_word
from namesakes.resources.wordlists import table
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import acronym, has_han, is_acronym, name_key, simplified, tokens

_WELL_KNOWN = 7.5  # enough for a place to keep a Chinese name that is also a common word
_MINOR = 6.5  # two characters are more often a surname or a village than so small a town
_SHORTEST_FOREIGN = 5  # letters; shorter names pass for acronyms once their accents are gone


class Screen:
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
        """Whether no rival outranks it: a country for its main name, else any better known."""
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
