"""Joins what the sources say, so that one thing is one entity whichever of them know it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from namesakes.kb.keys import short_keys
from namesakes.records import Kind
from namesakes.resources.wordlists import table
from namesakes.text.normalize import has_han, is_acronym, latin, name_key, tokens

AREAS = ("country", "region")  # the grades of the places that tell namesakes apart
_FAME_BY_GRADE: dict[str | None, float] = {"country": 8.0, "region": 7.6, "county": 4.8}


@dataclass(eq=False)
class Thing:
    """An entity as one source knows it; in a catalogue, as all of them do."""

    id: str
    names: list[str]  # in English, the main one first
    kind: Kind | None
    types: list[str]
    fame: float  # on the scale of a city's log10(population * number of names)
    chinese: list[str] = field(default_factory=list)  # the main one first
    aliases: list[str] = field(default_factory=list)  # less certain names, in any language
    spellings: list[str] = field(default_factory=list)  # only to recognise it in another source
    abbreviations: list[str] = field(default_factory=list)  # used only after a city's name
    glosses: list[str] = field(default_factory=list)
    within: list[str] = field(default_factory=list)  # names of the places that it is in or from
    areas: list["Thing"] = field(default_factory=list)  # its countries and regions
    division: str | None = None  # GeoNames' code for a city's region
    years: str | None = None  # a person's first known year
    sovereign: bool = False
    small: bool = False  # a country that is one city
    wikipedia: str | None = None
    sources: set[str] = field(default_factory=set)

    @property
    def source(self) -> str:
        return self.id.partition(":")[0]

    @property
    def is_mapped(self) -> bool:
        """Whether the gazetteer has it."""
        return self.source in ("geonames", "fips")

    @property
    def grade(self) -> str | None:
        """A place's rank or nature: country, region, county, city, river and so on."""
        grades = table("starter_grades")
        heads = (grades.get(name) or grades.get(name.split()[-1]) for name in self.types)
        return next(filter(None, heads), None) if self.kind == "location" else None

    def areas_of(self, grade: str) -> list["Thing"]:
        return [area for area in self.areas if area.grade == grade]


class Catalogue:
    """Things by name."""

    def __init__(self) -> None:
        self.things: list[Thing] = []
        self._named: defaultdict[str, list[Thing]] = defaultdict(list)
        self._spelled: defaultdict[str, list[Thing]] = defaultdict(list)

    def named(self, name: str) -> list[Thing]:
        return self._named.get(name_key(name), [])

    def insert(self, thing: Thing) -> None:
        """Add a thing without looking for a match."""
        thing.sources.add(thing.source)
        self.things.append(thing)
        self._file(thing, thing)
        for spelling in thing.spellings:
            self._spelled[name_key(spelling)].append(thing)

    def add(self, drafts: Iterable[Thing]) -> None:
        """Join each draft to the thing that it describes, or add it. Areas go first."""
        for draft in sorted(drafts, key=self._order_of_adding):
            draft.areas = self._areas(draft)
            draft.fame = _FAME_BY_GRADE.get(draft.grade, draft.fame)
            if known := self._match(draft):
                _absorb(known, draft)
                self._file(known, draft)
            else:
                self.insert(draft)

    def name_divisions(self) -> None:
        """Give each city its region, by a vote among the cities with its GeoNames division code."""
        votes: defaultdict[str, Counter[Thing]] = defaultdict(Counter)
        for city in self.things:
            if city.division:
                votes[city.division].update(city.areas_of("region")[:1])
        winners = {
            division: (region, count)
            for division, ballot in votes.items()
            for region, count in ballot.most_common(1)
            if count > ballot.total() / 2
        }
        best: Counter[Thing] = Counter()
        for region, count in winners.values():
            best[region] = max(best[region], count)
        for city in self.things:
            if city.division:
                region, count = winners.get(city.division, (city, 0))
                city.areas = [region] * (0 < count == best[region]) + city.areas_of("country")[:1]

    def _order_of_adding(self, draft: Thing) -> tuple[int, bool, bool]:
        """A draft's sort key: larger areas first, then those of known kind and of known name."""
        rank = (*AREAS, draft.grade).index(draft.grade)
        return rank, draft.kind is None, not self.named(draft.names[0])

    def _file(self, thing: Thing, described: Thing) -> None:
        for name in (*described.names, *described.chinese):
            if thing not in (listed := self._named[name_key(name)]):
                listed.append(thing)

    def _areas(self, draft: Thing) -> list[Thing]:
        if draft.grade == "country":
            return []
        found = [area for name in draft.within for area in self.named(name) if area.grade in AREAS]
        found = [area for area in found if draft.grade != "region" or area.grade == "country"]
        found += [country for area in found for country in area.areas_of("country")]
        return list(dict.fromkeys(found))

    def _match(self, draft: Thing) -> Thing | None:
        """The best known thing that shares a name with the draft and may be the same."""
        names = [name for name in draft.names if not is_acronym(name)] or draft.names
        keys = [name_key(name) for name in names]
        if draft.kind != "person":
            keys += [name_key(name) for name in draft.chinese]
        votes = Counter(thing for key in dict.fromkeys(keys) for thing in self._named.get(key, []))
        if not votes and draft.kind in ("person", "organization"):
            shorter = next(short_keys(tokens(names[0])), "")
            abroad = re.sub(r"^(US|PRC|UK) ", "", names[0])
            votes.update(self._named.get(shorter) or self.named(abroad))
        fitting = [thing for thing in votes if _may_be(thing, draft)]
        if not fitting and draft.grade == "city":
            spelled = (city for key in keys for city in self._spelled.get(key, []))
            near = (city for city in spelled if set(city.areas) & set(draft.areas))
            fitting = [city for city in near if _may_be(city, draft)]
        return max(fitting, key=lambda thing: (votes[thing], thing.fame), default=None)


def _may_be(thing: Thing, draft: Thing) -> bool:
    if draft.source == "wordnet" and "wordnet" in thing.sources:
        return False
    if len({draft.kind, thing.kind} - {None}) > 1:
        if (thing.kind, draft.kind) == ("product", "organization"):  # named after its maker
            return True
        guessed = not draft.areas and " " in draft.names[0] and draft.names[0] == thing.names[0]
        return guessed and thing.grade == "country"  # "Soviet Union" is no trade union
    if draft.kind == "person":
        if draft.years and thing.years:
            return draft.years == thing.years
        return not (thing.chinese and draft.chinese) or len(draft.chinese[0]) > 3
    same_chinese = bool(_stems(thing) & _stems(draft))
    grades = {draft.grade, thing.grade} - {None}
    if len(grades) > 1 and not _grades_compatible(thing, draft, same_chinese):
        return False
    if draft.kind == "organization" and thing.source == "cedict" and not same_chinese:
        plain = " " not in draft.names[0]
        if is_acronym(draft.names[0]) or (bool(draft.areas) != bool(thing.areas) and not plain):
            return False
    if thing.grade == "country" and draft.kind is None:
        return not draft.glosses or thing in draft.areas
    for grade in AREAS:
        ours, theirs = set(thing.areas_of(grade)), set(draft.areas_of(grade))
        if ours and theirs and not ours & theirs:
            return False
    in_china = any(area.names[0] in ("China", "Taiwan") for area in thing.areas)
    homophones = in_china and thing.chinese and draft.chinese and not same_chinese
    return not homophones or thing.grade == "region"


def _grades_compatible(thing: Thing, draft: Thing, same_chinese: bool) -> bool:
    """Whether places of different grades can be one, as a small country and its island are."""
    if thing.grade == "country":
        own = not draft.areas_of("country") or thing in draft.areas or draft.grade == "region"
        small = draft.grade != "city" or thing.small
        plain = name_key(draft.names[0]) in map(name_key, thing.names)
        state = any(area.names[0] == "United States" for area in draft.areas)
        return draft.grade in ("island", "region", "city") and own and small and plain and not state
    grades = {draft.grade, thing.grade}
    if "constituent country" in thing.types:
        return draft.grade == "country"
    if grades == {"county", "city"}:
        return thing.source == "geonames" and bool(set(thing.chinese) & set(draft.chinese))
    return grades == {"region", "island"} and (same_chinese or draft.source != thing.source)


def _stems(thing: Thing) -> set[str]:
    """Its Chinese names, with and without their generic endings."""
    keys = {name_key(name) for name in thing.chinese if has_han(name)}
    return keys | {short for key in keys for short in short_keys([key])}


def _absorb(thing: Thing, draft: Thing) -> None:
    is_new = draft.source not in thing.sources
    bonus = 0.5 if is_new else 0.0
    thing.fame = max(thing.fame, draft.fame) + bonus
    thing.sources.add(draft.source)
    if thing.kind in (None, "product"):
        thing.kind, thing.types = draft.kind or thing.kind, draft.types + thing.types
    elif draft.kind != thing.kind:
        draft.types = []
    if thing.source == "wordnet" and name_key(draft.names[0]) in map(latin, draft.chinese):
        thing.names.insert(0, draft.names[0])  # "Sichuan" before WordNet's "Szechwan"
    if thing.grade == "city" and is_new:  # GeoNames' first may be Japanese
        thing.chinese = draft.chinese + thing.chinese
    thing.years = thing.years or draft.years
    for name in ("names", "types", "chinese", "aliases", "glosses", "within"):
        setattr(thing, name, list(dict.fromkeys(getattr(thing, name) + getattr(draft, name))))
    for grade in AREAS[: (*AREAS, thing.grade).index(thing.grade)]:
        if not thing.areas_of(grade):
            thing.areas = thing.areas + draft.areas_of(grade)
