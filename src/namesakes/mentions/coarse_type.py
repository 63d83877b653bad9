"""The coarse type of a name: from its spelling and prior, the tagger's label and its context.

Evidence is in nats, so that it adds up.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import exp, log

from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.span import MentionSpan
from namesakes.names.chinese_endings import ending_kind
from namesakes.records import KINDS, Kind
from namesakes.resources.lexicon import head_word, is_given_name, kind_odds, lower_share, name_prior
from namesakes.resources.spacy_models import SHIPPED
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import singular
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, is_acronym, tokens

_TAGGER_TRUST = {"en": 2.2, "zh": 2.5}
_OTHER_TAGGER_TRUST = 3.0
_BASE = (0, 0.3, 0, 0, -0.7, -0.3, -1.5)  # how news differs from Wikipedia, by kind
_SPELLING_TRUST, _WEAK_SPELLING_TRUST = 0.8, 0.4  # weak: one word, or another language
_PRIOR_TRUST = (1.3, 2.2, 3.0, 3.8)  # by level
_HEAD_TRUST = 2.0
_LEAD = log(5)  # by which a kind must beat the next
_SPORT_WORDS = 3
_PERSON, _ORGANIZATION, _LOCATION = map(KINDS.index, ("person", "organization", "location"))
_CUE_WORD = re.compile(r"'?\w+|\S")
_SCORE_AFTER, _SCORE_BEFORE = re.compile(r" \d{1,3} ?[-–:] ?\d"), re.compile(r"\d ?[-–:] ?\d+ $")


def score(doc: DocumentText, names: Sequence[MentionSpan]) -> None:
    """Set each name's `prior`, and its `scores` from the tagger's label and its context."""
    for name in names:
        personal = name.label == "person"
        name.prior = _prior(name.form, name.words, name.legal_form, doc.lang, personal)
    towns = {name for name in names if name.prior[_LOCATION] == max(name.prior)}
    sport = bool(towns) and _is_about_sport(doc)
    trust = _TAGGER_TRUST.get(doc.lang, _OTHER_TAGGER_TRUST)
    for name in names:
        prior = name_prior("".join(name.words))
        place = prior and prior.kind == "location" and prior.level > 1
        # The tagger takes the town of "the Leeds bakery" for a firm.
        if (kind := name.label) and not (place and kind == "organization" and not sport):
            name.scores[kind] += trust
        before, after = doc.before(name.start, 16), doc.after(name.end, 20)
        if before.endswith(("《", "〈")):
            name.scores["organization" if name.form[-1] in "报報" else "work"] += 5
        previous = before[-1:] if doc.lang == "zh" else "".join(before.split()[-1:]).lower()
        following = "".join(after.split()[:1]).rstrip(".,:")
        single = len(name.words) == 1 and not place and not name.titled
        if single and _stands_as_firm(name, before, after):
            name.scores["organization"] += 4 if name.label == "person" else 6
        elif name.region or previous in words("locatives", doc.lang):
            name.scores["location"] += 1.5
            name.placed = True
        if following in words("speech_verbs") and previous != "the":
            name.scores["person"] += 0.7
        if previous == "the" and after[:2] not in (" f", "'s"):
            name.scores["person"] -= 1.5
        if sport and not name.placed and name in towns:
            _score_as_team(name, before, after, previous)


def _stands_as_firm(name: MentionSpan, before: str, after: str) -> bool:
    """Whether a name of one word, whose spelling says little, is used as a firm's."""
    leading, trailing = before.lower().split(), _CUE_WORD.findall(after.lower())
    cues = table("firm_cues")
    sides = [cues.get(" ".join(trailing[:size])) for size in (1, 2, 3)]
    return "after" in sides or "before" in map(cues.get, (" ".join(leading[-2:]), *leading[-1:]))


def _is_about_sport(doc: DocumentText) -> bool:
    opening = doc.text[:5000]
    terms = words("sport_words", doc.lang)
    written = opening if doc.lang == "zh" else set(tokens(opening))
    return sum(term in written for term in terms) >= _SPORT_WORDS


def _score_as_team(name: MentionSpan, before: str, after: str, previous: str) -> None:
    """Move a town's scores to organization: in sport, its name mostly stands for its team."""
    if len(name.words) > 1 and name.words[-1] in table("title_heads"):
        return
    result = _SCORE_AFTER.match(after) or _SCORE_BEFORE.search(before)
    playing = result or previous in words("rivalry_words") or after.startswith("队")
    name.prior = (*name.prior[:_ORGANIZATION], max(name.prior), *name.prior[_ORGANIZATION + 1 :])
    name.scores["organization"] += (3 if playing else 0.5) + name.scores.pop("location", 0)


@lru_cache(maxsize=1 << 16)
def _prior(
    form: str, parts: tuple[str, ...], legal_form: str, lang: str, personal: bool
) -> tuple[float, ...]:
    """The score of each coarse type from the form. `personal`: the tagger says person."""
    if not parts:
        return _BASE
    telling = has_han(form) or (lang in SHIPPED and len(parts) > 1)
    trust = _SPELLING_TRUST if telling else _WEAK_SPELLING_TRUST
    prior = [base + trust * odds for base, odds in zip(_BASE, kind_odds(parts), strict=True)]
    known = name_prior("".join(parts))
    if known and known.kind and known.kind != "other":
        prior[KINDS.index(known.kind)] += _PRIOR_TRUST[known.level]
    if head := _head_kind(parts):
        prior[KINDS.index(head)] += _HEAD_TRUST * (1.5 if telling else 1)
    elif 1 < len(parts) < 4 and is_given_name(parts[0]):
        prior[_PERSON] += _HEAD_TRUST
    if legal_form and _is_surely_legal(form):
        prior[_ORGANIZATION] += 20  # many a firm bears its founder's name
    elif legal_form and (len(legal_form) > 2 or not personal):
        prior[_ORGANIZATION] += 6
    elif is_acronym(form) and len(form) <= 5:
        prior[_ORGANIZATION] += 1.5
    if parts[0] in words("party_words"):
        prior[_ORGANIZATION] += 4
    return tuple(prior)


def _is_surely_legal(form: str) -> bool:
    """Whether a legal form is written as no surname or word is: "GmbH", "Inc.", but not "Spa"."""
    last = form.split()[-1].removesuffix(".")
    abbreviated = last.lower() in words("abbreviations") or "." in last
    return abbreviated or not (last.istitle() or form.isupper())


def _head_kind(parts: tuple[str, ...]) -> str | None:
    if has_han("".join(parts)):
        return ending_kind(parts[-1])
    head = head_word(parts)
    kind = table("heads").get(head) or table("title_heads").get(head)
    if kind or len(parts) < 2:
        return kind
    goods = head != singular(head) and lower_share(head) > 0.7 and noun_kind(head) != "location"
    branded = len(parts) == 2 and not is_given_name(parts[0])  # "Quarn Textiles"
    trade = head in words("trade_words") or (goods and branded)
    return "organization" if trade else table("title_openers").get(parts[0])


def _scores(names: Sequence[MentionSpan]) -> list[float]:
    """The score of each coarse type for a chain's names, fullest first. Repeats count less."""
    scores, damping = list(names[0].prior), len(names) ** 0.6
    for name in names:
        for kind, weight in name.scores.items():
            scores[KINDS.index(kind)] += weight / damping
    return scores


def probabilities(names: Sequence[MentionSpan]) -> dict[Kind, float]:
    scores = _scores(names)
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return {kind: share / total for kind, share in zip(KINDS, odds, strict=True)}


def predict(names: Sequence[MentionSpan]) -> Kind | None:
    """A chain's coarse type. Later stages trust it, so a narrow margin gives None."""
    scores = _scores(names)
    rival, best = sorted(scores)[-2:]
    kind = KINDS[scores.index(best)]
    return kind if best - rival >= _LEAD and kind != "other" else None
