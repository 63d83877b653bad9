"""The sentence that is shown for an entity."""

import re
from typing import Any

from namesakes.entities.names import one_line
from namesakes.text.normalize import has_han

_SHORTEST_QUOTATION = 60  # bytes beside the name, which makes Chinese and English comparable
_SHORTEST_SENTENCE = 25
_HEADER = re.compile(r"\w@\w|-----|^(?:From|To|Cc|Bcc): ")  # of an e-mail
_ENDED = re.compile(r"""[.!?。！？]["'”’」]*$""")


def best_quotation(quotes: list[dict[str, Any]], name: str, roles: list[str]) -> str:
    """The sentence that best introduces the entity: its full name, its role, early in a text."""

    def faults(quote: dict[str, Any]) -> tuple[object, ...]:
        sentence = quote["quotation"]
        beside = len(sentence.encode()) - len(quote["text"].encode())
        is_short = beside < _SHORTEST_QUOTATION
        return (
            bool(_HEADER.search(sentence)),
            is_short and (beside < _SHORTEST_SENTENCE or not _ENDED.search(sentence)),  # a heading
            has_han(sentence) != has_han(name),
            name not in sentence,
            is_short,
            not any(role.lower() in sentence.lower() for role in roles),
            "…" in sentence,  # it was cut
            quote["start"],
        )

    return one_line((min(quotes, key=faults) if quotes[1:] else quotes[0])["quotation"])
