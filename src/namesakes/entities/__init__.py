"""Clusters to entities: an id, names, types and a quotation for each."""

from namesakes.entities.describe import Edit, describe_entities
from namesakes.entities.tallies import CHAIN_COLUMNS, sample_chains

__all__ = ["CHAIN_COLUMNS", "Edit", "describe_entities", "sample_chains"]
