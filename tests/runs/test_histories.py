"""What holds after every step of a seeded random history of runs and corrections."""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

import namesakes
from namesakes import NamesakesError
from namesakes.project.corrected_spans import spans_in_force
from namesakes.project.correction_log import pins_of
from namesakes.runs import run_job
from namesakes.store.search import TOTALLED, totals

SEEDS = range(int(os.environ.get("HISTORIES", "1")))  # set it higher for a longer search
STEPS = 25
LISTS = (
    "id,name,description\np7,Adaeze Okonkwo,harbour pilot\np8,Paul Martin,tenor\n",
    "id,name,description\np7,Adaeze Okonkwo,harbour pilot\np9,Tobias Renner,banker\n",
)


class History:
    def __init__(self, folder, news, seed):
        self.folder, self.news, self.random = folder / "project", news, Random(seed)
        self.kbs = ["none", folder / "a.csv", folder / "b.csv"]
        for path, text in zip(self.kbs[1:], LISTS, strict=True):
            path.write_text(text)
        self.documents, self.shown = {}, set()
        self.run(news.collection(2), kb=self.kbs[1])

    def run(self, documents=(), remove=(), **choices):
        print("run", [(d.id, d.text[:30]) for d in documents], remove, choices)
        run_job(self.folder, choices, documents=documents, remove=remove)
        self.documents |= {document.id: document for document in documents}
        for id in remove:
            del self.documents[id]

    def document(self, id):
        person = self.random.randrange(5)
        surname = self.news.PEOPLE[person][0].split()[1]
        return self.news.about(person, id, self.random.choice([None, None, None, surname]))

    def some_run(self):
        pick, held = self.random.choice, sorted(self.documents)
        some = self.random.sample(held, min(2, len(held)))
        runs = [
            {"documents": [self.document(f"n{self.random.randrange(999)}")]},
            {"documents": [self.document(f"n{self.random.randrange(999)}"), self.document("0a")]},
            {"documents": list(map(self.document, some))},
            {"remove": some},
            pick([{"recluster": True}, {"mode": pick(["inductive", "deductive", "link"])}]),
            {"kb": pick(self.kbs)},
        ]
        self.run(**pick(runs))

    def some_correction(self, project):
        pick, fix = self.random.choice, project.corrections
        ids = sorted(set(owners(project).values())) or ["nobody"]
        one, other = pick(ids), pick(ids)
        spans = list(project.store.find("mentions", ["doc", "start", "end"], {"entity": one}))
        correct, *given = pick(
            [
                (fix.merge, one, other),
                (fix.split, sorted(map(tuple, spans))[:1], pick([None, other])),
                (fix.link, one, pick([None, "p7", "p8"])),
                (fix.keep_apart, one, other),
                (fix.rename, one, f"Name {self.random.randrange(999)}"),
                (pick([fix.ignore, fix.confirm]), one),
                (fix.undo,),
                (fix.undo, pick([None, *(c.number for c in fix.history())])),
            ]
        )
        with suppress(NamesakesError):
            print(correct.__name__, given, correct(*given).number)

    def step(self):
        with namesakes.open_project(self.folder) as project:
            before = owners(project)
            led = {id: entity.id for id, entity in project.summaries(self.shown).items()}
            if ran := self.random.random() < 0.4:
                self.some_run()
            else:
                self.some_correction(project)
            project.refresh()
            after = owners(project)
            assert {d.id: d.text for d in project.documents()} == {
                d.id: d.text for d in self.documents.values()
            }
            assert len(after) == len(self.documents)
            check_totals(project, after)
            check_pins(project)
            surviving = {id for mention, id in before.items() if mention in after}
            now = project.summaries(self.shown)
            assert now.keys() >= {id for id, entity in led.items() if entity in surviving}
            for id in now.keys() - {*after.values()} if ran else ():
                if led.get(id) in surviving and led[id] not in after.values():
                    heirs = {after.get(m) for m, was in before.items() if was == led[id]}
                    assert now[id].id in heirs
            self.shown |= set(after.values())


def owners(project):
    return dict(map(tuple, project.store.find("mentions", ["mention", "entity"])))


def check_totals(project, owner):
    entities = project.store.table("entities", columns=["id", "name", *TOTALLED])
    rows = entities.to_pylist()
    assert sorted((e["id"], e["mentions"]) for e in rows) == sorted(Counter(owner.values()).items())
    assert project.store.head["totals"] == +totals(entities)
    assert len(project.store.table("mentions")) == project.counts["documents"] == len(owner)
    assert len(project.store.table("terms", columns=["rank"])) == len(rows)
    for row in rows:
        assert row["id"] in [e.id for e in project.search(row["name"], [f"status:{row['status']}"])]
        assert project.entity(row["id"]).id == row["id"]
    list(project.suggestions())


def check_pins(project):
    pins = pins_of(log := project.corrections.history())
    known = {id for kb in project.knowledge_bases() for id in kb.get(["p7", "p8", "p9"])}
    labels = dict(map(tuple, project.store.find("entities", ["id", "pin"])))
    pinned = [label for label in labels.values() if label]
    assert len(set(pinned)) == len(pinned)
    for row in spans_in_force(project.store, log).to_pylist():
        mention = project.mention_row(row["doc"], row["start"], row["end"])
        pin, entity = pins[row["pin"]], project.entity(mention["entity"])
        assert labels[entity.id] == pin.label
        assert (entity.status == "ignored") == pin.ignored
        assert pin.ignored or not pin.fixed or entity.kb == pin.kb or pin.kb not in {None, *known}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history(news, tmp_path, either_way, seed):
    history = History(tmp_path, news, f"{either_way} {seed}")
    for _ in range(STEPS):
        history.step()
