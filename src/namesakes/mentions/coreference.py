"""Chains: one entity's names within a document. No later stage undoes one, so in doubt, split.

Equal names start together, with those that the text says are theirs. Then each group, the fullest
first, joins the antecedent that a ranker chooses among the earlier ones, or none.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from namesakes.mentions.antecedent_features import Features, Setting
from namesakes.mentions.antecedents import Candidate, Chain, ChainIndex
from namesakes.mentions.senses import equal_names
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_short
from namesakes.mentions.statements import statements
from namesakes.ml.trees import Forest
from namesakes.ml.weights import WEIGHTS, load_weights
from namesakes.text.document import DocumentText
from namesakes.text.normalize import is_acronym

# The least log odds of an antecedent that is taken: of a person's full name, and of any other.
# In doubt, the whole collection judges a short form better.
_LEAST_FOR_FULL_NAME, _LEAST = 0.85, 1.4

Choose = Callable[[Chain, Sequence[Candidate], Sequence[Features]], Chain | None]
"""Gives some names' antecedent, if any, from the candidates and the features of each."""


@cache
def _ranker() -> Forest:
    return Forest.from_arrays(load_weights(WEIGHTS / "antecedents.npz"), "ranker")


def likeliest(_: Chain, candidates: Sequence[Candidate], rows: Sequence[Features]) -> Chain | None:
    """The shipped ranker's choice."""
    odds = _ranker().log_odds(np.array([[*row.values()] for row in rows], np.float32))
    best = candidates[int(odds.argmax())]
    is_full_name = best.name.label == "person" and not rows[0]["short"]
    return best.chain if odds.max() >= (_LEAST_FOR_FULL_NAME if is_full_name else _LEAST) else None


def make_chains(
    doc: DocumentText, names: Sequence[MentionSpan], choose: Choose = likeliest
) -> list[Chain]:
    """Partition a document's names, which are in order. Each chain has its fullest form first."""
    groups = sorted(_groups(doc, names), key=_fullness)
    setting, index, chains = Setting(doc, groups), ChainIndex(doc.lang, groups), []
    for group in groups:
        candidates, namesakes = index.candidates(group)
        alone: Chain = []
        for part in _stretches(group, candidates):
            rows = setting.features(part, group, candidates, namesakes)
            chain = (choose(part, candidates, rows) if rows else None) or alone
            index.add(chain, part)
        if alone:
            chains.append(alone)
    return list(map(_given_first, chains))


def _groups(doc: DocumentText, names: Sequence[MentionSpan]) -> list[Chain]:
    """The names that are one entity's beyond doubt: equal, stated to be, or with one address."""
    pairs = list(statements(doc, names))
    known = set(names)
    placed = {name: name.antecedent for name in names if name.antecedent in known}
    groups = equal_names((name for name in names if name not in placed), doc.lang)
    groups += [[name] for name in placed]
    pairs += [(antecedent, name) for name, antecedent in placed.items() if antecedent]
    owners: dict[str, MentionSpan] = {}
    pairs += [(owners.setdefault(name.address, name), name) for name in names if name.address]
    return _joined(groups, pairs, doc.lang) if pairs else groups


def _joined(
    groups: list[Chain], pairs: Iterable[tuple[MentionSpan, MentionSpan]], lang: str
) -> list[Chain]:
    """The groups, with those of each pair as one. The first of a pair leads, unless it is short."""
    group_of = {name: group for group in groups for name in group}
    for pair in pairs:
        kept, moved = (group_of[name] for name in pair)
        if kept is not moved:
            if is_short(kept[0], lang) and not is_short(moved[0], lang):
                kept, moved = moved, kept
            kept += moved
            group_of.update(dict.fromkeys(moved, kept))
            moved.clear()
    return [group for group in groups if group]


def _fullness(group: Chain) -> tuple[bool, int, bool, int]:
    """A sort key that puts a name after those that it could be short for."""
    return is_acronym(group[0].form), -len(group[0].key), not group[0].titles, -len(group)


def _stretches(group: Chain, candidates: Sequence[Candidate]) -> Iterable[Chain]:
    """Equal names, parted by which of several candidates was last named before them."""
    if len(candidates) < 2 or any(name.key != group[0].key or name.address for name in group):
        return [group]
    named = sorted((name.start, at) for at, it in enumerate(candidates) for name in it.chain)
    parts = defaultdict(list)
    for name in group:
        parts[named[max(0, bisect_right(named, (name.start, 0)) - 1)][1]].append(name)
    return parts.values()


def _given_first(names: Chain) -> Chain:
    """The chain with a given full name first, unless its fullest only adds middle names."""
    if names[0].reported or len(names) == 1:
        return names
    lead = next((name for name in names if name.reported and len(name.stems) > 1), None)
    if not lead or is_acronym(lead.form):
        return names
    if (lead.stems[0], lead.stems[-1]) == (names[0].stems[0], names[0].stems[-1]):
        return names
    return [lead, *(name for name in names if name is not lead)]
