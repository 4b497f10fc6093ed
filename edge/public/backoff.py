"""How long to wait before trying again."""

FIRST_S, LONGEST_S = 1.0, 60.0


def backoff(failures: int) -> float:
    return min(FIRST_S * 2.0 ** min(failures - 1, 20), LONGEST_S)
