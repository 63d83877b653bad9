"""All documents by date, and those of a day in natural order. A place is a position in that."""

from typing import NamedTuple

import numpy as np

from namesakes.project.caching import until_next_run
from namesakes.project.catalogue import Numbers, catalogue, distinct
from namesakes.project.results import Results
from namesakes.store.full_text import day_at


class Chronology(NamedTuple):
    numbers: Numbers  # by place, as are the next three
    days: Numbers
    ranks: Numbers  # see `store.full_text`
    parts: Numbers
    places: Numbers  # by number
    sorted_ranks: Numbers
    places_by_rank: Numbers

    def places_at(self, ranks: Numbers) -> Numbers:
        """Of the documents with these rows of the index: each once, in order."""
        at = np.searchsorted(self.sorted_ranks, ranks, "right") - 1
        return distinct(self.places_by_rank[at])


@until_next_run(2)
def chronology(results: Results) -> Chronology:
    rows = results.store.table("catalogue")
    numbers = catalogue(results).numbers(rows["doc"].to_pylist())
    order = np.lexsort((numbers, day_at(rows["rank"].to_numpy())))
    ranks, parts = (rows[column].to_numpy()[order] for column in ("rank", "parts"))
    numbers, by_rank = numbers[order], np.argsort(ranks)
    places = np.argsort(numbers)
    return Chronology(numbers, day_at(ranks), ranks, parts, places, ranks[by_rank], by_rank)
