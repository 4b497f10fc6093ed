"""A table's state as plain data, for MQTT and the web page."""

from typing import Any

from edge.games.chess.summary import game_summary
from edge.games.dice.history import history
from edge.games.tiny_towns.ranking import ranked
from edge.state import State


def summary(state: State) -> dict[str, Any]:
    return {
        "seq": state.seq,
        "status": state.status.state,
        "message": state.status.message,
        "problems": state.problems,
        "prompts": [vars(prompt) for prompt in state.prompts],
        "game": state.game and game_summary(state.game),
        **({state.shown.event_type: vars(state.shown)} if state.shown else {}),
        **({"history": history(state.rolls)} if state.rolls else {}),
        **({"towns": ranked(state.towns.values())} if state.towns else {}),
        **({"town_cards": state.town_setup.settings["cards"]} if state.town_setup else {}),
    }
