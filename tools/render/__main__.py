"""Render labelled stills, or a whole game as video: `python -m tools.render --help`."""
