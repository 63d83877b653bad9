"""Errors of the read half as lines of text, the largest first.

Nothing of the unread half is shown but the number of its mentions in a wrong merge. Unlabelled
mentions are not shown either, as they may name its people.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from accuracy_halves import IsRead

from namesakes.evaluate.scoring import Pair

MOST_NAMES, MOST_PARTS = 5, 6
CONTEXT = 30  # characters on each side

Errors = dict[str, list[str]]  # by heading


def grouped(pairs: Iterable[Pair], key: Callable[[Pair], Hashable]) -> dict[Hashable, list[Pair]]:
    """The pairs by key, the largest group first."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[key(pair)].append(pair)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1])))


def _text(pair: Pair) -> str:
    """The labelled name, and the found one too if that runs beyond it: Emma [Pray, Emma]."""
    span = pair.gold or pair.system
    text = pair.source.document.text[span.start : span.end]
    if pair.system and pair.system.text not in text:
        text += f" [{pair.system.text}]"
    return " ".join(text.split())


def _place(pair: Pair) -> str:
    return f"{pair.source.document.id}:{(pair.gold or pair.system).start}"


def _names(pairs: Sequence[Pair]) -> str:
    """Their commonest names, with counts, and the document and offset of one of them."""
    names = [f"{name} ×{len(its)}" for name, its in grouped(pairs, _text).items()]
    more = ["…"] if len(names) > MOST_NAMES else []
    return f"{'; '.join(names[:MOST_NAMES] + more)} (at {_place(pairs[0])})"


def _entry(heading: str, parts: list[str]) -> str:
    more = [f"and {len(parts) - MOST_PARTS} more"] if len(parts) > MOST_PARTS else []
    return "\n    ".join([heading, *parts[:MOST_PARTS], *more])


def _largest_first(entries: Iterable[tuple[float, str]]) -> list[str]:
    return [text for _, text in sorted(entries, key=lambda entry: -entry[0])]


def _merges(pairs: Sequence[Pair], is_read: IsRead) -> Iterable[tuple[float, str]]:
    """Each entity that holds several identities, with the B³ precision that read mentions lose."""
    found = (pair for pair in pairs if pair.gold and pair.system)
    for members in grouped(found, lambda pair: pair.system.entity).values():
        sizes = Counter(pair.gold.entity for pair in members)
        shown = grouped(filter(is_read, members), lambda pair: pair.gold.entity)
        if shown and len(sizes) > 1:
            cost = sum(len(its) * (1 - sizes[who] / len(members)) for who, its in shown.items())
            hidden = sum(size for who, size in sizes.items() if who not in shown)
            heading = f"merged with others in the unread half ×{hidden}" if hidden else "merged"
            parts = [f"{len(its)} of {who}: {_names(its)}" for who, its in shown.items()]
            yield cost, _entry(heading, parts)


def _splits(read: Sequence[Pair]) -> Iterable[tuple[float, str]]:
    """Each identity that is not all in one entity, with its mentions outside the largest."""
    for who, its in grouped((p for p in read if p.gold), lambda pair: pair.gold.entity).items():
        entities = grouped(its, lambda pair: pair.system and pair.system.entity)
        together = max((len(part) for entity, part in entities.items() if entity), default=0)
        if together < len(its):
            parts = [
                f"{len(part)} {'in one entity' if entity else 'not found'}: {_names(part)}"
                for entity, part in entities.items()
            ]
            yield len(its) - together, _entry(f"{who}: {together} of {len(its)} together", parts)


def cluster_errors(pairs: Sequence[Pair], is_read: IsRead) -> Errors:
    return {
        "Merged": _largest_first(_merges(pairs, is_read)),
        "Split or missed": _largest_first(_splits(list(filter(is_read, pairs)))),
    }


def in_context(pairs: Iterable[Pair], describe: Callable[[Pair], str] = lambda _: "") -> list[str]:
    """A line for each name and description, with its count and one passage."""
    lines = []
    for (name, description), its in grouped(pairs, lambda p: (_text(p), describe(p))).items():
        span, text = its[0].gold or its[0].system, its[0].source.document.text
        passage = " ".join(text[max(span.start - CONTEXT, 0) : span.end + CONTEXT].split())
        lines.append(f"{name} ×{len(its)}{description} (at {_place(its[0])}: {passage})")
    return lines


def link_errors(pairs: Sequence[Pair], is_read: IsRead) -> Errors:
    def links(pair: Pair) -> str:
        ours = pair.system.wikipedia or pair.system.kb or "NIL"
        return f": {ours}, not {pair.gold.kb or 'NIL'}"

    return {"Wrong links": in_context((p for p in pairs if is_read(p) and not p.is_right), links)}


def span_errors(pairs: Sequence[Pair], is_read: IsRead) -> Errors:
    """A name with a wrong boundary is in both lists."""
    read = list(filter(is_read, pairs))
    return {
        "Missed": in_context(pair for pair in read if not pair.system),
        "Found, but not labelled": in_context(pair for pair in read if not pair.gold),
    }
