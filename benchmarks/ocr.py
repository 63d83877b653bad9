"""Names found in degraded scans of gold texts, beside the clean text and Tesseract.

Each page is rendered at 200 dots an inch, slanted, blurred, speckled and saved as a poor JPEG.
Every third is also turned. A name counts if its page has a labelled one with just its characters.
"""

import io
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from common import argument_parser, gold_set, print_table, timed
from opencc import OpenCC
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from namesakes.evaluate import GoldDocument
from namesakes.mentions import find_mentions
from namesakes.read.ocr.page import page_text
from namesakes.read.pictures import read_picture
from namesakes.records import DOCUMENTS

A4, MARGIN, TYPE, STEP = (1654, 2339), 170, 30, 44  # pixels; 11-point type
FONTS = Path("/usr/share/fonts/truetype")


class Script(NamedTuple):
    gold: str
    lang: str
    font: Path  # in Debian's fonts-liberation and fonts-arphic-uming
    tesseract: str
    characters: int  # on a page
    convert: Callable[[str], str] = str


CHINESE = "spans-zh.pud", "zh", FONTS / "arphic/uming.ttc"
SCRIPTS = {
    "English": Script(
        "spans-en.pud", "en", FONTS / "liberation/LiberationSerif-Regular.ttf", "eng", 2500
    ),
    "Simplified": Script(*CHINESE, "chi_sim", 900, OpenCC("t2s").convert),
    "Traditional": Script(*CHINESE, "chi_tra", 900),
}


class Page(NamedTuple):
    text: str
    names: Counter[str]


def pages(sentences: Sequence[GoldDocument], script: Script) -> Iterator[Page]:
    """Of the sentences with names, in paragraphs of three."""
    text, names = "", Counter[str]()
    for number, sentence in enumerate((it for it in sentences if it.mentions), 1):
        own = script.convert(sentence.document.text)
        text += own + ("\n\n" if number % 3 == 0 else " " * (script.lang == "en"))
        names.update(bare(own[it.start : it.end]) for it in sentence.mentions)
        if len(text) > script.characters:
            yield Page(text.strip(), names)
            text, names = "", Counter()


def bare(name: str) -> str:
    return "".join(name.split())


def scan(text: str, script: Script, seed: int) -> bytes:
    font, page, y = ImageFont.truetype(script.font, TYPE), Image.new("L", A4, 235), MARGIN
    for paragraph in text.split("\n"):
        lines = [""]
        for word in paragraph if script.lang == "zh" else (f"{it} " for it in paragraph.split()):
            if font.getlength(lines[-1] + word) > A4[0] - 2 * MARGIN:
                lines.append("")
            lines[-1] += word
        for line in lines:
            ImageDraw.Draw(page).text((MARGIN, y), line, 30, font)
            y += STEP if line else STEP // 2
    random = np.random.default_rng(seed)
    angle = random.uniform(-4, 4) + (seed % 3 == 2) * random.choice([90, 180, 270])
    page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    grey = np.asarray(page.filter(ImageFilter.GaussianBlur(0.8)), float)
    grey += random.normal(0, 12, grey.shape)
    grey[random.random(grey.shape) < 0.0005] = 0
    saved = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(saved, "JPEG", quality=40)
    return saved.getvalue()


def ours(picture: bytes, script: Script) -> str:
    return page_text(read_picture(picture, len(picture)).scan.render(picture, 0))


def tesseract(picture: bytes, script: Script) -> str:
    command = "env", "OMP_THREAD_LIMIT=1", "tesseract", "-", "-", "--psm", "1", "--dpi", "200"
    done = subprocess.run(
        [*command, "-l", script.tesseract], input=picture, capture_output=True, check=True
    )
    text = done.stdout.decode()
    return text.replace(" ", "") if script.lang == "zh" else text  # it spaces Chinese words


def found(texts: Sequence[str], lang: str) -> list[Counter[str]]:
    rows = [{"doc": str(at), "text": text or ".", "lang": lang} for at, text in enumerate(texts)]
    names = [Counter[str]() for _ in texts]
    for mention in find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))[0].to_pylist():
        if mention["kind"] in ("person", "organization", "location"):  # as the sets label
            names[int(mention["doc"])][bare(mention["text"])] += 1
    return names


def f1(texts: Sequence[str], gold: Sequence[Page], lang: str) -> float:
    pairs = list(zip(found(texts, lang), (page.names for page in gold), strict=True))
    right = sum((one & other).total() for one, other in pairs)
    return 200 * right / sum(one.total() + other.total() for one, other in pairs)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pages", type=int, default=4, help="in each script")
    parser.add_argument("--read", action="store_true", help="the half whose errors may be read")
    parser.add_argument("--tesseract", action="store_true", help="measure it too")
    options = parser.parse_args()
    engines = [ours, tesseract] if options.tesseract else [ours]
    rows = []
    for name, script in SCRIPTS.items():
        gold = list(pages(gold_set(options.data, script.gold), script))
        gold = gold[not options.read :: 2][: options.pages]
        pictures = [scan(page.text, script, seed) for seed, page in enumerate(gold)]
        clean = f1([page.text for page in gold], gold, script.lang)
        rows.append([name, len(gold), sum(page.names.total() for page in gold), clean])
        for engine in engines:
            with timed() as seconds:
                texts = [engine(picture, script) for picture in pictures]
            rows[-1] += [f1(texts, gold, script.lang), seconds.cpu / len(gold)]
    header = ["Script", "Pages", "Names", "Clean F1", "OCR F1", "CPU s a page"]
    print_table(header + ["Tesseract F1", "CPU s a page"] * (len(engines) - 1), rows)


if __name__ == "__main__":
    main()
