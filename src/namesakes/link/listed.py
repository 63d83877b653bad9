"""Puts the links to the user's lists over those that chains have already."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from namesakes._util.ragged import Mask
from namesakes.kb.base import KnowledgeBase
from namesakes.link.linker import best_probabilities, replaced
from namesakes.lists.links import LIKELY, link_list


def over_links(
    chains: pa.Table, lists: Sequence[KnowledgeBase], links: pa.Table
) -> tuple[pa.Table, Mask]:
    """The links of the chains, and which of them have changed. The first list to claim one wins.

    A list claims a chain that is likely one of its rows, even if it cannot tell which.
    """
    changed = np.zeros(len(chains), bool)
    for kb in reversed(lists):
        found = link_list(chains, kb)
        better = best_probabilities(found) > best_probabilities(links)
        taken = (found["nil"].to_numpy() < LIKELY) | better & np.asarray(links["kb"].is_null())
        links, changed = replaced(links, found.select(links.column_names), taken), changed | taken
    return links, changed
