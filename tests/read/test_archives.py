"""Zip and tar archives, and the limits on them."""

import gzip
import io
import lzma
import struct
import sys
import tarfile
import time
import zipfile
import zlib
from pathlib import Path
from queue import LifoQueue

import pytest

from namesakes.read import errors, formats, inputs, sandbox
from namesakes.read.archives import members_of, zip_members


def zipped(files, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return saved.getvalue()


def tarred(files, compression=""):
    """A file that is a string is a link."""
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return saved.getvalue()


FILES = {"a/一.txt": b"Ada", "../b.csv": b"text\nBo", "c.zip": zipped({"d.txt": b"Di"})}
CLUTTER = {"__MACOSX/._a.txt": b"\0", ".git/HEAD": b"main"}


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("x.zip", zipped(FILES | CLUTTER)),
        ("x", zipped(FILES)),
        ("x", tarred(FILES)),
        *((f"x.tar.{it}", tarred(FILES | CLUTTER, it)) for it in ("gz", "bz2", "xz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_files_are_read_and_none_is_written(read, tmp_path, name, saved):
    documents, messages = read(name, saved)
    texts = {id.removeprefix(name): document.text for id, document in documents.items()}
    assert (texts, messages) == ({"/a/一.txt": "Ada", "/b.csv:2": "Bo", "/c.zip/d.txt": "Di"}, [])
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert not (tmp_path.parent / "b.csv").exists()


def test_names_in_windows_own_encoding_are_read(read):
    name = "会议记录和董事名单.txt"
    saved = zipped({"x" * 18 + ".txt": b"Ada"}).replace(b"x" * 18 + b".txt", name.encode("gbk"))
    assert list(read("x.zip", saved)[0]) == [f"x.zip/{name}"]


def test_a_link_is_not_followed(read):
    Path("secret.txt").write_text("Hidden")
    assert read("x.tar", tarred({"a.txt": "secret.txt"})) == (
        {},
        ["x.tar, a.txt: not a regular file"],
    )


def test_a_bad_member_costs_no_other(read):
    saved = bytearray(zipped({"a.txt": b"Ada", "b.txt": b"Bo", "c.txt": b"Cy"}, zipfile.ZIP_STORED))
    saved[saved.index(b"PK\x01\x02") + 8] |= 1
    documents, messages = read("x.zip", saved.replace(b"b.txtBo", b"b.txtAl"))
    assert list(documents) == ["x.zip/c.txt"]
    assert [message[:30] for message in messages] == [
        "x.zip, a.txt: it is encrypted;",
        "x.zip, b.txt: it is cut off or",
    ]


@pytest.mark.parametrize("size", [1024, 1100, 1540])
def test_a_cut_off_tar_says_so(read, size):
    saved = tarred({"a.txt": b"Ada", "b.txt": b"Bo" * 200})
    documents, messages = read("x.tar", saved[:size])
    assert list(documents) == ["x.tar/a.txt"]
    assert "cut off" in messages[-1]


def test_depth_is_bounded(read):
    saved = zipped({"a.txt": b"Ada"})
    for _ in range(errors.MOST_DEPTH):
        saved = zipped({"a.zip": saved})
    assert "nested over the limit" in read("x.zip", saved)[1][0]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_archives_within_one_share_its_count(read, monkeypatch, pack):
    monkeypatch.setattr(inputs, "MOST_MEMBERS", 20)
    inner = pack({f"{number}.txt": b"Ada" for number in range(9)})
    documents, messages = read("x.zip", zipped(dict.fromkeys("abcdefghi", inner)))
    assert len(documents) == 18
    assert "over the limit of 20 files" in messages[-1]


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("zip", lambda data: zipped({"a.txt": data})),
        ("tgz", lambda data: tarred({"a.txt": data}, "gz")),
        ("txt.gz", gzip.compress),
    ],
)
def test_what_is_packed_within_one_shares_its_size(read, monkeypatch, name, pack):
    monkeypatch.setattr(formats, "Allowance", lambda size: inputs.Allowance(2_500_000))
    inner = pack(b"Ada " * 250_000)
    documents, messages = read("x.zip", zipped({f"{n}.{name}": inner for n in range(50)}))
    assert 1 <= len(documents) <= 2
    assert messages
    assert all("over the limit of 2 MB" in message for message in messages)


def test_a_zip_that_declares_too_much_is_refused_unread(read):
    saved = bytearray(zipped({"a.txt": b"Ada"}))
    size = saved.index(b"PK\x01\x02") + 24
    saved[size : size + 4] = (10**9).to_bytes(4, "little")
    assert read("x.zip", saved) == (
        {},
        ["x.zip: unpacked, it is over the limit of 500 MB; split it"],
    )


def test_a_tars_header_is_not_read_without_bound(read):
    assert "damaged" in read("x.tgz", tarred({"a" * 3_000_000: b"Ada"}, "gz"))[1][0]


def test_a_large_archive_comes_in_steps_to_a_slow_reader(read, monkeypatch):
    """Each file is a step, and the worker would end between two if it were idle."""
    monkeypatch.setattr(sandbox, "_IDLE_SECONDS", 0.3)
    monkeypatch.setattr(sandbox, "_free_workers", lambda process: LifoQueue())
    Path("x.zip").write_bytes(zipped(dict.fromkeys("abc", bytes(21_000_000))))
    input, sizes = inputs.Input("x", "x", "x", path=Path("x.zip").absolute()), []
    for member in members_of(zip_members, input, io.BytesIO(), inputs.Allowance(10**8)):
        time.sleep(0 if sizes else 0.5)
        sizes.append(len(member.content))
    assert sizes == [21_000_000] * 3


def test_unpacking_has_a_cap_on_time(read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(inputs, "MOST_SECONDS", 1e-9)
        documents, messages = read("x.tar", tarred({"a.txt": b"Ada"}))
    assert (documents, messages) == (
        {},
        ["x.tar: it takes over the limit of 1e-09 seconds to read"],
    )
    assert list(read("x.tar")[0]) == ["x.tar/a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_unpacking_has_a_cap_on_memory(read):
    """The header of this .xz asks for a dictionary of 4 GiB."""
    saved = bytearray(lzma.compress(tarred({"a.txt": b"Ada"})))
    saved[16] = 40
    saved[20:24] = zlib.crc32(saved[12:20]).to_bytes(4, "little")
    assert "limit of 4 GB of memory" in read("x.tar.xz", saved)[1][0]


def test_a_name_may_be_given_in_unicode_as_well(read):
    """As WinRAR does. From Python 3.12, `zipfile` takes that one."""
    name, member = "会议记录和董事名单.txt", zipfile.ZipInfo("x" * 18 + ".txt")
    field = struct.pack("<BI", 1, zlib.crc32(name.encode("gbk"))) + name.encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    saved = zipped({member: b"Ada"}).replace(member.filename.encode(), name.encode("gbk"))
    assert list(read("x.zip", saved)[0]) == [f"x.zip/{name}"]


def test_a_folder_called_new_is_not_always_a_maildir(read):
    files = {"new/20240309103000_list.csv": b"text\nAda", "cur/1709980200.M1.pc": b"To: Al\n\nBo"}
    documents, messages = read("x.zip", zipped(files))
    assert ([it.text for it in documents.values()], messages) == (["Ada", "To: Al\n\nBo"], [])
