"""Chains: one entity's names within a document. No later stage undoes one, so in doubt, split.

Equal names start together. Then each form, the fullest first, joins a chain that it abbreviates.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from namesakes.mentions.attributes import pronouns
from namesakes.mentions.coarse_type import predict
from namesakes.mentions.short_forms import (
    Relation,
    abbreviates,
    is_initials,
    may_abbreviate,
    short_forms,
)
from namesakes.mentions.span import MentionSpan
from namesakes.names.align import match
from namesakes.names.parse import parse_name
from namesakes.records import Kind
from namesakes.resources.countries import territory
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, is_acronym

_MOST_RIVALS = 12  # fuller names that one short form is compared with
_FEW = 8  # forms, among which it is quicker to try each pair for a short form first
_SETTLED = 2  # uses after which a short form stays with its bearer when a namesake comes in
_SAME_STORY = 600  # characters


@dataclass(slots=True, eq=False)
class Chain:
    """A chain under construction. `names[0]` has the fullest form."""

    names: list[MentionSpan]
    kind: Kind | None
    gender: str | None
    starts: list[int]  # of the fullest form's occurrences


def make_chains(doc: DocumentText, names: Sequence[MentionSpan]) -> list[list[MentionSpan]]:
    """Partition a document's names, which are in order. Each chain has its fullest form first."""
    known = set(names)
    chains = _chains(doc, [name for name in names if name.antecedent not in known])
    chain_of = {name: chain for chain in chains for name in chain}
    for name in names:
        if name.antecedent in chain_of and name not in chain_of:
            chain_of[name.antecedent].append(name)
    return chains


def _chains(doc: DocumentText, names: Sequence[MentionSpan]) -> list[list[MentionSpan]]:
    equal: dict[str, list[MentionSpan]] = defaultdict(list)
    for name in names:
        equal[name.key or name.form].append(name)
    forms = [part for form in equal.values() for part in (_senses(form) if form[1:] else [form])]
    forms.sort(key=lambda form: (is_acronym(form[0].form), -len(form[0].key)))
    if len(forms) <= _FEW and not any(
        may_abbreviate(b[0], a[0]) for a, b in combinations(forms, 2)
    ):
        return [_given_first(names) for names in _glossed(doc, forms)]
    people = [name.start for name in names if name.label == "person"]
    chains: list[Chain] = []
    fuller: dict[str, list[tuple[Chain, Relation]]] = defaultdict(list)
    for form in forms:
        alone = form
        if offers := fuller.get(form[0].key, [])[:_MOST_RIVALS]:
            rivals = {chain: how for chain, how in offers if abbreviates(form, chain.names[0], how)}
            said = {g for name in form if len(rivals) > 1 for g in pronouns(doc, name, people)}
            alone = _join(form, rivals, said)
        if alone:
            gender = next((name.gender for name in alone if name.gender), None)
            chains.append(Chain(alone, predict(alone), gender, [name.start for name in alone]))
            for key, relation in short_forms(alone):
                fuller[key].append((chains[-1], relation))
    return [_given_first(names) for names in _glossed(doc, [chain.names for chain in chains])]


def _given_first(names: list[MentionSpan]) -> list[MentionSpan]:
    """The chain with a given full name first, unless its fullest only adds middle names."""
    if names[0].reported or len(names) == 1:
        return names
    lead = next((name for name in names if name.reported and len(name.stems) > 1), None)
    if not lead or is_acronym(lead.form):
        return names
    if (lead.stems[0], lead.stems[-1]) == (names[0].stems[0], names[0].stems[-1]):
        return names
    return [lead, *(name for name in names if name is not lead)]


def _senses(form: list[MentionSpan]) -> list[list[MentionSpan]]:
    """Equal names, grouped by the first cue on which they differ."""
    for cue_of in (_region, _long_form, _person_or_place, _gender):
        cues = [cue_of(name) for name in form]
        if len(set(cues) - {None}) > 1:
            parts = defaultdict(list)
            current = next(filter(None, cues))
            for name, cue in zip(form, cues, strict=True):
                current = cue or current  # a name without one goes with the name before it
                parts[current].append(name)
            return list(parts.values())
    return [form]


def _region(name: MentionSpan) -> str | None:
    """The first three letters of a place's region, so that "Ill." equals "Illinois"."""
    region = name.region
    if not region or is_acronym(region.form) or name.label != "location":
        return None
    return "".join(region.words)[:3]


def _long_form(name: MentionSpan) -> str | None:
    glossed = (other for other in name.qualifiers if other.gloss is name)
    return next(("".join(other.words) for other in glossed if is_initials(name, other)), None)


def _person_or_place(name: MentionSpan) -> str | None:
    if len(name.words) > 1:
        return None
    if name.titled:
        return "person"
    return "place" if name.placed and name.label == "location" else None


def _gender(name: MentionSpan) -> str | None:
    """The gender of a one-word name, which tells "Mr Lee" from "Mrs Lee"."""
    return name.gender if len(name.words) == 1 else None


def _join(
    form: list[MentionSpan], rivals: dict[Chain, Relation], said: set[str]
) -> list[MentionSpan]:
    """Add each name to the nearest chain that it fits, and return those that fit none.

    `said` are the genders of the pronouns that stand for these names.
    """
    labelled = Counter(name.label for name in form if name.label)
    usual_kind = max(labelled, key=labelled.__getitem__, default=None)
    if {"person", "organization"} <= {chain.kind for chain in rivals}:  # a firm and its founder
        usual_kind = min(rivals, key=lambda chain: _distance(form[0], chain)).kind
    alone = []
    uses: dict[Chain, list[int]] = defaultdict(list)
    for name in form:
        kind = "person" if name.titled else usual_kind
        ranks = {
            chain: (
                chain.kind != kind,
                relation is Relation.GIVEN_NAME,
                _disagrees(name, chain, said),
                chain.names[0].relative,
                not _is_settled(name, uses[chain]),
                _distance(name, chain),
            )
            for chain, relation in rivals.items()
            if _fits(name, chain)
        }
        if ranks:
            chain = min(ranks, key=ranks.__getitem__)
            chain.names.append(name)
            uses[chain].append(name.start)
            chain.gender = chain.gender or name.gender
        else:
            alone.append(name)
    return alone


def _fits(name: MentionSpan, chain: Chain) -> bool:
    """Whether a name may join a chain. "Mrs Lee" and "his brother Lee" are not Mr John Lee."""
    if name.gender and chain.gender and name.gender != chain.gender:
        return False
    return chain.names[0].relative or not name.relative or len(name.words) > 1


def _disagrees(name: MentionSpan, chain: Chain, said: set[str]) -> bool:
    """Whether a chain lacks the gender of a name's title, or contradicts that of its pronouns."""
    if name.gender:
        return chain.gender != name.gender
    return bool(said and chain.gender and chain.gender not in said)


def _is_settled(name: MentionSpan, uses: list[int]) -> bool:
    """Whether a short form has stood for one chain often and lately enough to stay with it."""
    return len(uses) >= _SETTLED and name.start - uses[-1] < _SAME_STORY


def _distance(name: MentionSpan, chain: Chain) -> tuple[bool, int]:
    """A sort key for how far a chain's full name is. Any before the name beats all after it."""
    index = bisect_left(chain.starts, name.start)
    return not index, abs(name.start - chain.starts[max(0, index - 1)])


def _glossed(doc: DocumentText, chains: list[list[MentionSpan]]) -> list[list[MentionSpan]]:
    """Join "World Health Organization (WHO)" and 马丁·亨德森（Martin Hendersen）."""
    if not any(name.gloss for chain in chains for name in chain):
        return chains
    chain_of = {name: chain for chain in chains for name in chain}
    for name in list(chain_of):
        gloss = name.gloss
        if gloss and chain_of[name] is not chain_of[gloss] and _glosses(doc, gloss, name):
            kept, moved = chain_of[name], chain_of[gloss]
            if is_acronym(kept[0].form):
                kept, moved = moved, kept
            kept += moved
            name.stated = gloss.stated = True
            chain_of.update(dict.fromkeys(moved, kept))
            moved.clear()
    return [chain for chain in chains if chain]


def _glosses(doc: DocumentText, gloss: MentionSpan, name: MentionSpan) -> bool:
    if is_initials(gloss, name) or is_initials(name, gloss):
        return True
    if gloss.key in name.key and doc.before(gloss.start, 1) in ('"', "“", "「"):
        return True  # a contract's term: Vega Freight, Inc. ("Vega")
    if has_han(name.form) == has_han(gloss.form):
        return False
    ours, theirs = (parse_name(x.form, "zh") for x in (name, gloss))
    return not territory(ours) or bool(match(ours, theirs))  # 英国（Harbour Hotel） lost its name
