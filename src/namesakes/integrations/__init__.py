"""Namesakes in other tools: a spaCy component, and the formats of TAC KBP."""
