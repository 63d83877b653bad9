"""The recipe that builds every shipped weight: its steps, and the running of those that are stale.

A step is one command in a fresh process, which sees only the weights that the step needs. So no
weight can depend on an earlier version of itself.
"""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock, Semaphore
from typing import Any

from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes._util.files import atomic
from namesakes._util.workers import ONE_THREAD
from namesakes.errors import NamesakesError
from namesakes.ml.weights import (
    SEED_VARIABLE,
    WEIGHTS_VARIABLE,
    checksums,
    read_manifest,
    write_manifest,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """In `command`, {out} is the step's own folder and {kb} that of step kb.

    {data} is the data folder. {written} holds the project's own training texts, and {training}
    its labels.
    """

    name: str
    command: str
    code: str = ""  # its files and folders in this package, beside the common code
    needs: str = ""  # earlier steps
    weights: str = ""  # the files that it ships; without any, it makes data for later steps
    common: bool = True  # false for slow steps, which only a change to their own code makes stale


_TABLES = "lexicon background names personal_names matcher"
_KB = (
    "kb/wikipedia kb/base.py kb/build.py kb/entry.py kb/entry_types.py kb/index.py kb/keys.py"
    " kb/writer.py"
)
_CHAINS = (
    "mentions link training/anchors.py training/augment training/labelled.py"
    " training/project_chinese.py"
)
_IDENTITIES = "training/identities.py training/labelled.py training/texts.py"
_TAGGERS = "tagger_en tagger_zh"
_LABELLING = "ml/crf.py mentions/tagger/tokens.py training/tagger/passages.py"
_WRITTEN = Path(__file__).parent / "tagger" / "written"


def _spans(names: str) -> str:
    return "".join(f" {{data}}/spans/{name}.train.jsonl.gz" for name in names.split())


def _written(lang: str, names: str) -> str:
    return "".join(f" {{written}}/{lang}/{name}.txt" for name in names.split())


def _tagger_steps(lang: str, first: str, more: str, unlabelled: str, width: int) -> list[Step]:
    """A teacher learns the `first` sets. The tagger learns those, `more`, and its labels."""
    teaching = f"{_LABELLING} training/tagger/teacher.py"
    teacher, labels = f"teacher_{lang}", f"labels_{lang}"
    return [
        Step(
            teacher,
            f"train teacher --lang {lang} {first} -o {{out}}/teacher.npz",
            code=teaching,
            common=False,
        ),
        Step(
            labels,
            f"train labels --lang {lang} {{{teacher}}}/teacher.npz {unlabelled}"
            " -o {out}/labels.txt",
            code=teaching,
            needs=teacher,
            common=False,
        ),
        Step(
            f"tagger_{lang}",
            f"train spans --lang {lang} {{{labels}}}/labels.txt {first}{more}"
            f" --width {width} -o {{out}}/tagger_{lang}.npz",
            code=f"{_LABELLING} ml/network.py mentions/tagger/features.py"
            " training/tagger/augment.py training/tagger/student.py training/tagger/vectors.py",
            needs=f"lexicon {labels}",
            weights=f"tagger_{lang}",
            common=False,
        ),
    ]


STEPS = (
    Step("kb", "kb build {data}/wikipedia -o {out}/kb", _KB),
    Step("anchors", "train corpus {data}/wikipedia -o {out}/anchors.jsonl.gz", _KB),
    Step(
        "lexicon",
        "train lexicon {kb}/kb {data}/text/en.jsonl.gz {data}/text/zh.jsonl.gz"
        " -o {out}/lexicon.npz",
        code="training/lexicon.py",
        needs="kb",
        weights="lexicon",
    ),
    Step(
        "names",
        "train names {kb}/kb {data}/names/en-zh.train.tsv.gz -o {out}",
        code="training/name_models.py cli/train_pairs.py",
        needs="kb lexicon",
        weights="rarity transliteration",
    ),
    Step(
        "personal_names",
        "train personal-names {kb}/kb -o {out}/personal_names.npz",
        code="training/personal_names.py cli/train_matcher.py",
        needs="kb",
        weights="personal_names",
    ),
    Step(
        "matcher",
        "train matcher {kb}/kb {anchors}/anchors.jsonl.gz"
        " {data}/wikipedia/enwiki-sample-langlinks.sql.gz {data}/names/en-zh.train.tsv.gz"
        " -o {out}/matcher.npz",
        code="training/matcher training/personal_names.py training/name_models.py"
        " cli/train_matcher.py",
        needs="kb anchors lexicon names personal_names",
        weights="matcher",
    ),
    Step(
        "background",
        "train background {kb}/kb {data}/text/zh.jsonl.gz -o {out}/background.npz",
        code="training/tables.py",
        needs="kb",
        weights="background",
    ),
    Step("ocr", "train ocr -o {out}/ocr.npz", code="training/ocr.py", weights="ocr", common=False),
    *_tagger_steps(
        "en",
        first="{written}/en/mixed.txt {data}/gold/spans-en.dev.jsonl.gz"
        + _spans("everyday wiki fiction"),
        more=_written(
            "en", "news world-news mail records history letters other-languages slavic confusable"
        )
        + _spans("tweets"),
        unlabelled="{data}/text/en-mixed.jsonl.gz {data}/text/en.jsonl.gz",
        width=192,
    ),
    *_tagger_steps(
        "zh",
        first="{written}/zh/mixed.txt" + _spans("zh-mixed"),
        more=_written("zh", "news world-news records confusable")
        + " {written}/en/confusable.txt {data}/gold/spans-zh.train.jsonl.gz"
        + _spans("zh-posts"),
        unlabelled="{data}/text/zh-news.jsonl.gz {data}/text/zh.jsonl.gz",
        width=80,  # Chinese has five times the tokens in as many characters
    ),
    Step(
        "antecedents",
        "train antecedents {kb}/kb {data}/gold/gum.train.jsonl.gz"
        + _spans("fiction")
        + _written("en", "mixed news mail records history other-languages")
        + _written("zh", "mixed news records")
        + "".join(
            f" --text {{data}}/text/{it}.jsonl.gz" for it in ("en-mixed", "en", "zh-news", "zh")
        )
        + " --identities {training}/identities.tsv -o {out}/antecedents.npz",
        code=f"mentions training/antecedents training/tagger/passages.py {_IDENTITIES}",
        needs=f"kb {_TABLES} {_TAGGERS}",
        weights="antecedents",
    ),
    Step(
        "usage",
        "train usage {kb}/kb {anchors}/anchors.jsonl.gz -o {out}/usage.npz",
        code="link/usage.py training/tables.py training/anchors.py",
        needs="kb anchors",
        weights="usage",
    ),
    Step(
        "meaning",
        "train meaning {kb}/kb {anchors}/anchors.jsonl.gz -o {out}/meaning.npz",
        code="link/meaning.py link/entry_cache.py kb/entry_types.py mentions/terms.py"
        " link/queries.py link/usage.py kb/keys.py mentions/tagger training/meaning.py"
        " training/anchors.py",
        needs="kb anchors background tagger_en usage",
        weights="meaning",
    ),
    Step(
        "types",
        "train type-corpus {data}/wikipedia --plain --types 676"
        " --labelled {training}/types.tsv --articles {data}/text/zh.jsonl.gz -o {out}",
        code=f"{_KB} entity_types cli/train_typer.py training/typed_texts.py training/texts.py"
        " training/tagger/passages.py training/tagger/written",
        needs=_TABLES,
    ),
    Step(
        "typer",
        "train typer {types}/train.jsonl.gz --dev {types}/dev.jsonl.gz --graph {types}/graph.tsv"
        " --sources words,spelling,sentence,finder --epochs 2 --most-weights 3500000"
        " -o {out}/typer.npz",
        code="entity_types mentions/tagger cli/train_typer.py",
        needs=f"types {_TABLES} {_TAGGERS}",
        weights="typer",
    ),
    Step(
        "linker",
        "train linker {anchors}/anchors.jsonl.gz --dumps {data}/wikipedia"
        " --real {data}/gold/gum.train.jsonl.gz -o {out}/linker.npz",
        code=f"{_CHAINS} training/linker.py training/kb_views.py",
        needs=f"kb anchors {_TABLES} {_TAGGERS} antecedents usage meaning",
        weights="linker",
    ),
    Step(
        "identities",
        "train identities {training}/identities.tsv {data}/text/en-mixed.jsonl.gz"
        " {data}/text/zh-news.jsonl.gz -o {out}/chains.arrow",
        code=f"mentions link kb {_IDENTITIES}",
        needs=f"{_TABLES} {_TAGGERS} antecedents usage meaning linker",
    ),
    Step(
        "short_forms",
        "train short-forms {data}/text/en-mixed.jsonl.gz {data}/text/zh-news.jsonl.gz"
        " {data}/text/en.jsonl.gz --spellings {data}/names/en-zh.train.tsv.gz"
        " --labelled {data}/spans/fiction.train.jsonl.gz --real {identities}/chains.arrow"
        " -o {out}/short_forms.npz",
        code=f"{_CHAINS} cluster options.py training/short_forms training/name_models.py"
        f" {_IDENTITIES} cli/train_short_forms.py",
        needs=f"{_TABLES} {_TAGGERS} antecedents identities",
        weights="short_forms",
    ),
    Step(
        "pairs",
        "train pairs {anchors}/anchors.jsonl.gz --excerpts 3000 --fresh --kb {kb}/kb"
        " --real {identities}/chains.arrow --keep-thresholds -o {out}/pairs.npz",
        code=f"{_CHAINS} cluster options.py evaluate/measures.py training/pairs.py"
        f" {_IDENTITIES} cli/train_pairs.py",
        needs=f"kb anchors {_TABLES} {_TAGGERS} antecedents usage meaning linker identities"
        " short_forms",
        weights="pairs",
    ),
)
_READERS = ("evaluate/gold.py", "read/json_lines.py", "read/streams.py")
_COMMON_CODE = (*COMMON_CODE, *_READERS, "records.py", "cli/train.py", "training/chance.py")
# Sums come out the same with one thread, and sets in one order.
_REPRODUCIBLY = ONE_THREAD | {"PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Recipe:
    """Builds weights from `data` into `out`, and keeps the data between steps in `work`."""

    data: Path
    out: Path
    work: Path
    seed: int = 0
    steps: Sequence[Step] = STEPS

    def build(self, names: Sequence[str] = (), workers: int = 1) -> list[str]:
        """Bring these steps, or all the weights, up to date. Returns the steps that ran."""
        if unknown := {*names} - self._steps.keys():
            raise NamesakesError(f"The steps are {', '.join(self._steps)}, not {min(unknown)!r}")
        wanted = names or [step.name for step in self.steps if step.weights]
        _ = self._sources  # missing data is named before any work
        updates: dict[str, Future[bool]] = {}
        listing, turns, stopped = Lock(), Semaphore(workers), Event()

        def update_all(names: Sequence[str]) -> None:
            with listing:
                for name in names:
                    if name not in updates:
                        updates[name] = threads.submit(update, self._steps[name])
            for done in as_completed([updates[name] for name in names]):
                done.result()

        def update(step: Step) -> bool:
            update_all(self._weights_before(step))
            if self._is_fresh(step):
                return False
            update_all(step.needs.split())
            with turns:
                if stopped.is_set():
                    raise CancelledError
                self._run(step)
            return True

        with ThreadPoolExecutor(len(self.steps)) as threads:
            try:
                update_all(wanted)
            finally:
                stopped.set()
        return [name for name in self._steps if name in updates and updates[name].result()]

    @cached_property
    def _steps(self) -> dict[str, Step]:
        return {step.name: step for step in self.steps}

    def _needs(self, step: Step) -> list[Step]:
        return [self._steps[name] for name in step.needs.split()]

    def _weights_before(self, step: Step) -> list[str]:
        """The steps whose weights are among a step's inputs, or those of the data that it needs."""
        found = ([it.name] if it.weights else self._weights_before(it) for it in self._needs(step))
        return list(chain.from_iterable(found))

    @cached_property
    def _sources(self) -> dict[str, dict[str, Any]]:
        """Each step's command and seed, and hashes of its data and code."""
        sources = {}
        for step in self.steps:
            files = re.findall(r"\{(?:data|written|training)\}\S+", step.command)
            sources[step.name] = {
                "command": step.command,
                "data": {
                    file.partition("/")[2]: files_digest(file.format(**self._given))
                    for file in files
                },
                "code": files_digest(*_COMMON_CODE * step.common, *step.code.split()),
                "seed": self.seed if step.weights else None,
            }
        return sources

    @property
    def _given(self) -> dict[str, Path]:
        return {"data": self.data, "written": _WRITTEN, "training": Path(__file__).parent}

    def _inputs(self, step: Step) -> dict[str, Any]:
        """All that decides a step's output. Weights that were rebuilt the same change nothing."""
        needs = {
            need.name: digest([*map(checksums, self._files(need))] or self._inputs(need))
            for need in self._needs(step)
        }
        return self._sources[step.name] | {"needs": needs}

    def _folder(self, step: Step) -> Path:
        return self.work / f"{step.name}-{digest(self._inputs(step))[:12]}"

    def _files(self, step: Step) -> list[Path]:
        return [self.out / f"{name}.npz" for name in step.weights.split()]

    def _is_fresh(self, step: Step) -> bool:
        if not step.weights:
            return self._folder(step).is_dir()
        return all(
            read_manifest(file).get("inputs") == self._inputs(step) for file in self._files(step)
        )

    def _run(self, step: Step) -> None:
        log.info("Step %s", step.name)
        needs = self._needs(step)
        folders = self._given | {need.name: self._folder(need) for need in needs}
        for folder in (self.work, self.out):
            folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.work) as scratch:
            weights, made = Path(scratch), Path(scratch, "made")
            made.mkdir()
            for file in (file for need in needs for file in self._files(need)):
                shutil.copy(file, weights)
            out = weights if step.weights else made
            command = [word.format(out=out, **folders) for word in step.command.split()]
            self._python(step, weights, "namesakes", *command)
            places = [f"{name}={folder}" for name, folder in folders.items()]
            for file in self._files(step):
                scores = self._python(step, out, "namesakes.training.scores", file.stem, *places)
                log.info("Scores of %s: %s", file.name, scores.strip())
                manifest = {"inputs": self._inputs(step), "scores": json.loads(scores)}
                write_manifest(out / file.name, manifest)
            for file in self._files(step):
                with atomic(file) as copy:
                    shutil.copy(out / file.name, copy)
            if not step.weights:
                for outdated in self.work.glob(f"{step.name}-{'[0-9a-f]' * 12}"):
                    shutil.rmtree(outdated)
                made.rename(self._folder(step))

    def _python(self, step: Step, weights: Path, module: str, *arguments: str) -> str:
        """The output of a module that runs with these weights."""
        own = {WEIGHTS_VARIABLE: str(weights), SEED_VARIABLE: str(self.seed)}
        done = subprocess.run(
            [sys.executable, "-m", module, *arguments],
            env=os.environ | _REPRODUCIBLY | own,
            stdout=subprocess.PIPE,
            text=True,
        )
        if done.returncode:
            raise NamesakesError(f"The step {step.name} failed. Finished steps are kept")
        return done.stdout
