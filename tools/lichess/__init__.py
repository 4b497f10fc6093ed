"""A local stand-in for Lichess, strict about its documented API, that tests can script."""
