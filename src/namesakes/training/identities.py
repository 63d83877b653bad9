"""Real collections whose people are labelled: open texts, and offsets into them that say who."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import among, matching, with_columns
from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.kb.base import KnowledgeBase
from namesakes.link import link_chains
from namesakes.mentions import find_mentions
from namesakes.records import LINKS, Document
from namesakes.text.pieces import pieces
from namesakes.training.chance import seeded
from namesakes.training.labelled import documents_table
from namesakes.training.texts import read_documents

NEWS = "news"  # the collection of short documents; each other one is a story
_CHAPTERS = ((1200, 2000, 3000), (5000, 8000, 13_000))  # characters; a story is cut by one of each
_SHARD = 300  # documents
_SAMPLES = (1500, 1000, 1000, 500, 500, 300, 300, 150, 150, 150, 60, 60, 60)  # of the news


def read_identities(labels: Path, texts: Iterable[Path]) -> list[GoldDocument]:
    """The labelled documents. A line has an id, a collection, and mentions as start-end:person."""
    documents = {it.id: it for path in texts for it in read_documents(path)}
    found = []
    for line in labels.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            id, collection, mentions = line.split("\t")
            if id not in documents:
                raise NamesakesError(f"{labels} labels the document {id}, which no text holds")
            found.append(_labelled(documents[id], map(_mention, mentions.split()), collection))
    if not found:
        raise NamesakesError(f"{labels} has no labels")
    return found


def _mention(label: str) -> GoldMention:
    span, _, person = label.partition(":")
    start, end = map(int, span.split("-"))
    return GoldMention(start, end, person, None, "PER")


def _labelled(
    document: Document, mentions: Iterable[GoldMention], case: str | None
) -> GoldDocument:
    mentions = tuple(mentions)
    spans = tuple((it.start, it.end) for it in mentions)
    return GoldDocument(replace(document, spans=spans), mentions, case=case)


def chapters(gold: GoldDocument, size: int) -> Iterator[GoldDocument]:
    """A document in pieces, with the mentions of its people."""
    whole = gold.document
    for start, end in pieces(whole.text, 0, len(whole.text), size):
        inside = (
            replace(it, start=it.start - start, end=it.end - start)
            for it in gold.mentions
            if start <= it.start and it.end <= end and it.kind == "PER"
        )
        piece = Document(f"{whole.id}#{size}+{start}", whole.text[start:end], whole.lang)
        yield _labelled(piece, inside, gold.case)


def _in_chapters(gold: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
    """The stories, each as one collection of short chapters and one of long ones."""
    for story in (it for it in gold if it.case != NEWS):
        for size in map(seeded("chapters", story.case).choice, _CHAPTERS):
            yield from chapters(replace(story, case=f"{story.case} {size}"), size)


def _identities(gold: Sequence[GoldDocument], mentions: pa.Table) -> dict[int, str | None]:
    """The person whom each chain names most often, by where its mentions end."""
    labels = {(it.document.id, m.end): m.entity for it in gold for m in it.mentions}
    counts: dict[int, Counter[str | None]] = defaultdict(Counter)
    columns = mentions.select(["chain", "doc", "end"]).to_pydict().values()
    for chain, doc, end in zip(*columns, strict=True):
        if (doc, end) in labels:
            counts[chain][labels[doc, end]] += 1
    return {chain: its.most_common(1)[0][0] for chain, its in counts.items()}


def identified_chains(gold: Sequence[GoldDocument], kbs: Sequence[KnowledgeBase]) -> pa.Table:
    """The chains that a run finds, with their links, `collection`, and `identity` if labelled."""
    shards = []
    for shard in batches([*_in_chapters(gold), *(it for it in gold if it.case == NEWS)], _SHARD):
        raw = documents_table(replace(it.document, spans=None) for it in shard)
        mentions, chains = find_mentions(raw, kbs)
        links = matching(chains, link_chains(chains, kbs), "chain")
        identities = map(_identities(shard, mentions).get, chains["chain"].to_pylist())
        cases = {it.document.id: it.case for it in shard}
        columns = {name: links[name] for name in LINKS.names}
        columns["identity"] = pa.array(identities, pa.string())
        columns["collection"] = pa.array(map(cases.get, chains["doc"].to_pylist()), pa.string())
        columns["doc"] = [*map(digest, chains["doc"].to_pylist())]  # hashed, as in a run
        shards.append(with_columns(chains, **columns))
    return pa.concat_tables(shards)


def _sample(chains: pa.Table, size: int, random: Random) -> pa.Table:
    """About so many documents, in which the languages have random shares."""
    docs = []
    for lang in sorted(chains["lang"].unique().to_pylist()):
        own = chains["doc"].filter(pc.equal(chains["lang"], lang)).unique().to_pylist()
        docs += random.sample(own, min(len(own), int(size * random.uniform(0.1, 0.9))))
    return among(chains, "doc", pa.array(docs, pa.string()))


def news(chains: pa.Table) -> Iterator[pa.Table]:
    """Samples of the news among some `identified_chains`."""
    random, every = seeded(NEWS), among(chains, "collection", pa.array([NEWS]))
    return (_sample(every, size, random) for size in _SAMPLES if len(every))


def collections(chains: pa.Table) -> Iterator[pa.Table]:
    """Of some `identified_chains`: each story, stories mixed, and samples of the news."""
    random, names = seeded("collections"), chains["collection"].unique().to_pylist()
    stories = [name for name in names if name != NEWS]
    for name in stories:
        yield among(chains, "collection", pa.array([name]))
    for mixed in batches(stories[:: len(_CHAPTERS)], 12):
        some = among(chains, "collection", pa.array(mixed))
        yield _sample(some, random.choice([40, 120, 300]), random)
    yield from news(chains)
