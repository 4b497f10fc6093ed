"""The hall as the arbiter sees it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from edge.hub.hall import Hall
from edge.hub.round import Round
from edge.hub.table import Table


def rows(hall: Hall) -> list[dict[str, Any]]:
    """In the form that Desk.tables gives."""
    round_ = hall.round
    played: dict[str, dict[int, str]] = defaultdict(dict)
    for (name, game_id), number in round_.numbers.items():
        played[name][number] = game_id
    found = [_row(round_, table, played[name]) for name, table in hall.tables.items()]
    taken = {*round_.numbers.values(), *(row["board"] for row in found)}
    found += [_empty_row(round_, number) for number in hall.numbers() if number not in taken]
    return sorted(found, key=lambda row: (not row["board"], row["board"] or 0, row["table"] or ""))


def _empty_row(round_: Round, number: int | None) -> dict[str, Any]:
    names = round_.paired[number].tags if number in round_.paired else {}
    return {
        **{
            "table": None,
            "board": number,
            "white": names.get("White"),
            "black": names.get("Black"),
        },
        **{"online": False, "needs_arbiter": [], "prompts": [], "game": None, "in_round": False},
        "result": round_.results.get(number or 0),
    }


def _row(round_: Round, table: Table, played: dict[int, str]) -> dict[str, Any]:
    number, latest = next(reversed(played), round_.home(table.name)), table.latest
    row = _empty_row(round_, number)
    if number in played:
        row["result"] = row["result"] or table.games[played[number]].score.result
    needs = [*table.troubles(), *_open_matters(round_, table, played)]
    if latest:
        key = table.name, latest.score.id
        is_out = key not in round_.numbers and not latest.score.is_blank
        row |= {"game": latest.score.summary(), "in_round": not is_out}
        is_settled = row["result"] not in (None, "*") or latest.score.result
        if is_out and round_.is_open and not is_settled:
            needs.append(f"Its game is not in the round. If it should be: take {table.name}")
    prompts = list(table.prompts.values())
    return row | {
        "table": table.name,
        "online": table.is_online,
        "prompts": prompts,
        "needs_arbiter": needs,
    }


def _open_matters(round_: Round, table: Table, played: dict[int, str]) -> Iterator[str]:
    for number, game_id in played.items():
        game, entered = table.games[game_id], round_.results.get(number)
        told = game.score.result
        if game.has_gap and not entered:
            yield f"Some moves of board {number} never arrived."
        if not entered and (told == "*" or (not told and game is not table.latest)):
            yield f"Board {number} has ended with no result."
        if entered and told not in (None, "*", entered):
            yield f"Board {number} was entered as {entered}, but the table says {told}."
