"""Data augmentation: Wikipedia's text and names, rewritten as other texts have them."""
