"""What two sides have in common and where they differ, as a colleague would say it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.cluster.explanation import Weighing
from namesakes.cluster.feature_table import FEATURES
from namesakes.entities.names import one_line
from namesakes.project.explain_short import listed, shared_names
from namesakes.project.results import Results, Row, mention_rows
from namesakes.project.texts import stretches
from namesakes.resources.cedict import chinese_words
from namesakes.text.normalize import HAN_RUN, name_key
from namesakes.text.terms import background, terms

_FEW = 4  # names or words in a sentence
_SAMPLE = 100  # mentions of an entity, whose documents are read for other names
_REACH = 1500  # characters on each side of a mention, in which shared words are sought
_WORD = re.compile(r"[^\W\d_]{3,}")
_PRONOUNS = {"male": "him", "female": "her"}
# By feature, how two names match. The first that applies is said.
_MATCHES = {
    "other_script": "can be one name, in Chinese characters and in letters",
    "acronym": "can be an acronym and its long form",
    "initial": "match, with an initial for a first name",
    "omitted_words": "match, but one leaves words out",
}
# By feature, what is said if it counts clearly against.
_DIFFERENCES = {
    "other_gender": "One is a man and the other a woman.",
    "other_country": "They belong to different countries.",
    "other_region": "They belong to different regions.",
    "other_kind": "They seem to be different kinds of thing.",
    "told_apart": "A document tells them apart.",
    "side_by_side": "A document names them side by side, as two.",
    "other_link": "They fit different entries of the knowledge base.",
}
_CLEARLY = 0.5  # in log-odds


def likeness(
    results: Results, mentions: Sequence[Row], sides: Sequence[pa.Table], weighing: Weighing | None
) -> Iterator[str]:
    """Sentences about two mentions. `sides` has the chains that stand for each."""
    weights = {id: weighing.evidence.get(it.label, 0) for id, it in FEATURES.items() if weighing}
    names = [one_line(mention["text"]) for mention in mentions]
    if weighing:
        yield _names(
            [_as_written(*pair) for pair in zip(weighing.names, sides, strict=True)], weights
        )
    yield from _called(sides, results.entity(mentions[0]["entity"]).kind)
    joined = mentions[0]["entity"] == mentions[1]["entity"]
    rows = ([m] if joined else mention_rows(results.store, m["entity"], _SAMPLE) for m in mentions)
    ties, others = _shared(sides, "qualifiers"), shared_names(results, *rows)
    if ties:
        yield f"Both give a tie to {listed(ties)}."
    if further := [name for name in others if name not in ties]:
        yield f"Both mention {listed(further)}."
    elif not (ties or others):
        yield "Their documents have no other name in common."
    spans = [(m["doc"], m["start"] - _REACH, m["end"] + _REACH) for m in mentions]
    texts, said = (
        stretches(results.store, spans),
        [*names, *ties, *others, *_shared(sides, "roles")],
    )
    yield from _wording(texts, set(terms(" ".join(said))), joined)
    yield from (sentence for id, sentence in _DIFFERENCES.items() if weights.get(id, 0) < -_CLEARLY)


def _quoted(words: Sequence[str]) -> str:
    return listed([f"“{word}”" for word in words])


def _values(side: pa.Table, column: str) -> dict[str, str]:
    """By their keys, the commonest first."""
    counts = Counter(map(one_line, pc.list_flatten(side[column]).to_pylist()))
    found: dict[str, str] = {}
    for value, _ in counts.most_common():
        found.setdefault(name_key(value), value)
    return found


def _shared(sides: Sequence[pa.Table], column: str) -> list[str]:
    ours, theirs = (_values(side, column) for side in sides)
    return [value for key, value in ours.items() if key in theirs][:_FEW]


def _as_written(form: str, side: pa.Table) -> str:
    return _values(side, "names").get(name_key(form), form)


def _names(names: Sequence[str], weights: dict[str, float]) -> str:
    if name_key(names[0]) == name_key(names[1]):
        return f"Both have the name “{names[0]}”."
    hows = (how for id, how in _MATCHES.items() if weights[id])
    return f"{_quoted(names)} {next(hows, 'can be forms of one name')}."


def _called(sides: Sequence[pa.Table], kind: str) -> Iterator[str]:
    if roles := _shared(sides, "roles"):
        genders = {gender for side in sides for gender in side["gender"].to_pylist() if gender}
        pronoun = _PRONOUNS[genders.pop()] if len(genders) == 1 else "this person"
        yield f"Both call {pronoun if kind == 'person' else 'it'} {_quoted(roles)}."
        return
    ours, theirs = (list(_values(side, "roles").values())[:2] for side in sides)
    if ours and theirs:
        yield f"One is called {_quoted(ours)}, and the other {_quoted(theirs)}."


def _wording(texts: Sequence[str], said: set[int], joined: bool) -> Iterator[str]:
    """The words that two passages share, and if they were kept apart, those of each alone."""
    ours, theirs = (set(terms(text)) - said for text in texts)
    if words := _rarest(texts[0], ours & theirs):
        yield f"Both use the word{'s' * (len(words) > 1)} {_quoted(words)}."
    own = [] if joined else list(map(_rarest, texts, (ours - theirs, theirs - ours)))
    if own and all(own):
        yield f"One passage has {_quoted(own[0])}, and the other {_quoted(own[1])}."


def _rarest(text: str, wanted: set[int]) -> list[str]:
    """A few words of a text that give these terms."""
    found: dict[int, str] = {}
    for word in [*_WORD.findall(HAN_RUN.sub(" ", text)), *chinese_words(text)]:
        if term := next((term for term in terms(word) if term in wanted), None):
            found.setdefault(term, word)
    rarest = (-background().weights(list(found))).argsort(kind="stable")
    words = list(found.values())
    return list(dict.fromkeys(words[at] for at in rarest))[:_FEW]
