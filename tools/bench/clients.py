"""The far ends of a table's links. Each stays until it has been told of a ply."""

import asyncio
import json
from contextlib import closing
from pathlib import Path

import aiohttp

from firmware_bridge.lines import Channel
from firmware_bridge.port import Port
from tools.evaluate.processes import until
from tools.hall.tables import connected

PATIENCE_S = 300


def hear_mqtt(port: int, ply: int) -> None:
    client, plies = connected(port), set()
    client.on_message = lambda _c, _d, message: plies.add(json.loads(message.payload).get("ply"))
    client.subscribe("tablesight/+/event", qos=1)
    until(lambda: ply in plies, PATIENCE_S)
    client.disconnect()


def hear_serial(path: Path, ply: int) -> None:
    with closing(Port(str(path), 115200)) as port:
        device = Channel(port)
        until(lambda: any(f"ply={ply}" in words for words in _drained(device)), PATIENCE_S)


def _drained(device: Channel) -> list[list[str]]:
    heard = list(device.poll(0.02))
    return heard + _drained(device) if heard else []


def hear_page(port: int, ply: int) -> None:
    async def watch() -> None:
        async with (
            asyncio.timeout(PATIENCE_S),
            aiohttp.ClientSession() as session,
            session.ws_connect(f"http://127.0.0.1:{port}/api/live") as feed,
        ):
            while True:
                game = (await feed.receive_json()).get("table", {}).get("game")
                if game and len(game["moves"]) >= ply:
                    return

    asyncio.run(watch())
