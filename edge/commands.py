"""What comes back from people to a game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """A choice from the prompt that is open."""

    choice: str
