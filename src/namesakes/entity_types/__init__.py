"""Fine types: the type system and its corpus, the set model, and the product's use of them."""

from namesakes.entity_types.assign import type_entities
from namesakes.entity_types.from_entry import type_entry
from namesakes.entity_types.subject import Subject

__all__ = ["Subject", "type_entities", "type_entry"]
