"""Builds the Wikipedia sample and a generated multiple of it, and projects to English Wikipedia.

Each copy has its own titles, page ids and Wikidata ids, and its links stay within it.
The copies are kept in `--work`: compressing them takes longer than building from them.
"""

import bz2
import gzip
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from common import folder_bytes, print_table
from kb_speed import measure_build, sample_files, sample_parser, xml_megabytes

from namesakes._util.files import cache_folder
from namesakes._util.workers import Pool
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.build import build
from namesakes.kb.wikipedia.entries import MAX_LINKS

# From "Wikipedia:Size of Wikipedia": the bzip2 dump in October 2024, articles in July 2025.
ENGLISH_BYTES, ENGLISH_ARTICLES = 24.05e9, 7_028_569

# A title is changed just before its qualifier, or before any character that a format escapes.
_STEM = r"""[^\[\]|#\n(,<"'&\\]*(?<! )"""
_TITLES = {
    "xml": re.compile(rf'(?:<title>|<redirect title="|\[\[){_STEM}'),
    "langlinks": re.compile(rf"\(\d+,'[\w-]+','{_STEM}"),
    "json": re.compile(rf'"(?:title|value)":"{_STEM}'),
}
_PAGE_ID = re.compile(r"(<id>|VALUES \(|\),\()(\d+)")
_ITEM_ID = re.compile(r"""("item","id":"Q|'wikibase_item','Q)(\d+)""")


def _renamed(path: Path, copy: int) -> bytes:
    codec = bz2 if path.suffix == ".bz2" else gzip
    text = codec.decompress(path.read_bytes()).decode()
    suffix = f"x{chr(ord('a') + copy)}"
    for kind, title in _TITLES.items():
        if kind in path.name:
            text = title.sub(lambda found: found[0] + suffix, text)
    for id, step in ((_PAGE_ID, 10**7), (_ITEM_ID, 10**9)):
        text = id.sub(lambda found, step=step: f"{found[1]}{int(found[2]) + copy * step}", text)
    if ".sql" in path.name and copy:
        text = text[text.index("INSERT INTO") :]
    return codec.compress(text.encode(), 9 if codec is bz2 else 6)


def _multiply(task: tuple[Path, Path, int]) -> Path:
    """One file of all copies, as streams in a row."""
    source, target, times = task
    if not target.exists():
        draft = target.with_name(f".{target.name}")
        with draft.open("wb") as file:
            file.writelines(_renamed(source, copy) for copy in range(times))
        draft.rename(target)
    return target


def _opening_seconds(folder: Path) -> float:
    """Opening, and answering a first question."""
    start = time.perf_counter()
    kb = KnowledgeBase(folder)
    kb.lookup(["paris"])
    kb.entries([len(kb) // 2])
    return time.perf_counter() - start


def main() -> None:
    parser = sample_parser(__doc__)
    parser.add_argument("--times", type=int, default=10, choices=range(2, 27), metavar="N")
    parser.add_argument("--work", type=Path, default=cache_folder() / "benchmarks")
    parser.add_argument("--generate-only", action="store_true")
    options = parser.parse_args()
    sample, copies = sample_files(options), options.work / f"wikipedia-x{options.times}"
    copies.mkdir(parents=True, exist_ok=True)
    with Pool(options.workers) as pool:
        large = list(pool.map(_multiply, [(p, copies / p.name, options.times) for p in sample]))
    if options.generate_only:
        return

    rows, walls = [], []
    for name, files in (("Sample", sample), (f"{options.times} times", large)):
        with TemporaryDirectory(dir=options.work) as scratch:
            cost, folder = measure_build(files, Path(scratch), options.workers), Path(scratch, "kb")
            opening, size = _opening_seconds(folder), folder_bytes(folder)
            entries = len(KnowledgeBase(folder))
            index_size = size - (folder / "entries.arrow").stat().st_size
        walls.append(cost.seconds)
        rows.append([name, round(xml_megabytes(files)), f"{entries:,}", walls[-1]])
        rows[-1] += [walls[-1] / walls[0], cost.peak, cost.disk, size / 1e9]
        rows[-1].append(1000 * opening)
    header = ["", "XML, MB", "Entries", "Seconds", "Times as long", "Peak memory, GB"]
    header += ["Peak disk, GB", "Size, GB", "Opening, ms"]
    print_table(header, rows, f"{options.workers} workers")

    # The sample's pages are short, and Wikipedia's earliest articles long: the truth lies between.
    with TemporaryDirectory() as scratch:
        kb = build(sorted(options.data.glob("dump-formats/enwiki*")), Path(scratch, "kb"))
        long_entry = (kb.folder / "entries.arrow").stat().st_size / len(kb) + 2 * 4 * MAX_LINKS
    entry_bytes = (size / entries, long_entry + index_size / entries)
    stored = sum(path.stat().st_size for path in large if ".xml" in path.name)
    low, high = (ENGLISH_ARTICLES * each / 1e9 for each in entry_bytes)
    print(
        f"English Wikipedia: {walls[-1] * ENGLISH_BYTES / stored / 3600:.1f} hours at this rate "
        f"for each compressed byte; {low:.0f} GB with entries like the sample's, "
        f"{high:.0f} GB with those of long, early articles and full lists of links."
    )


if __name__ == "__main__":
    main()
