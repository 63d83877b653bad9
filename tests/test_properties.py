"""What holds of every result, on seeded random collections."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import namesakes
from namesakes import Document

PIECES = [
    "Adaeze Okonkwo", "Okonkwo", "Dr. Paul Martin", "Lisbon", "the River Works Board (RWB)", "RWB",
    "Renée Åkesson", "O'Neil", "张启华", "馬丁·亨德森", "北京大学", "ＮＡＳＡ", "Шелестов",
    " met ", " said. ", ", a pilot, ", " of ", "在", "表示。", " ", "\n", "\r\n", "-\n", "“",
    "😀", "\0",
]  # fmt: skip
texts = (
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1)
    .map("".join)
    .filter(str.strip)
)


@st.composite
def collections(draw):
    documents = []
    for number, text in enumerate(draw(st.lists(texts, min_size=1, max_size=5))):
        edges = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
        spans = draw(st.none() | st.lists(edges, max_size=4).map(tuple))
        documents.append(Document(f"d{number}", text, draw(st.sampled_from(["en", "zh"])), spans))
    return documents


@pytest.fixture(scope="module")
def annotate():
    return namesakes.Annotator()


@given(collections())
def test_offsets_slice_to_the_text_and_every_mention_is_in_one_entity(annotate, documents):
    result, by_id = annotate(*documents), {document.id: document for document in documents}
    for mention in result.mentions:
        assert by_id[mention.doc].text[mention.start : mention.end] == mention.text
        assert 0 <= mention.confidence <= 1
    assert len({(m.doc, m.start, m.end) for m in result.mentions}) == len(result.mentions)
    counts = Counter(mention.entity for mention in result.mentions)
    assert sorted(counts.items()) == sorted((e.id, e.mentions) for e in result.entities)
    for document in documents:
        found = {(m.start, m.end) for m in result.mentions if m.doc == document.id}
        assert document.spans is None or found == set(document.spans)


@settings(max_examples=12)
@given(collections(), st.randoms(use_true_random=False))
def test_a_project_gives_the_same_in_any_order(annotate, documents, random):
    shuffled = random.sample(documents, len(documents))
    assert namesakes.run(shuffled, workers=1) == annotate(*documents)
