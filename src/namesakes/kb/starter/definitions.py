"""Named things from CC-CEDICT, whose definitions give an English name and then a gloss."""

import re
from dataclasses import dataclass

from namesakes.kb.entry_types import by_ending, by_head, is_place
from namesakes.kb.starter.catalogue import Thing
from namesakes.kb.starter.names import is_proper, personal_words, without_surnames
from namesakes.resources.cedict import NAME, REFERENCE, WORD, cedict_entries, from_its_name
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word, wordnet
from namesakes.text.normalize import acronym, has_han, is_acronym, latin, name_key, tokens
from namesakes.text.noun_phrases import Class, described

_CONTAINED = re.compile(r"(.*? (?:District|County|Township|Prefecture|City|Province)) (of .*)")
_YEARS = re.compile(r" ?\((?:c\. ?)?(?:(\d{1,4})(?: BC)? ?-|-\d)[^()]*\)")
_ABBREVIATION = re.compile(r" \(([A-Z]{3,7})\)")
_ONLY_A_NAME = re.compile(r"^surname|\(.{0,24}\b(?:name|names|surname|various)\b")
_NO_ENTITY = re.compile(r"\bethnic (group|minority)|\((?:idiom|loanword|derog|slang|coll)")
_ENUMERATION = re.compile(rf"(?:[,-] ?{WORD}(?: {WORD})?)+,? and {WORD}(?: {WORD})?(?:$| \()")
_LOCATED = re.compile(r"(?:in|on|at|near|between) ")
_RUNS_ON = re.compile(r" (?!(?:in|on|at|near|between|of|from) )[a-z\d]")


@dataclass
class Dictionary:
    """What the starter takes from CC-CEDICT."""

    things: list[Thing]
    references: list[tuple[str, str]]  # a name, and the name that it is another form of
    common_words: set[str]
    name_characters: set[str]  # those that spell foreign given names and surnames


def read_dictionary() -> Dictionary:
    """CC-CEDICT's named things, whose pinyin has a capital, and its common words."""
    found = Dictionary([], [], set(), set())
    for word, pinyin, senses in cedict_entries():
        definitions = [sense.strip() for sense in senses]
        if not pinyin[0].isupper():
            bodies = _things(word, definitions) if len(word) > 4 else []  # a capital left out
            if bodies and bodies[0].kind == "organization" and " " in bodies[0].names[0]:
                found.things.append(bodies[0])
            else:
                found.common_words.add(word)
        elif len(word) > 1 and has_han(word) and not _NO_ENTITY.search(definitions[0]):
            if reference := REFERENCE.match(definitions[0]):
                found.references.append((word, reference[1]))
            if definitions[0].endswith("(name)"):
                found.name_characters.update(word)
            found.things += _things(word, definitions)
    return found


def _things(word: str, definitions: list[str]) -> list[Thing]:
    """The things that a word's definitions name. A surname is no name of its bearers."""
    things: list[Thing] = []
    surname = bool(_ONLY_A_NAME.search(definitions[0]))
    chief = int(bool(REFERENCE.match(definitions[0]) and not _thing(word, definitions[0])))
    for place, definition in enumerate(definitions):
        if things and is_acronym(definition):
            things[-1].names.append(definition)
        elif (thing := _thing(word, definition)) and (place == chief or thing.glosses):
            if place != chief:
                thing.chinese = []
                thing.aliases = [word] * (thing.kind == "location" or surname)
            if place == chief or thing.kind:
                things.append(thing)
    people = [thing for thing in things if thing.kind == "person"]
    if surname or sum(bool(person.years) for person in people) > 1:
        for person in people:
            person.aliases = []
            person.chinese = [word] * _is_pinyin(person.names[0], word)
    return things


def _thing(word: str, definition: str) -> Thing | None:
    names, rest = _names(from_its_name(definition))
    if not names or _ONLY_A_NAME.match(rest.strip()) or _ENUMERATION.match(rest):
        return None
    years = _YEARS.match(rest)
    short = _ABBREVIATION.match(rest)
    gloss = _unbracketed(rest[opened.end() :] if (opened := years or short) else rest)
    if (full := NAME.match(gloss)) and acronym(tokens(full[0])) == names[0].lower():
        names, gloss = [full[0], *names], gloss[full.end() :].strip(" ,")  # "ABC (A... B... C...)"
    if _RUNS_ON.match(rest):  # "Anji county in Zhejiang", but not "Kyrgyz language"
        kind, types = described(gloss)
        head = types[0].split()[-1] if types else ""
        grade = table("starter_grades").get(head)
        if head == "dynasty" and gloss.startswith(head):
            names = [f"{name} dynasty" for name in names]
        elif not grade or (head == "capital" and "capital of" not in gloss):
            return None
        elif grade not in ("city", "region", "country"):
            bare = names * (len(word.rstrip("县区乡镇")) > 1)  # "Zou County", but not "Zou"
            names = [f"{name} {head.title()}" for name in names] + bare
    else:
        kind, types = _class(word, names[0], gloss, bool(years))
    if types == ["province"]:
        names = [name.removesuffix(" Province") for name in names]
    if kind == "person":
        names = [
            name
            for name in without_surnames(names)
            if " " in name or years or not gloss.startswith("son of")
        ]
    if kind == "other" or not names or _is_adjective(names[0]):
        return None
    thing = Thing(f"cedict:{word}:{name_key(names[0])}", names, kind, types, 6.3, chinese=[word])
    thing.names += [short[1]] if short and kind != "location" else []
    thing.glosses = [gloss] * bool(gloss)
    thing.within = NAME.findall(gloss)
    thing.within += [name.rpartition(" ")[0] for name in thing.within if " " in name]
    thing.years = years[1] if years else None
    return thing


def _names(definition: str) -> tuple[list[str], str]:
    """The names that open a definition, and the rest of it."""
    names = []
    while found := NAME.match(definition):
        name, definition = found[0], definition[found.end() :]
        if contained := _CONTAINED.fullmatch(name):
            name, definition = contained[1], f", {contained[2]}{definition}"
        names.append(name)
        if not definition.startswith(" or "):
            break
        definition = definition.removeprefix(" or ")
    return [name for name in names if is_proper(name) and len(name) > 1], definition


def _unbracketed(rest: str) -> str:
    rest = rest.strip(" ,:")
    return re.sub(r"^\(([^()]*)\),? ?", r"\1, ", rest).strip(" ,")


def _is_adjective(name: str) -> bool:
    """Whether a name is a word such as "Chinese" or "Eastern", and no thing's name."""
    graph, word = wordnet(), name.lower()
    plain = word in graph.other_words and name.endswith(("ese", "an", "ern", "ish", "im", "ic"))
    return plain and not any(map(graph.is_instance, graph.senses(word)))


def _is_pinyin(name: str, word: str) -> bool:
    return len(word) <= 3 and len(name.split()) == 2 and name_key(name) == latin(word)


def _class(word: str, name: str, gloss: str, dated: bool) -> Class:
    """A thing's class: by its name's head, else its gloss, else the form of either name."""
    parts = name.split()
    said = Class(None, []) if _LOCATED.match(gloss) else described(gloss)
    if said.kind is None and "(" in gloss:
        said = described(gloss.partition("(")[2].rstrip(")"))
    personal = said.kind == "person" and (dated or not all(map(is_common_word, parts)))
    if personal and (parts[-1] in personal_words() or not is_common_word(parts[-1])):
        return said
    if len(parts) > 1 and (headed := by_head(parts)).kind:
        return headed
    if words("starter_firm_words").intersection(tokens(gloss)[:5]):
        return Class("organization", said.types if said.kind == "organization" else ["company"])
    if personal or said.kind not in (None, "other", "person"):
        return said
    era = "dynast" in gloss.lower() or (not gloss and is_place(parts[-1]))  # a state has dates too
    if "·" in word or (dated and len(parts) > 1 and not era):
        return Class("person", [])
    if (ended := by_ending(word)).kind:
        return ended
    if _LOCATED.match(gloss) and word == word.rstrip("人族") and len(parts) <= 3:
        return Class("location", [])
    return Class("other" if said.kind else None, [])
