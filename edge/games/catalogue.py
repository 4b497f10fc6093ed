"""The games, and a table that can change from one to another. Each is loaded when it is chosen."""

from collections.abc import Callable

from edge.capture.source import Frame
from edge.commands import ChooseGame, Command
from edge.config import Config
from edge.errors import CommandError
from edge.events import Event, GameChosen, GameName, PromptClosed
from edge.games.protocol import Game
from edge.state import State


def tabletop_game(name: GameName, config: Config) -> Game:
    """Any game but chess."""
    if name == "tiny-towns":
        from edge.games.tiny_towns.game import TownsGame

        return TownsGame(config.tiny_towns, config.corners_for(name))
    if name == "dice":
        from edge.games.dice.game import DiceGame

        return DiceGame()
    from edge.games.blackjack.game import BlackjackGame
    from edge.games.cards.game import CardsGame

    return BlackjackGame(config.blackjack) if name == "blackjack" else CardsGame()


class Chooser:
    """A game of chess stays open while another game is chosen."""

    def __init__(
        self, name: GameName, game: Game, change_to: Callable[[GameName], Game], is_fixed: bool
    ) -> None:
        self.name, self.chosen, self._change_to, self._is_fixed = name, game, change_to, is_fixed

    def resume(self, state: State) -> list[Event]:
        return self.chosen.resume(state)

    def see(self, frame: Frame) -> list[Event]:
        return self.chosen.see(frame)

    def lose_camera(self, message: str) -> list[Event]:
        return self.chosen.lose_camera(message)

    def finish(self) -> list[Event]:
        return self.chosen.finish()

    def obey(self, command: Command, state: State) -> list[Event] | None:
        if not isinstance(command, ChooseGame):
            return self.chosen.obey(command, state)
        if command.game == self.name:
            return []
        if self._is_fixed:
            raise CommandError("a table with an opponent, a robot or a DGT port plays only chess")
        self.name, self.chosen = command.game, self._change_to(command.game)
        closed = [PromptClosed(prompt.id) for prompt in state.prompts]
        return [*closed, GameChosen(self.name), *self.chosen.resume(state)]
