"""TAC KBP, from its knowledge base, queries and sources to an answer file that neleval scores."""

import collections
import collections.abc
import gzip
import re
import shlex
from pathlib import Path
from unittest import mock
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes import NamesakesError
from namesakes.integrations.tac import read_queries, read_task
from namesakes.integrations.tac.sources import Marked
from namesakes.kb.build import build
from namesakes.kb.entry import Source
from namesakes.text.normalize import name_key

# neleval imports names that Python 3.10 removed from `collections`.
_MOVED = {name: getattr(collections.abc, name) for name in ("Sequence", "Mapping", "Iterable")}
with mock.patch.multiple(collections, create=True, **_MOVED):
    from neleval.annotation import Annotation
    from neleval.configs import MEASURES
    from neleval.tac import PrepareTac

KB_PARTS = [
    """<entity wiki_title="Harwick_&amp;_Doyle" type="ORG" id="E0000001" name="Harwick &amp; Doyle">
<facts class="Infobox Company">
<fact name="company_name">Harwick &amp; Doyle Shipyards (since 1902)
H&amp;D</fact>
<fact name="location"><link entity_id="E0000002">the port of Velmouth</link>,
<link>Norrland</link></fact>
<fact name="yard"><link entity_id="E0000002">Velmouth</link>
<link entity_id="E0000099">Dock 9</link></fact>
</facts>
<wiki_text><![CDATA[Harwick & Doyle

Harwick & Doyle is a shipbuilding company that builds
ferries and tankers in Velmouth.
]]></wiki_text>
</entity>""",
    """<entity wiki_title="Velmouth" type="GPE" id="E0000002" name="Velmouth">
<facts class="Infobox Settlement"/>
<wiki_text><![CDATA[Velmouth

Velmouth is a port city, known for its shipyards and ferries.]]></wiki_text>
</entity>
<entity wiki_title="Ilse_Varnhagen" type="PER" id="E0000003" name="Ilse Varnhagen">
<facts class="Infobox Person">
<fact name="born"><link entity_id="E0000002">Velmouth</link></fact></facts>
<wiki_text><![CDATA[Ilse Varnhagen

Ilse Varnhagen is a naval architect who designs ferries.]]></wiki_text>
</entity>""",
]
NEWS = """<DOC>
<DOCID> XYZ_ENG_20100314.0466 </DOCID>
<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>
<BODY><HEADLINE>
Café owners cheer ferry order
</HEADLINE><TEXT><P>
The shipbuilding company Harwick &amp; Doyle will build two ferries in Velmouth, said the
naval architect Ilse
Varnhagen. The harbour pilot Adaeze Okonkwo steered the tanker into the docks.
</P></TEXT></BODY>
</DOC>"""
FORUM = """<?xml version="1.0" encoding="UTF-8"?>
<doc id="bolt-eng-DF-1">
<post author="gullwatcher" id="p1">
If 1 < 2 & <a href="x">the harbour pilot</a> Adaeze Okonkwo steered the tanker into the docks, good.
The tenor Mr. Tobias Renner sang an aria.
</post>
</doc>"""
CHINESE = """<DOC id="XYZ_CMN_1" type="story">
<TEXT><P>
外科医生张启
华今天做了手术。
</P></TEXT>
</DOC>"""
SOURCES = {"XYZ_ENG_20100314.0466": NEWS, "bolt-eng-DF-1": FORUM, "XYZ_CMN_1": CHINESE}
# The document, the name as it is written there, and the right answer.
QUERIES = [
    ("XYZ_ENG_20100314.0466", "Harwick &amp; Doyle", "E0000001\tORG"),
    ("XYZ_ENG_20100314.0466", "Velmouth", "E0000002\tGPE"),
    ("XYZ_ENG_20100314.0466", "Ilse\nVarnhagen", "E0000003\tPER"),
    ("XYZ_ENG_20100314.0466", "Adaeze Okonkwo", "NIL7\tPER"),
    ("bolt-eng-DF-1", "Adaeze Okonkwo", "NIL7\tPER"),
    ("bolt-eng-DF-1", "Tobias Renner", "NIL8\tPER"),
    ("bolt-eng-DF-1", "gullwatcher", "NIL9\tPER"),
    ("XYZ_CMN_1", "张启\n华", "NIL10\tPER"),
]
NAMES = [re.sub("(?<=启)\n", "", name).replace("\n", " ") for _, name, _ in QUERIES]


def write_queries(path, rows):
    """Rows of a document, a name as XML, and perhaps `beg` and `end`."""
    queries = (
        f'<query id="EL_{number}"><name>{name}</name><docid>{doc}</docid>'
        + "".join(f"<{tag}>{at}</{tag}>" for tag, at in zip(("beg", "end"), offsets, strict=False))
        + "</query>\n"
        for number, (doc, name, *offsets) in enumerate(rows)
    )
    Path(path).write_text(f"<kbpentlink>\n{''.join(queries)}</kbpentlink>", "utf-8")
    return Path(path)


def located(inclusive=True, from_doc_tag=False):
    for (doc, written, _), name in zip(QUERIES, NAMES, strict=True):
        source = SOURCES[doc][SOURCES[doc].lower().index("<doc") * from_doc_tag :]
        start = source.index(written)
        yield doc, name, start, start + len(written) - inclusive


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("sources", "reference-kb"):
        Path(folder).mkdir()
    for doc, source in SOURCES.items():
        Path("sources", f"{doc}.nw.xml").write_bytes(source.encode())
    for number, part in enumerate(KB_PARTS):
        content = f"<?xml version='1.0' encoding='UTF-8'?>\n<knowledge_base>{part}</knowledge_base>"
        Path("reference-kb", f"kb_part-{number:04}.xml").write_text(content, "utf-8")
    write_queries("queries.xml", located())


def mentioned(task):
    texts = {document.id: document.text for document in task.documents}
    return [texts[query.doc][slice(*task.spans[query.id])] for query in task.queries]


def test_the_manuals_commands_give_answers_that_neleval_finds_right(cli):
    page = (Path(__file__).parents[2] / "docs" / "integrations.md").read_text("utf-8")
    for command in re.findall(r"^namesakes ((?:kb|tac) .*)", page, re.MULTILINE):
        assert cli(*shlex.split(command)).status == 0
    Path("gold.tab").write_text("".join(f"EL_{n}\t{q[2]}\n" for n, q in enumerate(QUERIES)))
    gold, system = (
        list(map(Annotation.from_string, PrepareTac(name, "queries.xml")().splitlines()))
        for name in ("gold.tab", "answers.tab")
    )
    for measure in ("strong_all_match", "b_cubed_plus"):
        right, wrong, recalled, missed = MEASURES[measure].contingency(system, gold)
        assert (right, wrong, recalled, missed) == (len(QUERIES), 0, len(QUERIES), 0), measure
    lines = Path("answers.tab").read_text().splitlines()
    assert [line.split("\t")[2] for line in lines[:4]] == ["ORG", "GPE", "PER", "PER"]
    assert all(re.fullmatch(r"EL_\d\t(E\d{7}|NIL\d{4})\t[A-Z]{3}\t[01]\.\d+", x) for x in lines)


@pytest.mark.parametrize(
    "rows",
    [located(), located(inclusive=False), located(from_doc_tag=True), (r[:2] for r in located())],
    ids=["2012 and later", "2011", "from the DOC tag", "no offsets"],
)
def test_every_convention_gives_the_same_mentions(rows):
    task = read_task(write_queries("q.xml", rows), [Path("sources")])
    assert mentioned(task) == [name.replace("&amp;", "&") for _, name, _ in QUERIES]
    assert (task.moved, task.unplaced) == ([], [])
    assert not any(re.search("</|NEWS STORY|href", d.text) for d in task.documents)


def test_many_documents_in_one_file():
    Path("all.gz").write_bytes(gzip.compress("\n".join(SOURCES.values()).encode()))
    task = read_task(write_queries("q.xml", located(from_doc_tag=True)), [Path("all.gz")])
    assert task.spans and (task.moved, task.unplaced) == ([], [])
    assert mentioned(task) == mentioned(read_task(Path("queries.xml"), [Path("sources")]))


def test_an_offset_chooses_among_equal_names():
    raw = "<P>Parisian &amp; Paris</P>\r\n<P>Paris and Paris</P>"
    Path("d.txt").write_bytes(raw.encode())
    second, third = raw.index("Paris and"), raw.rindex("Paris")
    rows = [("d", "Paris"), ("d", "Paris", second), ("d", "Paris", third - 2), ("d", "PARIS")]
    task = read_task(write_queries("q.xml", rows), [Path("d.txt")])
    starts = [found.start() for found in re.finditer(r"Paris\b", task.documents[0].text)]
    assert [start for start, _ in task.spans.values()] == [*starts, starts[0]]
    assert [query.id for query in task.moved] == ["EL_2"]


def test_accents_match_in_either_form():
    Path("d.txt").write_bytes("Jos\u00e9 met Zoe\u0308.".encode())
    queries = write_queries("q.xml", [("d", "Jose\u0301", 0), ("d", "Zo\u00eb")])
    assert mentioned(read_task(queries, [Path("d.txt")])) == ["Jos\u00e9", "Zoe\u0308"]


def test_every_query_is_answered_though_its_text_is_missing(cli):
    rows = [("XYZ_CMN_1", "Wanda Voss", 3, 12), ("lost", "Ingrid Thornquist")]
    status, out, err = cli("tac", write_queries("q.xml", rows), "sources", "--kb", "none")
    assert status == 3
    assert [line.split("\t")[:2] for line in out.splitlines()] == [
        ["EL_0", "NIL0001"],
        ["EL_1", "NIL0002"],
    ]
    assert "EL_0, the name is not in" in err and "EL_1, the document is not" in err


def test_bad_input_is_named(cli):
    twice = Path("queries.xml").read_text("utf-8").replace("EL_1", "EL_0")
    Path("twice.xml").write_text(twice, "utf-8")
    Path("cut.xml").write_text(twice[:200], "utf-8")
    for arguments, cause in [
        (["twice.xml", "sources"], "line 3: the id 'EL_0' is used twice"),
        (["cut.xml", "sources"], "not valid XML"),
        ([write_queries("a.xml", [("d", "Ann", "x")]), "sources"], "not a whole number"),
        ([write_queries("b.xml", [("d", "")]), "sources"], "needs an id, a <name>"),
        (["queries.xml", "reference-kb"], "none of the queries' documents"),
        (["queries.xml", "nowhere"], "does not exist"),
        (["queries.xml", "sources", "-o", "queries.xml"], "also an input"),
    ]:
        status, _, err = cli("tac", *arguments)
        assert (status, cause in err) == (1, True), err


def test_nelevals_own_queries_are_read(shared_data):
    queries = read_queries(shared_data / "scorer-cases" / "tac_gold.xml")
    gold = (shared_data / "scorer-cases" / "tac_gold.combined.tsv").read_text().splitlines()
    assert [[q.doc, str(q.start)] for q in queries] == [line.split("\t")[:2] for line in gold]


@given(st.lists(st.tuples(st.sampled_from(["<P>", "</b>", '<x y="1"\n>', ""]), st.text("a&<张 "))))
def test_offsets_lead_to_the_same_text(pieces):
    source, starts = "", []
    for tag, text in pieces:
        starts.append(len(source + tag))
        source += tag + escape(text)
    marked = Marked(source)
    for start, (_, text) in zip(starts, pieces, strict=True):
        assert marked.text.startswith(text, marked.place(start))


def test_the_knowledge_base_has_entries_links_and_anchors():
    kb = build(["reference-kb"], "kb")
    firm, port, architect = kb
    assert (firm.id, firm.wikipedia, firm.kind) == ("E0000001", "Harwick & Doyle", "organization")
    assert firm.aliases == ["Harwick & Doyle Shipyards", "H&D"]
    assert firm.text.startswith("Harwick & Doyle is a shipbuilding company that builds ferries")
    assert (firm.links, architect.links, sorted(port.backlinks), port.inlinks) == (
        [1],
        [1],
        [0, 2],
        2,
    )
    names = "the port of Velmouth", "Velmouth", "Norrland", "Dock 9"
    hits = [found[0] for found in kb.lookup(list(map(name_key, names)))]
    assert [(hit.row, hit.anchors) for hit in hits] == [(1, 1), (1, 2), (-1, 1), (-1, 1)]
    assert all(hit.sources & Source.ANCHOR for hit in hits)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("z.xml", f"<knowledge_base>{KB_PARTS[0]}</knowledge_base>", "'E0000001' is used twice"),
        ("z.xml", "<knowledge_base><entity id='E9' name='Cut'>", "z.xml is not valid XML"),
        ("z.xml", "<knowledge_base><entity name='A'/></knowledge_base>", "needs an id"),
        ("list.csv", "name\nAnn Lee", "Build each alone"),
    ],
)
def test_a_bad_knowledge_base_is_refused(name, content, cause):
    Path("reference-kb", name).write_text(content, "utf-8")
    with pytest.raises(NamesakesError, match=cause):
        build(["reference-kb"], "kb")
    assert not Path("kb").exists()
