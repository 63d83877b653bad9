"""`namesakes evaluate`: a project's results against labelled documents."""

import argparse
import json
from pathlib import Path

from namesakes._util.printable import printable
from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.cli.terminal import say


def register(subparsers: Subparsers) -> None:
    summary = "score a project against labelled documents"
    parser = add_command(subparsers, "evaluate", summary, _evaluate)
    parser.add_argument("gold", metavar="GOLD", type=Path, help="labelled documents (JSON Lines)")
    add_project(parser, "a run on those documents")
    parser.add_argument("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    measures = parser.add_mutually_exclusive_group()
    measures.add_argument(
        "--partial",
        action="store_true",
        help="only some names are labelled: pair them with found ones by overlap, ignore the rest, "
        "and give B-cubed and the share of entities that are whole",
    )
    measures.add_argument(
        "--links",
        action="store_true",
        help="score links even if the run's knowledge base is not the one the labels assume",
    )


def _evaluate(options: argparse.Namespace) -> int:
    from namesakes.evaluate import read_gold, report, score, score_labelled
    from namesakes.evaluate.gold import absent_documents, has_links, shares_kb
    from namesakes.project import open_project

    gold = read_gold(options.gold)
    with open_project(options.project, options.store) as project:
        absent = absent_documents(gold, project.documents())
        mentions, links = list(project.mentions()), has_links(gold) and not options.partial
        misfit = links and not options.links and not shares_kb(gold, project.knowledge_bases())
    if absent:
        say(
            f"The project lacks {len(absent)} of the {len(gold)} labelled documents, such as "
            f"{absent[0]!r}. Their mentions count as missed."
        )
    if misfit:
        say(
            "Links are not scored, because the run's knowledge base is not the one that the "
            "labels assume: right answers would count as wrong. --links scores them anyway."
        )
    scores: report.Parts = (
        score_labelled(gold, mentions)
        if options.partial
        else score(gold, mentions, links=links and not misfit)
    )
    if options.json:
        print(json.dumps(report.as_json(scores), indent=2))
    else:
        print(*map(printable, report.as_lines(scores)), sep="\n")
    return OK
