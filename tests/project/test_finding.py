"""Finding documents by words, entities, dates and folders, on each store."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import namesakes
from namesakes.cli import main
from namesakes.errors import NamesakesError
from namesakes.export.passages import passages_csv
from namesakes.export.profile import profile_html
from namesakes.project import search, selection
from namesakes.project.entity_documents import page_of_mentions
from namesakes.project.heading_dates import heading_date
from namesakes.project.related import company
from namesakes.records import Document
from namesakes.store import full_text
from namesakes.store.tables import PART

ADA, TOM = "Adaeze Okonkwo", "Tobias Renner"
NAMES = re.compile(f"{ADA}|{TOM}|Okonkwo|李开复|吕晓明|唐纳德·特朗普|Kai-Ming Tarn")
PILOT, BANKER = f"The harbour pilot {ADA}", f"the banker {TOM}"
FILLER = "Nothing else happened on the quay that day. "


def document(id, text, lang="en", **more):
    return Document(id, text, lang, tuple(it.span() for it in NAMES.finditer(text)), **more)


DOCUMENTS = [
    document("a/met.txt", f"{PILOT} met {BANKER} at the Café Zürich.", date="2021-05-02"),
    document("a/b/far.txt", f"{PILOT} left. {FILLER * 40}Later {BANKER} came.", date="2019"),
    document("ab/letter.txt", f"Lisbon, 3rd March 1921\n\n{PILOT} sailed. Okonkwo's bribes ﬁt."),
    document("<i>.txt", f"😀 =cmd <script> {BANKER} took a bribe at the Zurich cafe."),
    document("zh", "李開復在北京。大学里，吕晓明见了李开复和唐纳德·特朗普。", "zh"),
    document("zh2", "他在北京大學讀書。", "zh"),
    document("tarn", "The cellist Kai-Ming Tarn played."),
    document("long", f"walrus {'. ' * (PART // 2 - 6)}secret ledger{' .' * 2000} narwhal"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory, store_url):
    folder = tmp_path_factory.mktemp("finding")
    namesakes.run(DOCUMENTS, project=folder, kb="none", store=store_url, workers=1)
    with namesakes.open_project(folder) as opened:
        yield opened


def ids(project, *names):
    return [project.named(name)[0].id for name in names]


def found(project, text="", names=(), **filters):
    return [hit.id for hit in project.find(text, ids(project, *names), **filters).hits()]


def marks(hit):
    return [it.text[s.start - it.start : s.end - it.start] for it in hit.passages for s in it.spots]


@pytest.mark.parametrize(
    ("text", "docs", "marked"),
    [
        ("CAFE zurich", ["a/met.txt", "<i>.txt"], ["Café", "Zürich"]),
        ("“zurich café”", ["<i>.txt"], ["Zurich cafe"]),
        ("bribe", ["<i>.txt"], ["bribe"]),
        ("brib*", ["ab/letter.txt", "<i>.txt"], ["bribes"]),
        ('"a brib*"', ["<i>.txt"], ["a bribe"]),
        ("okonkwo's fit", ["ab/letter.txt"], ["Okonkwo's", "ﬁt"]),
        ("北京大学", ["zh2"], ["北京大學"]),
        ("開復", ["zh"], ["開復", "开复"]),
        ("京，书", ["zh2"], ["京", "書"]),
        ('"secret ledger"', ["long"], ["secret ledger"]),
        ("walrus narwhal", ["long"], ["walrus", "narwhal"]),
        ('walrus OR NEAR( "$ne', [], []),
    ],
)
def test_words_and_phrases_are_found_and_marked(project, text, docs, marked):
    hits = list(project.find(text).hits())
    assert [hit.id for hit in hits] == docs
    assert (marks(hits[0]) if hits else []) == marked


@pytest.mark.parametrize("few", [0, 10], ids=["the whole index is asked", "each document is"])
def test_entities_words_dates_and_folders_combine(project, monkeypatch, few):
    monkeypatch.setattr(selection, "_FEW", few)
    assert found(project, names=[ADA, TOM]) == ["a/b/far.txt", "a/met.txt"]
    assert found(project, names=[ADA, TOM], within="passage") == ["a/met.txt"]
    assert (
        found(project, "cafe", [ADA]) == found(project, "the", [TOM], since="2020") == ["a/met.txt"]
    )
    assert found(project, "later", [ADA], within="passage") == []
    assert found(project, names=[ADA], until="2019") == ["ab/letter.txt", "a/b/far.txt"]
    assert found(project, names=[ADA], folder="a/") == ["a/b/far.txt", "a/met.txt"]
    assert found(project, folder="a/b") == ["a/b/far.txt"]
    assert found(project, since="2021-05", until="2021-05-02") == ["a/met.txt"]


def test_a_day_and_an_entity_have_their_documents_in_natural_order(tmp_path, store_url):
    text = f"{PILOT} met {BANKER}. {FILLER * 10}Okonkwo left."
    documents = [document(id, f"{id}. {text}", date="2020-02") for id in ("10", "2", "1", "B", "a")]
    namesakes.run(documents, project=tmp_path, kb="none", store=store_url, workers=1)
    with namesakes.open_project(tmp_path) as project:
        (ada,) = project.named(ADA)
        assert found(project, "pilot") == found(project, names=[ADA]) == ["1", "2", "10", "a", "B"]
        assert project.find().timeline().periods == {"2020-02": 5}
        page = page_of_mentions(project, ada, limit=4, skip=3)
        assert [(row["doc"], row["text"]) for row in page] == [
            *(("2", "Okonkwo"), ("10", ADA), ("10", "Okonkwo"), ("a", ADA))
        ]
        assert [row["doc"] for row in page_of_mentions(project, ada, 2, 1, ADA)] == ["2", "10"]

        project.corrections.split([(row["doc"], row["start"], row["end"]) for row in page[1:3]])
        assert [hit.id for hit in project.find(entities=[ada.id]).hits()] == ["1", "2", "a", "B"]
        project.corrections.undo()
        assert project.find(entities=[ada.id]).timeline().documents == 5


def test_a_companion_has_as_many_passages_as_a_search_shows(tmp_path):
    text = f"{PILOT} left. {FILLER * 20}Okonkwo came. {FILLER * 10}{ADA} met {BANKER}."
    text = f"{text} {FILLER * 30}Okonkwo sailed. {FILLER * 20}Okonkwo paid. {FILLER * 10}{TOM} won."
    namesakes.run(document("log", text), project=tmp_path, kb="none", workers=1)
    with namesakes.open_project(tmp_path) as project:
        (companion,) = company(project, project.named(ADA)[0]).companions
        (hit,) = project.find(entities=ids(project, ADA, TOM), within="passage").hits()
        assert companion.passages == hit.shared == 2


def test_a_hit_tells_passages_from_names_far_apart(project):
    far, met = project.find(entities=ids(project, ADA, TOM)).hits()
    assert (far.shared, marks(far), met.shared, marks(met)) == (0, [ADA, TOM], 1, [ADA, TOM])
    assert (
        met.passages[0].before + met.passages[0].text + met.passages[0].after == DOCUMENTS[0].text
    )


def test_the_timeline_takes_a_date_from_a_heading(project):
    timeline = project.find(entities=ids(project, ADA)).timeline()
    assert (timeline.first.doc, timeline.first.date) == ("ab/letter.txt", "1921-03-03")
    assert (timeline.last.date, timeline.periods) == (
        "2021-05-02",
        {"1921": 1, "2019": 1, "2021": 1},
    )
    assert project.find("bribe").timeline().undated == 1


@pytest.mark.parametrize(
    ("asked", "cause"), [({"text": "?!"}, "letters or digits"), ({"since": "1/2/2024"}, "no date")]
)
def test_a_bad_search_is_told_why(project, asked, cause):
    with pytest.raises(NamesakesError, match=cause):
        project.find(**asked)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((typed, "李开复") for typed in ("Li Kaifu", "kaifu", "Kai-Fu Li", "李开复先生")),
        *((typed, "吕晓明") for typed in ("lvxiaoming", "Lyu Xiaoming", "Lü Xiaoming")),
        *((typed, "唐纳德·特朗普") for typed in ("唐纳德特朗普", "总统特朗普")),
        *((typed, TOM) for typed in ("Vice President Renner", "Renner’s")),
        ("kaiming", "Kai-Ming Tarn"),
    ],
)
def test_a_name_is_found_as_people_type_it(project, typed, name):
    assert [entity.name for entity in project.search(typed)] == [name]


def test_an_entity_that_fits_two_readings_counts_once(project, monkeypatch):
    monkeypatch.setattr(search, "COUNTED", 0)
    findings = search.find(project, "Rep R", [], 5, 0)
    assert (findings.total, findings.facets["type:person"], findings.exact) == (1, 1, True)


def test_the_profile_cites_a_quoted_source_for_its_claims(project):
    html = profile_html(project, *ids(project, TOM))
    cited, sources = (set(re.findall(f'{key}source-(\\d+)"', html)) for key in ("#", 'id="'))
    assert cited and cited <= sources and len(sources) == 3
    assert re.search(rf"<li>{ADA} <a", html) and "Last in a document dated 2021-05-02" in html
    assert "&lt;script&gt;" in html and not re.search("<script|<i>|src=|https?:", html)


def test_removed_and_replaced_texts_leave_the_index(tmp_path, store_url):
    def run(*documents):
        namesakes.run(documents, project=tmp_path, kb="none", store=store_url, workers=1)

    run(document("kept", f"{PILOT} saw a walrus."), document("gone", f"Quokkazz, said {BANKER}."))
    run(document("kept", f"{PILOT} saw a narwhal."))
    with namesakes.open_project(tmp_path) as project:
        project.judge("1", "A row", *ids(project, TOM), True)
    assert main(["remove", str(tmp_path), "gone"]) == 0
    with namesakes.open_project(tmp_path) as project:
        assert [found(project, it) for it in ("walrus", "quokkazz", "narwhal")] == [
            [],
            [],
            ["kept"],
        ]
        assert not list(project.store.rows("verdicts"))
    files = (path.read_bytes().lower() for path in tmp_path.glob("results.sqlite*"))
    assert not any(b"okkazz" in content or b"renner" in content for content in files)


def test_verdicts_on_a_list_last_and_can_be_taken_back(project, tmp_path):
    (path := tmp_path / "list.txt").write_text("T. Renner\n")
    (row,) = namesakes.screen(project, path)

    def judged(accepted):
        project.judge(row.id, row.name, row.entity, accepted)
        return namesakes.screen(project.folder, path)[0]

    accepted, rejected = judged(True), judged(False)
    assert (accepted.status, accepted.score, accepted.accepted) == ("hit", 1, True)
    assert (rejected.status, rejected.entity, rejected.rejected) == ("absent", None, (row.entity,))
    assert judged(None) == row


def test_every_passage_is_a_row_of_the_csv(project):
    sheet = b"".join(passages_csv(project.find("brib*"))).decode("utf-8-sig")
    rows = [
        (it["doc"], it["heading_date"], it["found"]) for it in csv.DictReader(io.StringIO(sheet))
    ]
    assert rows == [("ab/letter.txt", "1921-03-03", "bribes"), ("<i>.txt", "", "bribe")]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Elm Lodge | Hythe Jany. 23. 1860 \n\nMy dear Sir", "1860-01-23"),
        ("See below.\n-----Original Message-----\nSent: 3 March 2001", None),
        ("Deadline March 3, 2024", None),
        ("The Editor\nLondon, March 3rd, 1921.\nI write", "1921-03-03"),
        ("12 Elm Street, Monday, 3rd of Sept. 1921", "1921-09-03"),
        ("MEMO\r\nDATE: 31/12/2020 10:30 AM\r\n", "2020-12-31"),
        ("SECRET\nO R 151230Z MAR 75 ZFF-4\nFM AMEMBASSY", "1975-03-15"),
        ("日期：2024年3月9日", "2024-03-09"),
        ("敬启者\n" * 30 + "二〇二四年十二月二十日\n", "2024-12-20"),
        ("Born: 3 March 1921", None),
        ("He sailed on 3 March 1921.", None),
        ("Date: 01/02/2024", None),
        ("31 February 1921", None),
    ],
)
def test_a_date_is_read_from_a_heading_alone(text, date):
    assert heading_date(text) == date


@given(st.text(max_size=40))
def test_any_text_is_found_by_its_own_words(text):
    wanted = full_text.phrases(re.sub('["“”„「」『』]', " ", text))
    assert all(full_text.occurrences(text, wanted))
