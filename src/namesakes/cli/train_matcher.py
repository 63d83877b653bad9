"""`namesakes train personal-names` and `namesakes train matcher`."""

import argparse
from collections.abc import Callable


def register(command: Callable[..., argparse.ArgumentParser]) -> None:
    """Add to the subcommands of `train`."""
    kb = "a knowledge base built from Wikipedia"
    command("personal-names", "the shipped table of given names and nicknames", _table, kb=kb)
    command(
        "matcher",
        "the shipped name matcher",
        _matcher,
        kb=kb,
        corpus="its anchors",
        langlinks="its dump of language links",
        spellings="lines of a word and its Chinese spelling",
    )


def _table(options: argparse.Namespace) -> None:
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.personal_names import train_personal_names

    train_personal_names(KnowledgeBase(options.kb), options.output)


def _matcher(options: argparse.Namespace) -> None:
    from namesakes._util.garbage import collecting_rarely
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.matcher import train_matcher
    from namesakes.training.matcher.sources import read_bearers
    from namesakes.training.name_models import read_spellings

    spellings = read_spellings(options.spellings)
    with collecting_rarely():
        bearers = read_bearers(KnowledgeBase(options.kb), options.corpus, options.langlinks)
        train_matcher(bearers, spellings).save(options.output)
