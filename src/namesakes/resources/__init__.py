"""Word lists, dictionaries and fixed tables."""
