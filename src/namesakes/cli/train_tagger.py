"""The commands of `namesakes train` that make the name finder."""

import argparse
from collections.abc import Callable
from pathlib import Path


def register(command: Callable[..., argparse.ArgumentParser]) -> None:
    labelled = "labelled JSON Lines or marked text"
    teacher = command("teacher", "an encoder that finds names", _teacher)
    teacher.add_argument("train", type=Path, nargs="+", metavar="TRAIN", help=labelled)
    labels = command("labels", "marked text for the tagger to learn", _labels, teacher="a teacher")
    labels.add_argument("texts", type=Path, nargs="+", metavar="TEXT", help="documents")
    spans = command("spans", "a shipped name tagger", _spans)
    spans.add_argument("train", type=Path, nargs="+", metavar="TRAIN", help=labelled)
    spans.add_argument("--epochs", type=int, default=4, metavar="N")
    spans.add_argument("--width", type=int, default=192, metavar="N", help="of the network")
    for parser in (teacher, labels, spans):
        parser.add_argument("--lang", choices=["en", "zh"], required=True)


def _teacher(options: argparse.Namespace) -> None:
    from namesakes.training.tagger.passages import read_passages
    from namesakes.training.tagger.teacher import Teacher

    Teacher(options.lang).fine_tune(map(read_passages, options.train), options.output)


def _labels(options: argparse.Namespace) -> None:
    from namesakes.training.tagger.passages import write_passages
    from namesakes.training.tagger.teacher import Teacher
    from namesakes.training.texts import read_texts

    teacher = Teacher(options.lang)
    teacher.load(options.teacher)
    texts = [text for path in options.texts for text in teacher.sample(read_texts(path))]
    write_passages(options.output, teacher.label(texts))


def _spans(options: argparse.Namespace) -> None:
    from namesakes.ml.weights import save_weights
    from namesakes.training.tagger.passages import read_passages
    from namesakes.training.tagger.student import Student
    from namesakes.training.tagger.vectors import word_vectors

    sets = list(map(read_passages, options.train))
    student = Student(options.lang, word_vectors(options.lang), options.width)
    student.train(sets, options.epochs)
    save_weights(options.output, student.arrays())
