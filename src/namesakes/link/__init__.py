"""Links chains to a knowledge base: candidates, ranking and NIL detection, by three routes."""

from namesakes._util.digests import COMMON_CODE, files_digest
from namesakes.link.routes import check, link_chains
from namesakes.ml.weights import WEIGHTS

__all__ = ["check", "fingerprint", "link_chains"]

_WEIGHTS = ("background", "lexicon", "linker", "rarity", "transliteration", "usage")


def fingerprint() -> str:
    """Changes whenever the links of the same chains and knowledge base may."""
    return files_digest("link", "kb", *COMMON_CODE, *(WEIGHTS / f"{name}.npz" for name in _WEIGHTS))
