"""Time and memory of reading large files, of refusing oversized ones, and of long lists.

Each file is generated, then read in a process of its own under a cap on memory and time (Linux).
"""

import gzip
import io
import json
import resource
import subprocess
import sys
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from itertools import islice, product, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

MOST_MEMORY = 5_000_000_000
MOST_CPU_SECONDS = 120
SENTENCE = "The pilot Adaeze Okonkwo reached Lisbon on Monday, and met José Müller there. "
MILLION = 1_000_000


def names(count: int) -> Iterable[str]:
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    for number, parts in enumerate(islice(product(syllables, repeat=3), count)):
        word = "".join(parts).title()
        name = f"{word}, Anna" if number % 10 == 0 else f"Anna {word}"
        yield f'"{name}",A. {word}|{word} Jr.,welder at Quillon Freight,person\n'


def word(paragraphs: Iterable[str]) -> Iterable[bytes]:
    import docx

    empty, saved = io.BytesIO(), io.BytesIO()
    docx.Document().save(empty)
    given = zipfile.ZipFile(empty)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in given.namelist():
            before, body, after = given.read(name).partition(b"<w:body>")
            with archive.open(name, "w") as part:
                part.write(before + body)
                part.writelines(map(str.encode, paragraphs if body else []))
                part.write(after)
    yield saved.getvalue()


def pdf(pages: int, drawing: Iterable[str]) -> Iterable[bytes]:
    """The same page many times. PDFium finds the objects with no table of them."""
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(part.encode("cp1252")) for part in drawing) + packer.flush()
    kids = b" ".join(b"%d 0 R" % (4 + page) for page in range(pages))
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]/MediaBox[0 0 595 842]>>" % (pages, kids),
        b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        *repeat(b"<</Type/Page/Parent 2 0 R/Contents 3 0 R/Resources%b>>" % font, pages),
    ]
    yield b"%PDF-1.4\n"
    yield from (b"%d 0 obj\n%b\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    yield b"trailer<</Root 1 0 R>>\n%%EOF\n"


def bomb(start: bytes = b"") -> Iterable[bytes]:
    """10 GB once unpacked."""
    return [gzip.compress(start), *repeat(gzip.compress(b"a" * MILLION), 10_000)]


def zipped(count: int, ending: str, parts: Iterable[bytes]) -> bytes:
    """The same file many times."""
    saved, parts = io.BytesIO(), list(parts)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(count):
            with archive.open(f"{number}{ending}", "w") as file:
                file.writelines(parts)
    return saved.getvalue()


def tar_header(size: int) -> bytes:
    member = tarfile.TarInfo("a.txt")
    member.size = size
    return member.tobuf()


LINE = json.dumps({"id": 7, "text": SENTENCE, "lang": "en"}, ensure_ascii=False) + "\n"
LETTER = f"From - Sat Mar  9 10:30:00 2024\nFrom: Jo <j@example.org>\nSubject: Hi\n\n{SENTENCE}\n"
PARAGRAPH = f"<w:p><w:r><w:t>{SENTENCE * 5}</w:t></w:r></w:p>"
HEADER = "name,aliases,description,types\n"

FILES: dict[str, Callable[[], Iterable[str | bytes]]] = {
    "500000-documents.jsonl": lambda: repeat(LINE, 500_000),
    "200000-documents.csv": lambda: ["id,text\n", *repeat(f'7,"{SENTENCE}"\n', 200_000)],
    "10000-messages.mbox": lambda: repeat(LETTER, 10_000),
    "20-MB.txt": lambda: repeat(SENTENCE, 250_000),
    "20-MB-gb18030-no-spaces.txt": lambda: repeat(
        "奥晨在北京见到了李娜".encode("gb18030"), MILLION
    ),
    "20-MB.html": lambda: repeat(f"<p>{SENTENCE * 5}", 50_000),
    "20-MB.docx": lambda: word(repeat(PARAGRAPH, 50_000)),
    "500-pages.pdf": lambda: pdf(500, ["BT /F 9 Tf 14 TL 9 830 Td", f"({SENTENCE})'" * 50, " ET"]),
    "list-of-25000.csv": lambda: [HEADER, *names(25_000)],
    "list-of-100000.csv": lambda: [HEADER, *names(100_000)],
    "10-GB.txt.gz": bomb,
    "10-GB-line.jsonl.gz": bomb,
    "10-GB-cell.csv.gz": lambda: bomb(b"text\n"),
    "10-GB.pdf.gz": bomb,
    "600-MB.docx": lambda: word(repeat(" " * MILLION, 600)),
    "10000-files.zip": lambda: [zipped(10_000, ".txt", [SENTENCE.encode()])],
    "600-MB.zip": lambda: [zipped(6, ".txt", repeat(b"a" * MILLION, 100))],
    "10-GB.tar.gz": lambda: bomb(tar_header(10_000 * MILLION)),
    "100-GB-of-gzip.zip": lambda: [zipped(10, ".txt.gz", bomb())],
    "150000-files.zip": lambda: [zipped(150_000, ".txt", [])],
    "nested-100000-deep.eml": lambda: repeat("Content-Type: message/rfc822\n\n", 100_000),
    "nested-100000-deep.html": lambda: ["<div>" * 100_000, SENTENCE],
}


def read(path: Path) -> None:
    """Print a row of the table, as JSON."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    from namesakes.kb.user_list import read_list
    from namesakes.read import Skipped, find_files, read_file, sandbox

    cpu, count, refusal = time.process_time(), 0, None
    if path.name.startswith("list"):
        count = len(read_list(path))
    else:
        for item in read_file(find_files([path], lambda folder: False)[0][0]):
            if isinstance(item, Skipped):
                refusal = item.reason
            else:
                count += 1
    seconds = time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    if (
        path.suffix in (".pdf", ".docx", ".html", ".zip") or ".tar" in path.suffixes
    ):  # add the parser's process
        parser = sandbox.parse(resource.getrusage, resource.RUSAGE_SELF)
        seconds += parser.ru_utime + parser.ru_stime
        megabytes += parser.ru_maxrss // 1000
    print(json.dumps([seconds, megabytes, refusal or f"{count:,} read"]))


def main(chosen: list[str]) -> None:
    from common import print_table

    rows = []
    with TemporaryDirectory() as folder:
        for name in chosen or FILES:
            with (path := Path(folder, name)).open("wb") as file:
                file.writelines(p.encode() if isinstance(p, str) else p for p in FILES[name]())
            printed = subprocess.check_output([sys.executable, __file__, "--read", path])
            rows.append([name, *json.loads(printed)])
            path.unlink()
    print_table(["File", "CPU seconds", "Peak MB", "Outcome"], rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--read"]:
        read(Path(sys.argv[2]))
    else:
        main(sys.argv[1:])
