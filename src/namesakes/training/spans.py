"""Distils the shipped tagger from its teacher, Wikipedia's anchors and Chinese gold spans."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from namesakes.evaluate import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.tagger.features import TEMPLATES
from namesakes.mentions.words import is_no_name, is_role_word
from namesakes.ml.weights import save_weights
from namesakes.records import Kind
from namesakes.resources.lexicon import Table
from namesakes.text.document import DocumentText
from namesakes.training.augment.text import augmented
from namesakes.training.chance import chance
from namesakes.training.tagger import Passage, dictionary_sorts, fitted, labelled
from namesakes.training.teacher import taught
from namesakes.training.teacher.chinese import Corrector

EPOCHS = 3
CHINESE_DOCUMENTS = 3400
_GOLD_KINDS = {"PER": "person", "LOC": "location", "ORG": "organization"}
_NEWS = re.compile(
    r"\b(?:said|says|told|Mrs?|Ms|spokes\w+|announced|[Ww]e|you|my|chairman|CEO|Inc)\b"
)
_PARAGRAPH = re.compile(r"^.{41,1499}$", re.MULTILINE)
_PLAIN_SHARE, _MOST_PARAGRAPHS = 24, 8  # one in so many unlike news; of one page
_TITLE = re.compile(r"(?!The |An? )[A-Z][^,()]* [A-Z\d][^ ,()]*")

Anchor = tuple[int, int, str]  # with the id or title that it leads to


def train_tagger(
    anchors: Iterable[GoldDocument],
    kb: KnowledgeBase,
    chinese: Sequence[str],
    chinese_gold: Iterable[GoldDocument],
    out: Path,
) -> None:
    """`chinese_gold` marks its names PER, LOC or ORG. Train the lexicon first."""
    arrays = dictionary_sorts()
    dictionary = Table.from_arrays(arrays, "dictionary")
    gold = list(map(_gold_passage, chinese_gold))
    passages = [
        *augmented(english_passages(anchors, kb)),
        *taught(chinese[:CHINESE_DOCUMENTS], "zh", Corrector(gold, dictionary)),
        *gold,
    ]
    weights = fitted(*labelled(passages, dictionary), TEMPLATES, EPOCHS)
    save_weights(out, arrays | {"weights": weights})


def _gold_passage(gold: GoldDocument) -> Passage:
    names = [
        LabelledSpan(m.start, m.end, _GOLD_KINDS[m.kind])
        for m in gold.mentions
        if m.kind in _GOLD_KINDS
    ]
    return Passage(DocumentText(gold.document.text, "zh").text, sorted(names), None)


def english_passages(pages: Iterable[GoldDocument], kb: KnowledgeBase) -> list[Passage]:
    """The teacher's labels on some paragraphs of each page, corrected by their anchors."""
    excerpts = [_excerpt(page) for page in pages if page.document.lang == "en"]
    excerpts = [(text, anchors) for text, anchors in excerpts if text]
    entries = kb.get({title for _, anchors in excerpts for *_, title in anchors})
    kinds = {key: (classify(entry)[0], unqualified(entry.name)) for key, entry in entries.items()}
    passages = taught([text for text, _ in excerpts], "en")
    return [
        passage._replace(names=list(_corrected(passage, anchors, kinds)))
        for passage, (_, anchors) in zip(passages, excerpts, strict=True)
    ]


def _excerpt(page: GoldDocument) -> tuple[str, list[Anchor]]:
    """The paragraphs that read like news or letters, and a few of the others."""
    chosen = [
        found
        for found in _PARAGRAPH.finditer(page.document.text)
        if _NEWS.search(found[0]) or chance(found[0]) < 1 / _PLAIN_SHARE
    ]
    text, anchors = "", []
    for found in chosen[:_MOST_PARAGRAPHS]:
        shift = len(text) - found.start()
        inside = (m for m in page.mentions if found.start() <= m.start and m.end <= found.end())
        anchors += [(m.start + shift, m.end + shift, m.kb) for m in inside if m.kb]
        text += found[0] + "\n\n"
    return text, anchors


def _corrected(
    passage: Passage, anchors: list[Anchor], kinds: Mapping[str, tuple[Kind | None, str]]
) -> Iterator[LabelledSpan]:
    """An anchor gives a name its kind, and its bounds too if it spells out its page's title."""
    claims = SpanSet(len(passage.text))
    for name in passage.names:
        claims.claim(*name)
    linked: dict[str, str] = {}
    for start, end, key in anchors:
        text, (kind, title) = passage.text[start:end], kinds.get(key, (None, ""))
        if not kind or kind == "other":
            continue
        if kind != "location":  # a town's name is often its team's
            linked[text] = kind
        spelled = text == title and _TITLE.fullmatch(text)
        titled = spelled and (is_role_word(text.split()[0]) or is_no_name(text.split()[-1]))
        if spelled and not titled and claims.covers_whole(start, end):
            claims.claim(start, end, kind)
    for start, end, label in claims:
        yield LabelledSpan(start, end, linked.get(passage.text[start:end], label))
