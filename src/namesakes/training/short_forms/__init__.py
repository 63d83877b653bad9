"""Trains the rankers of short forms on real documents whose people are given invented names.

The text says who appears with whom, and in what words. The names and the habits of using them are
drawn at random, so each short form's entity is known.
"""
