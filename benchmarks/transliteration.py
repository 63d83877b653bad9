"""How often the transliterator spells a Chinese word as its original, and how fast."""

from statistics import fmean

from common import argument_parser, percent, print_table, timed

from namesakes.names.transliterate import latin_forms
from namesakes.text.normalize import latin, tokens
from namesakes.training.name_models import read_spellings


def main() -> None:
    options = argument_parser(__doc__).parse_args()
    spellings = read_spellings(options.data / "names" / "en-zh.test.tsv.gz")
    pairs = [
        ("".join(tokens(chinese)), latin("".join(tokens(word)))) for word, chinese in spellings
    ]
    latin_forms("马丁")  # loads the model
    with timed() as seconds:
        ranked = [[form for form, _ in latin_forms(chinese)] for chinese, _ in pairs]
    tops = (
        [word in forms[:n] for (_, word), forms in zip(pairs, ranked, strict=True)] for n in (1, 10)
    )
    row = [len(pairs), *(percent(fmean(top)) for top in tops), round(len(pairs) / seconds.cpu)]
    print_table(["Words", "Top 1", "Top 10", "Words a CPU second"], [row], "Chinese to Latin")


if __name__ == "__main__":
    main()
