"""Routes that read the project. Ids go in the query, as they may hold slashes and dots."""

from dataclasses import asdict, dataclass
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query

from namesakes.errors import NamesakesError
from namesakes.export.links import url_of
from namesakes.project import explain_mention, related, review, texts
from namesakes.project.corrected_spans import count_checked
from namesakes.project.entity_documents import page_of_mentions
from namesakes.project.explain_pair import Explanation
from namesakes.project.search import Findings, find
from namesakes.records import Kind, StoredEntity
from namesakes.store.tables import ENTITY_ORDER
from namesakes.web.limits import Limit, Offset, Words
from namesakes.web.matching import Candidate, entry_candidates
from namesakes.web.site import Opened, Served

router = APIRouter(tags=["Reading"])


@dataclass(frozen=True, slots=True)
class About:
    name: str
    counts: dict[str, int]
    languages: dict[str, int]
    knowledge_bases: dict[str, int]
    read_only: bool
    indexed: bool  # false until a project of an older release is upgraded


@dataclass(frozen=True, slots=True)
class Overview:
    main: list[StoredEntity]
    unknown: list[StoredEntity]


@dataclass(frozen=True, slots=True)
class Profile:
    entity: StoredEntity
    source: str | None  # who knows it, such as "Wikipedia" or "your list"
    url: str | None
    checked: bool  # whether the user has vouched for all its mentions
    checked_mentions: int
    namesakes: list[related.Namesake]


@dataclass(frozen=True, slots=True)
class Doubt(texts.Quote):
    chain: list[tuple[int, int]]  # the start and end of each mention that it stands for


@dataclass(frozen=True, slots=True)
class Doubts:
    document: texts.Heading
    mentions: list[Doubt]


@dataclass(frozen=True, slots=True)
class Choice(Candidate):
    entity: StoredEntity | None  # the one that is linked to it, with which linking would merge


@router.get("/project")
def about(site: Served, project: Opened) -> About:
    """The project's name, totals, documents by language, and entries by knowledge base."""
    kbs = {kb["name"]: kb["entries"] for kb in project.store.head.get("knowledge_bases", [])}
    return About(
        site.name, project.counts, project.languages, kbs, project.is_read_only, project.is_indexed
    )


@router.get("/overview")
def overview(project: Opened, limit: Limit = 12) -> Overview:
    """The entities in most documents, and the most mentioned that the knowledge base lacks."""
    rows = project.store.find("entities", ["rank", "status"], order=ENTITY_ORDER)
    main = list(islice((rank for rank, status in rows if status != "ignored"), limit))
    return Overview(project.at_ranks(main), project.search("", ["status:new"], 4 * limit)[:limit])


@router.get("/search")
def search(
    project: Opened,
    q: Words = "",
    facet: Annotated[list[str], Query(max_length=20)] = [],  # noqa: B006
    limit: Limit = 30,
    skip: Annotated[int, Query(ge=0, le=100_000)] = 0,
    quick: bool = False,
) -> Findings:
    """Entities by the beginnings of words in any of their names, in any script.

    Facets look like `type:person`, `language:zh`, `source:your list`, and `status:linked`, `new`
    or `ignored`. With `quick`, counts stop at 1,000 results.
    """
    return find(project, q, facet, limit, skip, quick)


@router.get("/entity")
def entity(project: Opened, id: str) -> Profile:
    """An entity, with the address of its entry, and its namesakes."""
    found = project.entity(id)
    ((pin,),) = project.store.find("entities", ["pin"], {"id": found.id})
    namesakes = related.namesakes(project, found)
    checked = count_checked(project.store, pin)
    whole = checked == found.mentions + found.repeats
    return Profile(found, found.source, url_of(found), whole, checked, namesakes)


@router.get("/entity/mentions")
def mentions(
    project: Opened, id: str, alias: str = "", limit: Limit = 40, skip: Offset = 0
) -> list[texts.Quotes]:
    """An entity's mentions in context, by document: all, or those written as one `alias`."""
    rows = page_of_mentions(project, project.entity(id), limit, skip, alias)
    return texts.quotes(project.store, rows)


@router.get("/entity/doubts")
def doubts(project: Opened, id: str, limit: Limit = 5) -> list[Doubts]:
    """An entity's least sure mentions, from a sample of 1,000. Each stands for its `chain`."""

    def with_chain(quote: texts.Quote) -> Doubt:
        row = project.mention_row(quote.doc, quote.start, quote.end)
        where = {column: row[column] for column in ("entity", "doc", "chain")}
        spans = project.store.find("mentions", ["start", "end"], where, ["start", "end"])
        return Doubt(**asdict(quote), chain=[(start, end) for start, end in spans])

    groups = texts.quotes(project.store, review.least_sure(project, project.entity(id), limit))
    return [Doubts(group.document, list(map(with_chain, group.mentions))) for group in groups]


@router.get("/entity/companions")
def companions(project: Opened, id: str) -> related.Company:
    """The entities within 1,000 characters of this one, in up to 60 of its passages."""
    return related.company(project, project.entity(id))


@router.get("/entity/comparison")
def comparison(project: Opened, id: str, other: str) -> Explanation:
    """Why two entities were kept apart."""
    return explain_mention.compare(project, id, other)


@router.get("/why")
def why(
    site: Served, project: Opened, doc: str, start: Offset, end: Offset, lang: str = ""
) -> explain_mention.Belonging:
    """Why a mention belongs to its entity. It is compared with one in `lang`, if there is one."""
    mention = project.mention_row(doc, start, end)
    try:
        kbs = site.knowledge_bases(project)
    except NamesakesError:  # they have been moved, and only the candidates' names need them
        kbs = []
    return explain_mention.belonging(project, mention, kbs, lang)


@router.get("/document")
def document(project: Opened, id: str, at: Offset = 0) -> texts.Section:
    """About 20,000 characters that hold the offset `at`, with their mentions and entities.

    Ask again with its `end` for the next section, until that is `length`.
    """
    return texts.section(project, id, at)


@router.get("/review")
def queue(project: Opened, limit: Limit = 50, kind: Kind | None = None) -> list[review.Question]:
    """The most uncertain and consequential decisions that nobody has checked."""
    return review.questions(project, limit, kind)


@router.get("/entries")
def entries(site: Served, project: Opened, q: Words, limit: Limit = 10) -> list[Choice]:
    """Entries of the knowledge bases, by name, id, or Wikipedia title or address."""
    found = entry_candidates(site.knowledge_bases(project), q)[:limit]
    holders = {e.id: e for e in project.summaries(entry.id for entry in found).values()}
    return [Choice(**asdict(entry), entity=holders.get(entry.id)) for entry in found]
