"""Imports each finished game to Lichess."""

from edge import events
from edge.lichess.client import Client, LichessError, RateLimitedError, RefusedError, shared_client
from edge.lichess.settings import LichessSettings
from edge.log import EventLog
from edge.match.contest import LINK
from edge.public.backoff import backoff
from edge.public.delay import DelayedLog
from edge.public.games import Games


def import_games(
    name: str, settings: LichessSettings, late: DelayedLog, games: Games, log: EventLog
) -> None:
    """An import cannot be changed, so one with no result waits until the next game's first move."""
    client = shared_client(settings.url, settings.token)
    ended: dict[str, str] = {}  # the result of each game that waits
    for batch in late.batches(log.mark(name)):
        for event in (entry.event for entry in batch):
            if isinstance(event, events.GameEnded):
                ended[event.game_id] = event.result
            elif isinstance(event, events.GameResumed):
                ended.pop(event.game_id, None)
            is_late = isinstance(event, events.Move)
            for game_id in [each for each in ended if is_late or ended[each] != "*"]:
                board = games.board(game_id)
                is_over = board and board.score.has_moves and board.score.result
                is_there = game_id in games.ledger.imported or (board and LINK in board.score.tags)
                if board and is_over and not is_there:
                    if not _import(client, board.pgn, name, log):
                        return
                    games.note_import(game_id)
                del ended[game_id]
        if batch and not ended:
            log.set_mark(name, batch[-1].seq)


def _import(client: Client, pgn: str, name: str, log: EventLog) -> bool:
    """False if the daemon stopped first."""
    failures = 0
    while True:
        try:
            url = client.quoted(client.post("/api/import", {"pgn": pgn}).get("url"))
            log.report(name, "", f"The game is at {url}")
        except RefusedError as error:
            log.report(name, f"A game was not imported. {error}")
        except LichessError as error:
            if log.is_closed:
                return False
            log.report(name, f"A game waits to be imported. {error}")
            failures += 1
            pause = error.seconds if isinstance(error, RateLimitedError) else backoff(failures)
            log.rest(pause)
            continue
        return True
