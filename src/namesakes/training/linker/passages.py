"""Picks the linker's training passages from the anchor corpus."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.kb.keys import unqualified
from namesakes.training.chance import chance, seeded

MOST = 8000  # in each language
LONGEST_PAGE = 12_000  # characters; holding a longer page out would cost too many anchors
PASSAGE, NOTE = 2500, 250
NOTES = 0.2  # the share of passages that are as short as a note
COMMON_NOUNS = 0.15  # the share of lower-case anchors that is kept
FEWEST_NAMES = 3
_DATE = re.compile(r"\d+s?|\w+ \d{1,2}|\d{1,2} \w+|(?:\d+[年月日代])+")


def _passage(page: GoldDocument) -> GoldDocument | None:
    text, random = page.document.text, seeded(page.document.id)

    def written(mention: GoldMention) -> str:
        return text[mention.start : mention.end]

    def teaches(anchor: GoldMention) -> bool:
        if anchor.kb is None:  # a plain title that the dumps lack may be a redirect that they lack
            return unqualified(anchor.entity or "") != anchor.entity
        common = written(anchor).islower() and chance(anchor.start, text[:20]) > COMMON_NOUNS
        return not common and not _DATE.fullmatch(written(anchor))

    anchors = list(filter(teaches, page.mentions))
    names = [anchor for anchor in anchors if anchor.end < PASSAGE and not written(anchor).islower()]
    if len(names) < FEWEST_NAMES or len(text) > LONGEST_PAGE:
        return None
    start, end = 0, PASSAGE
    if random.random() < NOTES:
        start = max(0, random.choice(names).start - NOTE // 2)
        if page.document.lang != "zh":  # it starts with a whole word
            start = text.rfind(" ", 0, start) + 1
        end = start + NOTE
    kept = [
        replace(anchor, start=anchor.start - start, end=anchor.end - start)
        for anchor in anchors
        if start <= anchor.start and anchor.end <= end
    ]
    spans = tuple((anchor.start, anchor.end) for anchor in kept)
    return GoldDocument(replace(page.document, text=text[start:end], spans=spans), tuple(kept))


def passages(pages: Iterable[GoldDocument]) -> list[GoldDocument]:
    """A fixed sample of passages, long and short, from pages that link to several names."""
    found = [passage for page in pages if (passage := _passage(page))]
    by_language = defaultdict(list)
    for passage in sorted(found, key=lambda passage: chance("passage", passage.document.id)):
        by_language[passage.document.lang].append(passage)
    return [passage for listed in by_language.values() for passage in listed[:MOST]]
