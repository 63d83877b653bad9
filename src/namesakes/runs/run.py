"""Decides how much a run must do again, and does it."""

import logging
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from namesakes import cluster, link, pipeline
from namesakes._util.arrow import among
from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes.analysis import Analyser
from namesakes.cluster.model import check_model
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import fingerprint, open_stack, with_web
from namesakes.mentions.never_names import NeverNames
from namesakes.options import Options
from namesakes.project.editor import Editor
from namesakes.project.folder import Folder
from namesakes.project.store_queries import whole_documents
from namesakes.runs.intake import Intake, document_shards
from namesakes.runs.previous_run import PreviousRun
from namesakes.runs.publishing import Publisher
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
    if options.web_site is not None:
        from namesakes.kb.web import site_url

        if not options.web:
            raise NamesakesError("--web-site needs --web, which allows names to be sent")
        site_url(options.web_site)
    return open_stack(options.kb)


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
            fetched = self._fetch(documents + self._kept(store)) if self.options.web else None
            fetched = fetched or store.head.get("fetched")
            web = self.folder.path / "web"
            stack = open_stack(with_web(self.options.kb, web / fetched)) if fetched else self.kbs
            analyser = Analyser.of(self.options, self.kbs, stack)
            made_by = {"analysis": analyser.fingerprint(), "clustering": self._clustering()}
            anew = store.head.get("made_by", {}).get("analysis") != made_by["analysis"]
            if anew and store.head:
                log.info("The knowledge bases or models have changed, so all is read again")
            reading = documents + self._kept(store) if anew and store.head else documents
        mentions, chains = pipeline.analyse(self.work.by(made_by["analysis"]), reading, analyser)

        with self.folder.editing(_PATIENCE) as store:
            afresh = self.options.recluster or store.head.get("made_by") != made_by
            if not (afresh or count_rows(documents) or self.intake.gone):
                self._note_moves(store)
                return
            names = [path.name for path in mentions], sorted(self.intake.gone)
            work = self.work.by(made_by, store.head.get("generation"), names, afresh)
            past = PreviousRun(store, work, self.intake.gone)
            drift = self._drift(store, mentions)
            afresh = afresh or drift is None or _any_pinned(mentions, past)
            head: dict[str, Any] = {
                "options": self.options.remembered(),
                "knowledge_bases": [{"name": kb.info["name"], "entries": len(kb)} for kb in stack],
                "stack": fingerprint(stack),
                "fetched": fetched,
                "made_by": made_by,
                "runs": store.head.get("runs", 0) + 1,
                "drift": 0 if afresh else drift,
            }
            update = Update(work, past, cluster.Settings.of(self.options), stack)
            publisher = Publisher(
                store, work, self.intake, past.log, stack, documents, chains, head
            )
            if afresh:
                earlier = past.mentions()
                if not anew:
                    mentions = mentions + past.kept_mentions(earlier)
                    chains = chains + past.kept_chains()
                publisher.replace(update.afresh(mentions, chains, earlier), anew)
            else:
                publisher.extend(update.extend(mentions, chains))

    def _clustering(self) -> str:
        """A hash of what entities depend on beyond the analysis, whose hash has all weights."""
        settings = cluster.Settings.of(self.options)
        code = files_digest("pipeline.py", "runs", "store", "entities", "entity_types")
        return digest(code, settings, settings.pairs and files_digest(settings.pairs))

    def _kept(self, store: Store) -> Shards:
        gone = self.intake.gone
        return document_shards(
            self.work, (r for r in whole_documents(store) if r["doc"] not in gone)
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

    def _fetch(self, documents: Shards) -> str:
        """Look the names up. What was found stays in the private project, under this name."""
        from namesakes.kb.web import chain_names, fetch_kb

        finder = Analyser.of(self.options, self.kbs, self.kbs)
        work, cache = self.work.by(finder.fingerprint()), self.folder.path / "web"
        _, chains = work.map(finder.find, documents, into=["found", "names"], label="Finding names")
        cache.mkdir(mode=0o700, exist_ok=True)
        names = (name for shard in chains for name in chain_names(read_shard(shard)))
        return fetch_kb(names, cache=cache, site=self.options.web_site, say=log.info).folder.name


def _any_pinned(mentions: Shards, past: PreviousRun) -> bool:
    """Whether a changed document has corrected mentions."""
    return any(len(among(read_shard(path), "mention", past.pins["mention"])) for path in mentions)
