"""The shipped weights stay above a floor of accuracy, with default settings.

The text is invented and model-labelled, and nothing is trained or tuned on it. It is far too small
to be a benchmark: it is here to catch broken weights. `pytest tests/accuracy -s` prints the scores.

For each entity, entities.csv has its kind, its id in the starter if any, and the fine types that
count as right.
"""

import csv
import re
from pathlib import Path
from statistics import fmean

import pytest

import namesakes
from namesakes.entity_types.typer import TypedMention, Typer
from namesakes.evaluate import GoldDocument, GoldMention, score
from namesakes.records import KINDS

FLOORS = {  # in percent, with room for the noise of retraining
    "spans, English": 90,
    "spans, Chinese": 84,
    "B-cubed": 94,
    "B-cubed precision, people": 91,
    "B-cubed recall, people": 92,
    "links, English": 91,
    "links, Chinese": 92,
    "kinds": 92,
    "fine types of new entities": 75,
    "fine types by the typer alone": 60,
}
FOLDER = Path(__file__).parent
LABEL = re.compile(r"\[([^]|]+)\|([\w-]+)]")


def gold_document(id, lang, marked, entities):
    mentions = []
    for label in LABEL.finditer(marked):
        start = len(LABEL.sub(r"\1", marked[: label.start()]))
        end, row = start + len(label[1]), entities[label[2]]
        types = tuple(filter(None, row["types"].split("|")))
        kb = row["kb"] or None
        mentions.append(GoldMention(start, end, label[2], kb, row["kind"], types=types))
    spans = tuple((mention.start, mention.end) for mention in mentions)
    document = namesakes.Document(id, LABEL.sub(r"\1", marked), lang, spans)
    return GoldDocument(document, tuple(mentions))


def read_labelled():
    rows = csv.DictReader((FOLDER / "entities.csv").read_text("utf-8").splitlines())
    entities = {row["entity"]: row for row in rows}
    _, *parts = (FOLDER / "documents.txt").read_text("utf-8").split("\n=== ")
    headed = (part.split("\n", 1) for part in parts)
    return [gold_document(*head.split(), marked, entities) for head, marked in headed]


def best_is_right(types, gold):
    """Whether the first fine type is one of those that the label allows."""
    return next((type for type in types if type not in KINDS), None) in gold.types


def span_scores(gold):
    raw = [namesakes.Document(labelled.document.id, labelled.document.text) for labelled in gold]
    scores = score(gold, namesakes.run(raw).mentions)
    return {"spans, English": scores["en"].spans.f1, "spans, Chinese": scores["zh"].spans.f1}


def entity_scores(gold):
    """With the spans given, so that these do not depend on the tagger's."""
    mentions = namesakes.run([labelled.document for labelled in gold]).mentions
    scores = score(gold, mentions)
    labels = {(g.document.id, m.start): m for g in gold for m in g.mentions}
    pairs = [(mention.types, labels[mention.doc, mention.start]) for mention in mentions]
    return {
        "B-cubed": scores["all"].b_cubed.f1,
        "B-cubed precision, people": scores["people"].b_cubed.precision,
        "B-cubed recall, people": scores["people"].b_cubed.recall,
        "links, English": scores["en"].accuracy,
        "links, Chinese": scores["zh"].accuracy,
        "kinds": fmean(label.kind in types for types, label in pairs),
        "fine types of new entities": fmean(
            best_is_right(types, label) for types, label in pairs if label.types and not label.kb
        ),
    }


def typer_scores(gold):
    """In a run, the knowledge base and the stated roles would hide a broken typer."""
    english = [g for g in gold if g.document.lang == "en"]
    typed = [(g.document.text, m) for g in english for m in g.mentions if m.types]
    predicted = Typer.load().predict([TypedMention(text, m.start, m.end) for text, m in typed])
    right = map(best_is_right, predicted, (label for _, label in typed))
    return {"fine types by the typer alone": fmean(right)}


@pytest.fixture(scope="module")
def scores():
    gold = read_labelled()
    return span_scores(gold) | entity_scores(gold) | typer_scores(gold)


@pytest.mark.parametrize(("measure", "floor"), FLOORS.items())
def test_accuracy_is_above_its_floor(scores, measure, floor):
    print(f"{measure}: {100 * scores[measure]:.1f}, floor {floor}")
    assert 100 * scores[measure] >= floor
