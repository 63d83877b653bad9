import csv
import datetime
import gzip
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from namesakes.records import Document

PROSE = "The pilot Adaeze Okonkwo reached Lisbon on Monday"
CLEAN = f'id,title,date,language,text\n7,Memo,2024-03-09,English,"{PROSE}, late"\n'
MEMO = Document("7", f"{PROSE}, late", "en", title="Memo", date="2024-03-09")


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "sep=;\nOur memos\n\n" + CLEAN.replace(",", ";").replace("; late", ", late") + ";;;;\n",
        CLEAN.replace(",", "\t").replace("\t late", ", late").replace("\n", "\r"),
        CLEAN.replace("id,title,date,language,text", "Doc ID, Headline, DATE, Lang, Full_Text"),
        CLEAN + CLEAN.splitlines()[0],
    ],
)
def test_a_table_as_people_save_it(read, saved):
    assert read("a.csv", saved) == ({"7": MEMO}, [])


def test_each_sheet_is_a_table(read):
    memos = [["id", "title", "date", "lang", "text"]]
    memos += [[7, "Memo", datetime.datetime(2024, 3, 9), "en", MEMO.text]]
    saved = workbook(Memos=memos, More=[[], [], [None, "正文"], [None, "李娜"]], Sums=[[1, 2]])
    documents, (message,) = read("a.xlsx", saved)
    assert documents == {"7": MEMO, "a.xlsx:More:4": Document("a.xlsx:More:4", "李娜")}
    assert message.startswith("a.xlsx, sheet Sums: no column")


@pytest.mark.parametrize(
    "saved",
    [
        f"who,what\nAda,{PROSE}\n",
        f"Report\nwho;what\nAda;{PROSE}\n",
        f"who,notes,what\nAda,late,{PROSE}\n",
        f"who,what\nNote,{PROSE}\n",
        f"text,body\n{PROSE},no\n",
    ],
)
def test_the_one_column_of_prose_is_the_text(read, saved):
    documents, messages = read("a.csv", saved)
    assert ([document.text for document in documents.values()], messages) == ([PROSE], [])


@pytest.mark.parametrize(
    "saved", [f"one,two\n{PROSE},{PROSE}\n", "item,cost\nrope,7\n", f"1,{PROSE}\n2,{PROSE}\n"]
)
def test_no_column_is_guessed_at(read, saved):
    documents, (message,) = read("a.csv", saved)
    assert not documents
    assert "--text-column" in message


@pytest.mark.parametrize(
    ("saved", "texts"),
    [
        ("Role,Name\npilot,Jo Benk\n", ["Jo Benk, pilot"]),
        (
            "Names\nSurname;Office;First name\nBenk;Oslo;Jo\n;Rome;Al\n",
            ["Jo Benk, Oslo", "Al, Rome"],
        ),
        ("Name,Surname,Notes\nJo,Benk,late\nAl Ray,Ray,\n", ["Jo Benk, late", "Al Ray"]),
        ("姓,名,部门\n李,娜,财务部\n", ["李娜，财务部"]),
        (
            "Name,Home\nJo Benk,17 Harbour Street Leith Edinburgh\n",
            ["Jo Benk, 17 Harbour Street Leith Edinburgh"],
        ),
        ("1,Jo Benk\n2,Al Ray\n3,Ed de Vos\n", ["Jo Benk, 1", "Al Ray, 2", "Ed de Vos, 3"]),
        ("Jo Benk\nAl Ray\n", ["Jo Benk", "Al Ray"]),
        (
            "Jo Benk,,2\nAl Ray,pilot,3\nEd Vos,,4\n",
            ["Jo Benk, 2", "Al Ray, pilot, 3", "Ed Vos, 4"],
        ),
        ("First name,Surname,First name,Surname\nJo,Benk,Al,Ray\n", ["Jo Benk, Al, Ray"]),
    ],
)
def test_each_row_of_a_list_of_names_is_a_document(read, saved, texts):
    documents, messages = read("a.csv", saved)
    assert ([document.text for document in documents.values()], messages) == (texts, [])


def test_the_user_names_the_column_or_field(read):
    assert read("a.csv", "text,Two\nA,B", text_column="two")[0]["a.csv:2"].text == "B"
    assert read("a.jsonl", '{"two": "B"}', text_column="two")[0]["a.jsonl:1"].text == "B"
    assert "among one, what" in read("a.csv", f"one,what\nA,{PROSE}", text_column="two")[1][0]


def test_bad_rows_are_named_and_the_rest_are_read(read):
    documents, messages = read("a.csv", 'id,text\n1,A\n2,B, C\n3,\n4,D\n5,"E\n6,F\n')
    assert list(documents) == ["1", "4"]
    assert [message[:24] for message in messages] == [
        "a.csv, line 3: more cell",
        "a.csv, line 6: a cell op",
        "a.csv, line 4: the cell ",
    ]
    assert "takes in lines 6-7" in messages[1]


def test_a_cut_off_table_keeps_its_first_rows(read):
    packed = gzip.compress(b"id,text\n" + b"".join(b"%d,Ada\n" % n for n in range(5000)))
    documents, (message,) = read("a.csv.gz", packed[: len(packed) // 2])
    assert 0 < len(documents) < 5000
    assert "nothing after this can be read" in message


def test_a_cell_may_be_a_long_document(read):
    text = f"{PROSE}\n" * 30_000
    assert read("a.csv", f'id,text\n1,"{text}"\n2,B')[0]["1"].text == text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('a,;"\t\r\n 张').map("A{}".format), min_size=1), st.sampled_from(",;\t"))
def test_texts_survive_a_round_trip(read, texts, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read("a.csv", saved.getvalue())[0].values()] == texts


def test_rows_with_no_text_get_one_message(read):
    documents, messages = read("a.csv", "id,Text\n1,\n2,Ada\n3, \n4,")
    assert list(documents) == ["2"]
    assert messages == ["a.csv, line 2: the cell under 'Text' is empty, as in 2 later rows"]
