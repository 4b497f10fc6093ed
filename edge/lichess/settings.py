"""The [lichess] table. Imports nothing heavy."""

from dataclasses import dataclass

from edge.shapes import secret


@dataclass(frozen=True)
class LichessSettings:
    url: str = "https://lichess.org"
    token: str = secret("LICHESS_TOKEN")
    broadcast_round: str | None = None
    import_games: bool = False

    @property
    def is_public(self) -> bool:
        return bool(self.broadcast_round or self.import_games)
