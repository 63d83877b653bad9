"""The three routes by language, on given mentions: the linker alone, and the whole pipeline."""

from common import gold_set, percent, print_table, project_parser, sample_kb

import namesakes
from namesakes.evaluate import score
from namesakes.options import ROUTES

SET = "bilingual-news.dev"
PARTS = {"all": "Both", "en": "English", "zh": "Chinese"}


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--translator", help="a Hugging Face model for the routes that translate")
    options = parser.parse_args()
    gold, kb = gold_set(options.data, SET), sample_kb(options)
    documents = [labelled.document for labelled in gold]
    for mode in ("link", "inductive"):
        rows = []
        for route in ROUTES:
            translator = None if route == "native" else options.translator
            annotate = namesakes.Annotator(
                kb=kb.folder, mode=mode, route=route, translator=translator
            )
            scores = score(gold, annotate(*documents).mentions)
            accuracies = [percent(scores[part].accuracy) for part in PARTS]
            pluses = [percent(scores[part].b_cubed_plus.f1) for part in PARTS]
            rows.append([route, *accuracies, *pluses])
        header = [
            f"{measure}, {part}" for measure in ("Accuracy", "B³+") for part in PARTS.values()
        ]
        print_table(["Route", *header], rows, f"{SET}, --mode {mode}")


if __name__ == "__main__":
    main()
