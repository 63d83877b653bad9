from itertools import accumulate

import pytest

from namesakes.text.sentences import sentence_ends


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Quarn left on Oct. 3.", " Why?", ' "Nobody knows."', " It rained."],
        ["Brekke Inc. Chairman Ann Lee paid 3.5 million, i.e. all of it."],
        ["A heading\n", "The text"],
        ["他说：“好。”", "她走了！", "为什么"],
    ],
)
def test_a_text_is_parted_between_its_sentences(sentences):
    assert list(sentence_ends("".join(sentences))) == list(accumulate(map(len, sentences[:-1])))
