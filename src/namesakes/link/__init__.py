"""Links chains to a knowledge base: candidates, ranking and NIL detection, by three routes."""

from namesakes.link.routes import check, link_chains

__all__ = ["check", "link_chains"]
