"""The kinds of die, and what is printed on them."""

PIPPED = "d6-pips"
PERCENTILE = "d100"  # reported as a d10 whose values are tens


def _numerals(highest: int) -> tuple[str, ...]:
    return tuple(str(value) for value in range(1, highest + 1))


PIPS = tuple("." * count for count in range(1, 7))
FACES = {
    PIPPED: PIPS,
    "d4": _numerals(4),
    "d6": _numerals(6),
    "d8": _numerals(8),
    "d10": (*_numerals(10), "0"),  # a few print 10 where most print 0
    PERCENTILE: tuple(f"{tens}0" for tens in range(10)),
    "d12": _numerals(12),
    "d20": _numerals(20),
}
KINDS = tuple(FACES)
MARKS = tuple(dict.fromkeys(mark for faces in FACES.values() for mark in faces))


def type_of(kind: str) -> str:
    return "d10" if kind == PERCENTILE else kind


def value_of(mark: str) -> int:
    return len(mark) if mark in PIPS else 10 if mark == "0" else int(mark)
