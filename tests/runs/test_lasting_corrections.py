"""After random edits, every correction is still on the same words or needs attention.

The test writes its texts from sentences, so it knows where each went without aligning anything.
"""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random

import pytest

import namesakes
from namesakes import NamesakesError
from namesakes.project.corrected_spans import spans_in_force
from namesakes.runs import run_job

SEEDS = range(int(os.environ.get("HISTORIES", "1")))  # set it higher for a longer search
NAMES = ("Jo Benk", "Jo Benk", "Ada Okafor", "Tobias Renner")
ROLES = ("welder", "judge", "pilot", "clerk")
DEEDS = ("signed the order", "left the harbour", "sold a crane", "wrote to the council")
FINDERS = ("Jo Benk|Ada Okafor|Tobias Renner", r"(?:welder|judge) \w+ \w+|Okafor|Renner")
EDITS = ("rows", "messages", "paragraphs", "rewording", "moving", "list", "recluster", "finder")


@dataclass(eq=False)
class Sentence:
    text: str


@dataclass(eq=False)
class Decision:
    """One of the user's entities."""

    name: str | None = None
    row: str | None = None  # the description of its row in the list


class World:
    def __init__(self, folder, seed, finder, store):
        self.root, self.random, self.finder = folder, Random(seed), finder
        self.serial, self.inputs = count(100), folder / "in0"
        self.rows = [[self.sentence()] for _ in range(5)]
        self.messages = [[self.sentence()] for _ in range(3)]
        self.notes = [[self.sentence(repeats=True) for _ in range(4)] for _ in range(2)]
        self.texts = [*self.rows, *self.messages, *self.notes]  # also those no longer in a file
        self.listed = [("Jo Benk", "welder at Quillon"), ("Ada Okafor", "harbour pilot")]
        self.decided = {}  # for words of a sentence, their Decision, or None if they are no name
        self.fates = Counter()
        finder(FINDERS[0])
        self.run(store=store)

    def sentence(self, repeats=False):
        pick = self.random.choice
        if repeats and self.random.random() < 0.2:
            return Sentence("Then Jo Benk declined to comment.")
        serial = next(self.serial)
        return Sentence(f"On day {serial} the {pick(ROLES)} {pick(NAMES)} {pick(DEEDS)} quietly.")

    def run(self, **choices):
        self.inputs.mkdir(exist_ok=True)
        envelope = "From ann Sat Mar  9 10:00:00 2024\nX-Note: none\n\n{}\n\n"
        files = {f"note{number}.txt": written(note) for number, note in enumerate(self.notes)}
        files["log.csv"] = "\n".join(["text", *map(written, self.rows)])
        files["in.mbox"] = "".join(envelope.format(written(text)) for text in self.messages)
        for name, text in files.items():
            (self.inputs / name).write_text(text)
        (kb := self.root / "list.csv").write_text(
            "\n".join(["name,description", *map(",".join, self.listed)])
        )
        run_job(self.root / "project", {"kb": kb, "workers": 1, **choices}, paths=[self.inputs])

    def places(self, project):
        """Each sentence's document and offset. No document may be lost or doubled."""
        ids = {document.text: document.id for document in project.documents()}
        assert sorted(ids) == sorted(map(written, self.texts))
        assert project.counts["documents"] == len(self.texts)
        return {
            sentence: (ids[written(text)], sum(len(s.text) + 2 for s in text[:at]))
            for text in self.texts
            for at, sentence in enumerate(text)
        }

    def correct(self, project, within=""):
        """Makes a random correction, of a document whose id starts with `within`."""
        pick, fix, places = self.random.choice, project.corrections, self.places(project)

        def words(doc, start, end):
            within = (s for s, (d, at) in places.items() if d == doc and at <= start)
            sentence = max(within, key=places.get)
            return sentence, start - places[sentence][1], end - places[sentence][1]

        ids = sorted({row[3] for row in spans(project)})  # with the ignored ones
        mentions = [mention for id in ids for mention in project.mentions(entity=id)]
        one, other = (
            pick([m for m in mentions if m.doc.startswith(within)] or mentions),
            pick(mentions),
        )
        doc, at = places[sentence := pick(list(places))]
        label = f"Label {next(self.serial)}"
        entry = pick(list(project.knowledge_bases()[0]))
        action, *given = pick(
            [
                (fix.rename, one.entity, label),
                (fix.merge, one.entity, other.entity),
                (fix.split, [one]),
                (fix.keep_apart, one.entity, other.entity),
                (fix.link, one.entity, entry.id),
                (pick([fix.ignore, fix.confirm]), one.entity),
                (fix.unmark, [one]),
                (fix.resize, one, one.start + 1, one.end),
                (fix.cut, one, one.start + 2),
                (fix.mark, doc, at + len(sentence.text) - 8, at + len(sentence.text) - 1),
            ]
        )
        with suppress(NamesakesError):
            made = action(*given)
            print(made.summary, given)
            now = {words(*row[:3]): row[3] for row in spans(project)}
            removed = {words(m.doc, m.start, m.end) for m in mentions} - now.keys()
            self.decided = {key: d for key, d in self.decided.items() if key not in removed}
            self.decided |= dict.fromkeys(removed if action == fix.unmark else ())
            for id in made.entities[: len(made.pins)]:
                own = [key for key, entity in now.items() if entity == id]
                if id not in held_whole(made):
                    own = [key for key in own if self.decided.get(key)]
                entity = project.entity(id)
                is_linked = entity.kb and made.pins[made.entities.index(id)].fixed
                name = entity.name if entity.name.startswith("Label") else None
                row = entity.description if is_linked else None
                self.decided |= dict.fromkeys(own, Decision(name, row))

    def edit(self, edit):
        """Returns the choices of the next run."""
        random, note = self.random, self.random.choice(self.notes)
        if edit in ("rows", "messages"):
            texts = getattr(self, edit)
            random.shuffle(texts)
            texts[0] = [Sentence(f"Entry {next(self.serial)} is only about Jo Benk.")]
            self.texts.append(texts[0])
        elif edit == "paragraphs":
            for note in self.notes:
                note.insert(random.randrange(len(note)), self.sentence(repeats=True))
                update = f"Update {next(self.serial)}: {', '.join(NAMES[1:])} have retired."
                note.insert(0, Sentence(update))
        elif edit == "rewording":
            note[random.randrange(len(note))] = self.sentence()
        elif edit == "moving":
            self.inputs = self.inputs.rename(self.root / f"in{next(self.serial)}")
            random.shuffle(self.rows)
        elif edit == "list":
            self.listed.append(
                (random.choice(NAMES), f"{random.choice(ROLES)} {next(self.serial)}")
            )
            random.shuffle(self.listed)
            if random.random() < 0.3:
                self.listed.pop()
        elif edit == "finder":
            self.finder(random.choice(FINDERS) + "|x" * (next(self.serial) - 100))
        return {"recluster": edit == "recluster"}

    def check(self, project, earlier):
        places, notices = self.places(project), project.corrections.needing_attention()
        lost = {(notice.doc, notice.start) for notice in notices}
        unlinked = {notice.entity for notice in notices if notice.lost == "link"}
        owners = {row[:3]: row[3] for row in spans(project)}
        entities = {}
        for (sentence, start, end), decision in list(self.decided.items()):
            doc, at = earlier[sentence]
            if (doc, at + start) in lost:
                self.fates["listed"] += 1
                del self.decided[sentence, start, end]
                continue
            self.fates["carried"] += 1
            assert sentence in places, "its sentence is gone, and nothing says so"
            assert places[sentence][0] == doc
            span = doc, places[sentence][1] + start, places[sentence][1] + end
            assert (span in owners) == bool(decision)
            if decision:
                assert entities.setdefault(decision, owners[span]) == owners[span]
        assert len(set(entities.values())) == len(entities)
        for decision, id in entities.items():
            entity = project.entity(id)
            assert entity.name == decision.name or not (decision.name or "Label" in entity.name)
            if id in unlinked:
                assert entity.kb is None and decision.row not in dict(map(reversed, self.listed))
                decision.row = None
            assert not decision.row or (entity.kb and entity.description == decision.row)
        assert {entity.id for entity in project.search("Label")} <= {*entities.values()}
        project.corrections.dismiss(*notices)


def written(sentences):
    return "\n\n".join(sentence.text for sentence in sentences)


def held_whole(made):
    """The entities that a correction was about. One that only lost a mention holds no others."""
    return made.entities[: {"unmark": 0, "mark": 1, "resize": 1}.get(made.action, 2)]


def spans(project):
    return list(map(tuple, project.store.find("mentions", ["doc", "start", "end", "entity"])))


@pytest.mark.parametrize("seed", SEEDS)
def test_corrections_stay_on_their_words(tmp_path, finder, store_url, either_way, seed):
    world = World(tmp_path, f"{bool(store_url)} {either_way} {seed}", finder, store_url)
    with namesakes.open_project(tmp_path / "project") as project:
        for edit in world.random.sample(EDITS, len(EDITS)):
            for _ in range(3):
                world.correct(project, "note" if edit in ("paragraphs", "rewording") else "")
            earlier = world.places(project)
            print(edit)
            world.run(**world.edit(edit))
            project.refresh()
            world.check(project, earlier)
        assert world.fates["carried"] > 9 * world.fates["listed"]
        for _ in project.corrections.history():
            project.corrections.undo()
        assert not project.search("Label") and not project.search(facets=["status:ignored"])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_store_stays_whole_through_undoing_redoing_and_removing(
    tmp_path, finder, either_way, seed
):
    world = World(tmp_path, f"whole {either_way} {seed}", finder, None)
    random = world.random
    with namesakes.open_project(tmp_path / "project") as project:
        fix = project.corrections
        for edit in random.choices([*EDITS, *["rewording", "removal"] * 3], k=7):
            for _ in range(3):
                world.correct(project)
            with suppress(NamesakesError):
                print(fix.never_a_name(random.choice([NAMES[3], *ROLES])).summary)
            with suppress(NamesakesError):
                print("undone", fix.undo(random.choice(fix.history()[-4:]).number).summary)
            assert_whole(project)
            print(edit)
            if edit == "removal" and world.rows[1:]:
                doc, _ = world.places(project)[(text := world.rows.pop())[0]]
                world.texts.remove(text)
                run_job(project.folder, {}, remove=[doc])
            world.run(**world.edit(edit))
            project.refresh()
            for notice in fix.needing_attention()[:1]:
                with suppress(NamesakesError):
                    print(fix.redo(notice, "note0.txt", 0, 2).summary)
            assert_whole(project)
        for _ in fix.history():
            fix.undo()
            assert_whole(project)


def assert_whole(project):
    """Each pin in force has one entity, which has all its spans, and no entity has another pin."""
    owners = {row[:3]: row[3] for row in spans(project)}
    texts = {document.id: document.text for document in project.documents()}
    entities = project.store.table("entities", columns=["id", "mentions", "pin"]).to_pylist()
    assert {e["id"]: e["mentions"] for e in entities} == Counter(row[3] for row in spans(project))
    assert len(owners) == len(spans(project))
    held = set()
    for row in spans_in_force(project.store, project.corrections.history()).to_pylist():
        assert texts[row["doc"]][row["start"] : row["end"]] == row["text"]
        if row["pin"]:
            held.add((owners[row["doc"], row["start"], row["end"]], row["pin"]))
    assert held == {(entity["id"], entity["pin"]) for entity in entities if entity["pin"]}
