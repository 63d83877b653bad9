"""Matches a bare name, with no document around it, against entities or entries."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz

from namesakes.entity_types import type_entry
from namesakes.export.links import url_of
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.keys import id_key, name_key, spelling_key, unqualified
from namesakes.language.forms import core, fold, has_han, is_acronym, latin, tokens
from namesakes.language.rarity import rarity
from namesakes.project.results import Results
from namesakes.records import EntitySummary

MOST_CANDIDATES = 40
_COMMON_NAME = 14.5  # the greatest rarity of a name that many people bear
_UNLIKE = 50  # percent
_ADDRESS = re.compile(r"https?://[\w.]+\.wiki[pm]?\w+\.org/(?:wiki|entity)/([^#?]+).*")
_WHOLE_NAME = Source.TITLE | Source.ALIAS | Source.UNQUALIFIED | Source.DISAMBIGUATION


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
    identified: bool = False  # whether it was asked for by id


@dataclass(frozen=True, slots=True)
class Match:
    candidate: Candidate
    score: float  # 0 to 100
    sure: bool


class _Link(NamedTuple):
    kb: str
    wikipedia: str | None


def entity_candidates(results: Results, name: str) -> list[Candidate]:
    """Those with this id or name, then with these words, and failing that, with one of them."""
    by_id = list(results.summaries([name]).values())
    found = results.named(name, limit=MOST_CANDIDATES) + results.search(name, limit=10)
    for word in () if found else sorted(tokens(name), key=len, reverse=True)[:2]:
        found += results.search(word[:5], limit=20)
    return _distinct(_of_entity(e, e in by_id) for e in [*by_id, *found])


def entry_candidates(kbs: Sequence[KnowledgeBase], name: str) -> list[Candidate]:
    """Those with this id, then with this whole name, part of it, or its sound."""
    if address := _ADDRESS.fullmatch(name := name.strip()):
        name = unquote(address[1]).replace("_", " ")
    key, found = name_key(name), []
    for kb in kbs:
        by_id, named, alike = kb.lookup([id_key(name), key, spelling_key(key)])
        whole = [hit for hit in named[: 10 * MOST_CANDIDATES] if hit.sources & _WHOLE_NAME.value]
        tiers = [by_id, whole, named[:MOST_CANDIDATES], [] if whole else alike[:10]]
        ranked = [
            (tier, hit.row) for tier, hits in enumerate(tiers) for hit in hits if hit.row >= 0
        ]
        entries = kb.entries(row for _, row in ranked[: 2 * MOST_CANDIDATES])
        found += [(tier, entries[row]) for tier, row in ranked[: 2 * MOST_CANDIDATES]]
    best: dict[str, Entry] = {}
    for _, entry in sorted(found, key=lambda pair: pair[0]):
        best.setdefault(entry.id, entry)
    kept = list(best.values())[:MOST_CANDIDATES]
    return [_of_entry(e, name in (e.id, address and e.wikipedia)) for e in kept]


def matches(
    name: str, candidates: Sequence[Candidate], types: Sequence[str], context: Sequence[str]
) -> list[Match]:
    """The best first. At most one is sure: see `_is_sure`."""
    asked, clues = _plain(name), [clue for clue in map(fold, context) if clue]
    scored = []
    for candidate in candidates:
        if candidate.identified:
            return [Match(candidate, 100, sure=not types or _is_typed(candidate, types))]
        if not types or _is_typed(candidate, types):
            likeness = max(
                _likeness(asked, candidate.names), 0.9 * _likeness(asked, candidate.aliases)
            )
            borne_out = _share_found(clues, candidate)
            scored.append((round(likeness * (0.8 + 0.2 * borne_out), 1), borne_out, candidate))
    scored.sort(key=lambda found: -found[0])
    bearers = [c for _, _, c in scored if _bears(asked, c)]
    all_seen = len(candidates) < MOST_CANDIDATES or not _bears(asked, candidates[-1])
    return [
        Match(
            c, score, bearers == [c] and all_seen and share == 1 and _is_sure(name, c, bool(clues))
        )
        for score, share, c in scored
        if score >= _UNLIKE
    ]


def _is_sure(name: str, sole_bearer: Candidate, has_context: bool) -> bool:
    """It is a full name, and not one that strangers who are missing here may well have too."""
    if _plain(name) not in map(_plain, sole_bearer.names) or is_acronym(name):
        return False
    if sole_bearer.kind != "person" or has_context:
        return True
    words = tokens(name)
    if has_han(name):
        return len("".join(words)) > 3  # longer than a Chinese name, so a foreigner's full one
    return len(words) > 1 and sum(map(rarity, words)) > _COMMON_NAME


def _plain(name: str) -> str:
    return " ".join(core(tokens(name)))


def _bears(asked: str, candidate: Candidate) -> bool:
    return asked in map(_plain, [*candidate.names, *candidate.aliases])


def _is_typed(candidate: Candidate, types: Sequence[str]) -> bool:
    return not set(types).isdisjoint(candidate.types)


def _likeness(asked: str, names: Iterable[str]) -> float:
    """Only the very name gets 100."""
    plain = set(map(_plain, names))
    if asked in plain:
        return 100
    return 0.9 * max((fuzz.WRatio(latin(asked), latin(name)) for name in plain), default=0)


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
        identified=identified,
    )


def _of_entry(entry: Entry, identified: bool) -> Candidate:
    kind, types = type_entry(entry)
    kind = kind or "other"
    return Candidate(
        *(entry.id, entry.name, kind, list(dict.fromkeys([*types, kind])), entry.description),
        *(entry.text and entry.text[:500], url_of(_Link(entry.id, entry.wikipedia))),
        names=list(dict.fromkeys([entry.name, *entry.labels.values()])),
        aliases=[unqualified(entry.name), *entry.aliases[:50]],
        identified=identified,
    )
