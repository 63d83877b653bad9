"""An invented corpus, in which a mention's types follow from the words around it."""

import json
import random

import pytest

from namesakes.entity_types.typer import Settings, TypedMention
from namesakes.entity_types.typer.training import train_typer

FRAMES = {
    "Last night {} sang at the opera .": ("person", "singer"),
    "In the final {} scored two goals .": ("person", "athlete", "footballer"),
    "Barges sail down the {} to the sea .": ("location", "river"),
    "Shares in {} fell on weak profits .": ("organization", "company"),
}
EDGES = [("singer", "person"), ("athlete", "person"), ("footballer", "athlete")]


class Invented:
    settings = Settings(sources=("words", "spelling", "sentence", "wordnet"), epochs=6)
    edges = EDGES

    @staticmethod
    def mention(frame, name, types=(), lang="en"):
        start = frame.index("{}")
        return TypedMention(frame.format(name), start, start + len(name), lang, types, name)

    def mentions(self, count, seed, frames=FRAMES, lang="en"):
        draw = random.Random(seed)
        names = ("".join(draw.choices("abdeiklmnorstu", k=7)).title() for _ in range(count))
        chosen = draw.choices(list(frames.items()), k=count)
        return [
            self.mention(frame, name, types, lang)
            for name, (frame, types) in zip(names, chosen, strict=True)
        ]

    @staticmethod
    def write(path, mentions):
        rows = (
            {
                "id": number,
                "text": each.sentence,
                "lang": each.lang,
                "mentions": [{"start": each.start, "end": each.end, "types": each.types}],
            }
            for number, each in enumerate(mentions)
        )
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path


@pytest.fixture(scope="session")
def invented():
    return Invented()


@pytest.fixture(scope="session")
def typer(invented):
    train, dev = invented.mentions(300, seed=0), invented.mentions(40, seed=1)
    return train_typer(train, dev, invented.settings, invented.edges)
