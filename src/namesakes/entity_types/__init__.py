"""Fine types: the type system and its corpus, the set model, and the product's use of them."""

from namesakes.entity_types.entities import Subject, type_entities
from namesakes.entity_types.entries import type_entry

__all__ = ["Subject", "type_entities", "type_entry"]
