"""Anchors mostly spell out a title. These rewrites give chains the names that other texts use."""

import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.mentions.span import likely_kind, only
from namesakes.names.parse import nicknames
from namesakes.resources.rarity import rarity
from namesakes.text.normalize import acronym, is_acronym, name_key, tokens

Chain = dict[str, Any]  # a row of CHAINS

NAMESAKES = {"person": 0.05, "organization": 0.04, "location": 0.01}
_WORDS = 0.015  # the share of names that become a common noun
_OWN_COLUMNS = (
    "name", "names", "kind", "kinds", "gender", "titles", "roles", "qualifiers", "before", "after",
)  # fmt: skip
_LEGAL_FORMS = ("Inc", "Corp", "Co.", "Ltd")
_REGION = re.compile(r"(?:\bin|,) ([A-Z][a-z]+(?: [A-Z][a-z]+)*)")


def named(chain: Chain, name: str, *aliases: str) -> Chain:
    return chain | {"name": name, "names": [name, *aliases]}


def with_role(chain: Chain, entry: Entry | None, random: Random) -> Chain:
    """Now and then, a person's chain with one of their types as a stated role."""
    if entry and chain["kind"] == "person" and not chain["roles"] and random.random() < 0.25:
        return chain | {"roles": random.choices(classify(entry)[1] or ["person"])}
    return chain


def with_region(chain: Chain, entry: Entry | None, random: Random) -> Chain:
    """Now and then, a place's chain qualified by a region that its entry's definition names."""
    if not entry or chain["kind"] != "location" or chain["qualifiers"] or random.random() > 0.15:
        return chain
    regions = _REGION.findall(entry.description or (entry.text or "")[:120])
    others = [region for region in regions if region not in chain["name"]]
    chosen = random.sample(others, min(1, len(others)))
    return chain | {"qualifiers": chosen, "neighbours": [*chosen, *chain["neighbours"]]}


def namesake(
    chain: Chain, entry: Entry | None, strangers: Iterable[Chain], random: Random
) -> Chain | None:
    """Now and then, the chain under another entity's name; a common one, if it has no role."""
    rate = NAMESAKES.get(chain["kind"], 0) * (3 if chain["roles"] else 1)
    if random.random() >= rate or not (others := list(strangers)):
        return None
    if chain["kind"] == "organization" and random.random() < 0.5:
        others = [other for other in others if is_acronym(other["name"])] or others
    drawn = random.choices(others, k=1 if chain["roles"] else 8)
    name = min((other["name"] for other in drawn), key=lambda name: sum(map(rarity, tokens(name))))
    own = [
        *chain["names"],
        *([entry.name, *entry.labels.values(), *entry.aliases] if entry else []),
    ]
    return None if any(name_key(name) in name_key(form) for form in own) else named(chain, name)


def word_as_name(chain: Chain, nouns: Sequence[str], random: Random) -> Chain | None:
    """Now and then, the chain under a common noun, as firms, films and teams are named."""
    if not (nouns and chain["kind"]) or chain["name"].islower() or random.random() >= _WORDS:
        return None
    return mistyped(named(chain, random.choice(nouns).capitalize()), random)


def mistyped(chain: Chain, random: Random) -> Chain:
    """A short name says less of its kind, so the tagger often gives none, and sometimes errs."""
    kinds = [chain["kind"], None, "person", "organization", "location"]
    return chain | {"kind": random.choices(kinds, [62, 26, 4, 4, 4])[0]}


def with_kinds(chain: Chain, random: Random) -> Chain:
    """The chain with probabilities of kinds that agree with its kind, if that was rewritten."""
    if likely_kind(chain["kinds"]) == chain["kind"]:
        return chain
    share = random.uniform(0.6, 1)
    pairs = zip(only(chain["kind"]), chain["kinds"], strict=True)
    return chain | {"kinds": [share * new + (1 - share) * old for new, old in pairs]}


def in_passing(chain: Chain, other: Chain) -> Chain:
    """Another entity in this chain's place: news names things far from their own topic."""
    return chain | {column: other[column] for column in _OWN_COLUMNS}


def shortened(chain: Chain, random: Random) -> Chain:
    """Now and then, the chain as news would name it: by surname, acronym or legal name."""
    words, luck = chain["name"].split(), random.random()
    if chain["kind"] == "person" and len(words) > 1:
        if luck < 0.18:
            return named(chain, words[-1])
        if luck < 0.21:
            return named(chain, words[0])
        if luck < 0.27 and len(words) > 2:
            return named(chain, f"{words[0]} {words[-1]}")
        if 0.27 < luck < 0.32 and (familiar := sorted(nicknames(words[0].lower()))):
            return named(chain, " ".join([random.choice(familiar).title(), *words[1:]]))
    if chain["kind"] == "organization":
        if luck < 0.08 and len(initials := acronym(tokens(chain["name"]))) > 2:
            return named(chain, initials.upper())
        if 0.08 < luck < 0.16 and len(words) <= 3:
            return named(chain, words[0])
        if 0.16 < luck < 0.22 and len(words) > 2 and words[-2].istitle():
            return named(chain, " ".join(words[-2:]))
        if 0.22 < luck < 0.28 and len(words) < 4:
            return named(chain, f"{chain['name']} {random.choice(_LEGAL_FORMS)}")
    return chain


def padded(chain: Chain, entry: Entry | None, random: Random) -> Chain:
    """Now and then, the name with more words: an article, what it is, or whose."""
    name, luck = chain["name"], random.random()
    if entry is None or luck > 0.07 or not (types := classify(entry)[1]):
        return chain
    fine = random.choice([types[0], types[0].title()])
    if chain["kind"] == "person":
        return named(chain, f"{fine.capitalize()} {name}")
    if fine.lower() in name.lower():
        owner = chain["neighbours"][0] if chain["neighbours"] else "today"
        return named(chain, random.choice([f"{owner}'s {name}", f"The {name}"]))
    return named(chain, random.choice([f"{name} {fine}", f"{fine.lower()} {name}", f"The {name}"]))
