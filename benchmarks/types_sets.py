"""Train the typer on each typing corpus, and score it."""

from common import percent, print_table
from types_common import Corpus, typing_parser

from namesakes.entity_types.typer import Settings

SCORED = {"wiki-types": ["dev", "test"], "ufet": ["dev"], "cfet": ["dev", "test"]}


def main() -> None:
    parser = typing_parser(__doc__)
    parser.add_argument("corpora", nargs="*", default=SCORED, help=f"default: {' '.join(SCORED)}")
    parser.add_argument("--encoder", metavar="NAME")
    parser.add_argument("--sources", default=",".join(Settings().sources))
    options = parser.parse_args()
    settings = Settings(tuple(options.sources.split(",")), options.encoder)
    rows = []
    for name in options.corpora:
        corpus = Corpus.named(name, options)
        typer = corpus.typer(settings)
        for split in SCORED.get(name, ["dev", "test"]):
            score, entities = corpus.per_sentence(typer, split), corpus.per_entity(typer, split)
            shares = map(percent, (*score, score.harmonic, entities.f1))
            rows.append([f"{corpus.name}.{split}", f"{len(typer.types):,}", *shares])
    print_table(["Set", "Types", "P", "R", "Set F1", "F1 of P and R", "Set F1 per entity"], rows)


if __name__ == "__main__":
    main()
