"""Varies a labelled document: relatives and namesakes, hidden full names, and more short forms."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cache
from random import Random

from namesakes.mentions.antecedents import Chain
from namesakes.mentions.span import MentionSpan, only
from namesakes.mentions.spelling import is_short, respell
from namesakes.mentions.titles import set_gender, set_title
from namesakes.names.romanize import surname_and_given
from namesakes.resources.lexicon import is_given_name
from namesakes.resources.wordlists import table
from namesakes.text.normalize import has_han
from namesakes.training.antecedents.documents import Labelled, NamePair, written_pairs

# The chances that another person bears the short name of someone, or of a place or body.
_SHARED_NAME, _SHARED_WITH_THING = 0.15, 0.01
_SHARED_WITH_TITLED = 0.08  # that another, who always has a title, bears it
_SHARED_INITIAL = 0.1  # that another has its surname and its first initial
_HIDDEN = 0.03  # that someone's full name is missing, and another's has the short one
_RELATIVE = 0.35  # that the text calls such a namesake a relative
_MISJUDGED = 0.12  # that the finder doubts or mistakes the kind of a one-word name
_FOREIGN = 0.15  # that it doubts them all, as in a language that it never learned
_RANKED = 0.3  # that a Mr. has a rank instead, which shows no gender
_ADDRESSED = 0.15  # that a full name has a courtesy title, which its short forms may lack
_NEAR = 500  # characters
_RANKS = ("captain", "colonel", "dr", "major", "professor", "judge")
# The titles that may stand before a woman's given name, a man's, and a surname.
_TITLES_BEFORE = {"female": ["lady"], "male": ["sir"], None: ["mrs", "miss", "lady"]}
_CHINESE_TITLES = ("先生", "女士", "总", "教授", "老师", "经理", "主任", "医生", "", "")


@cache
def _pairs_of(kind: str) -> list[NamePair]:
    return [pair for pair in written_pairs().values() if pair.kind == kind]


@cache
def _given_names() -> list[str]:
    return list(table("given_names"))


class Renaming:
    """A copy of a document's names, which `varied` changes. The text stays as it is."""

    def __init__(self, labelled: Labelled, random: Random) -> None:
        self._doc, self._exact, self._random = labelled.doc, labelled.exact, random
        glosses = {name.gloss for name in labelled.names}  # without them, no acronym is defined
        copies = {
            name: replace(name, roles=dict(name.roles), stated=None)
            for name in labelled.names
            if name not in glosses
        }
        self._unknown = [copy for name, copy in copies.items() if name not in labelled.entities]
        self._chains: dict[Hashable, Chain] = defaultdict(list)
        for name, entity in labelled.entities.items():
            if name in copies and name.words:
                self._chains[entity].append(copies[name])
        for chain in self._chains.values():
            chain.sort(key=lambda name: name.start)
        self._people = sum(chain[0].label == "person" for chain in self._chains.values())

    def varied(self) -> Labelled:
        chains = list(self._chains.values())
        for chain in chains:
            self._shorten_chinese(chain)
            self._add_middle_name(chain)
            self._give_courtesy(chain)
            self._give_rank(chain)
        for chain in chains:
            self._share_name(chain)
            self._share_with_titled(chain)
            self._share_initial(chain)
        for kind in self._random.sample(["person", "organization", "location"], 2):
            self._insert(self._random.choice(_pairs_of(kind)))
        if self._exact:
            self._blur_kinds()
        entities = {name: entity for entity, chain in self._chains.items() for name in chain}
        names = sorted([*entities, *self._unknown], key=lambda name: (name.start, name.end))
        return Labelled(self._doc, names, entities)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _is_short(self, name: MentionSpan) -> bool:
        return is_short(name, self._doc.lang) if name.label == "person" else len(name.pieces) == 1

    def _shorten_chinese(self, chain: Chain) -> None:
        """Sometimes call a person 魏总 or 老魏 after the first mention, or throughout."""
        first = chain[0]
        native = has_han(first.form) and surname_and_given(first.key)
        if native and first.label == "person" and self._chance(0.3):
            title = self._random.choice(_CHINESE_TITLES)
            for name in chain[self._chance(0.85) :]:
                name.titles, name.roles, name.courtesy = (), {}, None
                respell(name, native[0] if title else f"老{native[0]}")
                if title:
                    set_title(name, [title])

    def _add_middle_name(self, chain: Chain) -> None:
        """Sometimes give one of a person's full names a middle name or initial."""
        full = [name for name in chain if name.label == "person" and name.form.count(" ") == 1]
        if len(full) > 1 and self._chance(0.15):
            name, middle = self._random.choice(full), self._random.choice(_given_names()).title()
            written = self._random.choice([middle, middle[0], f"{middle[0]}."])
            respell(name, name.form.replace(" ", f" {written} "))

    def _give_courtesy(self, chain: Chain) -> None:
        """Sometimes make Ann Lee a Mrs. Ann Lee, who is still called Ann."""
        full = [name for name in chain if name.label == "person" and len(name.words) > 1]
        gender = table("given_names").get(full[0].words[0]) if full else None
        if gender and not any(name.titles for name in chain) and self._chance(_ADDRESSED):
            set_title(full[0], ["mr" if gender == "male" else self._random.choice(["mrs", "miss"])])

    def _give_rank(self, chain: Chain) -> None:
        """Sometimes make Mr. Lee a Captain Lee, who is no more Mrs. Lee than he was."""
        misters = [name for name in chain if name.courtesy == "mr"]
        rank = self._random.choice(_RANKS)
        for name in misters if self._chance(_RANKED) else ():
            name.courtesy = name.gender = None
            set_title(name, [rank])
            set_gender(name)

    def _share_name(self, chain: Chain) -> None:
        """Sometimes put an entity's short name into another person's full name."""
        short = [name for name in chain if self._is_short(name)]
        if not short:
            return
        name = self._random.choice(short)
        share = _SHARED_NAME * (2 if name.courtesy in ("mrs", "miss") else 1)
        if is_given_name(name.key):  # the more people, the likelier that two have one
            share *= max(1, self._people / 8)
        hidden = name.label == "person" and len(short) < len(chain) and self._chance(_HIDDEN)
        if not hidden and not self._chance(share if name.label == "person" else _SHARED_WITH_THING):
            return
        others = [
            (other, full)
            for other in self._chains.values()
            for full in other
            if other is not chain and full.label == "person" and not self._is_short(full)
            and has_han(full.form) == has_han(name.form)
        ]  # fmt: skip
        if not others:
            return
        few = self._random.choices(others, k=2)
        other, full = min(few, key=lambda it: abs(it[1].start - name.start))
        first = (short if hidden else chain)[0]
        # Right after one person's full name, a writer does not bring in another by a part of it.
        follows = any(0 < first.start - it.start < _NEAR for it in other)
        if (
            follows
            and first in short
            and name.courtesy not in ("mrs", "miss")
            and self._chance(0.85)
        ):
            return
        leads = any(it.words[:1] == name.words != it.words for it in chain)
        self._rename(other, full, name, (leads or is_given_name(name.key)) != self._chance(0.1))
        if hidden:
            chain[:] = short

    def _share_with_titled(self, chain: Chain) -> None:
        """Sometimes call another person Miss Lee beside a bare Lee, or Lady Ann beside an Ann."""
        name = self._random.choice(chain)
        is_bare = name.label == "person" and self._is_short(name) and not name.titles
        if not (is_bare and name.form.isascii() and self._chance(_SHARED_WITH_TITLED)):
            return
        people = (it for it in self._chains.values() if it is not chain and it[0].label == "person")
        others = [other for other in people if all(map(self._is_short, other))]
        title = self._random.choice(_TITLES_BEFORE[table("given_names").get(name.key)])
        for other in self._random.choice(others) if others else ():
            other.roles, other.courtesy, other.gender = {}, None, None
            respell(other, name.form)
            set_title(other, [title])

    def _share_initial(self, chain: Chain) -> None:
        """Sometimes call another person A. J. Lee, beside an Ann Lee."""
        name, other = chain[0], self._random.choice(list(self._chains.values()))
        is_plain = name.label == "person" and name.form.count(" ") == 1 and name.form.isascii()
        if is_plain and other is not chain and other[0].label == "person":
            middle = self._random.choice(_given_names())[0].upper()
            for it in other if self._chance(_SHARED_INITIAL) else ():
                respell(it, f"{name.form[0]}. {middle}. {name.form.split()[1]}")
                it.titles, it.courtesy, it.gender = (), None, None

    def _rename(self, chain: Chain, full: MentionSpan, short: MentionSpan, given: bool) -> None:
        """Give a person another's short name as given name or surname."""
        if has_han(full.form) and len(full.words) == 1:
            old, kept, new = full.form[0], full.form, "".join(short.pieces)
        else:
            parts = full.form.replace("·", " ").split()
            old, kept, new = parts[0 if given else -1], parts[-1 if given else 0], short.form
        relative = not given and self._chance(_RELATIVE)
        for name in chain:
            # A writer no longer calls this person by the shared name alone, unless with a title.
            ambiguous = name.form == old and not name.titles and self._chance(0.9)
            respell(
                name,
                self._random.choice([kept, full.form.replace(old, new)])
                if ambiguous
                else name.form.replace(old, new),
            )
            set_gender(name)
            if relative and not self._is_short(name):
                name.relative, name.roles = True, {"cousin": "person"}

    def _insert(self, pair: NamePair) -> None:
        """Give a pair's names to one entity that is named often enough, or to two."""
        fitting = [
            chain
            for chain in self._chains.values()
            if chain[0].label == pair.kind and has_han(chain[0].form) == has_han(pair.full)
        ]
        repeated = [chain for chain in fitting if len(chain) > 1]
        if pair.kind == "person" and not self._chance(0.3):  # they are few
            return
        if pair.same and repeated:
            chain = self._random.choice(repeated)
            first = self._chance(0.15)  # a headline has the short form
            for at, name in enumerate(chain):
                respell(
                    name, pair.full if at == first or (at > 2 and self._chance(0.1)) else pair.short
                )
                set_gender(name)
        elif not pair.same and len(fitting) > 1:
            for chain, form in zip(self._random.sample(fitting, 2), pair[:2], strict=True):
                for name in chain:
                    respell(name, form)
                    set_gender(name)

    def _blur_kinds(self) -> None:
        """Make true kinds as unsure as the finder's, and alike for equal names."""
        errors: dict[str, tuple[float, tuple[float, ...]]] = {}
        rate = 1 if self._chance(_FOREIGN) else _MISJUDGED
        for name in (name for chain in self._chains.values() for name in chain):
            if name.key not in errors:
                misjudged = self._chance(rate ** max(len(name.words), 1) ** 0.7)
                share = self._random.random() if misjudged else self._random.random() ** 6 / 5
                other = only(self._random.choice(["person", "organization", "location"]))
                errors[name.key] = share, other
            share, other = errors[name.key]
            if not name.titles:
                name.kinds = tuple(
                    a + share * (b - a) for a, b in zip(name.kinds, other, strict=True)
                )
