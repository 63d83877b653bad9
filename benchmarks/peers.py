"""Link given mentions with spaCy's EntityLinker and with `--mode link`, side by side."""

import argparse
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import peers_spacy
import spacy
from baselines import answers, given_names, prior_baseline
from common import gold_set, percent, print_table, project_parser, sample_kb, timed
from spacy.language import Language

import namesakes
from namesakes.evaluate import GoldDocument, read_gold, score
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.wikipedia.corpus import write_anchor_corpus
from namesakes.records import Mention

SETS = ["msnbc", "wiki-fair", "kore50", "bilingual-news.dev:en"]
THRESHOLDS = [None, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]


def trained_peer(
    options: argparse.Namespace, kb: KnowledgeBase, gold: Sequence[GoldDocument]
) -> Language:
    """Trained once for each knowledge base, on no page that a gold document is taken from."""
    folder = options.work / f"spacy-{kb.fingerprint}-{options.paragraphs}"
    if not folder.exists():
        corpus = options.corpus or options.work / "anchors.jsonl.gz"
        if not options.corpus:
            write_anchor_corpus([options.data / "wikipedia"], corpus)
        held_out = {g.document.text.partition("\n")[0] for g in gold}
        passages = [
            passage
            for page in read_gold(corpus)
            if page.document.lang == "en" and page.document.id not in held_out
            for passage in peers_spacy.paragraphs(page)
        ]
        chosen = random.Random(0).sample(passages, min(options.paragraphs, len(passages)))
        with timed() as seconds:
            nlp = peers_spacy.train(kb, chosen, given_names(gold))
        print(
            f"Trained on {len(chosen):,} of {len(passages):,} paragraphs, with "
            f"{sum(len(links) for _, links in chosen):,} links, in {seconds.cpu:.0f} CPU seconds",
            file=sys.stderr,
        )
        options.work.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(folder)
    return spacy.load(folder)


def accuracy(gold: Sequence[GoldDocument], mentions: Sequence[Mention]) -> float | None:
    return percent(score(gold, mentions)["all"].accuracy)


def peer_cells(nlp: Language, kb: KnowledgeBase, gold: Sequence[GoldDocument]) -> list[object]:
    """Its accuracy and time at the NIL threshold that is best for this very set."""
    results = []
    for threshold in THRESHOLDS:
        nlp.get_pipe("entity_linker").threshold = threshold
        with timed() as seconds:
            ids = peers_spacy.link(nlp, gold)
        entries = kb.get(ids)
        mentions = answers(gold, [entries.get(id) for id in ids])
        results.append([accuracy(gold, mentions), str(threshold or "none"), seconds.cpu])
    return max(results, key=lambda result: result[0])


def our_cells(kb: KnowledgeBase, gold: Sequence[GoldDocument]) -> list[object]:
    documents = [labelled.document for labelled in gold]
    with timed() as seconds:
        mentions = namesakes.run(documents, kb=kb.folder, mode="link", workers=1).mentions
    return [accuracy(gold, mentions), seconds.cpu]


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--corpus", type=Path, help="from `train corpus` (default: make it)")
    parser.add_argument("--paragraphs", type=int, default=16_000, help="how many to train on")
    options = parser.parse_args()
    kb = sample_kb(options)
    sets = {name: gold_set(options.data, name) for name in SETS}
    nlp = trained_peer(options, kb, [labelled for gold in sets.values() for labelled in gold])
    our_cells(kb, sets["kore50"])  # loads our models, as the peer's are loaded
    rows = [
        [
            name,
            accuracy(gold, prior_baseline(gold, kb)),
            *peer_cells(nlp, kb, gold),
            *our_cells(kb, gold),
        ]
        for name, gold in sets.items()
    ]
    header = ["Set", "Prior", "spaCy", "Its threshold", "Its CPU s", "Namesakes", "Our CPU s"]
    print_table(header, rows, "Accuracy on given mentions, NILs included")


if __name__ == "__main__":
    main()
