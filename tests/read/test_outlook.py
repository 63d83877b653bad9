"""Outlook's .msg and .pst, and the sample files of other programs where they are at hand."""

import struct
from pathlib import Path

import pytest
from common import DATA
from compressed_rtf import compress

from namesakes.read.outlook import pst

END, NONE = 0xFFFFFFFE, 0xFFFFFFFF
SENT = 133_544_538_000_000_000  # 2024-03-09 10:30 UTC


def compound_file(root):
    """Nested dicts of short streams, in Microsoft's container ([MS-CFB])."""
    entries, small, chain = [], bytearray(), []

    def add(name, content, sibling):
        number, child, start, size = len(entries), NONE, END, 0
        entries.append(None)
        if isinstance(content, dict):
            for inner in content.items():
                child = add(*inner, child)
            start, size = (END, 0) if number else (2, len(small))
        elif content:
            start, size, count = len(chain), len(content), -(-len(content) // 64)
            chain.extend([*range(start + 1, start + count), END])
            small.extend(content.ljust(64 * count, b"\0"))
        kind = 5 if not number else 1 if isinstance(content, dict) else 2
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, NONE, sibling, child
        entries[number] = struct.pack("<64sHBB3I36xIQ", *fields, start, size)
        return number

    def table(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers).ljust(512, b"\xff")

    add("Root Entry", root, NONE)
    links = [0xFFFFFFFD, END, *range(3, 18), END, *range(19, 34), END]  # 16 sectors for each
    header = struct.pack(
        "<8s16x5H10x9I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        18,
        0,
        4096,
        1,
        1,
        END,
        0,
        0,
    )
    parts = small.ljust(8192, b"\0"), b"".join(entries).ljust(8192, b"\0")
    return b"".join([header.ljust(512, b"\xff"), table(links), table(chain), *parts])


def properties(header, values, **folders):
    """A pair is a text with its 8-bit encoding, and a number over 32 bits is a time."""
    streams, numbers = {}, bytes(header)
    for tag, value in values.items():
        if isinstance(value, int):
            numbers += struct.pack("<HH4xQ", 0x40 if value >> 32 else 3, tag, value)
        elif isinstance(value, bytes):
            streams[f"__substg1.0_{tag:04X}0102"] = value
        elif isinstance(value, str):
            streams[f"__substg1.0_{tag:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{tag:04X}001E"] = value[0].encode(value[1])
    return {"__properties_version1.0": numbers} | streams | folders


def test_a_message_has_its_people_date_and_attachments(read):
    forwarded = {"__substg1.0_3701000D": properties(24, {0x1000: "Di"})}
    message = properties(
        32,
        {0xC1A: "Müller, José", 0xC1F: "/O=VEGA/CN=JM", 0x5D01: "j@example.org", 0x37: "会议"}
        | {0x39: SENT, 0x1000: "Ada called."},
        __recip_0=properties(8, {0xC15: 1, 0x3001: "Jo Benk", 0x3003: "jo@example.org"}),
        __recip_1=properties(8, {0xC15: 2, 0x3001: "Ray, Al", 0x3003: "/O=VEGA/CN=AR"}),
        __attach_0=properties(8, {0x3707: "名单.txt", 0x3701: b"Cy"}),
        __attach_1=properties(8, {0x3001: "Earlier"}, **forwarded),
        __attach_2=properties(8, {0x3707: "logo.png", 0x3714: 4, 0x3701: b"x"}),
        __attach_3=properties(8, {0x3707: "plan.doc"}),
    )
    documents, messages = read("m.msg", compound_file(message))
    assert {id: document.text for id, document in documents.items()} == {
        "m.msg": "From: José Müller <j@example.org>\nTo: Jo Benk <jo@example.org>\nCc: Ray, Al\n"
        "Subject: 会议\n\nAda called.",
        "m.msg/名单.txt": "Cy",
        "m.msg/Earlier.eml": "Di",
    }
    assert {document.date for document in documents.values()} == {"2024-03-09T10:30:00+00:00"}
    assert messages == ["m.msg: its attachment plan.doc cannot be reached; save it as a file"]


@pytest.mark.parametrize(
    "body",
    [
        {0x1000: ("張偉", "cp950"), 0x3FFD: 950},
        {0x1000: ("張偉", "gbk"), 0x3FF1: 0x804, 0x3FDE: 65001},
        {0x1013: "<p>張偉".encode(), 0x3FDE: 65001, 0x3FFD: 1252},
        {0x1009: compress(rb"{\rtf1\ansi\u24373?\u20553?}")},
    ],
)
def test_a_body_in_any_of_outlooks_forms(read, body):
    assert read("m", compound_file(properties(32, body)))[0]["m"].text == "張偉"


def test_a_mailbox_names_its_extra(read, monkeypatch):
    assert "damaged" in read("a.pst", b"!BDN")[1][0]
    monkeypatch.setattr(pst, "find_spec", lambda name: None)
    assert "pip install '.[pst]'" in read("a.pst")[1][0]


@pytest.mark.skipif(not (DATA / "files").is_dir(), reason="needs the sample files")
@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("testPST_variousBodyTypes.pst", 4, "Forwarded RTF"),
        ("testMSG_att_doc.msg", 3, "From: Nicolas1"),
        ("testMSG_chinese.msg", 1, "格式測試"),
        ("testWORD_various.doc", 1, "Here is a text box"),
        ("testPPT.ppt", 1, "Sample Powerpoint Slide"),
        ("testPPT_various.pptx", 1, "Here is a text box"),
        ("testEPUB_xml_ext.epub", 1, "Winston Smith"),
    ],
)
@pytest.mark.parametrize("has_ending", [True, False])
def test_files_that_other_programs_saved(read, name, count, words, has_ending):
    saved = (DATA / "files" / name).read_bytes()
    documents, messages = read(name if has_ending else Path(name).stem, saved)
    assert (len(documents), messages) == (count, [])
    assert any(words in document.text for document in documents.values())


def test_an_attached_picture_with_an_id_is_not_taken_for_a_logo(read):
    scan = properties(8, {0x3707: "scan.png", 0x3712: "f_1", 0x3701: b"x"})
    _, (message,) = read("a.msg", compound_file(properties(32, {0x1000: "Ada"}, __attach_0=scan)))
    assert message.startswith("a.msg, attachment scan.png: it is damaged")
