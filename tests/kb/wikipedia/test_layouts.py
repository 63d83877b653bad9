import bz2
import gzip
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from namesakes.errors import NamesakesError
from namesakes.kb.build import build
from namesakes.kb.wikipedia import bzip2, files
from namesakes.kb.wikipedia.pages import read_pages
from namesakes.kb.wikipedia.tables import sql_table

REUSING_FIXTURES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def pieces(path):
    return list(files.pieces(files.recognise(path)))


def noise(size):
    return random.Random(0).randbytes(size // 2).hex().encode()


@REUSING_FIXTURES
@given(st.lists(st.integers(1, 60), min_size=1), st.integers(20, 400), st.booleans())
def test_pieces_hold_each_record_once(tmp_path, monkeypatch, stream_sizes, piece_bytes, zipped):
    """Streams end anywhere, even within a separator or a character."""
    monkeypatch.setattr(files, "PIECE_BYTES", piece_bytes)
    text = "head" + "".join(f"<page>{'字' * (n * n % 41)}</page>" for n in range(20))
    data, stored = text.encode(), b""
    for size in [*stream_sizes, len(data)]:
        stored, data = stored + (gzip if zipped else bz2).compress(data[:size]), data[size:]
    path = tmp_path / ("a.gz" if zipped else "a.bz2")
    path.write_bytes(stored)
    dump = files.Dump(path, "pages", "enwiki", "")
    runs = [run for piece in files.pieces(dump) for run in piece.texts() if run]
    assert "".join(runs) == text
    assert all(run.startswith("<page>") for run in runs[1:])


def test_one_stream_is_entered_at_any_block(tmp_path, monkeypatch):
    monkeypatch.setattr(bzip2, "_WINDOW", 30_000)
    data, path = noise(900_000), tmp_path / "a.bz2"
    path.write_bytes(bz2.compress(data, 1))
    blocks = list(bzip2.blocks(path, 0))
    assert len(blocks) > 8
    assert b"".join(block for _, block in blocks) == data
    assert list(bzip2.blocks(path, blocks[3][0])) == blocks[3:]
    assert list(bzip2.blocks(path, blocks[3][0] + 1)) == blocks[4:]


@pytest.mark.parametrize("decoder", [bzip2.Decoder, bz2.BZ2File], ids=["installed", "default"])
def test_a_mark_spelled_by_chance_is_passed_over(tmp_path, monkeypatch, decoder):
    monkeypatch.setattr(bzip2, "Decoder", decoder)
    data, path = noise(250_000), tmp_path / "a.bz2"
    path.write_bytes(bz2.compress(data, 1))
    blocks, real = list(bzip2.blocks(path, 0)), bzip2._marks
    chance = (8 * 1000, bzip2._BLOCK)
    monkeypatch.setattr(bzip2, "_marks", lambda *at: iter(sorted([*real(*at), chance])))
    assert b"".join(block for _, block in blocks) == data
    assert list(bzip2.blocks(path, 0)) == blocks
    assert list(bzip2.blocks(path, 500)) == blocks[1:]


def test_every_layout_gives_the_same_knowledge_base(dumps, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE_BYTES", 700)
    pages = {f"Town {n}": f"'''T{n}''' & [[Town {n * 7 % 30}|<b>next</b>]]\n" for n in range(30)}
    head, *records, tail = dumps.records("enwiki", pages)
    whole = "".join([head, *records, tail])
    multistream = dumps.folder / "enwiki-multistream.xml.bz2"
    multistream.write_bytes(b"".join(bz2.compress(r.encode()) for r in [head, *records, tail]))
    layouts = [
        [dumps.save("whole.xml", "\ufeff" + whole)],
        [dumps.save("whole.xml.gz", whole.replace("\n", "\r\n"))],
        [dumps.save("fragment.xml", "".join(records))],
        [multistream, dumps.save("enwiki-multistream-index.txt.bz2", "0:1:Town: 0\n")],
        [
            dumps.save("enwiki-articles1.xml-p11p30.bz2", "".join([head, *records[10:], tail])),
            dumps.save("enwiki-articles2.xml-p1p10.bz2", "".join([head, *records[:10], tail])),
        ],
        [multistream, dumps.folder / "whole.xml"],
    ]
    built = [build(sources, tmp_path / "kb") for sources in layouts]
    built.append(build([multistream], tmp_path / "kb", workers=2))
    assert {(len(kb), kb.fingerprint) for kb in built} == {(30, built[0].fingerprint)}


def test_old_pages_without_namespace_or_redirect_tags(dumps):
    def page(title, *texts):
        revisions = "".join(f"<revision><text>{text}</text></revision>" for text in texts)
        return f"<page><title>{title}</title><id>1</id>{revisions}</page>"

    pages = [
        page("A", "old", "caf&#233; &amp;amp;"),
        page("Talk:A", "x"),
        page("B", "#redirect[[a]]"),
    ]
    dumps.save("old.xml", "".join([*pages, page("C")]))
    built = dumps.build()
    assert (built["A"].text, built["A"].aliases, built["C"].text) == ("café &", ["B"], None)
    assert len(built.entries) == 2


TITLES = st.lists(st.sampled_from(["),(", "'", "\\", '"', "a", "字", ",", "(1,'b','c')"])).map(
    "".join
)


@REUSING_FIXTURES
@given(st.lists(TITLES, min_size=1), st.sampled_from([",", ",\n"]))
def test_sql_rows_survive(dumps, monkeypatch, titles, between):
    monkeypatch.setattr(files, "PIECE_BYTES", 250)
    rows = [(title, number, "zh") for number, title in enumerate(titles)]
    path = dumps.table("enwiki", "langlinks", "ll_title ll_from ll_lang", rows, between)
    found = [row for piece in pieces(path) for row in sql_table(piece)[0].to_pylist()]
    assert [(row["ll_title"], int(row["ll_from"]), row["ll_lang"]) for row in found] == rows


def test_invalid_utf8_spoils_only_its_title(dumps):
    path = dumps.langlinks("enwiki", [(1, "zh", "a?"), (2, "zh", "b")])
    dumps.save(path.name, gzip.decompress(path.read_bytes()).replace(b"?", b"\xe5"))
    assert sql_table(*pieces(path))[0]["ll_title"].to_pylist() == ["a\ufffd", "b"]


@pytest.mark.parametrize("name", ["a.xml", "a.xml.gz", "a.xml.bz2"])
@pytest.mark.parametrize("cut", [True, False])
def test_damage_is_reported(dumps, name, cut):
    pages = {f"Page {n}": noise(2000 + n).decode() + str(n**9) for n in range(600)}
    path = dumps.save(name, "".join(dumps.records("enwiki", pages)))
    data = path.read_bytes()
    at = data.rfind(b"</page>") if name == "a.xml" else len(data) - 200
    path.write_bytes(data[:at] + (b"" if cut else b"damage" + data[at + 6 :]))
    with pytest.raises(NamesakesError, match=name):
        dumps.build()


def test_real_dumps(shared_data, tmp_path):
    folder = shared_data / "dump-formats"
    for path in sorted(folder.glob("*.sql.gz")):
        rows = gzip.decompress(path.read_bytes()).count(b"),(") + 1
        assert sql_table(*pieces(path))[1] == rows
    for path in sorted(folder.glob("*wiki*.bz2")):
        pages = etree.fromstring(bz2.decompress(path.read_bytes())).iterfind("{*}page")
        expected = [
            (page.findtext("{*}title"), page.findtext("{*}revision/{*}text"))
            for page in pages
            if page.findtext("{*}ns") in ("0", "14")
        ]
        assert [(p.title, p.text) for piece in pieces(path) for p in read_pages(piece)] == expected
    assert len(build(sorted(folder.glob("*.json.*")), tmp_path / "items", workers=1)) > 50
    kb = build([folder], tmp_path / "all", workers=1)
    assert {entry.id.partition(":")[0] for entry in kb.entries(range(len(kb))).values()} >= {
        *("aawiki", "enwiki", "itwiki", "zhwiki")
    }
