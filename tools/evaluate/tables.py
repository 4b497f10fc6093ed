"""Prints figures."""

from collections.abc import Mapping


def percent(part: float, whole: float) -> str:
    return f"{part:.0f}/{whole:.0f} {100 * part / whole:5.1f}%" if whole else "-"


def print_table(rows: Mapping[str, Mapping[str, object]]) -> None:
    columns = list(next(iter(rows.values())))
    lines = [["", *columns]]
    lines += [[name, *(str(row[column]) for column in columns)] for name, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *cells in lines:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print()
