"""Screening: says for every row of a list whether a project's documents name it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext

from joblib import cpu_count

from namesakes._util.garbage import collecting_rarely
from namesakes.lists.matcher import ListMatcher
from namesakes.lists.priors import Priors
from namesakes.options import StrPath
from namesakes.project import Project, open_project
from namesakes.project.verdicts import row_key, verdicts
from namesakes.screening.answers import STATUSES, Finding, Screened, Status, as_csv
from namesakes.screening.judged import judged_answer
from namesakes.screening.rows import rows_of
from namesakes.screening.subjects import chosen_links, contexts, known_entities

__all__ = ["STATUSES", "Screened", "Status", "as_csv", "screen"]

_PAIRS_THAT_REPAY_A_WORKER = 5 * 10**9  # of a row and an entity
_MOST_WORKERS = 4  # which one process keeps busy


@collecting_rarely()
def screen(project: Project | StrPath, rows: Project | StrPath) -> list[Screened]:
    """An answer for each row of a list, in its order. The project does not change.

    `rows` is a list's file, a knowledge base built from one, or another project.
    """
    with nullcontext(project) if isinstance(project, Project) else open_project(project) as opened:
        matcher, findings = ListMatcher(rows_of(rows)), defaultdict(list)
        for finding in _findings(opened, matcher):
            findings[finding.match.candidate.row].append(finding)
        chosen, judged = chosen_links(opened), verdicts(opened.store)
    return [
        judged_answer(it, findings[row], chosen, judged.get(row_key(it.id, it.name), {}))
        if row in findings
        else Screened(it.id, it.name, "absent", 0.0)
        for row, it in enumerate(matcher.entries)
    ]


def _findings(project: Project, matcher: ListMatcher) -> Iterator[Finding]:
    entities = known_entities(project)
    subjects = [it.subject for it in entities]
    repaid = len(entities) * len(matcher.entries) // _PAIRS_THAT_REPAY_A_WORKER
    workers = min(1 + repaid, cpu_count(), _MOST_WORKERS)
    offered = zip(entities, matcher.candidates(subjects, workers), strict=True)
    found = {entity.id: (entity, candidates) for entity, candidates in offered if candidates}
    names = ([name for it in own for name in it.names] for _, own in found.values())
    priors = Priors.of(len(matcher.entries), subjects, names)
    for id, context in contexts(project, found):
        entity, candidates = found[id]
        matches = matcher.weigh(entity.subject, candidates, context, priors)
        for match in matches:
            other = next((it for it in matches if it is not match), None)
            rival = other and (matcher.entries[other.candidate.row], other.probability)
            yield Finding.of(entity, match, context, rival)
