"""Whatever is given to the parsers written here, they end with a result or a message."""

import re
import struct
from contextlib import suppress
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from namesakes.mentions.mail import thread
from namesakes.read.errors import Unreadable
from namesakes.read.inputs import Input
from namesakes.read.mail import read_message, unwrapped
from namesakes.read.name_columns import joined_cells
from namesakes.read.old_word import stories_left_out
from namesakes.read.outlook.mapi import MapiMessage
from namesakes.read.pages import joined
from namesakes.read.subtitles import spoken_text

INPUT = Input("a", "a", "a")


def jumbles(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=12).map("".join)


HEADERS = jumbles(
    *("From: ", "To: ", "\n", "\r", " ", '"', "<", ">", ",", ";", "(", "\\", "Jo", "李", "j@a.bc"),
    *("=?gbk?b?", "?=", "\nContent-Type: ", "multipart/mixed; boundary=", "message/rfc822", "7"),
)


@given(HEADERS)
def test_mail(text):
    with suppress(Unreadable):
        content = read_message(unwrapped(text.encode()), INPUT)
        assert "\n" not in content.title


@given(st.dictionaries(st.sampled_from([0x37, 0x7D, 0xC1A, 0xC1F, 0xE04, 0x1035, 0x3707]), HEADERS))
def test_no_property_of_outlooks_breaks_its_message_apart(texts):
    own = {tag: (0x1F, text.encode("utf-16-le")) for tag, text in (texts | {0x1000: "Ada"}).items()}
    content = read_message(MapiMessage(own, [own], [(own, b"Bo")]).as_mail(), INPUT)
    assert content.text.endswith("Ada")
    assert [data for _, data in content.attachments] == [b"Bo"]


def test_a_subject_is_read_once_for_all_recipients(monkeypatch):
    reads = []
    monkeypatch.setattr(thread, "written", lambda text, span: reads.append(span) or "Hi")
    mail = thread.Thread("To: " + "al@a.bc, " * 50 + "\nSubject: Hi", headed=True)
    assert len({mail.passage(it.address, False) for it in mail.messages[0].parties}) == 1
    assert len(reads) == 1


@given(st.integers(0, 30), st.binary(max_size=4), st.integers(0, 40))
def test_a_damaged_table_of_a_word_files_pieces(at, damage, length):
    main = struct.pack("<76x8I404x", 0, 0, 11, 0, 0, 0, 0, 0) + b"\x13REF\x14Jo\x15\rAl"
    table = b"\x01\0\0" + struct.pack("<B3I2xI2x", 2, 16, 0, 11, 2 * 512 + (1 << 30))
    assert stories_left_out(main, table) == ["Jo", "Al"]
    with suppress(Unreadable):
        damaged = table[:at] + damage + table[at + len(damage) :]
        assert all(map(str.strip, stories_left_out(main, damaged[:length])))


@given(jumbles("\n", "\n", "\r\n", " ", "1", "0:01,0 --> 0:02", "<v Jo>", "<", "&", "Al.", "李"))
def test_subtitles(text):
    lines = spoken_text(f"0:00.0 --> 0:01.0\n{text}").split("\n")
    assert all(line == " ".join(line.split()) for line in lines)


@given(st.lists(jumbles("\n", "\n", "Report", "met with Jo", ".", " ", "7", "To: Al"), min_size=1))
def test_pages_lose_no_word_and_start_in_order(texts):
    text, starts = joined(texts)
    assert len(starts) == len(texts)
    assert all(start <= end for start, end in pairwise([0, *starts, len(text)]))
    assert {*re.findall("[A-Za-z]+", text)} == {*re.findall("[A-Za-z]+", " ".join(texts))}


@given(st.lists(st.lists(st.sampled_from(["First name", "Surname", "Jo", "Al Ray", " "]))))
def test_joining_names_loses_no_word(rows):
    before = {word for row in rows for cell in row for word in cell.split()}
    for row, column, text in list(joined_cells(rows)):
        rows[row][column] = text
    assert {word for row in rows for cell in row for word in cell.split()} == before
