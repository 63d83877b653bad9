"""The choices that a user has."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from namesakes.errors import NamesakesError
from namesakes.options import MODES, Mode, Options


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
