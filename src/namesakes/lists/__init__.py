"""Matches the rows of a user's list with a document's chains or a project's entities."""
