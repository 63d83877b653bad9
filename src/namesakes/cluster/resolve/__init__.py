"""Short forms, linked to the collection's own entities as names are linked to a knowledge base."""
