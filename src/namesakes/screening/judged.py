"""A row's answer, after what the user accepted and rejected."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from namesakes.kb.entry import Entry
from namesakes.screening.answers import Finding, Screened, answer


def judged_answer(
    row: Entry, findings: Sequence[Finding], chosen: Container[str], verdicts: Mapping[str, bool]
) -> Screened:
    """A rejected entity makes way for the next. `verdicts` says of some if they were accepted."""
    rejected = [it.entity for it in findings if verdicts.get(it.entity.id) is False]
    left = [it for it in findings if verdicts.get(it.entity.id) is not False]
    found = answer(row, left, chosen, [id for id, accepted in verdicts.items() if accepted])
    if not rejected:
        return found
    names = " and ".join(f'"{entity.name}"' for entity in rejected)
    reason = f"You rejected {names}." + (f" {found.reason}" if found.entity else "")
    return replace(found, reason=reason, rejected=tuple(entity.id for entity in rejected))
