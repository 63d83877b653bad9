"""Matches a bare name, with no document around it, against entities or entries."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz

from namesakes.entity_types import type_entry
from namesakes.export.links import url_of
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.keys import id_key, spelling_key, unqualified
from namesakes.link.candidates import KNOWN_AS
from namesakes.names.matcher import bare_name, match_probability
from namesakes.project.results import Results
from namesakes.project.search import similar
from namesakes.records import EntitySummary
from namesakes.resources.rarity import COMMON_NAME, rarity
from namesakes.text.normalize import core, fold, has_han, is_acronym, latin, name_key, tokens

MOST_CANDIDATES = 40
_COMMON_WORD = 10  # the greatest rarity of each word of a name such as "Ministry of Finance"
_USUAL = 0.75
_UNLIKE = 50  # percent
_ADDRESS = re.compile(r"https?://[\w.]+\.wiki[pm]?\w+\.org/(?:wiki|entity)/([^#?]+).*")


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entity of the project, or an entry of a knowledge base."""

    id: str
    name: str
    kind: str
    types: list[str]
    description: str | None
    text: str | None  # a quotation, or the opening of an article
    url: str | None
    names: list[str]  # its full names
    aliases: list[str]
    linked: bool  # whether a knowledge base has it
    usage: float | None  # its share of the links with the name asked, if links are known
    identified: bool  # whether it was asked for by id


@dataclass(frozen=True, slots=True)
class Match:
    candidate: Candidate
    score: float  # 0 to 100
    sure: bool


class _Link(NamedTuple):
    kb: str
    wikipedia: str | None


def entity_candidates(results: Results, name: str) -> list[Candidate]:
    """Those with this id or name, then with these words or another form, or else with one word."""
    by_id = list(results.summaries([name]).values())
    found = results.named(name, limit=MOST_CANDIDATES) + results.search(name, limit=10)
    found += results.at_ranks(similar(results, name)[:10])
    for word in () if found else sorted(tokens(name), key=len, reverse=True)[:2]:
        found += results.search(word[:5], limit=20)
    return _distinct(_of_entity(e, e in by_id) for e in [*by_id, *found])


def entry_candidates(kbs: Sequence[KnowledgeBase], name: str) -> list[Candidate]:
    """Those with this id, then with this whole name, part of it, or its sound."""
    if address := _ADDRESS.fullmatch(name := name.strip()):
        name = unquote(address[1]).replace("_", " ")
    best: dict[str, tuple[Entry, float]] = {}
    for _, entry, usage in sorted(
        (f for kb in kbs for f in _looked_up(kb, name)), key=itemgetter(0)
    ):
        best.setdefault(entry.id, (entry, usage))
    return [
        _of_entry(entry, usage, identified=name in (entry.id, address and entry.wikipedia))
        for entry, usage in islice(best.values(), MOST_CANDIDATES)
    ]


def _looked_up(kb: KnowledgeBase, name: str) -> list[tuple[int, Entry, float]]:
    """Each entry with its tier, and its share of the links that read as this name."""
    key = name_key(name)
    keys = id_key(name), key, name_key(_plain(name)), spelling_key(key)
    by_id, named, shortened, alike = kb.lookup(keys)
    links = sum(hit.anchors for hit in named) + 1
    usage = {hit.row: hit.anchors / links for hit in named if hit.anchors}
    whole = [hit for hit in named if hit.sources & KNOWN_AS.value and hit.row >= 0]
    tiers = enumerate([by_id, whole, named, shortened, [] if whole else alike[:10]])
    ranked = [(tier, h.row) for tier, hits in tiers for h in hits[:MOST_CANDIDATES] if h.row >= 0]
    entries = kb.entries(row for _, row in ranked)
    return [(tier, entries[row], usage.get(row, 0)) for tier, row in ranked]


def matches(
    name: str, candidates: Sequence[Candidate], types: Sequence[str], context: Sequence[str]
) -> list[Match]:
    """The best first. Only the sole bearer of a name can be sure, and only with all its context."""
    asked, clues = _plain(name), [clue for clue in map(fold, context) if clue]
    typed = [c for c in candidates if not types or not set(types).isdisjoint([c.kind, *c.types])]
    if identified := [Match(c, 100, sure=True) for c in typed if c.identified]:
        return identified[:1]
    bearers = [c for c in candidates if c.usage or asked in map(_plain, [*c.names, *c.aliases])]
    sole = [c for c in bearers if c in typed] if len(bearers) < MOST_CANDIDATES // 2 else []
    found = []
    for candidate in typed:
        likeness = max(
            _likeness(name, candidate.names, candidate.kind),
            0.9 * _likeness(name, candidate.aliases, candidate.kind),
        )
        if candidate.usage is not None:
            likeness = 0.8 * max(likeness, 90 * bool(candidate.usage)) + 20 * candidate.usage
        borne_out = _share_found(clues, candidate)
        sure = sole == [candidate] and borne_out == 1 and _is_full_name(name, candidate)
        sure = sure and (bool(clues) or _is_distinctive(name, candidate))
        found.append(Match(candidate, round(likeness * (0.8 + 0.2 * borne_out), 1), sure))
    return sorted((match for match in found if match.score >= _UNLIKE), key=lambda m: -m.score)


def _is_full_name(name: str, bearer: Candidate) -> bool:
    """A firm's legal form may be left out on one side. "Acme Ltd" is not "Acme Inc"."""
    own = set(map(fold, bearer.names))
    may_differ = bearer.kind == "organization" and bearer.usage != 0  # unless no link reads so
    if may_differ and (_plain(name) in own or fold(name) in map(_plain, own)):
        return not is_acronym(name)
    return fold(name) in own and not is_acronym(name)


def _is_distinctive(name: str, bearer: Candidate) -> bool:
    """Whether strangers, who are missing here, are unlikely to have it too."""
    words = tokens(name)
    is_bare = len(words) == 1 or bearer.kind == "other"
    if is_bare and bearer.usage is not None:  # "Tide" may be a title, and seldom mean that page
        return bearer.usage >= _USUAL and bearer.kind != "person"
    if bearer.kind == "person":
        if has_han(name):
            return len("".join(words)) > 3  # longer than a Chinese name, so a foreigner's full one
        return len(words) > 1 and sum(map(rarity, words)) > COMMON_NAME
    return bearer.linked or has_han(name) or any(rarity(word) > _COMMON_WORD for word in words)


def _plain(name: str) -> str:
    return " ".join(core(tokens(name)))


def _likeness(asked: str, names: Sequence[str], kind: str) -> float:
    """Only the very name gets 100. Its other forms come before names that only look like it."""
    plain, own = set(map(_plain, names)), _plain(asked)
    if own in plain:
        return 100
    name = bare_name(asked[:200])
    probability = max((match_probability(name, bare_name(x), kind) for x in names), default=0)
    alike = max((fuzz.WRatio(latin(own), latin(other)) for other in plain), default=0)
    return max(90 * probability, 0.7 * alike)


def _share_found(clues: Sequence[str], candidate: Candidate) -> float:
    said = [candidate.name, candidate.description or "", candidate.text or "", *candidate.types]
    text = f" {fold(' '.join(said))} "
    found = [(clue if has_han(clue) else f" {clue} ") in text for clue in clues]
    return sum(found) / len(found) if found else 1


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    return list({candidate.id: candidate for candidate in candidates}.values())


def _of_entity(entity: EntitySummary, identified: bool) -> Candidate:
    return Candidate(
        *(entity.id, entity.name, entity.kind, list(entity.types), entity.description),
        *(entity.quotation, url_of(entity), [entity.name, *entity.names.values()]),
        aliases=[*entity.aliases[:50], *filter(None, [entity.kb and unqualified(entity.name)])],
        linked=entity.kb is not None,
        usage=None,
        identified=identified,
    )


def _of_entry(entry: Entry, usage: float, identified: bool) -> Candidate:
    kind, types = type_entry(entry)
    kind = kind or "other"
    return Candidate(
        *(entry.id, entry.name, kind, list(dict.fromkeys([*types, kind])), entry.description),
        *(entry.text and entry.text[:500], url_of(_Link(entry.id, entry.wikipedia))),
        names=list(dict.fromkeys([entry.name, *entry.labels.values()])),
        aliases=[unqualified(entry.name), *entry.aliases[:50]],
        linked=True,
        usage=None if entry.inlinks is None else round(usage, 4),
        identified=identified,
    )
