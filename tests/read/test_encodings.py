import gzip
import json

import pytest

from namesakes.errors import NamesakesError
from namesakes.read import encodings

SAVED = [
    ("José Müller met 奥晨.", "utf-8-sig"),
    ("José Müller met 奥晨.", "utf-16"),
    ("奥晨在北京见到了李娜。", "gb18030"),
    ("王䶮和𠮷田在北京见面。", "gb18030"),
    ("奧晨在臺北見到了李娜。", "big5"),
    ("José Müller met François.", "cp1252"),
    ("Ann’s “fee” – £5", "cp1252"),
    ("Иван Петров встретил Анну.", "cp1251"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl.gz"])
def test_one_sentence_is_enough_to_tell_the_encoding(read, name, text, encoding):
    saved = {
        "a.txt": text.encode(encoding),
        "a.csv": f"id;text\r\n1;{text}\r\n".encode(encoding),
        "a.jsonl.gz": gzip.compress(f'{{"text": "{text}"}}\r\n'.encode(encoding)),
    }
    documents, messages = read(name, saved[name])
    assert ([document.text for document in documents.values()], messages) == ([text], [])


def test_a_guess_is_reported_and_can_be_overruled(read, caplog):
    caplog.set_level("INFO")
    saved = "Anna Bartoń".encode("cp1250")
    read("a.txt", saved)
    assert "Read a.txt as windows-1252" in caplog.text
    assert read("a.txt", encoding="cp1250")[0]["a.txt"].text == "Anna Bartoń"
    assert read("b.txt", "Wałęsa", encoding="cp1250")[0]["b.txt"].text == "Wałęsa"
    with pytest.raises(NamesakesError, match="no encoding 'zip'"):
        read("a.txt", encoding="zip")


def test_a_toss_up_is_refused(read):
    documents, (message,) = read("a.txt", "陈静".encode("gb18030"))
    assert not documents
    assert "its encoding may be" in message
    assert read("a.txt", encoding="gbk")[0]["a.txt"].text == "陈静"


@pytest.mark.parametrize("text", ["name\nЯна\nJo Benk\n", "Ян", "Ηλία", "é", "£§", "奥"])
@pytest.mark.parametrize("encoding", [None, "gbk"])
def test_valid_utf8_is_read_as_such(read, text, encoding):
    assert read("a.txt", text, encoding=encoding)[0]["a.txt"].text == text


@pytest.mark.parametrize("surname", "王李张刘陈杨黄赵吴周")
def test_one_chinese_name_is_read_or_refused(read, surname):
    for given in ("芳", "娜", "敏", "静", "磊", "军", "勇", "艳", "杰", "涛", "秀英", "晓明"):
        saved = (surname + given).encode("gb18030")
        documents, messages = read("a.txt", saved)
        texts = [document.text for document in documents.values()]
        assert texts == [surname + given] or "its encoding may be" in messages[0]


def test_a_web_page_that_names_no_encoding_is_read_as_text_is(read, caplog):
    caplog.set_level("INFO")
    text = "奥晨在北京见到了李娜。"
    assert read("a.html", f"<p>{text}".encode("gb18030"))[0]["a.html"].text == text
    assert "Read a.html as GBK" in caplog.text
    assert "its encoding may be" in read("a.html", "<p>陈静".encode("gb18030"))[1][0]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset=windows-1250>", "cp1250"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-2">', "iso8859-2"),
        ('<?xml version="1.0" encoding="windows-1250"?>', "cp1250"),
        ("<meta charset=windows-1250>", "utf-8"),
        ("<meta charset=utf-16>", "utf-8-sig"),
        ("<meta charset=none>", "utf-16"),
    ],
)
def test_a_web_page_names_its_encoding_rightly_or_not(read, head, encoding):
    documents, messages = read("a.html", f"{head}<p>Wałęsa".encode(encoding))
    assert (documents["a.html"].text, messages) == ("Wałęsa", [])


def test_a_garbled_web_page_is_named(read):
    assert "is not UTF-8 text" in read("a.html", b"<meta charset=utf-8>Jos\xe9 Benk")[1][0]
    assert not read("a.html", b"<meta charset=utf-8><!-- \xe9 -->Jo Benk")[1]


def test_a_stray_byte_garbles_nothing(read):
    saved = '{"id": 1, "text": "奥晨"}\n'.encode() + b'{"id": 2, "text": "Jos\xe9"}\n'
    assert "mixes UTF-8 with other bytes, first on line 2" in read("a.jsonl", saved)[1][0]
    documents, (message,) = read("a.jsonl", encoding="utf-8")
    assert documents["1"].text == "奥晨"
    assert message.startswith("a.jsonl, line 2: not UTF-8")


@pytest.mark.parametrize("size", range(100, 104))
def test_a_sample_may_end_within_a_character(read, monkeypatch, size):
    monkeypatch.setattr(encodings, "_SAMPLE_BYTES", size)
    text = "奥晨在北京见到了李娜。" * 20
    for encoding in ("utf-8", "gb18030", "utf-16"):
        assert read("a.txt", text.encode(encoding))[0]["a.txt"].text == text


def test_a_quoted_web_page_does_not_decide(read):
    text = "<meta charset=big5> José"
    line = json.dumps({"id": "a", "text": text}, ensure_ascii=False)
    assert read("a.jsonl", line)[0]["a"].text == text


def test_what_starts_as_ascii_goes_on_as_utf8(read, monkeypatch):
    monkeypatch.setattr(encodings, "_SAMPLE_BYTES", 100)
    text = "Jo Benk left.\n" * 20 + "José came."
    assert read("a.txt", text)[0]["a.txt"].text == text
