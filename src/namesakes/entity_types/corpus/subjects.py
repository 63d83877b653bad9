"""More training data: an article's subject in the sentences of its lead, and in its description."""

import re
from collections.abc import Iterator

from namesakes.entity_types.corpus.mentions import Occurrence, is_prose
from namesakes.kb.entry import Entry
from namesakes.kb.keys import unqualified
from namesakes.text.document import DocumentText
from namesakes.text.noun_phrases import without_asides

_DEFINITION = re.compile(r"(?P<article>The )?(?P<subject>.*?)(?P<rest> (?:is|was|are|were) .*)")
_PRONOUN = r"He|She|It|They|he|she|(?P<owner>His|Her|Its|Their)"
_OPENING = r"(?P<lead>(?:[^,]{2,60}, )?)"  # "In 1990, she"
_LATER = re.compile(rf"{_OPENING}(?:{_PRONOUN}|(?P<word>[A-Z][\w-]+))(?P<rest>[ '’].*)")
_MOST_LATER = 3


def subject_occurrences(entry: Entry) -> Iterator[Occurrence]:
    """Mentions of an entry in its description and lead, with its name for pronoun or surname."""
    name = unqualified(entry.name)

    def occurrence(before: str, after: str) -> Occurrence:
        return Occurrence(entry.name, before + name + after, len(before), len(before + name))

    if entry.description:
        yield occurrence("", f", {entry.description}.")
    first, *later = _sentences(entry.text or "") or [""]
    found = _DEFINITION.fullmatch(first)
    if not found or name.rpartition(" ")[2].lower() not in found["subject"].lower():
        return
    if is_prose(name + found["rest"]):
        yield occurrence(found["article"] or "", found["rest"])
    about = (said for sentence in later if is_prose(sentence) and (said := _LATER.match(sentence)))
    own = [said for said in about if said["word"] in (None, name.rpartition(" ")[2])]
    for said in own[:_MOST_LATER]:
        yield occurrence(said["lead"], "'s" * bool(said["owner"]) + said["rest"])


def _sentences(lead: str) -> list[str]:
    text = without_asides(lead)
    page, sentences, end = DocumentText(text, "en"), [], 0
    while end < len(text):
        start, end = page.sentence(end)
        sentences.append(" ".join(text[start:end].split()))
    return list(filter(None, sentences))
