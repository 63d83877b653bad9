"""The scores that the recipe records in a file of weights, on data that it did not learn from.

The recipe runs `python -m namesakes.training.scores WEIGHTS NAME=FOLDER...`, and reads JSON.
Tables of counts have no score.
"""

import csv
import json
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import fmean

from namesakes.cluster.model import SHIPPED, Model
from namesakes.entity_types.typer import Typer
from namesakes.entity_types.typer.examples import read_typed
from namesakes.entity_types.typer.measures import set_score
from namesakes.evaluate import read_gold
from namesakes.evaluate.measures import b_cubed, set_match
from namesakes.kb.base import KnowledgeBase
from namesakes.link import link_chains
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.finder import Finder
from namesakes.names.matcher import COMPATIBLE, compare_names
from namesakes.names.transliterate import latin_forms
from namesakes.read.encodings import lines_of
from namesakes.text.document import DocumentText
from namesakes.text.normalize import latin, tokens
from namesakes.training import pairs
from namesakes.training.antecedents.documents import from_gold
from namesakes.training.labelled import labelled_shards
from namesakes.training.name_models import read_spellings

Folders = Mapping[str, Path]
Scores = dict[str, float]


def _transliteration(folders: Folders) -> Scores:
    right = [
        latin("".join(tokens(word))) in dict(latin_forms("".join(tokens(chinese)))[:10])
        for word, chinese in read_spellings(folders["data"] / "names/en-zh.dev.tsv.gz")
    ]
    return {"en-zh.dev: among the first ten": fmean(right)}


def _matcher(folders: Folders) -> Scores:
    pairs = list(csv.DictReader(lines_of(folders["data"] / "names/pairs.dev.csv")))
    true = {at for at, pair in enumerate(pairs) if pair["same"] == "true"}
    found = (compare_names(pair["name"], pair["other"], pair["kind"]) for pair in pairs)
    ours = {at for at, probability in enumerate(found) if probability >= COMPATIBLE}
    return {"pairs.dev: F1": set_match(true, ours).f1}


def _tagger(lang: str, folders: Folders) -> Scores:
    true, ours = set(), set()
    for labelled in read_gold(folders["data"] / f"gold/spans-{lang}.pud.jsonl.gz"):
        id, doc = labelled.document.id, DocumentText(labelled.document.text, lang)
        true |= {(id, mention.start, mention.end) for mention in labelled.mentions}
        found = Finder(doc, lang).names()
        ours |= {(id, it.start, it.end) for it in found if sum(it.kinds[:3]) > 0.5}
    return {f"spans-{lang}.pud: span F1 on people, bodies and places": set_match(true, ours).f1}


def _antecedents(folders: Folders) -> Scores:
    true, ours = [], []
    for gold in read_gold(folders["data"] / "spans/fiction.dev.jsonl.gz"):
        doc, names, entities, _ = from_gold(gold)
        for at, chain in enumerate(make_chains(doc, names)):
            labelled = [name for name in chain if name in entities]
            true += [f"{gold.document.id} {entities[name]}" for name in labelled]
            ours += [f"{gold.document.id} {at}"] * len(labelled)
    score = b_cubed(true, ours)
    return {"fiction.dev: B-cubed precision": score.precision, "and recall": score.recall}


def _linker(folders: Folders) -> Scores:
    kb, right = KnowledgeBase(folders["kb"] / "kb"), []
    for chains, labels in labelled_shards(read_gold(folders["data"] / "gold/wiki-fair.jsonl.gz")):
        ids = {title: it.id for title, it in kb.get({m.kb or "" for m in labels.values()}).items()}
        links = link_chains(chains, [kb]).to_pylist()
        right += [link["kb"] == ids.get(labels[link["chain"]].kb or "") for link in links]
    return {"wiki-fair: accuracy on chains": fmean(right)}


def _pairs(folders: Folders) -> Scores:
    scores = {}
    for name in ("weps.train", "slavic.train"):
        chains = pairs.labelled_chains(read_gold(folders["data"] / f"gold/{name}.jsonl.gz"), [])
        scores[f"{name}, which chose the thresholds: B-cubed"] = pairs.score(
            chains, Model.load(SHIPPED)
        )
    return scores


def _typer(folders: Folders) -> Scores:
    test = read_typed(folders["types"] / "test.jsonl.gz")
    predicted = Typer.load().predict_entities([[mention] for mention in test])
    return {"its corpus's test split: set F1": set_score(predicted, [m.types for m in test]).f1}


_SCORERS: dict[str, Callable[[Folders], Scores]] = {
    "transliteration": _transliteration,
    "matcher": _matcher,
    "tagger_en": partial(_tagger, "en"),
    "tagger_zh": partial(_tagger, "zh"),
    "antecedents": _antecedents,
    "linker": _linker,
    "pairs": _pairs,
    "typer": _typer,
}

if __name__ == "__main__":
    weights, *places = sys.argv[1:]
    given = {name: Path(folder) for name, folder in (place.split("=", 1) for place in places)}
    found = _SCORERS[weights](given) if weights in _SCORERS else {}
    print(json.dumps({name: round(100 * score, 1) for name, score in found.items()}))
