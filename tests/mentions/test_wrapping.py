import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.text.dewrap import DewrappedText

ENGLISH = (
    "The inquiry heard from Oriel Vance, a violin teacher in Lisbon, and then from the chairman of "
    "Quarn Mining Ltd. and his deputy, who had driven from Salem, Oregon, on the night before. "
    "It was told by Mr. John F. Adeyemi that the U.S. Coast Guard had never been called, and that "
    "neither Ban Ki-moon nor the Bank of England had answered any of the letters."
)
CHINESE = (
    "深圳商人陈雅婷周一在香港会见了荷兰教授亨里克·瓦尔德森，两人讨论了港口的前景。"
    "瓦尔德森表示，他将在下个月访问北京大学，并与陈雅婷再次见面。"
)


def evidence(reading):
    return [(c["names"], c["kind"], c["roles"], c["qualifiers"]) for c in reading.chains]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  ", "\n> "])
def test_wrapped_english_is_read_as_one_line(read, line_end):
    for width in range(40, 100, 3):
        assert evidence(read(line_end.join(textwrap.wrap(ENGLISH, width)))) == evidence(
            read(ENGLISH)
        )


@pytest.mark.parametrize(
    ("broken", "name"),
    [("Martin Hender-\nsen", "Martin Hendersen"), ("Seo Ji-\nwon", "Seo Ji-won")],
)
def test_a_name_broken_at_a_hyphen(read, broken, name):
    reading = read(f"The inquiry then heard at some length from the pilot {broken}, who was there.")
    assert reading.texts == [broken]
    assert reading.chains[0]["name"] == name


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [22, 24, 30])
def test_wrapped_chinese_is_read_as_one_line(read, width, line_end):
    text = line_end.join(textwrap.wrap(CHINESE, width))
    reading = read(text)
    assert evidence(reading) == evidence(read(CHINESE))
    assert all(text[row["start"] : row["end"]] == row["text"] for row in reading.mentions)


def test_a_chinese_headline_and_a_list_keep_their_lines():
    for text in (
        f"深圳商人陈雅婷周一在香港会见荷兰来的访问教授\n{CHINESE}",
        "陈雅婷\n王建国\n李晓梅",
    ):
        assert DewrappedText(text).text == text


@given(st.lists(st.sampled_from(["a", "\r", "\n", "\r\n", CHINESE[:30], "　"])).map("".join))
def test_every_character_leads_back_to_itself(stored):
    closeup = DewrappedText(stored)
    spans = (closeup.stored_span((at, at + 1)) for at in range(len(closeup.text)))
    assert [stored[start:end].strip() for start, end in spans] == list(map(str.strip, closeup.text))


@pytest.mark.parametrize(
    "text",
    [
        "The ferry came in late. Oriel\r\nVance, a pilot, declined.",
        "They wrote to New\nZealand in the spring, and then waited for a whole year.",
        "The inquiry heard on Tuesday from Ottoline\nEtxeberria, the chief engineer of Northgate\n"
        "Water Ltd, about a leak that the owners had\nnever mended.",
    ],
)
def test_a_short_text_is_unwrapped_too(read, text):
    assert evidence(read(text)) == evidence(read(" ".join(text.split())))


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for that. Oriel\nSent from my phone",
        "It came. Please send it to Tom Vance\nAna Brekke will sign it, and post it.",
    ],
)
def test_a_line_that_only_lacks_its_full_stop_is_kept(text):
    assert DewrappedText(text).text == text
