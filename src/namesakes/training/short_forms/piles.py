"""Piles of many kinds and sizes, made of a few real texts: sagas, archives and mixed news."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import Self

from namesakes._util.batches import batches
from namesakes.cluster.resolve.short_chains import is_short
from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument
from namesakes.mentions import find_mentions
from namesakes.records import Document as Text
from namesakes.text.normalize import has_han, is_acronym, tokens
from namesakes.text.pieces import pieces
from namesakes.training.augment.chains import Chain
from namesakes.training.augment.collections import NO_LINK, abroad
from namesakes.training.chance import chance, seeded
from namesakes.training.identities import chapters
from namesakes.training.labelled import documents_table, labelled_shards
from namesakes.training.short_forms.cast import STYLES, Casting, Vocabulary
from namesakes.training.short_forms.recasting import HOUSEHOLD, Document, Recasting

STORY = 30_000  # characters, from which on a text is a pile in itself
_CHAPTERS = (1500, 3000, 5000, 10_000, 14_000)  # characters
_EXCERPT = 1500
_STORIES, _ARCHIVE = 56, 1_000_000  # how many are read, and how many bytes
_VAST = 0.5  # the chance that one sort of saga has many hundreds of documents
_RECAST = {"organization": 0.3, "location": 0.15}  # the shares of names; people are, always

Pile = list[Document]


def _by_document(chains: Iterable[Chain]) -> Pile:
    return [list(its) for _, its in groupby(chains, lambda chain: chain["doc"])]


def _identified(chains: list[Chain], prefix: str) -> Pile:
    """A name is an identity, and a short one is that of the commonest full name that has it."""
    people = (chain for chain in chains if chain["kind"] == "person")
    full = Counter(x["name"] for x in people if not is_short(x["name"], x["lang"], "person"))
    bearers = {word: name for name, _ in full.most_common()[::-1] for word in tokens(name)}
    for chain in chains:
        name, kind = chain["name"], chain["kind"]
        if kind == "person":
            name = bearers.get(" ".join(tokens(name)), name)
        plain = kind == "organization" or " " not in name
        share = 1 if is_acronym(name) else _RECAST.get(kind, 0) * plain
        recast = kind == "person" or (not has_han(name) and chance("recast", name) < share)
        chain["identity"] = f"{prefix} {kind} {name}" if recast and kind else None
    return _by_document(chains)


def read_pile(name: str, texts: Iterable[str]) -> Pile:
    documents = (Text(f"{name} {at}", text) for at, text in enumerate(texts))
    return _identified(find_mentions(documents_table(documents))[1].to_pylist(), name)


def read_story(name: str, text: str) -> Pile:
    spans = pieces(text, 0, len(text), seeded(name).choice(_CHAPTERS))
    return read_pile(name, (text[start:end] for start, end in spans))


def labelled_piles(gold: Sequence[GoldDocument]) -> Iterator[list[Chain]]:
    """Labelled texts under their own names, each cut into documents, a few texts to a pile."""
    excerpts = [excerpt for labelled in gold for excerpt in chapters(labelled, _EXCERPT)]
    piles = defaultdict(list)
    for chains, labels in labelled_shards(excerpts):
        for chain in chains.filter(chains["reported"]).to_pylist():
            number = int(chance(chain["doc"].rpartition("#")[0]) * len(gold) / 5)
            piles[number].append(chain | NO_LINK | {"identity": labels[chain["chain"]].entity})
    yield from piles.values()


def _saga(stories: Sequence[Pile], random: Random) -> Pile:
    """Several stories as one, whose cast stays while its topics change."""
    saga, turnover = Pile(), random.uniform(0.05, 0.4)
    for story in stories:
        counts = Counter(x["identity"] for it in story for x in it if x["kind"] == "person")
        ranked = sorted(counts, key=lambda identity: -counts[identity] * random.uniform(0.4, 1))
        roles = {
            identity: f"role {rank}"
            for rank, identity in enumerate(ranked)
            if random.random() > turnover + rank / 40
        }
        saga += [
            [x | {"identity": roles.get(x["identity"], x["identity"])} for x in it] for it in story
        ]
    return saga


def _run(pile: Pile, random: Random) -> Pile:
    """A few documents in a row."""
    start = random.randrange(max(len(pile) - 3, 1))
    return pile[start : start + random.randint(3, 8)]


def _with_household_names(pile: Pile, random: Random) -> Pile:
    """A few people and bodies take the places of many others, whatever their topics."""
    share, count = random.uniform(0, 0.1), random.randint(1, 4)

    def cast(chain: Chain) -> Chain:
        identity, kind = chain["identity"], chain["kind"]
        if identity and kind in ("person", "organization") and chance(identity, share) < share:
            return chain | {"identity": f"{HOUSEHOLD} {kind} {int(count * chance(identity))}"}
        return chain

    return [list(map(cast, document)) for document in pile]


def _in_another_language(chains: list[Chain], random: Random) -> list[Chain]:
    """There the finder knows no titles, and often no kinds."""
    unknown = random.choice([0.0, 0.4, 0.8])
    return [
        abroad(chain, random)
        | {"titles": []}
        | ({"kind": None} if random.random() < unknown else {})
        for chain in chains
    ]


def _size(text: str) -> int:
    return len(text.encode())


def _some(pile: Pile, count: int, random: Random) -> Pile:
    return random.sample(pile, min(count, len(pile)))


@dataclass(frozen=True)
class Sources:
    stories: Sequence[Pile]
    archives: Sequence[Pile]  # each of many documents in one language
    spellings: Mapping[str, str]  # of Latin words, in Chinese

    @classmethod
    def read(
        cls, collections: Iterable[Iterable[str]], spellings: Iterable[tuple[str, str]]
    ) -> Self:
        """A collection's long texts are stories, and a sample of its others is an archive."""
        stories, archives = list[Pile](), []
        for number, collection in enumerate(collections):
            texts = sorted(collection, key=lambda text: chance(text[:200]))
            long = [text for text in texts if len(text) >= STORY and not has_han(text)]
            for text in long[: _STORIES - len(stories)]:
                stories.append(read_story(f"story {len(stories)}", text[: 2 * STORY]))
            short = (text[: _CHAPTERS[2]] for text in texts if len(text) < STORY)
            archives.append(
                read_pile(f"archive {number}", next(batches(short, _ARCHIVE, _size), []))
            )
        if not stories:
            raise NamesakesError(f"No text is a story, of {STORY:,} characters or more")
        return cls(stories, archives, dict(reversed(list(spellings))))

    def vocabulary(self) -> Vocabulary:
        chains = [chain for pile in self.archives for document in pile for chain in document]
        people, bodies = (
            [chain["name"] for chain in chains if chain["kind"] == kind]
            for kind in ("person", "organization")
        )
        return Vocabulary(self.spellings, filter(has_han, people), bodies)

    def _stories(self, count: int, random: Random) -> list[Pile]:
        return random.sample(self.stories, min(count, len(self.stories)))

    def _drawn(self, number: int, random: Random) -> tuple[Pile, str]:
        """Some documents, and a style that suits them."""
        archive = random.choice(self.archives)
        match number:
            case 7 if random.random() < _VAST:
                saga = _saga(self._stories(random.randint(25, _STORIES), random), random)
                return saga, random.choice(["edition", "edition", "letters"])
            case 0 | 1 | 2 | 7:
                saga = _saga(self._stories(random.randint(2, 10), random), random)
                return saga, "letters" if number == 2 else "story"
            case 3:
                saga = _saga(self._stories(random.randint(3, 10), random), random)
                return saga, random.choice(["letters", "office"])
            case 4:
                style = random.choice(["news", "news", "office", "letters"])
                return _some(archive, random.choice([40, 120, 280]), random), style
            case 5:
                stories = self._stories(random.randint(5, 30), random)
                mixed = [
                    it for story in stories for it in _some(story, random.randint(1, 5), random)
                ]
                return mixed + _some(archive, 60, random), random.choice(
                    ["news", "news", "letters"]
                )
            case (
                9 | 10 | 11
            ):  # a few stories of a few documents each, which reuse the commonest surnames
                stories = self._stories(random.randint(2, 9), random)
                return [x for it in stories for x in _run(it, random)], "clippings"
            case 12 | 13:  # a handful of reports on one affair
                return _run(random.choice(self.stories), random), "cables"
            case 6:
                return _some(archive, 200, random), "news"
        few = [_some(story, random.randint(1, 4), random) for story in self._stories(3, random)]
        return [it for some in few[: random.randint(1, 3)] for it in some], random.choice(
            list(STYLES)
        )

    def piles(self, count: int) -> Iterator[list[Chain]]:
        """The chains of each, with their links and their `identity`."""
        vocabulary = self.vocabulary()
        for number in range(count):
            random = seeded("pile", number)
            documents, style = self._drawn(number % 14, random)
            if style == "news":
                documents = _with_household_names(documents, random)
            chinese = any(document[0]["lang"] == "zh" for document in documents)
            luck = random.random() if style == "news" else 1
            bilingual, foreign = luck < 0.3, 0.3 <= luck < 0.6 and not chinese
            natives = 0.45 if chinese else 0.2 * bilingual
            casting = Casting(vocabulary, STYLES[style], random, natives)
            linked = random.random() < 0.65 and not foreign
            chains = Recasting(casting, random, linked, in_chinese=0.5 * bilingual)(documents)
            yield _in_another_language(chains, random) if foreign else chains
