"""Times `namesakes serve` on a project: each kind of page alone, then many clients at once.

A page's time is that of all its requests, one after another. The results are not changed.
"""

import argparse
import json
import os
import random
import re
import string
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import httpx
import numpy as np
import psutil
from common import print_table

import namesakes
from namesakes.options import EXAMPLE
from namesakes.project.related import company

Visit = Callable[[httpx.Client, random.Random], object]


class Server(NamedTuple):
    connect: Callable[[], httpx.Client]
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def wait_until_idle(self) -> None:
        while self.process.cpu_percent(3) > 1:
            pass


def get(client: httpx.Client, path: str, **parameters: Any) -> Any:
    return client.get(f"/api/{path}", params=parameters).raise_for_status().json()


def entity_page(client: httpx.Client, id: str, skip: int = 0) -> None:
    get(client, "entity", id=id)
    get(client, "entity/mentions", id=id, skip=skip)
    get(client, "documents/timeline", entity=id)
    get(client, "entity/relations", id=id)
    get(client, "entity/correspondents", id=id, limit=200)
    get(client, "entity/companions", id=id)


def find_page(client: httpx.Client, **filters: Any) -> None:
    get(client, "documents", **{"within": "document", "limit": 21} | filters)
    for id in filters.get("entity", ()):
        get(client, "entity", id=id)
    get(client, "documents/timeline", **filters)


def connections_page(client: httpx.Client, id: str, other: str) -> None:
    get(client, "entity", id=id)
    get(client, "entity", id=other)
    paths = get(client, "entity/paths", id=id, other=other)["paths"]
    for one, two in {(a["id"], b["id"]) for path in paths for a, b in pairwise(path)}:
        get(client, "entity/relations", id=one, other=two)


def profile(client: httpx.Client, id: str) -> None:
    client.get("/api/entity/profile", params={"id": id}).raise_for_status()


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
        prose = [document.text for document in project.documents({m.doc for m in mentions})]
        known = largest + anyone[:60]
        pairs = [[e.id, it.entity.id] for e in known for it in company(project, e).companions[:1]]
        exchanges = [[e.id, it.entity.id] for e in known for it in project.correspondents(e.id, 1)]
        print(f"{counts}; the largest entity has {largest[0].mentions:,} mentions\n")
    names = [entity.name[:200] for entity in largest + anyone]
    texts = (path.read_text("utf-8") for path in sorted(EXAMPLE.iterdir()))
    paragraphs = [max(text.split("\n\n"), key=len) for text in texts]

    def words(pick: random.Random, count: int = 1) -> str:
        """Neighbours in a document, so common words are asked for as often as they are written."""
        found = re.findall(r"\w+", pick.choice(prose))
        return " ".join(found[pick.randrange(max(len(found) - count, 1)) :][:count])

    def combined(client: httpx.Client, pick: random.Random) -> None:
        folder = pick.choice(mentions).doc.rpartition("/")[0]
        filters = {"since": pick.randrange(1995, 2020), "folder": folder}
        find_page(client, text=words(pick), entity=[pick.choice(known).id], **filters)

    def two(entities: list[Any], pick: random.Random) -> list[str]:
        return pick.sample(sorted({entity.id for entity in entities}), 2)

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
        "Documents, by title": lambda c, p: get(c, "documents", q=p.choice(mentions).doc[-4:]),
        "Find, no filter": lambda c, _: find_page(c),
        "Find, a word": lambda c, p: find_page(c, text=words(p)),
        "Find, a phrase": lambda c, p: find_page(c, text=f'"{words(p, 3)}"'),
        "Find, an entity of the 20 largest": lambda c, p: find_page(
            c, entity=[p.choice(largest).id]
        ),
        "Find, a word, entity, period and folder": combined,
        "Find, shared passages": lambda c, p: find_page(
            c, entity=p.choice(pairs), within="passage"
        ),
        "Find, an exchange of messages": lambda c, p: find_page(
            c, entity=p.choice(exchanges or pairs), within="exchange"
        ),
        "Connections": lambda c, p: connections_page(c, *two(anyone, p)),
        "Connections, of the 20 largest": lambda c, p: connections_page(c, *two(largest, p)),
        "Profile": lambda c, p: profile(c, p.choice(anyone).id),
        "Profile, of the 20 largest": lambda c, p: profile(c, p.choice(largest).id),
        "Review": review_page,
        "Entries to link to": lambda c, p: get(c, "entries", q=p.choice(names)),
        "Reconcile 10 names, project": reconcile("/reconcile"),
        "Reconcile 10 names, knowledge base": reconcile("/reconcile/kb"),
        "Annotate a paragraph": lambda c, p: c.post(
            "/api/annotate", json={"text": p.choice(paragraphs)}
        ).raise_for_status(),
    }


@contextmanager
def serving(folder: Path, store: str | None) -> Iterator[Server]:
    command = [sys.executable, "-m", "namesakes", "serve", str(folder), "--port", "0"]
    command += ["--store", store] if store else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, token = server.stdout.readline().strip().split("?token=")
            bearer = {"authorization": f"Bearer {unquote(token)}"}
            client = partial(httpx.Client, headers=bearer, timeout=120, trust_env=False)
            yield Server(partial(client, base_url=address), psutil.Process(server.pid))
        finally:
            server.terminate()


def milliseconds(visit: Visit, client: httpx.Client, pick: random.Random) -> float:
    start = time.perf_counter()
    visit(client, pick)
    return 1000 * (time.perf_counter() - start)


def summary(times: list[float]) -> list[float]:
    return [float(time) for time in np.percentile(times, [50, 95, 100])]


def alone(server: Server, visit: Visit, visits: int) -> list[float]:
    """The summary of its times, and the mean and 95th percentile of the server's CPU time."""
    pick, times, clock = random.Random(1), [], [server.cpu_seconds()]
    with server.connect() as client:
        for _ in range(visits):
            times.append(milliseconds(visit, client, pick))
            clock.append(server.cpu_seconds())
    cpu = 1000 * np.diff(clock)
    return [*summary(times), float(cpu.mean()), summary(cpu.tolist())[1]]


def crowd(server: Server, kinds: list[Visit], clients: int, each: int, pause: float) -> list[Any]:
    """Each client waits `pause` seconds on average before each page."""
    errors: Counter[str] = Counter()
    times: list[float] = []

    def browse(seed: int) -> None:
        pick = random.Random(seed)
        with server.connect() as client:
            for visit in pick.choices(kinds, k=each):
                time.sleep(pick.uniform(0, 2 * pause))
                try:
                    times.append(milliseconds(visit, client, pick))
                except httpx.HTTPError as error:
                    errors[repr(error)] += 1

    start, before = time.perf_counter(), server.cpu_seconds()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(browse, range(clients)))
    rate = len(times) / (time.perf_counter() - start)
    if errors:
        sys.exit(str(errors.most_common(3)))
    cpu = 1000 * (server.cpu_seconds() - before) / len(times)
    return [clients, pause, len(times), rate, *summary(times)[:2], cpu]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--store", help="as for `namesakes serve`")
    parser.add_argument("--visits", type=int, default=60, help="to each kind of page")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--pauses", type=float, nargs="*", default=[0, 2], metavar="SECONDS")
    parser.add_argument("--only", default="", help="the kinds of page that match this pattern")
    options = parser.parse_args()

    every = visits(options.project, options.store)
    kinds = {kind: visit for kind, visit in every.items() if re.search(options.only, kind)}
    with serving(options.project, options.store) as server:
        server.wait_until_idle()
        print(f"The server is ready after {server.cpu_seconds():.0f} CPU seconds\n")
        rows = [[kind, *alone(server, visit, options.visits)] for kind, visit in kinds.items()]
        times = ["Median ms", "95th percentile ms"]
        cpu = ["Server's CPU ms, mean", "95th percentile"]
        print_table(["Page", *times, "Slowest ms", *cpu], rows)
        browsing = server, list(kinds.values()), options.clients, options.visits // 3
        header = ["Clients", "Pause, s", "Pages", "Pages a second", *times, cpu[0]]
        print_table(header, [crowd(*browsing, pause) for pause in options.pauses])
        held = server.process.memory_info().rss / 1e9
        print(f"The server holds {held:.1f} GB. The load average is {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
