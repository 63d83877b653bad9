"""Times `namesakes serve` on a project: each kind of page alone, then many clients at once.

A page's time is that of all its requests, one after another. The results are not changed.
"""

import argparse
import json
import random
import string
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import httpx
import numpy as np
from common import print_table

import namesakes
from namesakes.options import EXAMPLE

Visit = Callable[[httpx.Client, random.Random], object]


def get(client: httpx.Client, path: str, **parameters: Any) -> Any:
    return client.get(f"/api/{path}", params=parameters).raise_for_status().json()


def entity_page(client: httpx.Client, id: str, skip: int = 0) -> None:
    get(client, "entity", id=id)
    get(client, "entity/mentions", id=id, skip=skip)
    get(client, "entity/companions", id=id)


def review_page(client: httpx.Client, pick: random.Random) -> None:
    if queue := get(client, "review"):
        ids = [entity["id"] for entity in pick.choice(queue)["entities"]]
        if len(ids) == 1:
            get(client, "entity/doubts", id=ids[0])
        else:
            for id in ids:
                get(client, "entity/mentions", id=id, limit=12)
            get(client, "entity/comparison", id=ids[0], other=ids[1])


def visits(folder: Path, store: str | None) -> dict[str, Visit]:
    """By kind of page. Each picks its own entity, document or words."""
    pick = random.Random(0)
    with namesakes.open_project(folder, store) as project:
        counts, facets = project.counts, list(project.facets)[:20]
        largest = project.search(limit=20)
        skips = (pick.randrange(counts["entities"]) for _ in range(40))
        anyone = [entity for skip in skips for entity in project.search(limit=5, skip=skip)]
        mentions = [next(project.mentions(entity=e.id, limit=1)) for e in largest + anyone[:60]]
        print(f"{counts}; the largest entity has {largest[0].mentions:,} mentions\n")
    names = [entity.name[:200] for entity in largest + anyone]
    texts = (path.read_text("utf-8") for path in sorted(EXAMPLE.iterdir()))
    paragraphs = [max(text.split("\n\n"), key=len) for text in texts]

    def last_mentions(client: httpx.Client, pick: random.Random) -> None:
        entity = pick.choice(largest)
        entity_page(client, entity.id, max(entity.mentions - 40, 0))

    def why(client: httpx.Client, pick: random.Random) -> None:
        mention = pick.choice(mentions)
        get(client, "why", doc=mention.doc, start=mention.start, end=mention.end)

    def reconcile(path: str) -> Visit:
        def visit(client: httpx.Client, pick: random.Random) -> None:
            batch = {f"q{n}": {"query": pick.choice(names)} for n in range(10)}
            client.post(path, data={"queries": json.dumps(batch)}).raise_for_status()

        return visit

    return {
        "Overview": lambda c, _: (get(c, "project"), get(c, "overview")),
        "Search, one letter": lambda c, p: get(
            c, "search", q=p.choice(string.ascii_lowercase), quick=True
        ),
        "Search, part of a name": lambda c, p: get(
            c, "search", q=p.choice(names)[: p.randint(2, 14)], quick=True
        ),
        "Search, a letter and facets": lambda c, p: get(
            c,
            "search",
            q=p.choice(["", *"aemst"]),
            facet=p.sample(facets, p.randint(1, 2)),
            quick=True,
        ),
        "Entity": lambda c, p: entity_page(c, p.choice(anyone).id),
        "Entity, of the 20 largest": lambda c, p: entity_page(c, p.choice(largest).id),
        "Entity, their last mentions": last_mentions,
        "Why a mention belongs": why,
        "Documents": lambda c, p: get(c, "documents", skip=p.randrange(counts["documents"])),
        "Document": lambda c, p: get(c, "document", id=p.choice(mentions).doc),
        "Review": review_page,
        "Entries to link to": lambda c, p: get(c, "entries", q=p.choice(names)),
        "Reconcile 10 names, project": reconcile("/reconcile"),
        "Reconcile 10 names, knowledge base": reconcile("/reconcile/kb"),
        "Annotate a paragraph": lambda c, p: c.post(
            "/api/annotate", json={"text": p.choice(paragraphs)}
        ).raise_for_status(),
    }


@contextmanager
def serving(folder: Path, store: str | None) -> Iterator[Callable[[], httpx.Client]]:
    command = [sys.executable, "-m", "namesakes", "serve", str(folder), "--port", "0"]
    command += ["--store", store] if store else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, token = server.stdout.readline().strip().split("?token=")
            bearer = {"authorization": f"Bearer {unquote(token)}"}
            yield lambda: httpx.Client(
                base_url=address, headers=bearer, timeout=120, trust_env=False
            )
        finally:
            server.terminate()


def milliseconds(visit: Visit, client: httpx.Client, pick: random.Random) -> float:
    start = time.perf_counter()
    visit(client, pick)
    return 1000 * (time.perf_counter() - start)


def summary(times: list[float]) -> list[float]:
    return [float(time) for time in np.percentile(times, [50, 95, 100])]


def crowd(connect: Callable[[], httpx.Client], kinds: list[Visit], clients: int, each: int) -> None:
    """No client pauses between pages."""
    errors: Counter[str] = Counter()
    times: list[float] = []

    def browse(seed: int) -> None:
        pick = random.Random(seed)
        with connect() as client:
            for visit in pick.choices(kinds, k=each):
                try:
                    times.append(milliseconds(visit, client, pick))
                except httpx.HTTPError as error:
                    errors[repr(error)] += 1

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(browse, range(clients)))
    rate = len(times) / (time.perf_counter() - start)
    header = ["Clients", "Pages", "Errors", "Pages a second", "Median ms", "95th percentile ms"]
    print_table(header, [[clients, clients * each, errors.total(), rate, *summary(times)[:2]]])
    if errors:
        sys.exit(str(errors.most_common(3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--store", help="as for `namesakes serve`")
    parser.add_argument("--visits", type=int, default=60, help="to each kind of page")
    parser.add_argument("--clients", type=int, default=20)
    options = parser.parse_args()

    kinds, pick = visits(options.project, options.store), random.Random(1)
    with serving(options.project, options.store) as connect, connect() as client:
        for visit in [*reversed(kinds.values())] * 2:  # the server loads its models meanwhile
            visit(client, pick)
        rows = [
            [kind, *summary([milliseconds(visit, client, pick) for _ in range(options.visits)])]
            for kind, visit in kinds.items()
        ]
        print_table(["Page", "Median ms", "95th percentile ms", "Slowest ms"], rows)
        crowd(connect, list(kinds.values()), options.clients, options.visits // 3)


if __name__ == "__main__":
    main()
