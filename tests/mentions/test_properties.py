from itertools import pairwise

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from namesakes.mentions import find_mentions
from namesakes.records import CHAINS, DOCUMENTS, MENTIONS

WORDS = """Mr The of and & , . 's " ( ) 《 》 - : * _ # Ana Brekke Paris Bank Inc. U.S. 2012
President Korean said in 张启华 李 先生 · 的 美國 大学 🎉 é Москва"""
PARTS = [*WORDS.split(), "\n", "\r\n", "\t", "  ", "\u0301", "\u200b", "\0"]
texts = st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from([" ", ""])), max_size=25).map(
    lambda parts: "".join(map("".join, parts))
)
languages = st.sampled_from(["en", "zh", "pl", None])


def rows(documents):
    tables = find_mentions(pa.Table.from_pylist(documents, DOCUMENTS))
    return [sorted(table.to_pylist(), key=repr) for table in tables]


def test_no_documents_give_empty_tables():
    assert find_mentions(DOCUMENTS.empty_table()) == (MENTIONS.empty_table(), CHAINS.empty_table())


@given(texts, languages)
def test_found_mentions_slice_the_text_and_do_not_overlap(read, text, lang):
    reading = read(text, lang)
    assert all(text[row["start"] : row["end"]] == row["text"] != "" for row in reading.mentions)
    assert all(row["text"] in row["quotation"] for row in reading.mentions)
    assert all(left["end"] <= right["start"] for left, right in pairwise(reading.mentions))
    assert {row["chain"] for row in reading.mentions} == {row["chain"] for row in reading.chains}
    assert sum(chain["mentions"] for chain in reading.chains) == len(reading.mentions)


@given(texts.filter(bool), languages, st.data())
def test_any_given_spans_come_back(read, text, lang, data):
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(span, max_size=4, unique_by=tuple))
    reading = read(text, lang, spans)
    assert [[row["start"], row["end"]] for row in reading.mentions] == sorted(spans)
    assert all(row["text"] in row["quotation"] for row in reading.mentions)
    assert len({chain["chain"] for chain in reading.chains}) == len(reading.chains)


@given(st.lists(st.tuples(texts, languages), max_size=4))
def test_order_and_batch_do_not_matter(collection):
    documents = [
        {"doc": str(index), "text": text, "lang": lang}
        for index, (text, lang) in enumerate(collection)
    ]
    together = rows(documents[::-1])
    apart = [rows([document]) for document in documents]
    for which in (0, 1):
        assert together[which] == sorted((row for one in apart for row in one[which]), key=repr)
