"""What `calibrate` and `doctor` make of a table of cards or dice, which has no board to find."""

from collections.abc import Sequence

from edge.arrays import Picture
from edge.config import Config
from edge.events import GameName
from edge.games.cards.reader import CardReader, SeenCard
from edge.games.chess.eye import BRIGHT, DARK, no_board_hint
from edge.games.dice.reader import DiceReader, SeenDie
from edge.keepsakes import chosen_game
from edge.storage import DataDir


def game_at(config: Config) -> GameName:
    """The page may have chosen another than the config's."""
    return config.game if config.needs_chess else chosen_game(config.game, DataDir(config.folder))


def reader_for(game: GameName) -> CardReader | DiceReader:
    return DiceReader() if game == "dice" else CardReader()


def verdict(
    game: GameName, picture: Picture, things: Sequence[SeenCard | SeenDie]
) -> tuple[bool, str]:
    """Whether all is well, and in words what was read."""
    kind, names = "dice" if game == "dice" else "cards", " ".join(map(str, things))
    if not things:
        is_lit = DARK <= picture.mean() <= BRIGHT
        hint = "Lay some out, and look down on them." if is_lit else no_board_hint(picture)
        return False, f"No {kind} are in view. {hint}"
    if all(each.sure for each in things):
        return True, f"The {kind} are read clearly: {names}."
    return False, f"Some {kind} are in doubt: {names} Move the camera closer, or add light."
