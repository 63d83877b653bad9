"""The coarse type of a chain, from the finder's probabilities for its names."""

from collections.abc import Sequence

from namesakes.mentions.span import MentionSpan, likely_kind
from namesakes.records import Kind


def predict(names: Sequence[MentionSpan]) -> Kind | None:
    """Where the finder is in doubt, a title shows a person."""
    kind = likely_kind(mean_kinds(names))
    return "person" if not kind and any(name.title for name in names) else kind


def mean_kinds(names: Sequence[MentionSpan]) -> Sequence[float]:
    """The mean of the names' probabilities. A name of more words has more say."""
    if len(names) == 1:
        return names[0].kinds
    weights = [len(name.words) or 1 for name in names]
    columns = zip(*(name.kinds for name in names), strict=True)
    return [sum(map(float.__mul__, column, weights)) / sum(weights) for column in columns]
