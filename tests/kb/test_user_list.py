import csv
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import NamesakesError
from namesakes.kb.entry_types import classify
from namesakes.kb.list_facts import facts_of
from namesakes.kb.user_list import read_list

CLEAN = """id,name,aliases,description,types
p1,Ilse Varnhagen,I. Varnhagen|瓦恩哈根,"cellist, of Tolvik",person|cellist
,Quillon Freight,,,shipping company
"""


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content, name="list.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_list(tmp_path / name)

    return saved_and_read


def test_every_field_is_read(read):
    ilse, quillon = read(CLEAN)
    assert (ilse.id, ilse.aliases) == ("p1", ["I. Varnhagen", "瓦恩哈根"])
    assert (ilse.description, ilse.kind, ilse.types) == (
        "cellist, of Tolvik",
        "person",
        ["cellist"],
    )
    assert quillon.id == "list:quillon-freight"
    assert classify(quillon) == ("organization", ["shipping company"])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Names\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace(",", ";").replace("cellist; of", "cellist, of"),
        CLEAN.replace(",", "\t").replace("cellist\t of", "cellist, of"),
        CLEAN.replace("id,name,aliases,description,types", "ID, Full Name, Alias(es), Notes, Type"),
        CLEAN.replace("|", "; "),
        CLEAN.replace("|", " / "),
        CLEAN.replace(",", "，").replace("cellist， of", "cellist, of"),
        CLEAN.replace(",Quillon Freight,,,", "NULL,Quillon Freight,N/A,-,"),
    ],
)
def test_files_as_people_save_them(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030", "big5"])
def test_a_list_in_another_encoding(read, encoding):
    assert read(CLEAN.encode(encoding)) == read(CLEAN)


def test_a_list_from_western_windows(read):
    assert read("Name;Type\r\nJosé Müller;person".encode("cp1252"))[0].name == "José Müller"


def test_a_workbook_says_the_same_and_its_other_sheets_are_named(read, caplog):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our list"], [], *csv.reader(CLEAN.splitlines())]:
        book.active.append([None, *row])
    book.create_sheet("Legend").append(["Kept by the archive"])
    book.save(saved)
    assert read(saved.getvalue(), "list.xlsx") == read(CLEAN)
    assert "Left out sheet Legend" in caplog.text


def test_json_lines_say_the_same(read):
    ilse = {"id": "p1", "name": "Ilse Varnhagen", "aliases": ["I. Varnhagen", "瓦恩哈根"]}
    ilse |= {"description": "cellist, of Tolvik", "types": ["person", "cellist"]}
    quillon = {"id": None, "name": "Quillon Freight", "types": "shipping company"}
    lines = f"{json.dumps(ilse)}\n\n{json.dumps(quillon)}"
    assert read(gzip.compress(lines.encode()), "list.jsonl.gz") == read(CLEAN)


@pytest.mark.parametrize(
    ("name", "cell", "aliases"),
    [
        ("Quillon", "QFL, Quillon Lines, Inc.", ["QFL", "Quillon Lines, Inc."]),
        ("Ilse Varnhagen", "Varnhagen, Ilse", ["Varnhagen, Ilse"]),
        ("Ilse Varnhagen", "Varnhagen, I.", ["Varnhagen, I."]),
        ("Tolvik", "Tolvik, Oregon", ["Tolvik, Oregon"]),
        ("Tolvik", "['Tolwick', 'Port Tolvik']", ["Tolwick", "Port Tolvik"]),
    ],
)
def test_commas_part_aliases_unless_they_belong_to_one(read, name, cell, aliases):
    assert read(f'name,aliases\n{name},"{cell}"')[0].aliases == aliases


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("First name,Last name\nJo,Benk", ["Jo Benk"]),
        ("Name,Surname\nJo,Benk", ["Jo Benk"]),
        ("Name,Surname\nJo Benk,Benk", ["Jo Benk"]),
        ("名,姓\n晨,奥", ["奥晨"]),
        ("Label,Name\nsuspect,Jo Benk", ["Jo Benk"]),
        ("Entity,Full name\nperson,Jo Benk", ["Jo Benk"]),
        ("Company name,Ticker\nQuillon,Q", ["Quillon"]),
        ("ID,Person,AKA,Company\n1,Jo Benk,Joey,Quillon", ["Jo Benk", "Joey"]),
        ("Company,Person\nQuillon,Jo Benk", ["Jo Benk"]),
        ("ID,Company,AKA,Notes\n1,Quillon,Q,ships", ["Quillon", "Q"]),
        ("中文名,英文名\n奥晨,Ao Chen", ["奥晨", "Ao Chen"]),
        ("name\nQuillon Freight (QFL)", ["Quillon Freight", "QFL"]),
        ("name\n奥晨（Ao Chen）", ["奥晨", "Ao Chen"]),
        ("name\nQuillon (UK)", ["Quillon (UK)"]),
        ('name,type\n"Benk, Jo",person', ["Jo Benk", "Benk, Jo"]),
        ('name\n"Benk, Zuwa"\n"Orlo, Henry"', ["Zuwa Benk", "Benk, Zuwa"]),
        ('name\n"Benk, Zuwa"', ["Benk, Zuwa", "Zuwa Benk"]),
        ('name\n"Tolvik, Virginia"', ["Tolvik, Virginia"]),
        ('name,type\n"Jo Benk, Jr.",person', ["Jo Benk, Jr."]),
        ('name,aliases\nJo Benk,"Joey Benk, Jr."', ["Jo Benk", "Joey Benk, Jr."]),
    ],
)
def test_a_name_is_found_however_it_is_laid_out(read, content, names):
    entry = read(content)[0]
    assert [entry.name, *entry.aliases] == names


@pytest.mark.parametrize(
    "content",
    [
        "Company,Contact,Job title\nQuillon Freight,Jo Benk,welder",
        "单位,联系人,职务\n奥晨物流,王伟,经理",
        "Location,Company\nLeeds,Quillon Freight",
        "Company,Employee\nQuillon Freight,Jo Benk",
        "Event,Person\nTolvik Fair,Jo Benk",
    ],
)
def test_a_list_whose_names_may_be_in_two_columns_is_refused(read, content):
    with pytest.raises(NamesakesError, match="head the one that holds the names"):
        read(content)


def test_a_column_taken_for_the_names_is_reported(read, caplog):
    caplog.set_level("INFO")
    read("Company,Person,Phone\nQuillon,Jo Benk,555")
    assert "Took the column 'Person'" in caplog.text


@pytest.mark.parametrize(
    "content",
    ["name,position\nTolvik Bank,1", "Company name,Contact,Job title\nTolvik Bank,Jo Benk,welder"],
)
def test_a_rank_or_a_contacts_job_makes_no_person(read, content):
    [entry] = read(content)
    assert (classify(entry)[0], entry.types) == ("organization", [])


def test_an_employer_is_context_and_gives_no_type(read):
    [entry] = read("Name,Company\nZuwa Benk,Tolvik Bank")
    assert (entry.text, classify(entry)[0]) == ("Tolvik Bank", None)


@pytest.mark.parametrize("heading", ["Job title", "Role", "Position"])
def test_a_secretary_of_state_is_no_state(read, heading):
    [entry] = read(f"Name,{heading}\nZuwa Benk,Secretary of State")
    assert classify(entry)[0] == "person"


def test_namesakes_get_ids_that_do_not_depend_on_their_order(read):
    rows = ["Jo Benk,welder", "Jo Benk,judge", "Jo Benk,judge"]
    forth, back = (read("\n".join(["name,description", *r])) for r in (rows, rows[::-1]))
    assert len(forth) == 2
    assert {e.id: e.description for e in forth} == {e.id: e.description for e in back}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("id,name\n1,A\n\n1,B", "x.csv", "x.csv, line 4: the id '1' is already used on line 2"),
        ("id,name\n1,", "x.csv", "line 2: the name is missing"),
        ("id,name\nNIL-1,A", "x.csv", "line 2: the id 'NIL-1'"),
        ("id,name\n1,Benk, Jo", "x.csv", "line 2: more cells"),
        ('id,name\n1,"A\n2,B\n3,C, D', "x.csv", "line 2: .*quotation mark"),
        ('id,name\n1,"A\n2,B\n3,"C"', "x.csv", "line 2: .*quotation mark"),
        ("who,what\nA,B", "x.csv", 'no column among who, what is headed "name"'),
        ("person,Jo Benk\ncompany,Quillon", "x.csv", 'is headed "name"'),
        ("Jo Benk,person\nQuillon,company", "x.csv", 'is headed "name"'),
        ("name\n", "x.csv", "lists no names"),
        ("name\n奥晨\n".encode() + b"Jos\xe9", "x.csv", "mixes UTF-8 .* line 3"),
        ("name\nJo", "x.xlsx", "x.xlsx: it is damaged"),
        ('{"name": "A"}\n{"name": ', "x.jsonl", "line 2: not valid JSON"),
        ('{"name": "A", "aliases": [{}]}', "x.jsonl", "line 1: 'aliases' must be text"),
    ],
)
def test_a_bad_row_is_named(read, content, name, message):
    with pytest.raises(NamesakesError, match=message):
        read(content, name)


@given(st.lists(st.from_regex(r'[A-Z][a-z,;"é张]{2,9}x', fullmatch=True), min_size=1))
def test_names_survive_a_round_trip(tmp_path_factory, names):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "name"), *enumerate(names)])
    path = tmp_path_factory.mktemp("list") / "list.csv"
    path.write_bytes(text.getvalue().encode())
    assert [entry.name for entry in read_list(path)] == names


def test_a_text_file_has_a_name_on_each_line(read):
    text = "Names\r\n# from the registry\r\n- Jo Benk\r\n\r\n2. Ilse Varnhagen\r\n3M Company"
    names = [entry.name for entry in read(text, "list.txt")]
    assert names == ["Jo Benk", "Ilse Varnhagen", "3M Company"]
    with pytest.raises(NamesakesError, match="line 1: it has columns"):
        read("Jo Benk\twelder", "list.txt")


def test_namesakes_that_differ_only_in_their_facts_are_two_rows(read):
    first, second = read("name,DOB,Nationality\nJo Benk,1961-03-02,ke;pe\nJo Benk,1984,")
    assert first.id != second.id
    assert facts_of(first) == ("", ["1961-03-02"], ["ke", "pe"], [])
