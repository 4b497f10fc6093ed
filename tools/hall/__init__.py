"""A simulated tournament hall, to measure the hub with."""
