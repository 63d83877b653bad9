import pyarrow as pa
import pytest

from namesakes.cluster import Settings, assign, group
from namesakes.records import CHAINS, LINKS
from namesakes.text.terms import terms


class Notes:
    """Makes chains by hand, a document each, and clusters them."""

    @staticmethod
    def chain(name, text="", kind="person", link=None, **fields):
        """`link` is an id and its probability, and so is the field `rival`."""
        found = list(dict.fromkeys(terms(text)))
        lists = {field.name: [] for field in CHAINS if pa.types.is_list(field.type)}
        row = {"lang": "en", "reported": True, "start": 0, "mentions": 1, "kind": kind}
        row |= {"name": name, "names": [name], "near_terms": found, "doc_terms": found}
        return lists | row | {"link": link} | fields

    @staticmethod
    def grouped(chains):
        rows = [{"chain": at, "doc": f"d{at}"} | chain for at, chain in enumerate(chains)]
        links = []
        for row in rows:
            kb, chance = row["link"] or (None, 0.0)
            found = dict(filter(None, (row["link"], row.get("rival"))))
            links.append(
                {
                    "chain": row["chain"],
                    "kb": kb if chance > 0.5 else None,
                    "confidence": max(chance, 1 - chance),
                    "candidates": list(found),
                    "probabilities": list(found.values()),
                }
            )
        return group(pa.Table.from_pylist(rows, CHAINS), pa.Table.from_pylist(links, LINKS))

    def assigned(self, chains, **settings):
        return assign(self.grouped(chains), Settings(**settings)).sort_by("chain").to_pydict()

    def pattern(self, *chains, **settings):
        """A letter for each chain's entity: "aab"."""
        clusters = self.assigned(chains, **settings)["cluster"]
        return "".join(chr(97 + list(dict.fromkeys(clusters)).index(c)) for c in clusters)


@pytest.fixture(scope="session")
def notes():
    return Notes()
