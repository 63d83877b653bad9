"""Cuts Wikipedia's pages and their anchors into passages to link, and excerpts to cluster."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.kb.keys import unqualified
from namesakes.names.romanize import is_native
from namesakes.records import Document, Span
from namesakes.text.normalize import simplified
from namesakes.text.sentences import sentence_ends
from namesakes.training.chance import chance, seeded

MOST_PASSAGES = 8000  # in each language
LONGEST_PAGE = 12_000  # characters; holding a longer page out would cost too many anchors
PASSAGE, NOTE = 2500, 250
NOTES = 0.2  # the share of passages that are as short as a note
COMMON_NOUNS = 0.15  # the share of lower-case anchors that is kept
FEWEST_NAMES = 3
_DATE = re.compile(r"\d+s?|\w+ \d{1,2}|\d{1,2} \w+|(?:\d+[年月日代])+")
_LAST_WORD, _FIRST_WORD = re.compile(r"(\w+) ?$"), re.compile(r" ?(\w+)")

EXCERPT_LENGTHS = {130: 35, 500: 30, 1800: 23, 5000: 12}  # in characters, each with its share
_PER_ENTITY = (2, 2, 3, 3, 4, 5, 6, 8, 12)
_PERSONAL_SHARE = 0.7
_PERSONAL = re.compile(r"[A-Z]\w+( [A-Z]\w*\.?)? [A-Z]\w+")
_OWN_PAGE_MENTIONS = 6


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
    return [passage for listed in by_language.values() for passage in listed[:MOST_PASSAGES]]


def unseen_pages(pages: Sequence[GoldDocument]) -> list[GoldDocument]:
    """The pages that no passage is cut from, and that the linker's tables may learn from."""
    held_out = {passage.document.id for passage in passages(pages)}
    return [page for page in pages if page.document.id not in held_out]


def words_beside(text: str, anchor: GoldMention) -> list[str]:
    """The words before and after, lower-cased; empty where a mark stands."""
    before = _LAST_WORD.search(text, max(0, anchor.start - 20), anchor.start)
    return [it[1].lower() if it else "" for it in (before, _FIRST_WORD.match(text, anchor.end))]


def _is_name(text: str) -> bool:
    return not text[0].islower() and not text[0].isdigit() and not text.split()[-1].islower()


def _is_personal(title: str) -> bool:
    return bool(_PERSONAL.fullmatch(title)) or "·" in title or is_native(simplified(title))


def _named(gold: GoldDocument) -> list[GoldMention]:
    """The labelled names. A page's own subject has no anchors, so its name is found by search."""
    page, text = gold.document.id, gold.document.text
    found = [
        replace(mention, entity=mention.kb or mention.entity)
        for mention in gold.mentions
        if _is_name(text[mention.start : mention.end].strip() or "0")
    ]
    title = unqualified(page)
    surname = title.rpartition(" ")[2]
    if _PERSONAL.fullmatch(title) and text.count(surname) > 4 * text.count(title):
        taken = {at for mention in gold.mentions for at in range(mention.start, mention.end)}
        pattern = rf"(?:{re.escape(title)}|(?<=[a-z,.] ){re.escape(surname)})\b(?! [A-Z])"
        spans = [match.span() for match in re.finditer(pattern, text)]
        before = (text[max(0, start - 20) : start].split() or ["a"] for start, _ in spans)
        found += [
            GoldMention(start, end, page, page)
            for (start, end), words in zip(spans, before, strict=True)
            if end - 1 not in taken and not words[-1].istitle()
        ]
    return found


def _around(text: str, mention: GoldMention, length: int, random: Random) -> Span:
    """Whole sentences around a mention, of about this length."""
    wanted = mention.start - int(length * random.random())
    ends = [0, *sentence_ends(text), len(text)]
    start = min((at for at in ends if at <= mention.start), key=lambda at: abs(at - wanted))
    return start, min(
        (at for at in ends if at >= mention.end), key=lambda at: abs(at - start - length)
    )


def _excerpt(gold: GoldDocument, mentions: Sequence[GoldMention], span: Span) -> GoldDocument:
    start, end = span
    inside = tuple(
        replace(mention, start=mention.start - start, end=mention.end - start)
        for mention in mentions
        if start <= mention.start and mention.end <= end
    )
    page, spans = gold.document, tuple((mention.start, mention.end) for mention in inside)
    return GoldDocument(
        Document(f"{page.id}#{start}", page.text[start:end], page.lang, spans), inside
    )


def excerpts(pages: Sequence[GoldDocument], count: int) -> list[GoldDocument]:
    """About `count` separate excerpts, chosen so that entities recur, people above all."""
    random = seeded("excerpts")
    named = list(map(_named, pages))
    places: dict[str, dict[int, list[GoldMention]]] = defaultdict(lambda: defaultdict(list))
    for page, mentions in enumerate(named):
        for mention in mentions:
            places[mention.entity or ""][page].append(mention)
    recurring = [entity for entity, found in places.items() if len(found) > 1]
    subjects = {page.document.id for page in pages}
    recurring.sort(key=lambda entity: random.random() / (8 if entity in subjects else 1))
    people = [entity for entity in recurring if _is_personal(unqualified(entity))][::-1]
    others = recurring[::-1]
    taken: dict[int, list[Span]] = defaultdict(list)
    chosen: list[GoldDocument] = []
    while len(chosen) < count and others:
        entity = (people if people and random.random() < _PERSONAL_SHARE else others).pop()
        options = [
            (page, mention)
            for page, mentions in places[entity].items()
            for mention in random.sample(mentions, min(len(mentions), _OWN_PAGE_MENTIONS))
        ]
        for page, mention in random.sample(options, min(len(options), random.choice(_PER_ENTITY))):
            (length,) = random.choices(list(EXCERPT_LENGTHS), list(EXCERPT_LENGTHS.values()))
            start, end = _around(pages[page].document.text, mention, length, random)
            if all(end <= before or after <= start for before, after in taken[page]):
                taken[page].append((start, end))
                chosen.append(_excerpt(pages[page], named[page], (start, end)))
    return chosen
