"""The choices that training takes, and that a model records."""

from dataclasses import dataclass

from namesakes.errors import NamesakesError

# Each source of features, with a version to raise whenever its features change.
SOURCES = {
    "words": 1,
    "spelling": 1,
    "sentence": 1,
    "wordnet": 1,
    "parse": 1,
    "vectors": 1,
    "finder": 1,  # it changes with the taggers' word vectors
}
STRUCTURES = ("unstructured", "pairs", "graph")
CONSTRAINTS = ("complete", "co-occurrence", "type-graph")


@dataclass(frozen=True, slots=True)
class Settings:
    sources: tuple[str, ...] = tuple(SOURCES)  # only "parse" and "vectors" need spaCy
    encoder: str | None = None  # a Hugging Face model's name or folder
    structure: str = "graph"
    set_size: bool = True  # whether a set's size is a feature
    constraint: str = "complete"  # the graph in which a predicted set is connected
    patience: int = 3  # see `decoder.decode`; 0 is the paper's decoder
    epochs: int = 30  # at most; training ends when the development set stops gaining
    most_weights: int = 8_000_000  # of conjunctions in the model, about two bytes each

    def __post_init__(self) -> None:
        for names, known in (
            (self.sources or [""], SOURCES),
            ([self.structure], STRUCTURES),
            ([self.constraint], CONSTRAINTS),
        ):
            for name in {*names} - {*known}:
                raise NamesakesError(f"{name!r} is not one of {', '.join(known)}")
        if min(self.epochs, self.most_weights) < 1:
            raise NamesakesError("A typer needs at least one epoch and one weight")
