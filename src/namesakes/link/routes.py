"""The paper's routes for Chinese: the native knowledge base, translation, and a vote of the two."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.user_list import is_list
from namesakes.link.linker import THRESHOLD, best_probabilities, in_order, link, replaced, unlinked
from namesakes.link.model import Model, check_model
from namesakes.link.translation import in_english, neural_translator
from namesakes.lists.links import link_list
from namesakes.options import ROUTES

NATIVE, TRANSLATE, VOTE = ROUTES
BEST_ROUTE = NATIVE  # see docs/benchmarks.md


def check(
    model: Path | None = None, route: str | None = None, translator: str | None = None
) -> None:
    """Refuse, before any work is done, what `link_chains` could not use."""
    _chosen(route, translator)
    if model:
        check_model(model)
    if translator:
        neural_translator(translator)


def _chosen(route: str | None, translator: str | None) -> str:
    if route is not None and route not in ROUTES:
        raise NamesakesError(f"There is no route {route!r}. Choose from: {', '.join(ROUTES)}")
    if translator and route == NATIVE:
        raise NamesakesError(f"A translator serves only the routes {TRANSLATE} and {VOTE}")
    return route or (VOTE if translator else BEST_ROUTE)


def link_chains(
    chains: pa.Table,
    kbs: Sequence[KnowledgeBase],
    model: Path | None = None,
    route: str | None = None,
    translator: str | None = None,
    mentions: pa.Table | None = None,
) -> pa.Table:
    """A link for each reported chain of whole documents. The first knowledge base to link wins.

    `translator` names a Hugging Face model. It translates the sentences of `mentions`, or without
    them the words on each side of a name.
    """
    route = _chosen(route, translator)
    links = unlinked(chains, NATIVE)
    for kb in kbs if len(links) else ():
        found = _by_route(chains, kb, Model.load(model), route, translator, mentions)
        so_far, offered = best_probabilities(links), best_probabilities(found)
        links = replaced(links, found, (so_far < THRESHOLD) & (so_far <= offered))
    return links


def _by_route(
    chains: pa.Table,
    kb: KnowledgeBase,
    model: Model,
    route: str,
    translator: str | None,
    mentions: pa.Table | None,
) -> pa.Table:
    if is_list(kb):
        return link_list(chains.filter(chains["reported"]), kb)
    if route == NATIVE or "zh" not in chains["lang"].unique().to_pylist():
        return link(chains, kb, model, NATIVE)
    chinese = pc.fill_null(pc.equal(chains["lang"], "zh"), False)
    own = chains.filter(chinese)
    links = link(in_english(own, kb, translator, mentions), kb, model, TRANSLATE)
    if route == VOTE:  # the more confident link wins, and so any link wins over NIL
        native = link(own, kb, model, NATIVE)
        links = replaced(native, links, best_probabilities(links) > best_probabilities(native))
    links = pa.concat_tables([links, link(chains.filter(pc.invert(chinese)), kb, model, NATIVE)])
    return in_order(links, chains)
