"""Names: parsed, aligned, romanised and keyed."""
