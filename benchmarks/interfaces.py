"""The time of each command and Python call, on small inputs and on awkward large ones."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from common import argument_parser, measured, plain_texts, print_table

import namesakes

MEGABYTE = 1_000_000


def paragraphs(texts: list[str], size: int) -> list[str]:
    lines = (line for text in texts[::-1] for line in text.splitlines())
    return [line for line in lines if size <= len(line) < 1.5 * size][:60]


def command(label: str, *arguments: object) -> list[object]:
    cost = measured([sys.executable, "-m", "namesakes", *arguments])
    print(label, cost, file=sys.stderr)
    return [label, f"{cost.seconds:.2f}", cost.peak]


def warm(label: str, call, inputs: list[str]) -> list[object]:
    """The median over inputs that it has not seen."""
    seconds = []
    for text in inputs:
        start = time.perf_counter()
        call(text)
        seconds.append(time.perf_counter() - start)
    return [label, f"{median(seconds[10:]):.3f}", None]


def small(folder: Path, english: list[str], chinese: list[str]) -> list[list[object]]:
    rows = [command("`--help`", "--help")]
    annotate = namesakes.Annotator()
    for name, some in (
        ("English", paragraphs(english, 500)),
        ("Chinese", paragraphs(chinese, 200)),
    ):
        (file := folder / f"{name}.txt").write_text("\n\n".join(some[:4]), "utf-8")
        rows += [
            command(f"`run`, a short {name} file", "run", file, "-o", folder / name),
            warm(f"`Annotator`, a paragraph of {name}", annotate, some[:30]),
            warm(f"`namesakes.run`, a paragraph of {name}", namesakes.run, some[30:]),
        ]
    project = folder / "example"
    return [
        *rows,
        command("`run`, a file added to the example", "run", folder / "English.txt", "-o", project),
        command("`remove`", "remove", project, "English.txt"),
        command("`export`", "export", project),
        command("`explain`", "explain", project, *["National Security Council"] * 2),
        command("`type`", "type", folder / "English.txt"),
    ]


def large(folder: Path, english: list[str], chinese: list[str], size: float) -> list[list[object]]:
    text, line = "\n\n".join(english * 2), "".join("".join(english[::2] + chinese[::4]).split())
    words = sorted({word for word in text.split() if word.isalpha() and word.istitle()})
    rows = []
    for share in (0.1, 1):
        count, names = int(size * share * MEGABYTE), int(100_000 * share)
        listed = (
            f"{words[n % len(words)]} {words[n * 7919 % (len(words) - 1)]}" for n in range(names)
        )
        (people := folder / f"people-{share}.csv").write_text("\n".join(["name", *listed]), "utf-8")
        for label, content in (
            ("one document", text[:count]),
            ("a line with no spaces", line[: count // 4]),
        ):
            (file := folder / f"{label}-{share}.txt").write_text(content, "utf-8")
            about = f"`run`, {label} of {len(content) / MEGABYTE:g} million characters"
            rows.append(command(about, "run", file, "-o", file.with_suffix(".project")))
        project = folder / f"listed-{share}"
        about = f"`run`, the example with a new list of {names:,} names"
        rows.append(command(about, "run", "--example", "-o", project, "--kb", people))
    return rows


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=["small", "large"])
    parser.add_argument("--megabytes", type=float, default=20, help="of the large document")
    options = parser.parse_args()
    texts, rows = [plain_texts(options.data, lang) for lang in ("en", "zh")], []
    with tempfile.TemporaryDirectory() as scratch:
        command("Building and compiling", "run", "--example", "-o", Path(scratch, "example"))
        if options.only != "large":
            rows += small(Path(scratch), *texts)
        if options.only != "small":
            rows += large(Path(scratch), *texts, options.megabytes)
    print_table(["Call", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    main()
