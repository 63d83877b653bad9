"""What a user can choose about a run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, get_args

from namesakes.errors import NamesakesError

Mode = Literal["inductive", "deductive", "link"]
MODES: tuple[Mode, ...] = get_args(Mode)
Route = Literal["native", "translate", "vote"]
ROUTES: tuple[Route, ...] = get_args(Route)

Whole = Literal["table", "file", "addition"]
"""What a document is part of. A table is also a sheet, a mailbox or a file of JSON Lines."""
WHOLES: tuple[Whole, ...] = get_args(Whole)

STARTER, NONE = "starter", "none"
EXAMPLE = Path(__file__).parent / "example"

StrPath = str | os.PathLike[str]


class Choices(TypedDict, total=False):
    """The `Options` as keywords."""

    kb: StrPath | Sequence[StrPath]
    mode: Mode
    route: Route
    translator: str | None
    spacy_models: Mapping[str, str]
    link_features: bool
    weighted_votes: bool
    favour_precision: bool
    pairs: StrPath | None
    linker: StrPath | None
    never_names: StrPath | None
    web: bool
    web_site: str | None
    workers: int | None
    scheduler: str | None
    store: str | None
    recluster: bool
    text_column: str | None
    encoding: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Remembered:
    """The options that a project keeps for its later runs."""

    kb: tuple[str, ...] = (STARTER,)  # "starter", "none", folders or lists; the first wins
    mode: Mode = "inductive"
    route: Route | None = None  # None: the best
    translator: str | None = None  # a Hugging Face model for the translate route
    spacy_models: dict[str, str] = field(default_factory=dict)  # by language
    link_features: bool = True  # these three are those of `cluster.Settings`
    weighted_votes: bool = True
    favour_precision: bool = False
    pairs: Path | None = None  # the user's own pair classifier
    linker: Path | None = None  # the user's own link model
    never_names: Path | None = None  # a file of strings and patterns that are never a name


@dataclass(frozen=True, slots=True, kw_only=True)
class Options(_Remembered):
    """With those that hold for one run."""

    web: bool = False  # also look names up on a MediaWiki site
    web_site: str | None = None  # its api.php; None: Wikipedia in each document's language
    workers: int | None = None  # None: as many as the input repays, up to all cores
    scheduler: str | None = None  # the address of a Dask scheduler
    store: str | None = None  # a MongoDB URL
    recluster: bool = False  # cluster all documents afresh
    text_column: str | None = None  # of tables; None: the obvious one
    encoding: str | None = None  # of text files; None: detect it

    def choosing(self, choices: Mapping[str, Any]) -> Self:
        """With absolute paths, which hold in a worker and in a later command."""
        chosen = replace(self, **choices)
        stack = [chosen.kb] if isinstance(chosen.kb, str | os.PathLike) else chosen.kb
        return replace(
            chosen,
            kb=tuple(kb if kb in (STARTER, NONE) else str(_absolute(kb)) for kb in stack),
            translator=chosen.translator and model_path(chosen.translator),
            spacy_models={lang: model_path(it) for lang, it in dict(chosen.spacy_models).items()},
            pairs=_absolute(chosen.pairs) if chosen.pairs else None,
            linker=_absolute(chosen.linker) if chosen.linker else None,
            never_names=_absolute(chosen.never_names) if chosen.never_names else None,
        )

    def remembered(self) -> dict[str, Any]:
        kept = {field.name: getattr(self, field.name) for field in fields(_Remembered)}
        return {name: str(it) if isinstance(it, Path) else it for name, it in kept.items()}


def model_path(name: str) -> str:
    """A model's folder as it is found from anywhere, or else its name."""
    return str(_absolute(name)) if Path(name).is_dir() else name


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().absolute()


@dataclass(frozen=True)
class Settings:
    """How to cluster.

    In inductive mode links are evidence, and a cluster can overrule one. In deductive mode they are
    final, and only NILs are clustered. In link mode nothing is clustered.
    """

    mode: Mode = "inductive"
    link_features: bool = True  # whether stages 2 and 3 see the links
    weighted_votes: bool = True  # whether a link votes with its confidence, or with 1
    favour_precision: bool = False  # demand more evidence for every merge
    pairs: Path | None = None  # a model made by `train pairs`, in place of the shipped one

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls(**{field.name: getattr(options, field.name) for field in fields(cls)})

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise NamesakesError(f"the mode is one of {', '.join(MODES)}, not {self.mode!r}")
