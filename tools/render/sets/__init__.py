"""Chess sets of many styles, with random proportions. Lengths are in squares."""
