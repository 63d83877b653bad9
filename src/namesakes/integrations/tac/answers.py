"""The answer file: a query's id, its entry's id or its NIL cluster, a type and a score."""

from collections.abc import Iterable, Iterator

from namesakes._util.printable import printable
from namesakes.integrations.tac.task import Task
from namesakes.kb.tac import KIND_OF_TYPE
from namesakes.records import Mention

_TYPES: dict[str, str] = {kind: type for type, kind in KIND_OF_TYPE.items()}
_UNKNOWN = "UKN"
_LEAST_SCORE = 0.0001  # a score lies above 0


def answer_lines(task: Task, mentions: Iterable[Mention]) -> Iterator[str]:
    """One for each query, in their order. A query with no mention is a NIL of its own."""
    found = {(mention.doc, (mention.start, mention.end)): mention for mention in mentions}
    clusters: dict[object, int] = {}
    for query in task.queries:
        mention = found.get((query.doc, task.spans[query.id]))
        if mention and mention.kb:
            id = printable("_".join(mention.kb.split()))
        else:
            number = clusters.setdefault(mention.entity if mention else query, len(clusters) + 1)
            id = f"NIL{number:04}"
        type = _TYPES.get(mention.types[-1], _UNKNOWN) if mention else _UNKNOWN
        score = max(mention.confidence if mention else 0, _LEAST_SCORE)
        yield f"{query.id}\t{id}\t{type}\t{score:.4f}\n"
