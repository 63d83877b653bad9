"""What the ranker knows of some equal names and a candidate for their antecedent."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from math import nan

from namesakes.mentions.antecedents import Candidate, Chain, initials
from namesakes.mentions.coarse_type import mean_kinds
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_part, is_short
from namesakes.mentions.titles import pronouns
from namesakes.names.parse import parse_name
from namesakes.resources.cedict import glosses
from namesakes.resources.countries import territory
from namesakes.resources.lexicon import is_given_name, lower_share, name_prior
from namesakes.resources.personal_names import word_use
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, is_acronym

_SAMPLE = 4  # mentions whose pronouns are read
_HABITS = "people", "strangers", "introduced"
_COURTESIES: dict[str | None, float] = {"sir": 0, "mr": 1, "miss": 2, "lady": 3, "mrs": 4}

Features = dict[str, float]


class Setting:
    """A document, as far as it bears on antecedents."""

    def __init__(self, doc: DocumentText, groups: Sequence[Chain]) -> None:
        self._doc = doc
        self._people = [group for group in groups if group[0].label == "person"]

    def features(
        self, part: Chain, group: Chain, candidates: Sequence[Candidate], namesakes: int
    ) -> list[Features]:
        """A row for each candidate. `part` is among the equal names of `group`."""
        if not candidates:
            return []
        own = _name_features(group, self._doc.lang) | {"namesakes": namesakes}
        personal = any(it.kinds[0] > 0.1 for it in (group[0], *(it.name for it in candidates)))
        own |= self._habits if personal else dict.fromkeys(_HABITS, nan)
        gender = self._gender(part) if personal else None
        places = _place_features(part, group, candidates)
        return [
            own
            | _spelling_features(group[0], candidate)
            | _chain_features(group, candidate)
            | {"same_gender": _agree(gender, gender and self._gender(candidate.chain))}
            | place
            for candidate, place in zip(candidates, places, strict=True)
        ]

    @cached_property
    def _habits(self) -> Features:
        """How many short names have no full one here: few in news, and many in a letter."""
        short = {name.pieces[-1:] for name, *_ in self._people if is_short(name, self._doc.lang)}
        full = [name for name, *_ in self._people if not is_short(name, self._doc.lang)]
        strangers = len(short - {(piece,) for name in full for piece in name.pieces})
        introduced = (len(short) - strangers + 1) / (len(short) + 1)
        return dict(zip(_HABITS, (len(full), strangers, introduced), strict=True))

    @cached_property
    def _starts(self) -> list[int]:
        return sorted(name.start for group in self._people for name in group)

    def _gender(self, names: Chain) -> str | None:
        """The gender that titles and given names show, or else all the pronouns."""
        genders = {name.gender for name in names if name.gender} or {
            gender for name in names[:_SAMPLE] for gender in pronouns(self._doc, name, self._starts)
        }
        return min(genders) if len(genders) == 1 else None


def _agree(ours: object, theirs: object) -> float:
    return float(ours == theirs) if ours and theirs else nan


def _offices(names: Chain) -> set[str]:
    """The last words of their titles and roles, without the courtesy titles."""
    stated = {it for name in names for it in (*name.titles, *name.roles)}
    heads = {it[-2:] if has_han(it) else it.rpartition(" ")[2] for it in stated}
    return {table("title_words").get(it, it) for it in heads - words("honorifics")}


def _name_features(group: Chain, lang: str) -> Features:
    name, kinds = group[0], mean_kinds(group)
    prior = name_prior("".join(name.words))
    return {
        **dict(zip(("person", "body", "place"), kinds, strict=False)),
        "pieces": len(name.pieces),
        "han": has_han(name.form),
        "short": is_short(name, lang),
        "acronym": is_acronym(name.form),
        "legal_form": bool(name.legal_form),
        "fame": prior.level if prior and prior.whole else -1,
        "known_person": float(prior.kind == "person") if prior else nan,
        "known_place": float(prior.kind == "location") if prior else nan,
        "rarity": sum(map(rarity, name.pieces)),
        "ordinary": bool(glosses(name.key)) if has_han(name.form) else lower_share(name.key),
        "given_name": is_given_name(name.key) or name.key in table("given_names"),
        "givenness": word_use(name.key).givenness,
        "placed": sum(it.placed for it in group) / len(group),
        "titled": bool(name.titles),
        "courtesy": _COURTESIES.get(name.courtesy, nan),
        "country": bool(territory(parse_name(name.form, lang))),
        "mentions": len(group),
    }


def _spelling_features(name: MentionSpan, candidate: Candidate) -> Features:
    """Which part of the fuller name the name is."""
    fuller = candidate.name
    ours, theirs = name.pieces, fuller.pieces
    dropped = [word for word in fuller.words if word not in name.words]
    if has_han(fuller.form):
        dropped = [fuller.key.replace(name.key, "")]
    prior = name_prior("".join(fuller.words))
    return {
        "match": candidate.match,
        "part": is_part(name, fuller),
        "unbroken": name.key in fuller.key,
        "same_first": ours[0] == theirs[0],
        "same_last": ours[-1] == theirs[-1],
        "initials": is_acronym(name.form) and name.key in initials(fuller),
        "dropped": len(theirs) - len(ours),
        "dropped_trade": _generic("trade_words", dropped),
        "dropped_place": _generic("place_words", dropped),
        "dropped_ordinary": min(map(lower_share, dropped), default=nan),
        "dropped_number": any(
            not word.isalpha() or word in table("generations") for word in dropped
        ),
        "small_words": not words("particles", "en").isdisjoint(dropped),
        "fuller_lower_case": fuller.form.rpartition(" ")[2].islower()
        + 2 * fuller.form[0].islower(),
        "fuller_legal_form": bool(fuller.legal_form),
        "fuller_fame": prior.level if prior and prior.whole else -1,
        "fuller_female": word_use(theirs[0]).female,
        "first_surname": word_use(ours[-1]).second_surname,
        "fuller_given_name": is_given_name(theirs[0]) or theirs[0] in table("given_names"),
    }


def _generic(listed: str, dropped: Sequence[str]) -> float:
    """The share of the dropped words that are in a list, or are Chinese endings such as 公司."""
    generic = words(listed), words("generic_endings", "zh")
    return sum(word in generic[0] or word in generic[1] for word in dropped) / max(len(dropped), 1)


def _chain_features(group: Chain, candidate: Candidate) -> Features:
    chain = candidate.chain
    kinds, ours, theirs = mean_kinds(chain), _offices(group), _offices(chain)
    courtesy = next((name.courtesy for name in chain if name.courtesy), None)
    return {
        **dict(zip(("its_person", "its_body", "its_place"), kinds, strict=False)),
        "same_kind": sum(map(float.__mul__, mean_kinds(group), kinds)),
        "its_mentions": len(chain),
        "its_woman": any(name.gender == "female" for name in chain),
        "its_relative": any(name.relative for name in chain),
        "its_titled": sum(bool(name.titles) for name in chain) / len(chain),
        "its_office": bool(theirs),
        "same_office": float(not ours.isdisjoint(theirs)) if ours else nan,
        "its_courtesy": _COURTESIES.get(courtesy, nan),
        "same_courtesy": _agree(group[0].courtesy, courtesy),
        "rank_and_wife": _are_rank_and_wife(group, chain) or _are_rank_and_wife(chain, group),
    }


def _are_rank_and_wife(ranked: Chain, other: Chain) -> bool:
    """Whether only a rank stands before the one, and Mrs. or Miss before the other."""
    has_rank = all(name.titles and not name.gender for name in ranked)
    return has_rank and any(name.courtesy in ("mrs", "miss") for name in other)


def _place_features(part: Chain, group: Chain, candidates: Sequence[Candidate]) -> list[Features]:
    """Where the names stand to each candidate's, and how that compares with its rivals."""
    ours = sorted(name.start for name in part)
    every = sorted(name.start for name in group)
    starts = [sorted(name.start for name in candidate.chain) for candidate in candidates]
    since = [_since(ours[0], theirs) for theirs in starts]
    nearest = min((distance for distance in since if distance > 0), default=nan)
    return [
        {
            "rivals": len(candidates) - 1,
            "since": distance,
            "until": theirs[0] - ours[0] if theirs[0] > ours[0] else nan,
            "closest": min(abs(at - _nearest(at, theirs)) for at in ours),
            "last_named": distance == nearest,
            "first_named": theirs[0] == min(other[0] for other in starts),
            "mention_share": len(theirs) / sum(map(len, starts)),
            "uses_before": bisect_left(every, theirs[0]),
            "start": ours[0],
            "its_start": theirs[0],
        }
        for theirs, distance in zip(starts, since, strict=True)
    ]


def _since(at: int, starts: Sequence[int]) -> float:
    """How far back the last of these places is."""
    index = bisect_left(starts, at)
    return at - starts[index - 1] if index else nan


def _nearest(at: int, starts: Sequence[int]) -> int:
    index = bisect_left(starts, at)
    return min(starts[max(0, index - 1) : index + 1], key=lambda start: abs(start - at))
