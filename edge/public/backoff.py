"""How long to wait before trying again."""

FIRST_S, LONGEST_S = 1.0, 60.0


def backoff(failures: int, first_s: float | None = None, longest_s: float = LONGEST_S) -> float:
    return min((first_s or FIRST_S) * 2.0 ** min(failures - 1, 20), longest_s)
