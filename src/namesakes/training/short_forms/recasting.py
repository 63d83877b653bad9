"""Rewrites the chains of a pile of real documents as those of an invented cast."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from namesakes.resources.wordlists import table
from namesakes.text.normalize import is_acronym
from namesakes.text.terms import terms
from namesakes.training.augment.chains import Chain, named
from namesakes.training.augment.collections import NO_LINK
from namesakes.training.project_chinese import projected
from namesakes.training.short_forms.cast import Call, Casting, Member

Document = Sequence[Chain]  # each chain has its `identity`, which is None unless it is recast

HOUSEHOLD = "household name"  # how the identity of one opens

_DRAWS = 6  # of a chain's mentions, which each choose a way to name it
# The beta distribution of the chance that a short form misses its full name in a document.
_APART = 0.8, 2.0
_MISTAKEN = 0.6  # the chance that it joins someone else's that fits
_CALLED_TWICE = 0.08  # that one sentence calls someone in two ways
_AT_HOME = 0.92  # that a document on a national body names its country too
_KINSHIP = 0.3  # that one which gives a relative's full name says so; twice that beside offices
_MISTYPED, _STRAY_TITLE = 0.08, 0.012


def _link(kb: str, chance: float) -> Chain:
    link = {"kb": kb if chance > 0.35 else None, "confidence": max(chance, 1 - chance)}
    return link | {"candidates": [kb], "probabilities": [chance]}


def _gender(title: str) -> str | None:
    return table("genders").get(title)


@dataclass
class _Naming:
    """How one document names someone in one chain."""

    chain: Chain
    member: Member
    calls: list[Call]  # the fullest first
    mentions: int

    @property
    def in_full(self) -> bool:
        return self.calls[0] is self.member.full

    def fits(self, other: "_Naming") -> bool:
        """Whether this short form could stand for the other's full name."""
        call, full = self.calls[0], other.member.full.name
        genders = {_gender(it.title) for it in self.calls} - {None}
        return other.in_full and call.name in full.split() and genders <= {other.member.gender}


@dataclass
class Recasting:
    casting: Casting
    random: Random
    linked: bool  # whether there is a knowledge base
    in_chinese: float = 0.0  # the share of English documents that become Chinese
    members: dict[str, Member] = field(default_factory=dict)  # by identity
    _apart: dict[str, float] = field(default_factory=dict)
    _guesses: dict[str, tuple[str, float]] = field(default_factory=dict)  # the linker's, by name

    def __call__(self, documents: Sequence[Document]) -> list[Chain]:
        self._cast(documents)
        talkative = self.random.choice([1, 1, 2, 4])
        return [chain for document in documents for chain in self._rewritten(document, talkative)]

    def _cast(self, documents: Sequence[Document]) -> None:
        appearances = defaultdict(list)
        for document in documents:
            for chain in document:
                if chain["identity"]:
                    appearances[chain["identity"]].append((chain, document))
        for identity, its in sorted(appearances.items(), key=lambda item: -len(item[1])):
            chain, document = self.random.choice(its)
            if identity.startswith(HOUSEHOLD):
                member = self.casting.household_name(chain["kind"])
            elif chain["kind"] == "person":
                near = (self.members.get(other["identity"]) for other in document)
                member = self.casting.person(len(its), list(filter(None, near)))
            elif " " in chain["name"] or is_acronym(chain["name"]):
                member = self.casting.body(len(its))
            else:
                member = self.casting.thing(chain["kind"])
            self.members[identity] = member
            self._apart[identity] = self.random.betavariate(*_APART) * self.casting.style.apart
            for call in member.calls:
                if member.kb and call.word == "surname":
                    self._guesses.setdefault(call.name, (member.kb, self.random.uniform(0.2, 1)))

    def _namings(self, chain: Chain, mentions: int) -> Iterator[_Naming]:
        """A document's full name takes its short forms. Without it, each word has its chain."""
        member, random = self.members[chain["identity"]], self.random
        in_full = random.random() < member.in_full ** (1 / min(mentions, 8) ** 0.3)
        count = min(mentions - in_full, _DRAWS)
        if in_full and random.random() < 0.25:
            count = 0
        apart, luck = self._apart[chain["identity"]], random.random()
        parts = defaultdict(list, {"": [member.full]} if in_full else {})
        for call in random.choices(list(member.calls), list(member.calls.values()), k=count):
            alone = call.title and not in_full and luck < apart
            parts[f"{call.word} {call.title}" if alone else call.word].append(call)
        for word in [word for word in parts if word]:
            plain = word in ("given", "surname") or " " in word
            home = "" if in_full else word if plain else "given"
            if home != word and home in parts and random.random() > apart + 0.3 * (not plain):
                parts[home] += parts.pop(word)
        for calls in parts.values():
            share = len(calls) / (count + in_full) * (count > 0)
            yield _Naming(chain, member, calls, max(1, round(mentions * share)))

    def _linked(self, naming: _Naming) -> Chain:
        """A linker knows the famous by their full names, and guesses at short ones."""
        random, kb, name = self.random, naming.member.kb, naming.calls[0].name
        if naming.in_full:
            return _link(kb, random.uniform(0.6, 0.97)) if kb else NO_LINK
        if name not in self._guesses:
            chance = random.triangular(0, 0.95, 0) * (random.random() < 0.3)
            self._guesses[name] = f"another {name}", chance
        guess, chance = self._guesses[name]
        chance *= random.uniform(0.7, 1.2) if guess == kb else random.uniform(0.2, 1.1)
        return _link(guess, min(chance, 0.97)) if chance > 0.05 else NO_LINK

    def _chain(self, naming: _Naming, names: list[str]) -> Chain:
        member, random = naming.member, self.random
        titles = Counter(call.title for call in naming.calls if call.title)
        usual = max(member.calls, key=lambda call: (bool(call.title), member.calls[call])).title
        if naming.in_full and usual and random.random() < 0.1 + 0.4 * self.casting.style.offices:
            titles[usual] += 1
        if member.gender and random.random() < _STRAY_TITLE:
            titles[random.choice(["mr", "miss", "dr", "general", "aunt"])] += 1
        gender = next(filter(None, map(_gender, titles)), None)
        if not gender and member.gender:
            luck = random.random()
            other = "male" if member.gender == "female" else "female"
            known = 0.85 if naming.in_full and names[0].isascii() else 0.3
            gender = member.gender if luck < known else other if luck > 0.98 else None
        kind: str | None = member.kind
        if not titles and " " not in naming.calls[0].name and random.random() < _MISTYPED:
            kind = random.choice([None, "location" if kind == "person" else "person"])
        own: Chain = {"kind": kind, "gender": gender, "mentions": naming.mentions}
        own |= {"titles": [title for title, _ in titles.most_common()], "stated": []}
        stating = _KINSHIP * (1 + self.casting.style.offices) * (1 if naming.in_full else 0.3)
        if member.kinship and random.random() < stating:
            own["roles"] = [member.kinship, *naming.chain["roles"]]
        if member.country and random.random() < _AT_HOME:
            own["neighbours"] = [member.country, *naming.chain["neighbours"]]
        return (
            named(naming.chain, *names) | own | (self._linked(naming) if self.linked else NO_LINK)
        )

    def _rewritten(self, document: Document, talkative: int) -> Iterator[Chain]:
        firsts = {chain["identity"]: chain for chain in reversed(document) if chain["identity"]}
        namings = [
            naming
            for chain in firsts.values()
            for naming in self._namings(chain, 1 + (chain["mentions"] - 1) * talkative)
        ]
        for short in [it for it in namings if not it.in_full]:
            fuller = [it for it in namings if it.member is not short.member and short.fits(it)]
            if fuller and self.random.random() < _MISTAKEN:
                fuller[0].calls += short.calls
                fuller[0].mentions += short.mentions
                namings = [it for it in namings if it is not short]
        english = document[0]["lang"] != "zh"
        translated = english and self.random.random() < self.in_chinese
        written = [
            list(dict.fromkeys(call[translated or not english] for call in naming.calls))
            for naming in namings
        ]
        called = {
            it.chain["identity"]: names[0] for it, names in zip(namings, written, strict=True)
        }
        others: dict[str, str] = {
            x["name"]: called.get(x["identity"]) or x["name"] for x in document
        }
        # The old names would otherwise stay among the terms, and give everyone away.
        swaps = {
            term: (terms(others[chain["name"]]) or [0])[-1]
            for chain in document
            if chain["identity"]
            for name in chain["names"]
            for term in terms(name)
        }

        def swapped(found: list[int]) -> list[int]:
            return list(dict.fromkeys(map(swaps.get, found, found)))

        bearers = {name: chain["identity"] for chain in document for name in chain["names"]}
        for naming, names in zip(namings, written, strict=True):
            chain = self._chain(naming, names)
            beside = {bearers.get(name) for name in chain["alongside"]} - {chain["identity"]}
            beside |= {chain["identity"]} if self.random.random() < _CALLED_TWICE else set()
            chain["alongside"] = [
                self.random.choice(untitled)[translated or not english]
                for it in namings
                if it is not naming and it.chain["identity"] in beside
                if (untitled := [call for call in it.calls if not _gender(call.title)])
            ]
            for column in ("neighbours", "qualifiers"):
                chain[column] = [others.get(name, name) for name in chain[column]]
            chain |= {column: swapped(chain[column]) for column in ("near_terms", "doc_terms")}
            kept = {x: x for x in chain["neighbours"] if not x.isascii() or len(x) % 2}
            yield projected(chain, names, kept) if translated else chain
        for chain in document:  # the linked places and bodies around them
            if self.linked and not chain["identity"] and len(chain["name"]) % 3:
                yield chain | _link(chain["name"], 0.9)
