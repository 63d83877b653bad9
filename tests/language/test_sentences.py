from itertools import accumulate

import pytest

from namesakes.text.pieces import pieces
from namesakes.text.sentences import sentence_ends


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Quarn left on Oct. 3.", " Why?", ' "Nobody knows."', " It rained."],
        ["Brekke Inc. Chairman Ann Lee paid 3.5 million, i.e. all of it."],
        ["Karl Ott (c. 1450, lit. Old Otto) lost Holm v. Renner (see below.)", " It rained."],
        ["A heading\n", "The text"],
        ["他说：“好。”", "她走了！", "为什么"],
    ],
)
def test_a_text_is_parted_between_its_sentences(sentences):
    assert list(sentence_ends("".join(sentences))) == list(accumulate(map(len, sentences[:-1])))


@pytest.mark.parametrize(
    ("text", "last"),
    [("It rained. " * 11 + "So Prof. Quarn left", " So Prof. Quarn left"), ("rain " * 27, "rain ")],
)
def test_a_long_text_is_cut_after_a_sentence_or_else_a_word(text, last):
    assert [text[a:b] for a, b in pieces(text, 0, len(text), 132)] == [text[: -len(last)], last]
