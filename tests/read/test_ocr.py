"""Scanned pages and pictures, which are small here because OCR is slow."""

import io
from email.message import EmailMessage
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import namesakes
from namesakes.read import Ocr, find_files, read_files, sandbox
from namesakes.read.ocr.chinese import in_one_script
from namesakes.read.ocr.layout import Line, in_reading_order
from namesakes.read.ocr.scans import _beyond

TEXT = "The pilot Adaeze Okonkwo\nmet Victor Halloran."


def picture(text=TEXT):
    page = Image.new("L", (260, 80), "white")
    ImageDraw.Draw(page).multiline_text((10, 14), text, "black", ImageFont.load_default(18))
    return page


def saved(page, format="PNG", **options):
    page.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize("angle", [0, 8, 90, 177, 270])
def test_a_turned_or_slanted_picture_comes_out_right(read, angle):
    turned = picture().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read("a.jpg", saved(turned, "JPEG"))[0]["a.jpg"]
    assert (document.text, document.ocr_pages) == (TEXT, (1,))


def test_ink_on_a_clear_ground_and_a_blank_picture(read):
    ink = Image.new("RGBA", picture().size)
    ink.putalpha(picture("Jo Benk").point(lambda shade: 255 - shade))
    assert read("a.png", saved(ink))[0]["a.png"].text == "Jo Benk"
    assert read("a.png", saved(picture(""))) == ({}, ["a.png: OCR found no text in it"])


def test_only_the_pages_with_no_text_are_recognised(read):
    canvas = Canvas("a.pdf", (520, 160))
    canvas.drawString(20, 80, "Typed by Al.")
    canvas.showPage()
    canvas.drawImage(ImageReader(picture()), 0, 0, 520, 160)
    canvas.drawString(20, 8, "Copy 7")
    canvas.save()
    documents, messages = read("a.pdf")
    document = documents["a.pdf"]
    assert (document.text, messages) == (f"Typed by Al.\n\n{TEXT}\n\nCopy 7", [])
    assert (document.pages, document.ocr_pages) == ((0, 14), (2,))


def test_a_stopped_run_resumes_with_the_pages_that_are_left(tmp_path):
    pages = [picture(name) for name in ("Jo Benk", "Al Ray", "Ed Vos")]
    pages[0].save("a.tif", save_all=True, append_images=pages[1:])
    files, totals = find_files([Path("a.tif")], lambda folder: False)[0], []

    def progress(steps, label, total):
        totals.append(total)
        yield next(steps)
        if len(totals) == 1:
            raise KeyboardInterrupt
        yield from steps

    ocr = Ocr(1, tmp_path / "work", progress)
    with pytest.raises(KeyboardInterrupt):
        list(read_files(files, ocr=ocr))
    (item,) = read_files(files, ocr=Ocr(2, ocr.folder, progress))
    assert item.document.text == "Jo Benk\n\nAl Ray\n\nEd Vos"
    assert totals[0] == 3 > totals[1]


def test_a_project_remembers_its_scans(tmp_path, monkeypatch, finder):
    finder("Jo Benk")
    Path("a.png").write_bytes(saved(picture("Jo Benk")))
    namesakes.run([Path("a.png")], project="project", kb="none")
    Path("b.png").write_bytes(Path("a.png").read_bytes())
    monkeypatch.setattr(sandbox, "parse", lambda parser, *given: parser(*given))
    monkeypatch.setattr("namesakes.read.ocr.scans._page_text", None)
    namesakes.run([Path("a.png"), Path("b.png")], project="project")
    with namesakes.open_project("project") as project:
        assert [(it.text, it.ocr_pages) for it in project.documents()] == [("Jo Benk", (1,))] * 2
    assert not (tmp_path / "project/work").exists()


def test_a_chinese_page_keeps_to_its_script():
    assert in_one_script("陳國華與劉偉說,幾内亞有1,000人") == "陳國華與劉偉說，幾內亞有1,000人"
    assert in_one_script("陈国华说几内亚有鄧先生") == "陈国华说几内亚有鄧先生"


def test_columns_are_read_in_turn_and_a_table_by_rows():
    def page(length):
        cells = [(x, y) for y in (1, 2, 3) for x in (1, 2)]
        lines = [Line(300 * x, 40 + 20 * y, length, 20, 0, f"{x}{y}") for x, y in cells]
        return in_reading_order([*lines, Line(450, 0, 400, 20, 0, "Title")], 0)

    assert page(250) == "Title\n\n11\n12\n13\n21\n22\n23"
    assert page(60) == "Title\n\n11\t21\n12\t22\n13\t23"


def test_a_long_stamp_in_the_margin_hides_no_scan(read):
    canvas = Canvas("a.pdf", (520, 160))
    canvas.drawImage(ImageReader(picture()), 0, 0, 520, 160)
    canvas.setFont("Helvetica", 7)
    for y in (4, 150):
        canvas.drawString(60, y, "UNCLASSIFIED Ministry of Harbours, Case No. F-2024-20439, Copy 7")
    canvas.save()
    assert TEXT in read("a.pdf")[0]["a.pdf"].text


def test_a_typed_page_number_hides_no_short_line():
    assert _beyond("1", "1.李娜\n1") == "1.李娜"


def test_a_page_with_no_text_is_named(read, caplog):
    caplog.set_level("INFO", "namesakes")
    read("a.tif", saved(picture("Jo Benk"), "TIFF", save_all=True, append_images=[picture("")]))
    assert "OCR found no text in a.tif, page 2" in caplog.text


def test_an_attached_picture_is_read_though_it_has_an_id(read):
    mail = EmailMessage()
    for disposition in ("attachment", "inline"):
        options = {"filename": f"{disposition}.png", "cid": "<a>", "disposition": disposition}
        mail.add_attachment(saved(picture("Jo Benk")), "image", "png", **options)
    documents, messages = read("m.eml", bytes(mail))
    assert (list(documents), messages) == (["m.eml/attachment.png"], [])
