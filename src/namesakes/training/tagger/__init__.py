"""Trains the name finder: encoders learn from labelled text, and teach a small network."""
