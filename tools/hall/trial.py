"""One round through a real Mosquitto and the real hub, with a restart of each."""

import os
import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import urllib3

from tools.evaluate.processes import Mosquitto, Running, free_port, until
from tools.hall.far import far_server
from tools.hall.tables import Sender, Table
from tools.lichess.broadcasts import games_in
from tools.lichess.server import TOKEN

CONNECTIONS = 10
_JUNK = (b"", b"\xff\xfe", b"[]", b'{"event_type": "move", "game_id": "game-1", "uci": 7}')


@dataclass(frozen=True)
class Plan:
    tables: int = 500
    plies: int = 80
    seconds_a_ply: float = 2  # twice the pace of three-minute blitz
    has_states: bool = True
    queue: int = 1000  # Mosquitto's default


class Step(NamedTuple):
    t: float
    board: int
    ply: int
    events: list[bytes]
    state: bytes


class Watcher(Thread):
    """Notes when each ply is first in the live PGN's file."""

    def __init__(self, path: Path) -> None:
        super().__init__(daemon=True)
        self._path, self.stop = path, Event()
        self.seen: dict[int, list[float]] = {}

    def run(self) -> None:
        last = None
        while not self.stop.wait(0.02):
            if last != (last := self._path.stat().st_mtime_ns):
                text, now = self._path.read_text(), time.monotonic()
                for game in text.split('[Round "1.')[1:]:
                    times = self.seen.setdefault(int(game[: game.index('"')]), [])
                    times += [now] * (game.count(". ") - len(times))


def run(plan: Plan, mosquitto: str, folder: Path) -> dict[str, float]:
    tables = {number: Table(f"table-{number}") for number in range(1, plan.tables + 1)}
    steps, port = _steps(plan, tables), free_port()
    limit = f"allow_anonymous true\nmax_queued_messages {plan.queue}"
    (folder / "round.csv").write_text(
        "Board,White,Black\n" + "".join(f"{n},W{n},B{n}\n" for n in tables)
    )
    with Mosquitto(mosquitto, folder, limit) as broker, far_server() as (url, round_id, look):
        (folder / "hub.toml").write_text(
            f'data_dir = "."\n[lichess]\nurl = "{url}"\nbroadcast_round = "{round_id}"\n'
        )
        flags = ("--config", folder / "hub.toml", "--pairings", folder / "round.csv")
        links = ("--mqtt", broker.url, "--web", f"127.0.0.1:{port}")
        # In a session of its own, Linux does not count the tables' work against the hub's share.
        with Running(
            "hub", *flags, *links, env={"LICHESS_TOKEN": TOKEN}, through=["setsid"]
        ) as hub:
            until(lambda: "is connected" in hub.errors and (folder / "games.pgn").exists())
            (watcher := Watcher(folder / "games.pgn")).start()
            began, sent = time.monotonic(), _play(plan, steps, broker, hub)
            with suppress(TimeoutError):
                until(lambda: all(len(watcher.seen[n]) >= len(tables[n].moves) for n in tables))
                until(lambda: '[Result "*"]' not in (folder / "games.pgn").read_text())
                until(lambda: look().is_finished)
            watcher.stop.set()
            watcher.join()
            live = look()
            status = Path(f"/proc/{hub.process.pid}/status").read_text()
            ticks = Path(f"/proc/{hub.process.pid}/stat").read_text().split()[13:15]
            page = urllib3.request("GET", f"http://127.0.0.1:{port}/games.pgn", timeout=10)
            right = {
                "right in the file": _right((folder / "games.pgn").read_text(), tables),
                "right at the URL": _right(page.data.decode(), tables),
                "right on the server": _right(live.pgn, tables),
            }
        waits = sorted(
            [*watcher.seen.get(board, [])[ply - 1 : ply], float("inf")][0] - t
            for (board, ply), t in sent.items()
        )
        return {
            "moves": len(waits),
            "moves a second": len(waits) / (max(sent.values()) - began),
            **right,
            "% with a clock time": 100 * live.pgn.count("%clk") / len(waits),
            "boards on the server": live.boards,
            "violations of its rules": live.violations,
            "% within 1 s": 100 * sum(wait <= 1 for wait in waits) / len(waits),
            "median s": waits[len(waits) // 2],
            "95th percentile s": waits[len(waits) * 95 // 100],
            "longest s": waits[-1],
            # Since its restart, which two thirds of the moves came before.
            "hub's CPU ms a move": 10 * sum(map(int, ticks)) / (len(waits) / 3),
            "load average": os.getloadavg()[0],
            "peak MB": int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024,
        }


def _steps(plan: Plan, tables: dict[int, Table]) -> list[Step]:
    dice, steps = random.Random(1), []
    for number, table in tables.items():
        t = 0.0
        for ply, events in enumerate(table.play(plan.plies, dice), 1):
            t += plan.seconds_a_ply * dice.uniform(0.25, 1.75)
            steps.append(Step(t, number, ply, events, table.state()))
    return sorted(steps)


def _play(
    plan: Plan, steps: list[Step], broker: Mosquitto, hub: Running
) -> dict[tuple[int, int], float]:
    """Returns when each move was made. The first table also repeats itself, and sends junk."""
    senders = [Sender(broker.port) for _ in range(CONNECTIONS)]

    def restart_broker() -> None:
        broker.stop()
        broker.start()

    def restart_hub() -> None:
        hub.kill()
        hub.start()

    third = len(steps) // 3
    restarts = {third: Thread(target=restart_broker), 2 * third: Thread(target=restart_hub)}
    sent, start = {}, time.monotonic()
    for at, step in enumerate(steps):
        time.sleep(max(start + step.t - time.monotonic(), 0))
        if at in restarts:
            restarts[at].start()
        sender, root = senders[step.board % CONNECTIONS], f"tablesight/table-{step.board}"
        sent[step.board, step.ply] = time.monotonic()
        for event in [*step.events, *_JUNK, *step.events] if step.board == 1 else step.events:
            sender.send(f"{root}/event", event)
        if plan.has_states:
            sender.send(f"{root}/state", step.state, retain=True)
    for restart in restarts.values():
        restart.join()
    until(lambda: sum(sender.flush() for sender in senders) == CONNECTIONS, 60)
    for sender in senders:
        sender.client.disconnect()
        sender.client.loop_stop()
    return sent


def _right(pgn: str, tables: dict[int, Table]) -> int:
    told = {
        (game.headers["White"], game.headers["Result"], *map(str, game.mainline_moves()))
        for game in games_in(pgn)
    }
    return sum((f"W{n}", table.result, *table.moves) in told for n, table in tables.items())
