"""The Reconciliation API 0.2, once for the project and once for its knowledge bases."""

from collections.abc import Callable
from html import escape
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from namesakes import __version__
from namesakes.errors import NotFoundError
from namesakes.project import Project
from namesakes.records import KINDS
from namesakes.web.limits import LONGEST_QUERY, MOST_QUERIES, Offset, Words
from namesakes.web.matching import Candidate, Match, entity_candidates, entry_candidates, matches
from namesakes.web.site import Opened, Served, Site

Json = dict[str, Any]
Finder = Callable[[Site, Project, str], list[Candidate]]

_ANY = "entity"  # the type of everything
_CONTEXT = {"id": "context", "name": "context", "description": "A role, a place, an employer…"}
_SUGGESTED = 10


class Property(BaseModel):
    pid: str
    v: Any


class Query(BaseModel):
    query: str = ""
    type: str | list[str] = []
    limit: int = Field(5, ge=1)
    properties: list[Property] = Field([], max_length=50)


_BATCH = TypeAdapter(dict[str, Query])


def _service(path: str, name: str, title: str, view: str, find: Finder) -> APIRouter:
    """`view` is the address of a page, less the id at its end."""
    router = APIRouter(prefix=path, tags=["Reconciling"])

    @router.get("", name=f"{name}_manifest")
    def manifest(
        request: Request, site: Served, project: Opened, queries: str | None = None
    ) -> Json:
        """The service's manifest, or the answers to `queries`."""
        if queries is not None:
            return reconcile(site, project, queries)
        base = f"{request.url.scheme}://{request.headers['host']}"
        # A link to a page may be exported with a table, so `view` relies on the browser's cookie.
        with_token = base + request.app.state.access.prefix + path
        suggest = {"service_url": with_token}
        return {
            "versions": ["0.2"],
            "name": f"Namesakes: {title.format(site.name)}",
            "serviceVersion": __version__,
            "identifierSpace": base + view,
            "schemaSpace": "https://schema.org/Thing",
            "defaultTypes": _types([_ANY, *KINDS]),
            "batchSize": MOST_QUERIES,
            "view": {"url": base + view + "{{id}}"},
            "preview": {"url": with_token + "/preview?id={{id}}", "width": 420, "height": 150},
            "suggest": {
                kind: suggest | {"service_path": f"/suggest/{kind}"}
                for kind in ("entity", "type", "property")
            },
        }

    @router.post("", name=f"{name}_queries")
    def reconcile(site: Served, project: Opened, queries: Annotated[str, Form()]) -> Json:
        """Answer a batch of queries, given as JSON."""

        def answer(query: Query) -> list[Json]:
            name = query.query.strip()
            # A long cell is no name, and an error would fail its whole batch.
            return _answer(query, find(site, project, name)) if len(name) <= LONGEST_QUERY else []

        return {key: {"result": answer(query)} for key, query in _batch(queries).items()}

    @router.get("/suggest/entity", name=f"{name}_suggest_entity")
    def suggest_entity(site: Served, project: Opened, prefix: Words, cursor: Offset = 0) -> Json:
        """Complete a name."""
        found = find(site, project, prefix)[cursor : cursor + _SUGGESTED]
        return {"result": [_brief(c) | {"notable": _types(c.types[:2])} for c in found]}

    @router.get("/suggest/type", name=f"{name}_suggest_type")
    def suggest_type(project: Opened, prefix: Words, cursor: Offset = 0) -> Json:
        """Complete a type."""
        used = (facet[5:] for facet in project.facets if facet.startswith("type:"))
        found = [t for t in dict.fromkeys([*KINDS, *used]) if t.lower().startswith(prefix.lower())]
        return {"result": _types(found[cursor : cursor + _SUGGESTED])}

    @router.get("/suggest/property", name=f"{name}_suggest_property")
    def suggest_property(prefix: Words = "", cursor: Offset = 0) -> Json:
        """Every property is taken as context, so there is one to suggest."""
        return {"result": [_CONTEXT][cursor:]}

    @router.get("/preview", name=f"{name}_preview", response_class=HTMLResponse)
    def preview(site: Served, project: Opened, id: str) -> str:
        """A small page about a candidate."""
        for candidate in find(site, project, id):
            if candidate.identified:
                return _preview(candidate)
        raise NotFoundError(f"There is nothing with the id {id!r}")

    return router


def _batch(queries: str) -> dict[str, Query]:
    try:
        batch = _BATCH.validate_json(queries)
    except ValidationError as error:
        faults = [fault | {"loc": ("body", "queries", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
    if len(batch) > MOST_QUERIES:
        raise HTTPException(413, f"A batch holds at most {MOST_QUERIES} queries")
    return batch


def _answer(query: Query, candidates: list[Candidate]) -> list[Json]:
    types = [query.type] if isinstance(query.type, str) else query.type
    types = [] if _ANY in types else list(filter(None, types))
    values = [v for p in query.properties for v in (p.v if isinstance(p.v, list) else [p.v])]
    context = [str(v.get("name", "") if isinstance(v, dict) else v) for v in values[:50]]
    return list(map(_result, matches(query.query, candidates, types, context)[: query.limit]))


def _result(match: Match) -> Json:
    """The kind is the first type, as OpenRefine preselects it and hides candidates of others."""
    types = _types(list(dict.fromkeys([match.candidate.kind, *match.candidate.types])))
    return _brief(match.candidate) | {"score": match.score, "match": match.sure, "type": types}


def _brief(candidate: Candidate) -> Json:
    described = {"description": candidate.description} if candidate.description else {}
    return {"id": candidate.id, "name": candidate.name, **described}


def _types(types: list[str]) -> list[Json]:
    return [{"id": type, "name": type} for type in types]


def _preview(candidate: Candidate) -> str:
    name = escape(candidate.name)
    if candidate.url:
        name = f'<a href="{escape(candidate.url)}" target="_blank" rel="noreferrer">{name}</a>'
    lines = (candidate.description or ", ".join(candidate.types), candidate.text or "")
    return (
        f'<!doctype html><meta charset="utf-8"><title>{escape(candidate.name)}</title>'
        '<link rel="stylesheet" href="/static/base.css"><body class="preview">'
        f"<h2>{name}</h2>" + "".join(f"<p>{escape(line)}</p>" for line in lines)
    )


ROUTERS = [
    _service(
        *("/reconcile", "project", "{}", "/#/entity?id="),
        lambda site, project, name: entity_candidates(project, name) if name else [],
    ),
    _service(
        *("/reconcile/kb", "kb", "the knowledge base of {}", "/reconcile/kb/preview?id="),
        lambda site, project, name: entry_candidates(site.knowledge_bases(project), name),
    ),
]
