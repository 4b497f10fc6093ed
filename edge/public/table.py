"""A table's public outputs, all behind one delay."""

from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

from edge.daemon import Daemon
from edge.events import GameEvent
from edge.log import EventLog
from edge.public.delay import DelayedLog
from edge.public.gallery import Gallery
from edge.public.games import Games

if TYPE_CHECKING:
    from edge.lichess.broadcast import Pusher

BROADCAST, IMPORT, MQTT, WEBHOOK = "broadcast", "import", "mqtt", "webhook"
_OFF = -1


def attach(daemon: Daemon) -> Gallery:
    """For every run, even with no output: it notes which games were played in private."""
    log, lichess, webhook = daemon.log, daemon.config.lichess, daemon.config.webhook
    late = DelayedLog(log, daemon.config.delay)
    ledger = daemon.folder.root / "public.json" if daemon.folder else None
    games = Games(log, late.seq, ledger, daemon.game.name)

    def release(_: EventLog) -> None:
        games.show_earlier()
        late.release(games.take)

    daemon.links.append(release)
    _switch(log, MQTT, bool(daemon.config.mqtt.url))
    if _switch(log, BROADCAST, bool(lichess.broadcast_round)):
        from edge.lichess.broadcast import Pusher

        report = partial(log.report, BROADCAST, fine="The broadcast is up to date.")
        daemon.links.append(partial(_broadcast, Pusher(lichess, report), late, games))
    if _switch(log, IMPORT, lichess.import_games):
        from edge.lichess.imports import import_games

        daemon.links.append(partial(import_games, IMPORT, lichess, late, games))
    if _switch(log, WEBHOOK, bool(webhook.url)):
        from edge.public.webhook import Webhook

        daemon.links.append(Webhook(WEBHOOK, webhook, late))
    return games.showcase


def _switch(log: EventLog, name: str, is_on: bool) -> bool:
    """An output that is switched on starts with this run, not where it once left off."""
    if is_on == (log.mark(name) == _OFF):
        log.set_mark(name, log.opened_at if is_on else _OFF)
    return is_on


def _broadcast(pusher: "Pusher", late: DelayedLog, games: Games, log: EventLog) -> None:
    (thread := Thread(target=pusher.run, daemon=True)).start()
    seq = marked = log.mark(BROADCAST)
    for batch in late.batches(seq, timeout=1):
        ids = {each.event.game_id: None for each in batch if isinstance(each.event, GameEvent)}
        pusher.offer(filter(None, map(games.board, ids)))
        seq = batch[-1].seq if batch else seq
        if seq != marked and pusher.is_idle:
            log.set_mark(BROADCAST, marked := seq)
    pusher.close()
    thread.join()
    if pusher.is_idle:
        log.set_mark(BROADCAST, seq)
