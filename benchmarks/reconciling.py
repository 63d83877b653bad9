"""How often reconciling against the knowledge base is right, on gold names without their text."""

import json
import tempfile
from pathlib import Path

from common import gold_set, percent, print_table, project_parser, sample_kb
from fastapi.testclient import TestClient

import namesakes
from namesakes._util.batches import batches
from namesakes.web import Access, Site, create_app
from namesakes.web.limits import MOST_QUERIES

SETS = ("msnbc", "reuters-128", "wiki-fair", "meantime:en", "bilingual-news.dev:zh")


def best_candidates(client: TestClient, names: list[str]) -> dict[str, dict]:
    best = {}
    for some in batches(names, MOST_QUERIES):
        queries = json.dumps({name: {"query": name, "limit": 1} for name in some})
        answers = client.post("/reconcile/kb", data={"queries": queries}).raise_for_status().json()
        best |= {name: found["result"][0] for name, found in answers.items() if found["result"]}
    return best


def main() -> None:
    options = project_parser(__doc__).parse_args()
    kb, rows = sample_kb(options), []
    with tempfile.TemporaryDirectory() as folder:
        namesakes.run(namesakes.Document("a", "Lisbon."), project=folder, kb=kb.folder)
        app = create_app(Site(Path(folder)), Access("token"))
        client = TestClient(app, "http://localhost", headers={"authorization": "Bearer token"})
        for name in SETS:
            labelled = {
                (gold.document.text[mention.start : mention.end], mention.kb)
                for gold in gold_set(options.data, name)
                for mention in gold.mentions
            }
            best = best_candidates(client, sorted({text for text, _ in labelled}))
            ids = {title: e.id for title, e in kb.get(t for _, t in labelled if t).items()}
            answered = [(best[text], ids.get(title)) for text, title in labelled if text in best]
            sure = [found["id"] == id for found, id in answered if found["match"]]
            known = sum(title in ids for _, title in labelled)
            first = sum(found["id"] == id for found, id in answered)
            shares = first / known, sum(sure) / known, sum(sure) / len(sure)
            rows.append([name, len(labelled), known, *map(percent, shares)])
    header = [
        "Set",
        "Names",
        "In the sample",
        "First is right",
        "Matched",
        "Matches that are right",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
