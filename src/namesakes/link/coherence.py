"""Similarity to a document's low-ambiguity links: the entries that a first pass is sure of."""

from math import log, nan

import numpy as np

from namesakes.link.candidate_set import CandidateSet, Features
from namesakes.link.entry_cache import Dossiers
from namesakes.link.queries import share
from namesakes.link.sets import Floats, Ints, Mask, Sets, dots, unit

SURE = 0.8  # the first pass's probability that makes a link low-ambiguity
CONTESTED = ("direct_links", "shared_links", "linked_topic", "names_linked", "linked_terms")


def similarities(found: CandidateSet, documents: Ints, dossiers: Dossiers) -> Features:
    """How each candidate fits them. Its own chain's first guess is left out.

    The contests are ranked by the first pass, and `documents` has each query's document.
    """
    document, entry, count = documents[found.query], dossiers.places(found.row), documents[-1] + 1
    winners = found.starts[found.features["first_pass"][found.starts] > log(SURE / (1 - SURE))]
    sure = Sets.of(document[winners], entry[winners], count)
    sure_documents, sure_entries = (part.astype(np.int64) for part in sure.flat())
    guess = entry[found.starts][found.contest]
    each_entry = Sets.in_turn(
        np.arange(len(dossiers.rows), dtype=np.uint32), np.ones_like(dossiers.rows)
    )
    guess_is_sure = (each_entry[guess] & sure[document]).sizes > 0
    others = sure.sizes[document] - guess_is_sure

    def held(wanted: Sets, by_entry: Sets) -> Sets:
        """What the sets of the other sure entries hold of the wanted items."""
        pooled = by_entry[sure_entries]
        shared = wanted & pooled.united(sure_documents, count)[document]
        own = shared & by_entry[guess].only(guess_is_sure)
        return shared - (own - pooled.united(sure_documents, count, repeats=True)[document])

    topics = np.zeros((count, dossiers.topic.shape[1]), np.float32)
    np.add.at(topics, sure_documents, dossiers.topic[sure_entries])
    topic = unit(topics[document] - dossiers.topic[guess] * guess_is_sure[:, None])
    around, text = dossiers.neighbourhood[entry], dossiers.text[entry]
    title = dossiers.full_title[entry]
    each_row = Sets.in_turn(dossiers.rows.astype(np.uint32), each_entry.sizes)
    linked, readable = around.sizes > 0, text.sizes > 0
    compared: dict[str, tuple[Mask | bool, Floats | Ints]] = {
        "direct_links": (linked, (held(around, each_row) - each_row[entry]).sizes),
        "shared_links": (linked, held(around, dossiers.neighbourhood).sizes / (around.sizes + 5)),
        "linked_topic": (True, dots(topic, dossiers.topic[entry])),
        "names_linked": (readable, held(text, dossiers.full_title).weights()),
        "linked_terms": (
            readable,
            held(text, dossiers.text).weights() / (dossiers.weight[entry] + 20),
        ),
        "named_by_linked": (True, share(held(title, dossiers.text).sizes, title.sizes)),
    }
    return {"sure_links": np.minimum(others, 20)} | {
        name: np.where(known & (others > 0), values, nan)
        for name, (known, values) in compared.items()
    }
