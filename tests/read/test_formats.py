"""PDF, Word, HTML, e-mail and standard input, and the limits on them all."""

import base64
import datetime
import gzip
import io
import signal
import sys
import time
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from namesakes.read import encodings, errors, find_files, mail, office, sandbox
from namesakes.read.errors import Unreadable


def pdf(*pages, **options):
    """A page is its lines, or a function that draws it."""
    saved = io.BytesIO()
    canvas = Canvas(saved, invariant=True, **options)
    canvas.setTitle("Minutes")
    registerFont(UnicodeCIDFont("STSong-Light"))
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            canvas.setFont("Helvetica" if page.isascii() else "STSong-Light", 12)
            for number, line in enumerate(page.splitlines()):
                canvas.drawString(50, 800 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def word(*paragraphs):
    """A paragraph is its text, or its XML."""
    document, saved = docx.Document(), io.BytesIO()
    document.core_properties.title = "Minutes"
    document.core_properties.created = datetime.datetime(2024, 3, 9)
    document.sections[0].footer.paragraphs[0].text = "Quillon"
    for paragraph in paragraphs:
        inner = paragraph if "<" in paragraph else f"<w:r><w:t>{paragraph}</w:t></w:r>"
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))
    document.save(saved)
    return saved.getvalue()


def letter(body="Ada called.", **attachments):
    message = EmailMessage()
    message["From"], message["To"] = '"Müller, José" <j@example.org>', "a@example.org"
    message["Subject"], message["Date"] = "会议", "Sat, 9 Mar 2024 10:30:00 +0100"
    message["MIME-Version"] = "1.0"
    message.set_content(body)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def mailbox(*letters):
    return b"".join(b"From - Sat Mar  9 10:30:00 2024\n%b\n" % bytes(one) for one in letters)


def page_starts(document, length):
    return [document.text[start : start + length] for start in document.pages]


def test_a_pdf_keeps_its_title_date_and_pages(read):
    documents, messages = read(
        "a.pdf.gz", gzip.compress(pdf("Ada Okon-\nkwo came", "", "李娜来了"))
    )
    document = documents["a.pdf.gz"]
    assert (document.title, document.date, messages) == ("Minutes", "2000-01-01", [])
    assert document.text == "Ada Okon-\nkwo came\n\n\n\n李娜来了"
    assert page_starts(document, 2) == ["Ad", "\n\n", "李娜"]


def test_a_turned_page_keeps_its_line_breaks(read):
    def turned(canvas):
        canvas.addLiteral("BT /F1 11 Tf 14 TL 0 1 -1 0 60 60 Tm")
        canvas.addLiteral(
            "(She came from Lisbon) Tj T* (with Victor Halloran) Tj T* (on Monday.) Tj ET"
        )
        canvas.drawString(-900, 60, "Cropped")

    text = read("a.pdf", pdf(turned))[0]["a.pdf"].text
    assert text == "She came from Lisbon\nwith Victor Halloran\non Monday."


def test_running_lines_leave_a_sentence_and_are_not_lost(read):
    bodies = ["She came with her agent Victor", "Halloran on Monday.", "They left with Jo", "Benk."]
    pages = (f"Quillon report\n{it}\nQLN-00{n}\nPage {n}" for n, it in enumerate(bodies, 1))
    document = read("a.pdf", pdf(*pages))[0]["a.pdf"]
    assert "Victor\nHalloran" in document.text
    assert "Jo\nBenk" in document.text
    assert page_starts(document, 4) == ["Quil", "Hall", "Quil", "Benk"]
    assert document.text.endswith("Page 4\n\nQLN-001\n\nQLN-003")


def test_first_and_last_names_in_a_table_are_one_name(read):
    rows = [("Last name", "Office", "First name"), ("Benk", "Oslo", "Jo")]
    document = docx.Document()
    for row, cells in zip(document.add_table(2, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save("a.docx")
    html = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    start = r"\trowd\cellx1000\cellx2000\cellx3000"
    rtf = "".join(start + "".join(rf"\intbl {it}\cell" for it in row) + r"\row" for row in rows)
    for name, saved in {"a.docx": None, "a.html": html, "a.rtf": rf"{{\rtf1{rtf}}}"}.items():
        assert read(name, saved)[0][name].text.split("\n\n")[3:] == ["Jo Benk", "Oslo"]


def test_smart_art_is_read(read):
    document = docx.Document(io.BytesIO(word("Our board")))
    chart = f"<d {nsdecls('a')}><a:p><a:t>Jo </a:t><a:t>Benk</a:t><a:br/><a:t>Chair</a:t></a:p></d>"
    part = Part(PackURI("/word/diagrams/data1.xml"), "application/xml", chart.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.DIAGRAM_DATA)
    document.save("a.docx")
    assert read("a.docx")[0]["a.docx"].text == "Our board\n\nJo Benk\nChair\n\nQuillon"


def test_an_odt_has_its_comments_and_headers_last_and_no_descriptions(read):
    spaces = {it: it for it in ("office", "text", "style")}
    spaces |= {"draw": "drawing", "svg": "svg-compatible"}
    prefixes = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
        for prefix, space in spaces.items()
    )
    with zipfile.ZipFile("a.odt", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr(
            "content.xml",
            f"<office:document-content {prefixes}><office:body><office:text><text:p>Jo "
            "<office:annotation><text:p>Who?</text:p></office:annotation>Benk</text:p>"
            "<text:p><draw:rect><svg:desc>A box</svg:desc><text:p>Al</text:p></draw:rect></text:p>"
            "</office:text></office:body></office:document-content>",
        )
        archive.writestr(
            "styles.xml",
            f"<office:document-styles {prefixes}><office:master-styles><style:master-page>"
            "<style:header><text:p>Quillon</text:p></style:header>"
            "</style:master-page></office:master-styles></office:document-styles>",
        )
    assert read("a.odt")[0]["a.odt"].text == "Jo Benk\n\nAl\n\nWho?\n\nQuillon"


def test_an_rtf_has_its_headers_and_footers_last(read):
    saved = r"{\rtf1\headery720{\headerr\pard Quillon\par}{\footer Al Ray}\pard Jo Benk\par}"
    assert read("a.rtf", saved)[0]["a.rtf"].text == "Jo Benk\n\nQuillon\n\nAl Ray"


def test_an_empty_line_within_a_subtitle_loses_nothing(read):
    saved = "1\n\n0:01,0 --> 0:02,0\n\nAsk Jo\n\n\n2\n\n0:02,0 --> 0:03,0\n\nBenk."
    assert read("a.srt", saved)[0]["a.srt"].text == "Ask Jo Benk."


@pytest.mark.parametrize("saved", [r"{\rtf1 Ad{\b a}}", "<html><p>Ada", "Ada"])
def test_a_doc_file_may_be_another_format(read, saved):
    assert read("a.doc", saved)[0]["a.doc"].text == "Ada"


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        (
            "a.srt",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\nAda: Ask <i>Jo</i>\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\n{\\an8}Benk.\r\n- No.",
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE Al\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ada>Ask Jo\n\n"
            "00:02.000 --> 00:03.000\nAda: Ask Jo\nBenk&#46;\n- No.",
        ),
    ],
)
def test_subtitles_give_what_is_said(read, name, saved):
    assert read(name, saved)[0][name].text == "Ada: Ask Jo Benk.\n- No."


def test_apple_mail_reads_as_eml_does(read):
    mail = bytes(letter(**{"a.txt": b"Bo"}))
    found, expected = read("m.emlx", b"9\n%b<?xml?><plist></plist>" % mail), read("m.eml", mail)
    assert [it.text for it in found[0].values()] == [it.text for it in expected[0].values()]
    assert found[1] == []


def test_what_is_typed_into_a_form_is_read(read):
    saved = pdf(lambda canvas: canvas.acroForm.textfield(value="Jo Benk", x=50, y=700))
    assert "Jo Benk" in read("a.pdf", saved)[0]["a.pdf"].text


def test_word_reads_as_with_all_changes_accepted(read):
    saved = word(
        "<w:r><w:t>Ada O</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>konkwo</w:t><w:tab/><w:t>came</w:t></w:r></w:ins>",
        '<w:r><w:br w:type="page"/></w:r>',
        "<w:sdt><w:sdtContent><w:r><w:lastRenderedPageBreak/><w:t>Jo</w:t></w:r></w:sdtContent>"
        "</w:sdt>",
        "<w:r><w:lastRenderedPageBreak/><w:t>李娜</w:t></w:r>",
    )
    document = read("a.docx", saved)[0]["a.docx"]
    assert document.text == "Ada Okonkwo\tcame\n\nJo\n\n李娜\n\nQuillon"
    assert (document.title, document.date) == ("Minutes", "2024-03-09")
    assert page_starts(document, 2) == ["Ad", "Jo", "李娜"]


def test_word_gives_no_pages_where_it_does_not_know_them(read):
    assert read("a.docx", word("Ada came. " * 1000))[0]["a.docx"].pages is None


def test_word_does_not_pull_in_another_file(read):
    secret = Path("secret.txt")
    secret.write_text("Hidden")
    given, saved = zipfile.ZipFile(io.BytesIO(word("Ada &amp;"))), io.BytesIO()
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.absolute().as_uri()}">]><w:document'
    with zipfile.ZipFile(saved, "w") as archive:
        for name in given.namelist():
            data = given.read(name).replace(b"<w:document", entity.encode())
            archive.writestr(name, data.replace(b"Ada &amp;", b"Ada &e;"))
    assert read("a.docx", saved.getvalue())[0]["a.docx"].text.split() == ["Ada", "Quillon"]


def test_html_gives_what_a_reader_sees(read):
    page = """<meta charset="gb2312"><title>Our
    news</title><meta property="article:published_time" content="2024-03-09T10:00Z">
    <style>p {}</style><p>Ada <b>O</b>konkwo
    &amp; 王喆<script>Evil()</script><p hidden>Gone</p><iframe src="a.html"></iframe>
    <table><tr><td>Jo<td><table><td>Benk</table></table><ul><li>One<li>Two</ul>"""
    document = read("a.html", page.encode("gb18030"))[0]["a.html"]
    assert document.text.split("\n\n") == ["Ada Okonkwo & 王喆", "Jo", "Benk", "One", "Two"]
    assert (document.title, document.date) == ("Our news", "2024-03-09")


@pytest.mark.parametrize("title", ["Untitled", "(anonymous)", " "])
def test_a_placeholder_is_no_title(read, title):
    assert read("a.html", f"<title>{title}</title>Ada")[0]["a.html"].title is None


def test_a_message_and_its_attachments(read):
    message = letter(**{"a.pdf": pdf("Bo"), "b.docx": b"PK\x03\x04", "c.png": b"x", "d.txt": b"Cy"})
    message.add_attachment(b"Di", "text", "plain", filename="d.txt")
    message.add_attachment(letter("Forwarded"))
    documents, messages = read("m.eml", bytes(message))
    own = documents.pop("m.eml")
    assert (
        own.text
        == "From: José Müller <j@example.org>\nTo: a@example.org\nSubject: 会议\n\nAda called."
    )
    assert (own.title, own.date) == ("会议", "2024-03-09T10:30:00+01:00")
    assert {id: document.text.split()[-1] for id, document in documents.items()} == {
        "m.eml/a.pdf": "Bo",
        "m.eml/d.txt": "Cy",
        "m.eml/d.txt (2)": "Di",
        "m.eml/message.eml": "Forwarded",
    }
    assert documents["m.eml/d.txt"].date == own.date
    assert messages == [
        "m.eml, attachment b.docx: it is cut off or damaged",
        "m.eml, attachment c.png: it is damaged, or not a PNG, JPEG or TIFF picture",
    ]


@pytest.mark.parametrize(
    ("sender", "shown"),
    [
        ("de Benk, Jo (Legal)", "Jo de Benk (Legal)"),
        ("O'Benk, Jo-Ann E.", "Jo-Ann E. O'Benk"),
        *((name, name) for name in ("Quillon, Inc.", "Quillon, Ltd", "王, 伟", "Benk, Jo [Legal]")),
        *((f"Benk, {rest}",) * 2 for rest in ("Jo Jr.", "Jo Jr", "PhD", "MD", "Jo - Legal")),
    ],
)
def test_a_senders_surname_goes_last(read, sender, shown):
    text = read("m.eml", f'From: "{sender}" <a@example.org>\nSubject: A\n\nB')[0]["m.eml"].text
    assert text.replace('"', "").startswith(f"From: {shown} <a@example.org>\n")


def test_alternatives_count_once_and_a_stub_gives_way(read):
    for plain in ("Ada Okonkwo met Jo Benk.", "Online"):
        message = letter(plain)
        message.add_alternative("<p>Ada Okonkwo met <b>Jo</b> Benk.", subtype="html")
        assert read("m.eml", bytes(message))[0]["m.eml"].text.count("met Jo Benk") == 1


@pytest.mark.parametrize(
    "saved",
    [
        b"Subject: =?gb2312?B?%b?=\n\n" % base64.b64encode("王喆来了".encode("gbk")),
        "Subject: 王喆来了\n\n".encode(),
        "Subject: 王喆来了\nContent-Type: text/plain; charset=gb2312\n\n".encode("gbk"),
        "Content-Type: text/plain; charset=unknown\n\n王喆来了".encode(),
        "Content-Type: text/plain; format=flowed; delsp=yes\r\n\r\n王 \r\n喆来了".encode(),
    ],
)
def test_mail_as_programs_really_write_it(read, saved):
    assert read("m.eml", saved)[0]["m.eml"].text.removeprefix("Subject: ") == "王喆来了"


def test_a_mailbox_goes_on_after_a_bad_message(read, monkeypatch):
    monkeypatch.setattr(mail, "MOST_BYTES", 1000)
    saved = mailbox(letter("From here on\n>From Ada"), b"No headers", letter("a " * 600), letter())
    documents, messages = read("m.mbox.gz", gzip.compress(saved))
    assert list(documents) == ["m.mbox.gz:1", "m.mbox.gz:4"]
    assert documents["m.mbox.gz:1"].text.endswith("From here on\nFrom Ada")
    assert [message[:20] for message in messages] == [f"m.mbox.gz, message {n}" for n in (2, 3)]


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.pdf", lambda: pdf("Ada", encrypt="secret"), "is encrypted"),
        ("a.pdf", lambda: pdf("Ada")[:500], "cut off"),
        ("a.pdf", lambda: pdf("Ada")[:-12], "cut off"),
        ("a.docx", lambda: word("Ada")[:-100], "cut off"),
        ("a.docx", lambda: office.OLD_SIGN + bytes(600), "damaged"),
        ("a.xlsx", lambda: office.OLD_SIGN + "EncryptedPackage".encode("utf-16"), "is encrypted"),
        ("a.xlsx", lambda: word("Ada"), "damaged"),
        ("a.eml", lambda: b"Content-Type: application/pkcs7-mime\n\nMIAG", "encrypted"),
        ("a.eml", lambda: bytes(letter(a=b"Ada"))[:-40], "cut off"),
        ("a.eml", lambda: b"Content-Type: text/plain; charset*=\0'a'b\n\nAda", "damaged"),
        ("a.html", lambda: b"<script>show()</script>", "empty"),
        ("a", lambda: bytes(range(256)), "binary"),
    ],
)
def test_what_cannot_be_read_is_named(read, name, make, message):
    (said,) = read(name, make())[1]
    assert said.startswith(name)
    assert message in said


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"Ada",
        lambda: gzip.compress(b'{"text": "Ada"}'),
        lambda: '{"text": "Ada"}'.encode("utf-16"),
        lambda: b"<!DOCTYPE html><p>Ada",
        lambda: pdf("Ada"),
        lambda: word("Ada"),
        lambda: bytes(letter("Ada")),
        lambda: mailbox(letter("Ada")),
    ],
)
def test_standard_input_is_known_by_how_it_starts(read, monkeypatch, make):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(make())))
    ((id, document),) = read("-")[0].items()
    assert id.startswith("stdin")
    assert "Ada" in document.text.split()
    assert "Content-Type" not in document.text


def test_standard_input_never_passes_for_an_earlier_one():
    first, second = (find_files([Path("-")], lambda folder: False)[0][0] for _ in range(2))
    assert first.source != second.source


@pytest.mark.parametrize("name", ["a.txt.gz", "a.jsonl.gz", "a.csv.gz"])
def test_an_overlong_text_is_refused(read, monkeypatch, name):
    for module in (errors, encodings):
        monkeypatch.setattr(module, "MOST_CHARACTERS", 1000)
    assert "over the limit of 1,000 characters" in read(name, gzip.compress(b"a" * 2000))[1][0]


def test_attachments_share_the_room_to_unpack_in(read):
    attached = {"a.txt.gz": gzip.compress(b"a" * 5_000_000), "b.txt": b"Ada " * 300_000}
    documents, (message,) = read("m.eml", bytes(letter(**attached)))
    assert list(documents) == ["m.eml", "m.eml/b.txt"]
    assert "attachment a.txt.gz: unpacked, it is over the limit of 2 MB" in message
    with pytest.raises(Unreadable, match="unpacked"):
        office.check_package(word("Ada"), room=100_000)


def test_nesting_is_bounded(read):
    forwarded = b"Subject: Ada\nContent-Type: message/rfc822\n\n"
    documents, (message,) = read("m.eml", forwarded * 20 + b"Subject: Bo\n\n")
    assert len(documents) == errors.MOST_DEPTH + 1
    assert "nested over the limit" in message
    assert "nested too deeply" in read("m.eml", forwarded * 2000)[1][0]


def test_two_cells_far_apart_are_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save("a.xlsx")
    assert "spans too many cells" in read("a.xlsx")[1][0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds the parser's memory")
@pytest.mark.parametrize(
    "call", [(bytes, errors.MOST_MEMORY), (signal.raise_signal, signal.SIGABRT)]
)
def test_a_parser_that_takes_all_memory_or_aborts_stops_no_other_file(read, call):
    with pytest.raises(Unreadable, match="GB of memory"):
        sandbox.parse(*call)
    assert read("a.html", "<p>Ada")[0]["a.html"].text == "Ada"


def test_a_parser_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(errors, "MOST_SECONDS", 0.1)
    with pytest.raises(Unreadable, match=r"0\.1 seconds"):
        sandbox.parse(time.sleep, 60)
