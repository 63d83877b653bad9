"""What the typer's benchmarks share: corpora whose features and models are kept between runs."""

import argparse
import logging
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from common import argument_parser

from namesakes._util.digests import digest
from namesakes._util.files import cache_folder
from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.graph import read_graph, type_graph
from namesakes.entity_types.typer import Settings, TypedMention, Typer
from namesakes.entity_types.typer.examples import read_typed
from namesakes.entity_types.typer.features import Features, Featurizer
from namesakes.entity_types.typer.measures import SetScore, set_score
from namesakes.entity_types.typer.model import pooled
from namesakes.entity_types.typer.training import Edges, Examples, fit, inventory

PAPER = Settings(sources=("words", "parse"))  # the paper's features, and no others


def typing_parser(description: str | None) -> argparse.ArgumentParser:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("namesakes").setLevel(logging.INFO)
    parser = argument_parser(description)
    parser.add_argument(
        "--work",
        type=Path,
        default=cache_folder() / "benchmarks" / "typer",
        help="keeps features and models; empty it when the typer or a corpus changes "
        "(default: %(default)s)",
    )
    return parser


@dataclass
class Corpus:
    name: str
    prefix: str  # of the paths of its splits
    work: Path
    graph: Path | None = None
    listed: Path | None = None  # its whole inventory

    @classmethod
    def named(cls, name: str, options: argparse.Namespace) -> "Corpus":
        """A corpus of the data folder, or else the folder that `train type-corpus` wrote."""
        options.work.mkdir(parents=True, exist_ok=True)
        if (graph := Path(name, "graph.tsv")).exists():
            return cls("built", f"{graph.parent.resolve()}/", options.work, graph)
        prefix = f"{options.data.resolve()}/typing/{name}."
        listed = Path(f"{prefix}types.txt")
        return cls(name, prefix, options.work, listed=listed if listed.exists() else None)

    def __post_init__(self) -> None:
        self._splits: dict[str, list[TypedMention]] = {}

    def mentions(self, split: str) -> list[TypedMention]:
        if split not in self._splits:
            mentions = read_typed(f"{self.prefix}{split}.jsonl.gz")
            self._splits[split] = [mention for mention in mentions if mention.types]
        return self._splits[split]

    @cached_property
    def types(self) -> list[str]:
        others = self.listed.read_text("utf-8").split() if self.listed else ()
        return inventory(self.mentions("train"), others)

    @cached_property
    def edges(self) -> Edges:
        return read_graph(self.graph) if self.graph else type_graph(self.types)

    @property
    def lang(self) -> str:
        return self.mentions("train")[0].lang

    def _kept(self, what: str, *key: object) -> Path:
        return self.work / f"{self.name}.{what}.{digest(self.prefix, *key)[:10]}.npz"

    def examples(self, split: str, settings: Settings) -> Examples:
        mentions, path = self.mentions(split), self._kept(split, settings.sources, settings.encoder)
        if not path.exists():
            found = Featurizer(self.types, settings.sources, self.lang, settings.encoder)(mentions)
            np.savez(path, *found.indicators[:2], *found.hints[:2], found.strengths, found.vectors)
        parts = list(np.load(path).values())
        features = Features(Ragged(*parts[:2]), Ragged(*parts[2:4]), *parts[4:])
        return Examples(features, [mention.types for mention in mentions])

    def typer(self, settings: Settings, **changes: object) -> Typer:
        """What `namesakes train typer` makes."""
        settings = replace(settings, **changes)
        path = self._kept("model", settings)
        if not path.exists():
            train, dev = self.examples("train", settings), self.examples("dev", settings)
            fit(train, dev, self.types, self.lang, settings, self.edges).save(path)
        return Typer.load(path)

    def scores(self, typer: Typer, split: str) -> Floats:
        return typer.scores(self.examples(split, typer.settings).features)

    def per_sentence(self, typer: Typer, split: str) -> SetScore:
        gold = [mention.types for mention in self.mentions(split)]
        return set_score(typer.named(self.scores(typer, split)), gold)

    def per_entity(self, typer: Typer, split: str) -> SetScore:
        mentions = self.mentions(split)
        entities = np.array([mention.entity for mention in mentions])
        _, firsts, counts = np.unique(entities, return_index=True, return_counts=True)
        scores = pooled(self.scores(typer, split)[entities.argsort()], counts.tolist())
        return set_score(typer.named(scores), [mentions[first].types for first in firsts])
