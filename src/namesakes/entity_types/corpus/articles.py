"""Mentions from articles that have no links: each article's own title, typed by its lead."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from namesakes.entity_types.corpus.mentions import is_prose, sentences
from namesakes.entity_types.corpus.told import told
from namesakes.entity_types.from_entry import plain_types
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.kb.entry import Entry
from namesakes.kb.keys import unqualified
from namesakes.records import Document
from namesakes.text.detect import detect_language
from namesakes.text.normalize import simplified

_LENGTH = 2000  # characters that are read of an article
_MOST = 5  # mentions from one


def article_mentions(articles: Iterable[Document]) -> Iterator[TypedMention]:
    """The first mentions of each article's subject, with clues. An article's id is its title."""
    random = Random(0)
    for article in articles:
        title, text = article.id, article.text[:_LENGTH]
        if types := tuple(plain_types(Entry(title, title, title, text=text))):
            name, lang = simplified(unqualified(title)), article.lang or detect_language(text)
            prose = filter(is_prose, sentences(text, lang))
            places = ((sentence, simplified(sentence).find(name)) for sentence in prose)
            for sentence, start in islice((it for it in places if it[1] >= 0), _MOST):
                mention = TypedMention(sentence, start, start + len(name), lang, types, title)
                yield told(mention, random)
