"""Decides how much a run must do again, and does it."""

import logging
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from namesakes import cluster, link, pipeline
from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes._util.printable import counted
from namesakes.analysis import Analyser
from namesakes.cluster.model import check_model
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import fingerprint, open_stack, with_web
from namesakes.mentions.furniture import furniture_of
from namesakes.mentions.never_names import NeverNames
from namesakes.options import Options
from namesakes.project.editor import Editor
from namesakes.project.folder import Folder
from namesakes.project.store_queries import whole_documents
from namesakes.runs.carrying import Carried
from namesakes.runs.erasure import empty_web_cache, fetched_without_documents
from namesakes.runs.intake import Intake, document_shards
from namesakes.runs.previous_run import PreviousRun
from namesakes.runs.publishing import Publisher
from namesakes.runs.relinking import relinked, to_find_again
from namesakes.runs.update import Update
from namesakes.store import Store
from namesakes.work import Shards, WorkFiles, count_rows, read_shard

# All is clustered afresh while that takes only a moment, and once this share of mentions has come
# or gone since it last was. So small errors cannot pile up, and the cost per mention stays bounded.
FEW_MENTIONS = 3000
MOST_DRIFT = 0.25

_PATIENCE = 600  # seconds to wait for a correction to end

log = logging.getLogger(__name__)


def checked_stack(options: Options) -> list[KnowledgeBase]:
    """The knowledge bases. Bad options fail now, and not after the slow stages."""
    check_model(cluster.Settings.of(options).pairs)
    link.check(options.linker, options.route, options.translator)
    if options.never_names:
        NeverNames.read(options.never_names)
    if options.web:
        from namesakes.kb.web.sites import check_site

        check_site(options.web_site)
    elif options.web_site is not None:
        raise NamesakesError("--web-site needs --web, which allows names to be sent")
    return open_stack(options.kb)


@dataclass(frozen=True)
class _Plan:
    """What there is to read, as the store stood in one generation."""

    generation: str | None
    analyser: Analyser
    made_by: dict[str, str]
    anew: bool  # whether the stored documents are read again
    documents: Shards
    corrections: Carried

    def analyse(self, work: WorkFiles, documents: Shards) -> list[Shards]:
        """Mentions and chains. What corrections say of names applies to whatever is read next."""
        never = NeverNames.joined([self.analyser.never, *self.corrections.never])
        taught = self.corrections.taught
        made_by = self.made_by["analysis"], self.made_by["lists"]
        work = work.by(*made_by, never, taught, sorted(self.analyser.furniture))
        corrected = self.corrections.added_to(work, documents)
        return pipeline.analyse(work, corrected, replace(self.analyser, never=never, taught=taught))


@dataclass(frozen=True)
class Run:
    folder: Folder
    work: WorkFiles
    options: Options
    kbs: list[KnowledgeBase]
    intake: Intake

    def bring_up_to_date(self, new: Shards) -> None:
        """Corrections go on while names are found, and wait while entities are worked out."""
        documents = pipeline.find_languages(self.work.by(files_digest(*COMMON_CODE)), new)
        with closing(self.folder.open_store()) as store:
            fetched = self._fetched(store, documents)
            stack = (
                open_stack(with_web(self.options.kb, self._web / fetched)) if fetched else self.kbs
            )
            plan = self._plan(store, documents, stack)
            if plan.anew and store.head:
                log.info("The knowledge bases or models have changed, so all is read again")
        analysed = plan.analyse(self.work, plan.documents)

        with self.folder.editing(_PATIENCE) as store:
            if store.head.get("generation") != plan.generation:  # only what changed is done again
                plan = self._plan(store, documents, stack)
                analysed = plan.analyse(self.work, plan.documents)
            self._publish(store, plan, documents, analysed, fetched)
        if self.intake.removed:
            empty_web_cache(self._web, fetched)
            self.folder.forget_reported_names()
        if erased := plan.corrections.erased:
            note = "Erased from the corrections %s that only the removed documents had"
            log.warning(note, counted(len(erased), "chosen name or rule", "chosen names or rules"))

    @property
    def _web(self) -> Path:
        return self.folder.path / "web"

    def _plan(self, store: Store, documents: Shards, stack: list[KnowledgeBase]) -> _Plan:
        analyser = Analyser.of(self.options, self.kbs, stack)
        made_by = {"analysis": analyser.fingerprint(), "clustering": self._clustering()}
        made_by["lists"] = fingerprint(analyser.lists)
        anew = store.head.get("made_by", {}).get("analysis") != made_by["analysis"]
        reading = documents + self._kept(store) if anew and store.head else documents
        texts = (text.as_py() for shard in reading for text in read_shard(shard)["text"])
        known = () if anew else store.head.get("furniture", ())
        analyser = replace(analyser, furniture=furniture_of(texts).union(known))
        corrections = Carried.over(store, documents, self.intake, stack)
        return _Plan(store.head.get("generation"), analyser, made_by, anew, reading, corrections)

    def _publish(
        self,
        store: Store,
        plan: _Plan,
        documents: Shards,
        analysed: list[Shards],
        fetched: str | None,
    ) -> None:
        (mentions, chains), stack = analysed, plan.analyser.link_kbs
        afresh = self.options.recluster or store.head.get("made_by") != plan.made_by
        if not (afresh or count_rows(documents) or self.intake.gone):
            self._note_moves(store)
            return
        drift = self._drift(store, mentions)
        corrections = plan.corrections
        afresh = afresh or drift is None or corrections.in_edited_text or bool(corrections.erased)
        outdated = {doc for (doc,) in store.find("outdated", ["doc"])} - self.intake.gone
        reread = outdated if afresh and not plan.anew else set()
        relinking = not plan.anew and store.head["made_by"]["lists"] != plan.made_by["lists"]
        if relinking:
            log.info("The lists have changed, so the names are linked again")
            asking = self.work.by(plan.made_by, plan.generation)
            reread |= to_find_again(asking, store, self._kept(store), plan.analyser.kbs)
        if reread:
            more_mentions, more_chains = plan.analyse(self.work, self._kept(store, reread))
            mentions, chains = mentions + more_mentions, chains + more_chains
        names = [path.name for path in mentions], sorted(self.intake.gone)
        work = self.work.by(plan.made_by, plan.generation, names, afresh)
        past = PreviousRun(store, work, self.intake.gone | reread, corrections)
        head: dict[str, Any] = {
            "options": self.options.remembered(),
            "knowledge_bases": [{"name": kb.info["name"], "entries": len(kb)} for kb in stack],
            "stack": fingerprint(stack),
            "fetched": fetched,
            "made_by": plan.made_by,
            "furniture": sorted(plan.analyser.furniture),
            "runs": store.head.get("runs", 0) + 1,
            "drift": 0 if afresh else drift,
        }
        if relinking:
            chains = chains + relinked(work, past.kept_chains(), plan.analyser.lists)
        update = Update(work, past, cluster.Settings.of(self.options), stack, corrections.taught)
        publisher = Publisher(store, work, self.intake, corrections, stack, documents, chains, head)
        if not afresh:
            publisher.extend(update.extend(mentions, chains))
            return
        earlier = past.mentions()
        if not plan.anew:
            mentions = mentions + past.kept_mentions(earlier)
            chains = chains + ([] if relinking else past.kept_chains())
        publisher.replace(update.afresh(mentions, chains, earlier), plan.anew or relinking, reread)

    def _clustering(self) -> str:
        """A hash of what entities depend on beyond the analysis, whose hash has all weights."""
        settings = cluster.Settings.of(self.options)
        code = files_digest("pipeline.py", "runs", "store", "entities", "entity_types")
        return digest(code, settings, settings.pairs and files_digest(settings.pairs))

    def _kept(self, store: Store, ids: set[str] | None = None) -> Shards:
        gone = self.intake.gone
        return document_shards(
            self.work, (r for r in whole_documents(store, ids) if r["doc"] not in gone)
        )

    def _drift(self, store: Store, new: Shards) -> int | None:
        """The mentions that came or went since all were clustered; None if it is time again."""
        total = store.head.get("totals", {}).get("mentions", 0)
        lost = sum(1 for _ in store.find("mentions", ["start"], {"doc": list(self.intake.gone)}))
        drift: int = store.head.get("drift", 0) + count_rows(new) + lost
        return drift if total > FEW_MENTIONS and drift <= MOST_DRIFT * total else None

    def _note_moves(self, store: Store) -> None:
        """Nothing has changed, except perhaps where files lie."""
        options = self.options.remembered()
        if self.intake.moved or Options().choosing(store.head["options"]).remembered() != options:
            with store.writing():
                Editor(store).set_sources(self.intake.moved)
                store.head["options"] = options

    def _fetched(self, store: Store, documents: Shards) -> str | None:
        """The name of the knowledge base that `--web` gave, in this run or an earlier one."""
        if self.options.web:
            return self._fetch(documents + self._kept(store))
        fetched: str | None = store.head.get("fetched")
        if fetched and self.intake.removed:
            return fetched_without_documents(store, self._web / fetched, self.intake)
        return fetched

    def _fetch(self, documents: Shards) -> str:
        """Look the names up. What was found stays in the private project, under this name."""
        from namesakes.kb.web import chain_names, fetch_kb

        finder = Analyser.of(self.options, self.kbs, self.kbs)
        work, cache = self.work.by(finder.fingerprint()), self._web
        _, chains = work.map(finder.find, documents, into=["found", "names"], label="Finding names")
        cache.mkdir(mode=0o700, exist_ok=True)
        names = (name for shard in chains for name in chain_names(read_shard(shard)))
        return fetch_kb(names, cache=cache, site=self.options.web_site, say=log.info).folder.name
