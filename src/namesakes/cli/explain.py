"""`namesakes explain`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from namesakes._util.printable import printable
from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from namesakes.project import Project
    from namesakes.project.explain_pair import Explanation
    from namesakes.records import Mention

_CONTEXT = 70  # bytes


def register(subparsers: Subparsers) -> None:
    summary = "say why two mentions were joined or kept apart"
    parser = add_command(subparsers, "explain", summary, _explain)
    add_project(parser)
    parser.add_argument(
        "mentions",
        nargs=2,
        metavar="MENTION",
        help="DOCUMENT:NAME, DOCUMENT:OFFSET, or a name alone for its first mention "
        "(given twice, for its first two documents)",
    )


def _candidates(project: "Project", wanted: str) -> Iterator["Mention"]:
    """Names are found whatever their case, accents and line breaks."""
    from namesakes.text.normalize import fold

    def is_named(mention: "Mention", name: str) -> bool:
        return (fold(mention.text) or mention.text) == (fold(name) or name)

    for entity in project.named(wanted):
        yield from (m for m in project.mentions(entity=entity.id) if is_named(m, wanted))
    for colon in (at for at, character in enumerate(wanted) if character == ":"):
        place = wanted[colon + 1 :]
        offset = int(place) if place.isdecimal() and len(place) < 10 else -1
        for mention in project.mentions(doc=wanted[:colon]):
            if is_named(mention, place) or mention.start <= offset < mention.end:
                yield mention


def _find(project: "Project", wanted: str, taken: "Mention | None" = None) -> "Mention":
    """The first mention that fits; if possible, in another document than the one taken."""
    wanted = wanted.encode(errors="replace").decode()  # an argument may hold stray bytes
    if found := list(_candidates(project, wanted)):
        return min(found, key=lambda m: (taken and m.doc == taken.doc, m == taken, m.doc, m.start))
    near = (next(project.mentions(entity=e.id, limit=1)) for e in project.search(wanted, limit=3))
    advice = " or ".join(dict.fromkeys(repr(" ".join(mention.text.split())) for mention in near))
    raise NamesakesError(
        f"The project has no mention {wanted!r}. "
        + (
            f"Try {advice}"
            if advice
            else "List them with: namesakes export PROJECT --format mentions"
        )
    )


def _in_context(project: "Project", mention: "Mention") -> str:
    from namesakes.project.texts import in_context

    (document,) = project.documents([mention.doc])
    around = in_context(document.text, mention.start, mention.end, _CONTEXT)
    return f"{mention.doc}:{mention.start}  {mention.text}  “{around}”"


def _lines(why: "Explanation") -> Iterator[str]:
    yield f"{'Joined' if why.joined else 'Kept apart'}. {why.reason}"
    yield from (f"- {point}" for point in why.points)
    if why.probability is not None:
        what = "The less sure of the two belongs" if why.joined else "They are one"
        yield f"{what} with probability {why.probability:.2f}."
    if why.evidence:
        yield from ("", "The model's figures, in log-odds:")
        for name, weight in [*why.evidence.items(), ("in all", sum(why.evidence.values()))]:
            yield f"  {weight:+5.1f}  {name}"


def _explain(options: argparse.Namespace) -> int:
    from namesakes.project import open_project

    with open_project(options.project, options.store) as project:
        first = _find(project, options.mentions[0])
        second = _find(project, options.mentions[1], first)
        if first == second:
            raise NamesakesError(
                f"Both are the one mention at {first.doc}:{first.start}. Name a second one."
            )
        explanation = project.explain(*sorted((first, second), key=lambda m: m.confidence))
        lines = [_in_context(project, mention) for mention in (first, second)]
    lines += ["", *_lines(explanation)]
    print(*map(printable, lines), sep="\n")
    return OK
