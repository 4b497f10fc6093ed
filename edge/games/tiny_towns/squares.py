"""The sixteen squares, numbered row by row from the top left, and which lie near which."""

from collections.abc import Callable, Iterable, Iterator

from edge.games.tiny_towns.pieces import SIDE

Squares = frozenset[int]

ALL = range(SIDE * SIDE)
NAMES = tuple(f"{column}{row}" for row in "4321" for column in "abcd")  # as on a chess board
CORNERS, MIDDLE = frozenset({0, 3, 12, 15}), frozenset({5, 6, 9, 10})


def _related(is_so: Callable[[int, int], bool]) -> tuple[Squares, ...]:
    """For each square, those that are so many rows and columns away."""
    return tuple(
        frozenset(b for b in ALL if is_so(abs(a // SIDE - b // SIDE), abs(a % SIDE - b % SIDE)))
        for a in ALL
    )


BESIDE = _related(lambda rows, columns: rows + columns == 1)
AROUND = _related(lambda rows, columns: max(rows, columns) == 1)
ROW = _related(lambda rows, _: rows == 0)
COLUMN = _related(lambda _, columns: columns == 0)
IN_LINE = _related(lambda rows, columns: (rows == 0) != (columns == 0))


def square_named(text: str) -> int:
    if (name := text.strip().lower()) not in NAMES:
        raise ValueError("give a square from a1, at the bottom left, to d4")
    return NAMES.index(name)


def groups(squares: Iterable[int]) -> Iterator[Squares]:
    """Those that are joined by their edges."""
    left = set(squares)
    while left:
        group, rim = set[int](), {min(left)}
        while rim:
            group |= rim
            left -= rim
            rim = {near for square in rim for near in BESIDE[square] & left}
        yield frozenset(group)
