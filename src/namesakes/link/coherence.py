"""Similarity to a document's low-ambiguity links: the entries that a first pass is sure of."""

from math import log, nan

import numpy as np

from namesakes._util.ragged import Floats, Ints, Mask, Ragged
from namesakes.link.candidates import CandidateSet, Features
from namesakes.link.entry_cache import EntryTable
from namesakes.link.queries import share
from namesakes.text.terms import dots, total_idf, unit

SURE = 0.8  # the first pass's probability that makes a link low-ambiguity
WITH_MARGINS = ("direct_links", "shared_links", "linked_topic", "names_linked", "linked_terms")


def similarities(found: CandidateSet, documents: Ints, entries: EntryTable) -> Features:
    """Features of each candidate's similarity to the sure links of its document's other chains.

    Candidates are ranked by the first pass, and `documents` has each query's document.
    """
    document, entry, count = documents[found.query], entries.places(found.row), documents[-1] + 1
    winners = found.starts[found.features["first_pass"][found.starts] > log(SURE / (1 - SURE))]
    sure = Ragged.of_sets(document[winners], entry[winners], count)
    sure_documents, sure_entries = sure.owners, sure.items.astype(np.int64)
    guess = entry[found.starts][found.group]
    guess_is_sure = np.isin(document << 32 | guess, sure_documents << 32 | sure_entries)
    others = sure.sizes[document] - guess_is_sure

    def held(wanted: Ragged, by_entry: Ragged) -> Ragged:
        """The wanted items that are in the sets of the document's other sure entries."""
        pooled = by_entry.take(sure_entries)
        in_any, in_several = (pooled.union_by(sure_documents, count, x) for x in (False, True))
        shared = wanted.intersection(in_any, document)
        own = shared.where(guess_is_sure[shared.owners]).intersection(by_entry, guess)
        return shared - own.difference(in_several, document)

    topics = np.zeros((count, entries.topic.shape[1]), np.float32)
    np.add.at(topics, sure_documents, entries.topic[sure_entries])
    topic = unit(topics[document] - entries.topic[guess] * guess_is_sure[:, None])
    around, text = entries.neighbourhood.take(entry), entries.text.take(entry)
    title = entries.full_title.take(entry)
    each_row = Ragged.of_sizes(np.ones_like(entries.rows), entries.rows.astype(np.uint32))
    linked, readable = around.sizes > 0, text.sizes > 0
    compared: dict[str, tuple[Mask | bool, Floats | Ints]] = {
        "direct_links": (linked, held(around, each_row).difference(each_row, entry).sizes),
        "shared_links": (linked, held(around, entries.neighbourhood).sizes / (around.sizes + 5)),
        "linked_topic": (True, dots(topic, entries.topic[entry])),
        "names_linked": (readable, total_idf(held(text, entries.full_title))),
        "linked_terms": (
            readable,
            total_idf(held(text, entries.text)) / (entries.weight[entry] + 20),
        ),
        "named_by_linked": (True, share(held(title, entries.text).sizes, title.sizes)),
    }
    return {"sure_links": np.minimum(others, 20)} | {
        name: np.where(known & (others > 0), values, nan)
        for name, (known, values) in compared.items()
    }
