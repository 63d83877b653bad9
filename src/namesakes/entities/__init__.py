"""Clusters to entities: an id, names, types and a quotation for each."""

from namesakes._util.digests import COMMON_CODE, files_digest
from namesakes.entities.describe import Edit, describe_entities
from namesakes.entities.tallies import CHAIN_COLUMNS, sample_chains
from namesakes.ml.weights import WEIGHTS

__all__ = ["CHAIN_COLUMNS", "Edit", "describe_entities", "fingerprint", "sample_chains"]


def fingerprint() -> str:
    """Changes whenever the same mentions and knowledge bases may be described otherwise."""
    return files_digest("entities", "entity_types", "kb", *COMMON_CODE, WEIGHTS)
