"""A photo of dice."""

from functools import partial

from edge.arrays import Picture
from edge.cli.readings import Reader, Reading
from edge.config import Config
from edge.events import Roll
from edge.games.dice.reader import DiceReader
from edge.games.words import roll_line
from edge.vision.captions import captioned


def reader(_config: Config) -> Reader:
    return partial(_dice, DiceReader())


def _dice(reader: DiceReader, picture: Picture) -> Reading:
    dice = reader.read(picture)
    roll = Roll(tuple(die.to_json() for die in dice), sum(die.value or 0 for die in dice))
    return Reading(
        vars(roll),
        roll_line(roll),
        [str(die).rstrip("?") for die in dice if not die.sure],
        partial(captioned, picture, [(str(die), die.box, die.sure) for die in dice]),
    )
