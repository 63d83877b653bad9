import pyarrow as pa
import pytest

from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS


class Reading:
    """One document's mentions, in order, and its chains."""

    def __init__(self, text, lang=None, spans=None, kbs=(), models=None):
        row = {"doc": "d", "text": text, "lang": lang, "spans": spans}
        mentions, chains = find_mentions(pa.Table.from_pylist([row], DOCUMENTS), kbs, models)
        self.mentions = sorted(mentions.to_pylist(), key=lambda row: (row["start"], row["end"]))
        self.chains = chains.to_pylist()
        self.texts = [mention["text"] for mention in self.mentions]

    def chain(self, name):
        [found] = [chain for chain in self.chains if chain["name"] == name]
        return found

    def groups(self):
        """The mentions' texts, chain by chain."""
        grouped = {}
        for mention in self.mentions:
            grouped.setdefault(mention["chain"], []).append(mention["text"])
        return list(grouped.values())


@pytest.fixture(scope="session")
def read():
    return Reading


@pytest.fixture(scope="session")
def read_marked():
    """Read a text whose given spans stand in {braces}."""

    def run(marked, lang=None):
        text, spans = "", []
        for index, part in enumerate(marked.replace("}", "{").split("{")):
            if index % 2:
                spans.append([len(text), len(text) + len(part)])
            text += part
        return Reading(text, lang, spans)

    return run
