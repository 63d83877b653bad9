"""Similarity to a document's low-ambiguity links: the entries that a first pass is sure of."""

from math import log, nan

import numpy as np

from namesakes._util.ragged import Ints, Mask, Ragged
from namesakes.link.candidate_set import CandidateSet, Features
from namesakes.link.entry_cache import Dossiers
from namesakes.link.queries import share
from namesakes.link.vectors import Floats, dots, total_idf, unit

SURE = 0.8  # the first pass's probability that makes a link low-ambiguity
CONTESTED = ("direct_links", "shared_links", "linked_topic", "names_linked", "linked_terms")


def similarities(found: CandidateSet, documents: Ints, dossiers: Dossiers) -> Features:
    """How each candidate fits them. Its own chain's first guess is left out.

    The contests are ranked by the first pass, and `documents` has each query's document.
    """
    document, entry, count = documents[found.query], dossiers.places(found.row), documents[-1] + 1
    winners = found.starts[found.features["first_pass"][found.starts] > log(SURE / (1 - SURE))]
    sure = Ragged.of_sets(document[winners], entry[winners], count)
    sure_documents, sure_entries = sure.owners, sure.items.astype(np.int64)
    guess = entry[found.starts][found.contest]
    guess_is_sure = np.isin(document << 32 | guess, sure_documents << 32 | sure_entries)
    others = sure.sizes[document] - guess_is_sure

    def held(wanted: Ragged, by_entry: Ragged) -> Ragged:
        """The wanted items that are in the sets of the document's other sure entries."""
        pooled = by_entry.take(sure_entries)
        in_any, in_several = (pooled.union_by(sure_documents, count, x) for x in (False, True))
        shared = wanted.intersection(in_any, document)
        own = shared.where(guess_is_sure[shared.owners]).intersection(by_entry, guess)
        return shared - own.difference(in_several, document)

    topics = np.zeros((count, dossiers.topic.shape[1]), np.float32)
    np.add.at(topics, sure_documents, dossiers.topic[sure_entries])
    topic = unit(topics[document] - dossiers.topic[guess] * guess_is_sure[:, None])
    around, text = dossiers.neighbourhood.take(entry), dossiers.text.take(entry)
    title = dossiers.full_title.take(entry)
    each_row = Ragged.of_sizes(np.ones_like(dossiers.rows), dossiers.rows.astype(np.uint32))
    linked, readable = around.sizes > 0, text.sizes > 0
    compared: dict[str, tuple[Mask | bool, Floats | Ints]] = {
        "direct_links": (linked, held(around, each_row).difference(each_row, entry).sizes),
        "shared_links": (linked, held(around, dossiers.neighbourhood).sizes / (around.sizes + 5)),
        "linked_topic": (True, dots(topic, dossiers.topic[entry])),
        "names_linked": (readable, total_idf(held(text, dossiers.full_title))),
        "linked_terms": (
            readable,
            total_idf(held(text, dossiers.text)) / (dossiers.weight[entry] + 20),
        ),
        "named_by_linked": (True, share(held(title, dossiers.text).sizes, title.sizes)),
    }
    return {"sure_links": np.minimum(others, 20)} | {
        name: np.where(known & (others > 0), values, nan)
        for name, (known, values) in compared.items()
    }
