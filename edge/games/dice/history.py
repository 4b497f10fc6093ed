"""How often each face has come up, and whether that looks fair."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

Counts = Mapping[tuple[str, int], int]  # by the kind of die and the value

LEAST_PER_FACE = 5  # expected, for the chi-squared test to hold
SUSPECT = 0.01


def history(counts: Counts) -> list[dict[str, Any]]:
    return [_of_kind(kind, counts) for kind in sorted({kind for kind, _ in counts}, key=_faces)]


def lines_of(counts: Counts) -> Iterator[str]:
    for each in history(counts):
        chance = "" if each["p"] is None else f" (p = {each['p']:.3f})"
        yield f"{each['type']}: {each['rolls']} rolled; {each['verdict']}{chance}"
        most = max(each["counts"])
        for face, count in zip(each["faces"], each["counts"], strict=True):
            yield f"{face:4} {count:6} {'#' * round(40 * count / most)}".rstrip()


def chance_of_worse(chi_squared: float, freedom: int) -> float:
    half = chi_squared / 2
    if not half:
        return 1.0
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(sum(terms) + math.erfc(math.sqrt(half)) * (freedom % 2), 1.0)


def _faces(kind: str) -> list[int]:
    sides = int(kind[1:].removesuffix("-pips"))
    return list(range(0, 100, 10) if sides == 100 else range(1, sides + 1))


def _of_kind(kind: str, counts: Counts) -> dict[str, Any]:
    faces = _faces(kind)
    seen = [counts.get((kind, face), 0) for face in faces]
    expected, chance = sum(seen) / len(faces), None
    verdict = f"too few to judge before {LEAST_PER_FACE * len(faces)}"
    if expected >= LEAST_PER_FACE:
        chance = chance_of_worse(sum((n - expected) ** 2 for n in seen) / expected, len(faces) - 1)
        verdict = "uneven, unless it is misread" if chance < SUSPECT else "no sign of bias"
    return {
        "type": kind,
        "rolls": sum(seen),
        "faces": faces,
        "counts": seen,
        "p": chance,
        "verdict": verdict,
    }
