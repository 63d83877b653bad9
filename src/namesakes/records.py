"""The words that the stages share, and the Arrow tables that carry them between stages.

Offsets count Unicode code points in the stored text, end exclusive.
"""

import re
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

import pyarrow as pa

Kind = Literal["person", "organization", "location", "event", "work", "product", "other"]
"""The coarse types."""
KINDS: tuple[Kind, ...] = get_args(Kind)

Status = Literal["linked", "new", "ignored"]
"""An entity is ignored if the user marked it as no entity."""

Role = Literal["from", "to", "cc", "bcc"]
"""The field of a message's header that a name stands in."""
ROLES: tuple[Role, ...] = get_args(Role)

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Document:
    """A text. If `spans` is given, those mentions are the only ones reported."""

    id: str
    text: str
    lang: str | None = None
    spans: tuple[Span, ...] | None = None
    title: str | None = None
    date: str | None = None  # ISO 8601: "2024", "2024-03", "2024-03-09", or a day with a time
    pages: tuple[int, ...] | None = None  # the offset at which each page starts
    ocr_pages: tuple[int, ...] | None = None  # the pages, counted from 1, that OCR read


@dataclass(frozen=True, slots=True)
class Mention:
    """One occurrence of a name, and the entity that it was assigned to."""

    doc: str
    start: int
    end: int
    text: str
    entity: str
    kb: str | None
    wikipedia: str | None
    confidence: float
    types: tuple[str, ...]
    _: KW_ONLY
    probability: float | None = None  # the finder's, that exactly this span is a name
    title: str | None = None  # or office, as written beside it
    address: str | None = None  # the e-mail address that it is, or that stands beside it
    role: Role | None = None
    quoted: bool = False  # it is in a message that its document quotes or forwards


@dataclass(frozen=True, slots=True)
class Correspondent:
    """An entity in a message's header, with the address that it has there."""

    entity: str
    name: str
    address: str | None
    role: Role


@dataclass(frozen=True, slots=True)
class Message:
    """Who sent a document, and who received it."""

    doc: str
    senders: tuple[Correspondent, ...]  # one, unless it was sent on another's behalf
    recipients: tuple[Correspondent, ...]


_LIST = "your list"
_PUBLISHERS = {
    "geonames": "GeoNames",
    "fips": "GeoNames",
    "cedict": "CC-CEDICT",
    "wordnet": "WordNet",
}


def kb_source(kb: str | None, wikipedia: str | None, listed: bool | None = None) -> str | None:
    """Who knows a linked entity: the user if it is `listed`, or as its id and article tell."""
    if kb is None:
        return None
    if listed:
        return _LIST
    if wikipedia or re.match(r"\w+wiki:", kb):
        return "Wikipedia"
    if re.fullmatch(r"Q[0-9]+", kb):
        return "Wikidata"
    return _PUBLISHERS.get(kb.partition(":")[0], _LIST)


def is_listed(kb: str | None) -> bool:
    """Whether an id is that of a row of the user's own list."""
    return kb_source(kb, None) == _LIST


@dataclass(frozen=True, slots=True)
class EntitySummary:
    """A cluster of mentions. `kb` is None for an entity that the knowledge base lacks (NIL)."""

    id: str
    name: str
    names: dict[str, str]  # by language
    aliases: tuple[str, ...]
    kind: Kind
    types: tuple[str, ...]  # the best first, and the kind last
    scores: dict[str, float]  # of the fine types
    status: Status
    kb: str | None
    wikipedia: str | None
    description: str | None
    languages: tuple[str, ...]  # of its documents
    mentions: int
    document_count: int
    quotation: str
    addresses: tuple[str, ...]  # of e-mail, the commonest first
    alias_counts: dict[str, int]  # the mentions with each written form, the commonest first
    confidence: float  # the mean of its mentions'
    repeats: int  # its other mentions: copies in replies, which are left out of all the counts
    listed: bool  # whether it is a row of the user's own list, whatever its id

    @property
    def source(self) -> str | None:
        return kb_source(self.kb, self.wikipedia, self.listed)


@dataclass(frozen=True, slots=True)
class Entity(EntitySummary):
    documents: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StoredEntity(EntitySummary):
    version: str  # changes whenever the entity does


_STRINGS = pa.list_(pa.string())
_TERMS = pa.list_(pa.uint32())  # see text.terms

DOCUMENTS = pa.schema(
    [
        ("doc", pa.string()),
        ("text", pa.large_string()),
        ("lang", pa.string()),
        ("spans", pa.list_(pa.list_(pa.int32(), 2))),  # null: find the mentions
    ]
)

# What the user decided of a document's spans: which of their entities each is a mention of,
# numbered within the document, or that it is none.
CORRECTED_SPANS = pa.list_(pa.struct(dict.fromkeys(("start", "end", "entity"), pa.int32())))
FORBIDDEN = -1

# What the finder and e-mail tell of a mention. All of it is stored.
DETAILS = pa.schema(
    [
        ("probability", pa.float32()),  # that exactly this span is a name; 1 if it was given
        ("title", pa.string()),  # or office, as written beside it: "Mrs.", "总经理"
        ("address", pa.string()),  # the e-mail address that it is, or that stands beside it
        ("role", pa.string()),  # in a header
        ("quoted", pa.int8()),  # 1 in a message that its document quotes or forwards
        ("passage", pa.int64()),  # in e-mail: a hash of its place, the same wherever it is quoted
    ]
)

MENTIONS = pa.schema(
    [
        ("doc", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("chain", pa.int64()),
        ("quotation", pa.string()),  # the sentence around it, of bounded length
        ("kind", pa.string()),  # the finder's, for this mention alone; null: unknown
        *DETAILS,
    ]
)

# A chain is one entity's mentions within a document. Every list is of bounded length.
CHAINS = pa.schema(
    [
        ("chain", pa.int64()),  # hash of its first mention: document, text hash, start and end
        ("doc", pa.string()),
        ("lang", pa.string()),
        ("reported", pa.bool_()),  # false: found beside given mentions, it serves only as context
        ("start", pa.int32()),  # of the first mention
        ("mentions", pa.int32()),
        ("name", pa.string()),  # the fullest form, without titles
        ("names", _STRINGS),  # every distinct form, the fullest first
        ("kind", pa.string()),  # null: unknown
        ("kinds", pa.list_(pa.float32())),  # the finder's probability of each of KINDS but "other"
        ("gender", pa.string()),  # "female", "male" or null, from titles and pronouns
        ("titles", _STRINGS),  # and offices, folded, the commonest first: "mrs", "总理"
        ("stated", _STRINGS),  # those `names` that the text itself says are one entity's
        ("addresses", _STRINGS),  # its e-mail addresses, lower-cased
        ("roles", _STRINGS),  # what the text calls it: "actor", "finance chief", "外科医生"
        ("qualifiers", _STRINGS),  # names attached to it: "Illinois" of "Springfield, Illinois"
        ("phrases", _STRINGS),  # longer phrases that embed it: "Iran's National Security Council"
        ("alongside", _STRINGS),  # a person's: others in its sentences, less any Mr., Mrs. or Miss
        ("neighbours", _STRINGS),  # the document's other names, the nearest first
        ("before", _STRINGS),  # the word before each mention, lower-cased
        ("after", _STRINGS),  # the word after each mention, lower-cased
        ("near_terms", _TERMS),  # distinct terms near its mentions, less those of its own names
        ("doc_terms", _TERMS),  # the document's most telling distinct terms, the best first
    ]
)

# A link is the non-clustering linker's answer for a chain, apart from the final assignment.
LINKS = pa.schema(
    [
        ("chain", pa.int64()),
        ("kb", pa.string()),  # null: NIL
        ("confidence", pa.float32()),  # that this answer, an id or NIL, is right
        ("nil", pa.float32()),  # the probability of NIL
        ("candidates", _STRINGS),  # the best few ids, the best first
        ("probabilities", pa.list_(pa.float32())),  # one for each candidate
        ("route", pa.string()),
    ]
)
# What a chain's link would be without the lists on top of the stack; null where it is the same.
UNLISTED = pa.struct([field for field in LINKS if field.name not in ("chain", "nil")])

# A profile is a cluster's bounded summary; `cluster` defines its columns. Stage 2 gives:
MEMBERS = pa.schema([("chain", pa.int64()), ("profile", pa.int64()), ("confidence", pa.float32())])

# Stages 3 and 4 place each profile in a cluster. Clusters with one `kb` are one entity.
PLACEMENTS = pa.schema(
    [
        ("profile", pa.int64()),
        ("cluster", pa.int64()),  # the least `profile` in it
        ("kb", pa.string()),
        ("confidence", pa.float32()),
    ]
)

# Near misses, kept for review. Each side is known by one of its profiles.
SUGGESTIONS = pa.schema(
    [("profile", pa.int64()), ("other", pa.int64()), ("probability", pa.float32())]
)

# A mention as analysis gives it. Its sentence, if it is one of a few, goes with its chain.
OCCURRENCES = pa.schema(
    [
        ("mention", pa.int64()),  # hash of its document's id, its text and which such it is there
        ("doc", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("lang", pa.string()),
        ("chain", pa.int64()),
        ("pack", pa.int64()),  # the group of chains that its chain is stored with
        *DETAILS,
    ]
)

# A mention in its entity.
ASSIGNMENTS = pa.schema(
    [
        *OCCURRENCES,
        ("profile", pa.int64()),
        ("cluster", pa.int64()),
        ("confidence", pa.float32()),
        ("entity", pa.string()),
    ]
)

# The fields of EntitySummary, and two more.
ENTITIES = pa.schema(
    [
        ("id", pa.string()),
        ("name", pa.string()),
        ("names", pa.map_(pa.string(), pa.string())),
        ("aliases", _STRINGS),
        ("kind", pa.string()),
        ("types", _STRINGS),
        ("scores", pa.list_(pa.float64())),
        ("status", pa.string()),
        ("kb", pa.string()),
        ("wikipedia", pa.string()),
        ("description", pa.string()),
        ("languages", _STRINGS),
        ("mentions", pa.int64()),
        ("document_count", pa.int64()),
        ("quotation", pa.string()),
        ("addresses", _STRINGS),
        ("alias_counts", pa.map_(pa.string(), pa.int64())),
        ("confidence", pa.float64()),
        ("repeats", pa.int64()),
        ("listed", pa.int8()),  # null before format 5
        ("pin", pa.int64()),  # see `project.correction_log`
        ("doubt", pa.float64()),  # how much a review of it is worth
    ]
)
