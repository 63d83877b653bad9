"""Learning machinery that several models share."""
