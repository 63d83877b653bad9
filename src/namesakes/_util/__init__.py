"""Plumbing that knows nothing of names."""
