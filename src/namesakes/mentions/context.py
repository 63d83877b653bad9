"""A chain's evidence from the rest of its document: neighbours, pronouns and quotations."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from namesakes.mentions.span import MentionSpan
from namesakes.records import Span
from namesakes.resources.wordlists import table
from namesakes.text.document import DocumentText

NEIGHBOURS = 24
QUOTATION = 320  # characters
_MARKDOWN = re.compile(r"^(?:[\s#>]|[-+•] )+|[*`]|\b_+|(?<!_)_++\b|\[(?=[^\]]*\]\()|\]\([^\s()]*\)")
_UNTIDY = re.compile(r"[*`_\[\]#>•+\t-\r\xa0\u3000]|  |- ")
_HOLE = "\uffff"  # no character: it keeps the mention's place while the rest is tidied
_PRONOUN = re.compile(r"[A-Za-z]+|(?<![其吉])[他她](?![们人])")
_FIRST_WORD, _WORD_AFTER = re.compile(r"\s*(\w+|\S)"), re.compile(r"\s*('s\b|\w+|\S)")


def neighbours(positions: Sequence[int], owners: Sequence[int]) -> list[int]:
    """The chains with the fewest names between them and the names at these positions.

    `owners` gives the chain of each of a document's names.
    """
    if len(owners) == 1:
        return []
    found = {owners[positions[0]]: None}
    for step in range(1, min(len(owners), 2 * NEIGHBOURS)):
        for position in positions:
            if position >= step:
                found[owners[position - step]] = None
            if position + step < len(owners):
                found[owners[position + step]] = None
        if len(found) > NEIGHBOURS:
            break
    return list(found)[1 : NEIGHBOURS + 1]


def pronouns(doc: DocumentText, name: MentionSpan, people: Sequence[int]) -> list[str]:
    """The genders of the pronouns that refer to a name. `people`: where persons' names start."""
    start, end = doc.sentence(name.start)
    is_subject = name.start - start < (12 if doc.lang == "zh" else 40)
    if not is_subject or bisect_left(people, end) - bisect_left(people, start) > 1:
        return []
    rest = _PRONOUN.findall(doc.text[name.end : min(end, name.end + 200)])
    opening = _PRONOUN.match(doc.text[end : end + 12].lstrip())
    genders = table("pronouns", doc.lang)
    found = map(str.lower, [*rest, *([opening[0]] if opening else [])])
    return [genders[word] for word in found if word in genders]


def words_beside(doc: DocumentText, name: MentionSpan) -> tuple[str, str]:
    """The words before and after; in Chinese, two characters."""
    before = _FIRST_WORD.match(doc.before(name.start, 24)[::-1])
    after = _WORD_AFTER.match(doc.after(name.end, 24))
    left, right = (before[1][::-1].lower() if before else ""), (after[1].lower() if after else "")
    if doc.lang == "zh":
        return left if left.isascii() else left[-2:], right if right.isascii() else right[:2]
    return left, right


def quotation(doc: DocumentText, span: Span, mention: str) -> str:
    """The sentence around a mention without Markdown's marks, with an ellipsis where it is cut.

    The mention stands in it exactly as given.
    """
    first, last = doc.sentence(span[0])
    if last < span[1]:
        last = doc.sentence(span[1] - 1)[1]
    start, end = first, last
    if last - first > QUOTATION:
        start = max(first, min(span[0] - QUOTATION // 2, last - QUOTATION))
        end = min(last, max(span[1], start + QUOTATION))
        if start > first:
            start = max(start, doc.text.find(" ", start, min(span[0], start + 20)) + 1)
        if end < last:
            end = max(doc.text.rfind(" ", max(span[1], end - 20), end), 0) or end
    before, after = doc.source[start : span[0]].lstrip(), doc.source[span[1] : end].rstrip()
    if _UNTIDY.search(before) or _UNTIDY.search(after):
        tidy = " ".join(_MARKDOWN.sub("", before + _HOLE + after).split())
        before, _, after = tidy.partition(_HOLE)
    return "…" * (start > first) + before + mention + after + "…" * (end < last)
