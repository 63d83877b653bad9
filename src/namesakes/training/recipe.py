"""The recipe that builds every shipped weight: its steps, and the running of those that are stale.

A step is one command in a fresh process, which sees only the weights that the step needs. So no
weight can depend on an earlier version of itself.
"""

import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes._util.files import atomic
from namesakes._util.workers import ONE_THREAD
from namesakes.errors import NamesakesError
from namesakes.ml.weights import SEED_VARIABLE, WEIGHTS_VARIABLE, read_manifest, write_manifest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """In `command`, {data} is the data folder, {out} the step's own, and {kb} that of step kb."""

    name: str
    command: str
    code: str = ""  # its files and folders in this package, beside the common code
    needs: str = ""  # earlier steps
    weights: str = ""  # the files that it ships; without any, it makes data for later steps


_TABLES = "lexicon background names"
_KB = (
    "kb/wikipedia kb/base.py kb/build.py kb/entry.py kb/entry_types.py kb/index.py kb/keys.py"
    " kb/writer.py"
)
_CHAINS = (
    "mentions link training/anchors.py training/augment training/labelled.py"
    " training/project_chinese.py"
)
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
        "background",
        "train background {kb}/kb {data}/text/zh.jsonl.gz -o {out}/background.npz",
        code="training/tables.py",
        needs="kb",
        weights="background",
    ),
    Step(
        "tagger",
        "train spans {kb}/kb {anchors}/anchors.jsonl.gz {data}/text/zh.jsonl.gz"
        " {data}/gold/spans-zh.train.jsonl.gz {data}/gold/spans-zh.dev.jsonl.gz"
        " -o {out}/tagger.npz",
        code="mentions training/spans.py training/tagger.py training/teacher"
        " training/augment/text.py",
        needs=f"kb anchors {_TABLES}",
        weights="tagger",
    ),
    Step(
        "usage",
        "train usage {kb}/kb {anchors}/anchors.jsonl.gz -o {out}/usage.npz",
        code="link/usage.py training/tables.py training/anchors.py",
        needs="kb anchors",
        weights="usage",
    ),
    Step(
        "types",
        "train type-corpus {data}/wikipedia --plain --types 450 -o {out}",
        code=f"{_KB} entity_types cli/train_typer.py",
        needs=_TABLES,
    ),
    Step(
        "typer",
        "train typer {types}/train.jsonl.gz --dev {types}/dev.jsonl.gz --graph {types}/graph.tsv"
        " --sources words,spelling,sentence --epochs 4 --most-weights 3500000 -o {out}/typer.npz",
        code="entity_types cli/train_typer.py",
        needs=f"types {_TABLES}",
        weights="typer",
    ),
    Step(
        "linker",
        "train linker {anchors}/anchors.jsonl.gz --dumps {data}/wikipedia -o {out}/linker.npz",
        code=f"{_CHAINS} training/linker.py training/kb_views.py",
        needs=f"kb anchors {_TABLES} tagger usage",
        weights="linker",
    ),
    Step(
        "pairs",
        "train pairs {anchors}/anchors.jsonl.gz --excerpts 3000 --fresh --kb {kb}/kb --dev-kb none"
        " --dev {data}/gold/weps.train.jsonl.gz --dev {data}/gold/slavic.train.jsonl.gz"
        " -o {out}/pairs.npz",
        code=f"{_CHAINS} cluster options.py evaluate/measures.py training/pairs.py"
        " cli/train_pairs.py",
        needs=f"kb anchors {_TABLES} tagger usage linker",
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
        wanted = {*names} or {step.name for step in self.steps if step.weights}
        stale: list[Step] = []
        for step in reversed(self.steps):
            if step.name in wanted and not self._is_fresh(step):
                stale.insert(0, step)
                wanted.update(step.needs.split())
        runs: dict[str, Future[None]] = {}

        def run_after_needs(step: Step) -> None:
            for need in runs.keys() & step.needs.split():
                runs[need].result()
            self._run(step)

        with ThreadPoolExecutor(workers) as threads:
            try:
                for step in stale:
                    runs[step.name] = threads.submit(run_after_needs, step)
                for run in runs.values():
                    run.result()
            finally:
                threads.shutdown(cancel_futures=True)
        return list(runs)

    @cached_property
    def _steps(self) -> dict[str, Step]:
        return {step.name: step for step in self.steps}

    @cached_property
    def _inputs(self) -> dict[str, dict[str, Any]]:
        """All that decides each step's output, with files and earlier steps as hashes."""
        inputs: dict[str, dict[str, Any]] = {}
        for step in self.steps:
            words = step.command.split()
            data = [word.removeprefix("{data}/") for word in words if word.startswith("{data}")]
            inputs[step.name] = {
                "command": step.command,
                "data": {name: files_digest(self.data / name) for name in data},
                "code": files_digest(*_COMMON_CODE, *step.code.split()),
                "seed": self.seed if step.weights else None,
                "needs": {need: digest(inputs[need]) for need in step.needs.split()},
            }
        return inputs

    def _folder(self, step: Step) -> Path:
        return self.work / f"{step.name}-{digest(self._inputs[step.name])[:12]}"

    def _files(self, step: Step) -> list[Path]:
        return [self.out / f"{name}.npz" for name in step.weights.split()]

    def _is_fresh(self, step: Step) -> bool:
        if not step.weights:
            return self._folder(step).is_dir()
        return all(
            read_manifest(file).get("inputs") == self._inputs[step.name]
            for file in self._files(step)
        )

    def _run(self, step: Step) -> None:
        log.info("Step %s", step.name)
        needs = [self._steps[name] for name in step.needs.split()]
        folders = {"data": self.data} | {need.name: self._folder(need) for need in needs}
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
                manifest = {"inputs": self._inputs[step.name], "scores": json.loads(scores)}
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
