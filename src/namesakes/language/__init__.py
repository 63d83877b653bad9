"""Translation into English, and the word lists of each language in `rules/`."""
