"""Small mailboxes, written here as [MS-PST] lays them out."""

import struct
import sys
import zlib

import pytest

SENT = struct.pack("<Q", 133_544_538_000_000_000)  # 2024-03-09 10:30 UTC
STORE, ROOT, SUBFOLDERS, CONTENTS, RECIPIENTS, ATTACHMENTS = 0x21, 0x122, 0x12D, 0x12E, 0x692, 0x671
ROW_ID = 0x67F2


def crc(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


class Heap(list):
    def add(self, data):
        self.append(data)
        return len(self) << 5

    def cell(self, value):
        """A value's type, and the value or its place. A pair is a type and its bytes."""
        if isinstance(value, int):
            return 3, value
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else value
        return kind, self.add(data)

    def tree(self, key_size, value_size, records):
        root = self.add(b"".join(records)) if records else 0
        return self.add(struct.pack("<4BI", 0xB5, key_size, value_size, 0, root))

    def block(self, kind, root):
        edges = [12 + sum(map(len, self[:count])) for count in range(len(self) + 1)]
        head = struct.pack("<HBBI4x", edges[-1], 0xEC, kind, root)
        return b"".join([head, *self, struct.pack(f"<HH{len(edges)}H", len(self), 0, *edges)])


def properties(values):
    heap = Heap()
    records = [struct.pack("<HHI", tag, *heap.cell(values[tag])) for tag in sorted(values)]
    return heap.block(0xBC, heap.tree(2, 6, records))


def table(rows):
    """Rows by their ids, each with the same few columns."""
    heap = Heap()
    cells = [{tag: heap.cell(it) for tag, it in ({ROW_ID: id} | row).items()} for id, row in rows]
    columns = [(kind, tag) for tag, (kind, _) in (cells or [{ROW_ID: (3, 0)}])[0].items()]
    packed = (struct.pack(f"<{len(it)}IB", *(v for _, v in it.values()), 0xFF) for it in cells)
    matrix = heap.add(b"".join(packed)) if cells else 0
    index = heap.tree(4, 4, [struct.pack("<II", id, at) for at, (id, _) in enumerate(rows)])
    end = 4 * len(columns)
    head = struct.pack("<BB4H3I", 0x7C, len(columns), end, end, end, end + 1, index, matrix, 0)
    layout = (struct.pack("<3H2B", *column, 4 * at, 4, at) for at, column in enumerate(columns))
    return heap.block(0x7C, heap.add(head + b"".join(layout)))


def message(text, *attached, sender="Jo Benk"):
    """A node, which is a block and its subnodes. An attachment is bytes or another message."""
    own = {0x1A: "IPM.Note", 0x39: (0x40, SENT), 0x1000: text, 0xE07: 0x10 * bool(attached)}
    reader = {0xC15: 1, 0x3001: "Al Ray", 0x3003: "al@example.org"}
    parts = {0x8005 + 32 * at: attachment(it) for at, it in enumerate(attached)}
    lists = {RECIPIENTS: (table([(1, reader)]), {})}
    if parts:
        lists[ATTACHMENTS] = table([(id, {}) for id in parts]), {}
    return properties(own | {0xC1A: sender, 0xC1F: "x@example.org"}), lists | parts


def attachment(content):
    if isinstance(content, bytes):
        return properties({0x3705: 1, 0x3707: "note.txt", 0x3701: (0x102, content)}), {}
    id = 0x300004  # it need be unique only within its attachment
    values = {0x3705: 5, 0x3001: "Earlier", 0x3701: (0xD, struct.pack("<II", id, 0))}
    return properties(values), {id: content}


def mailbox(*messages):
    body, blocks = bytearray(2048), []

    def add_block(data, is_internal=False):
        id = 4 * len(blocks) + 4 + 2 * is_internal
        blocks.append(struct.pack("<QQHH4x", id, len(body), len(data), 2))
        trailer = struct.pack("<HHIQ", len(data), 0, crc(data), id)
        body.extend(data + bytes(-(len(data) + 16) % 64) + trailer)
        return id

    def add_node(id, node):
        data, subnodes = node
        entries = [add_node(*subnode) for subnode in sorted(subnodes.items())]
        listing = struct.pack("<BBH4x", 2, 0, len(entries)) + b"".join(entries)
        return struct.pack("<3Q", id, add_block(data), add_block(listing, True) if entries else 0)

    def page(kind, entries):
        size = len(entries[0])
        data = struct.pack("<488s4B4x", b"".join(entries), len(entries), 488 // size, size, 0)
        assert len(entries) * size <= 488
        return data + struct.pack("<BBHIQ", kind, kind, 0, crc(data), kind)

    listed = {0x200024 + 32 * at: it for at, it in enumerate(messages)}
    nodes = {STORE: properties({0x3001: "Mail"}), ROOT: properties({0x3602: len(listed)})}
    nodes |= {SUBFOLDERS: table([]), CONTENTS: table([(id, {}) for id in listed])}
    entries = [
        add_node(id, node) + struct.pack("<I4x", ROOT * (id == ROOT or id in listed))
        for id, node in ({id: (data, {}) for id, data in nodes.items()} | listed).items()
    ]
    body[1024:2048] = page(0x81, entries) + page(0x80, blocks)
    fields = b"SM", 23, 19, 1, 1, len(body), 0x81, 1024, 0x80, 1536, 0x80
    header = struct.pack("<2sHHBB168xQ24x4Q264xB11x", *fields)
    body[:528] = struct.pack("<4sI516sI", b"!BDN", crc(header[:471]), header, crc(header))
    return bytes(body)


@pytest.mark.skipif(sys.platform == "win32", reason="libpff exports no function there")
def test_attached_messages_have_their_people_date_and_attachments(read):
    forwarded = message("Second", b"Cy", message("Third"), sender="Di Lo")
    documents, messages = read("a.pst", mailbox(message("First", forwarded)))
    header = "From: {} <x@example.org>\nTo: Al Ray <al@example.org>\n\n".format
    assert {id: document.text for id, document in documents.items()} == {
        "a.pst:1": header("Jo Benk") + "First",
        "a.pst:1/Earlier.eml": header("Di Lo") + "Second",
        "a.pst:1/Earlier.eml/note.txt": "Cy",
        "a.pst:1/Earlier.eml/Earlier.eml": header("Jo Benk") + "Third",
    }
    assert {document.date for document in documents.values()} == {"2024-03-09T10:30:00+00:00"}
    assert messages == []
