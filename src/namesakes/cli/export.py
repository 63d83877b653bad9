"""`namesakes export`."""

import argparse
import sys
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.cli.output import add_output_option, check_output, write_output
from namesakes.errors import NamesakesError
from namesakes.export import FORMATS

# What programs expect of a file with each ending.
_CONTENTS = {".csv": "CSV", ".parquet": "Parquet", ".gexf": "GEXF"}
_CONTENTS |= dict.fromkeys([".json", ".jsonl", ".ndjson"], "JSON Lines")
_CONTENTS |= dict.fromkeys([".xls", ".xlsx", ".gz", ".zip"], "")


def register(subparsers: Subparsers) -> None:
    summary = "write a project's results for a spreadsheet or another tool"
    parser = add_command(
        subparsers,
        "export",
        summary,
        _export,
        epilog="formats:\n" + "\n".join(f"  {name:<18}{f.about}" for name, f in FORMATS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_project(parser)
    parser.add_argument(
        "--format", choices=FORMATS, default="csv", metavar="FORMAT", help="default: csv"
    )
    add_output_option(parser)


def _export(options: argparse.Namespace) -> int:
    from namesakes.project import open_project

    format = FORMATS[options.format]
    _check_name(options.output, format.ending, options.project)
    with open_project(options.project, options.store) as project:
        check_output(options.output, *filter(Path.is_absolute, map(Path, project.options.kb)))
        write_output(options.output, format.chunks(project))
    return OK


def _check_name(output: str, ending: str, project: Path) -> None:
    path, content = Path(output), _CONTENTS[ending]
    expected = _CONTENTS.get(path.suffix.lower(), content)
    if expected != content:
        fitting = [name for name, other in FORMATS.items() if _CONTENTS[other.ending] == expected]
        instead = f", or choose --format {' or '.join(fitting)}" if fitting else ""
        raise NamesakesError(
            f"{output} would hold {content}, which no program expects of a {path.suffix} file. "
            f"End its name in {ending}{instead}"
        )
    if output == "-" and ending == ".parquet" and sys.stdout.isatty():
        raise NamesakesError("Parquet is not text. Name a file with -o.")
    if (
        path.suffix != ending
        and path.is_file()
        and path.resolve().is_relative_to(project.resolve())
    ):
        raise NamesakesError(f"{output} may be part of the project, so it was left alone")
