"""The set model of Rabinovich and Klein (2017): a mention's types, predicted as one set."""

from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.model import Typer
from namesakes.entity_types.typer.settings import Settings

__all__ = ["Settings", "TypedMention", "Typer"]
