"""Simulated robots: a table of pieces, and firmware on a pty that moves a head over it."""
