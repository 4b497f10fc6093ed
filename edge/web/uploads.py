"""Photos and videos to try. They are read one at a time, in a process that yields to the table."""

import asyncio
import json
import mmap
import shutil
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from aiohttp import web

from edge.errors import InputError
from edge.web.bodies import stated_length
from edge.web.limits import LIMITS, MEMORY_MB, Limit

SPOOL = "/var/tmp"  # /tmp may be in memory
SPARE_MB = 100  # of the disk, for the journal
SILENCE_S = 20
WATCH_S = 0.05


class Uploads:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def take(self, request: web.Request) -> web.StreamResponse:
        """Answers in lines of JSON: some with `progress`, then one with `result` or `error`."""
        game, kind = request.match_info["game"], request.match_info["kind"]
        limit = LIMITS[kind]
        complaint = f"A {kind} may be up to {limit.megabytes} MB."
        length = stated_length(request, limit.megabytes * 10**6, complaint)
        if self._turn.locked():
            raise web.HTTPTooManyRequests(text="Another upload is being read. Try again after it.")
        async with self._turn:
            try:
                file = await _spooled(request, length, limit)
            except TimeoutError as error:
                raise web.HTTPRequestTimeout(text="The upload was too slow.") from error
            except OSError as error:
                raise InputError(f"The table cannot hold the file: {error.strerror}.") from error
            with file:
                response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
                await response.prepare(request)
                async with aclosing(_read(game, kind, file)) as answer:
                    async for piece in answer:
                        async with asyncio.timeout(SILENCE_S):
                            await response.write(piece)
                return response


async def _spooled(request: web.Request, length: int, limit: Limit) -> IO[bytes]:
    """The file has no name, so nothing of it outlives even a crash."""
    if shutil.disk_usage(SPOOL).free < length + SPARE_MB * 10**6:
        raise InputError("The table's disk is too full for this file.")
    file = TemporaryFile(dir=SPOOL)  # noqa: SIM115
    async with asyncio.timeout(limit.seconds):
        while chunk := await asyncio.wait_for(request.content.readany(), SILENCE_S):
            await asyncio.to_thread(file.write, chunk)
    await asyncio.to_thread(file.flush)
    return file


async def _read(game: str, kind: str, file: IO[bytes]) -> AsyncGenerator[bytes]:
    command = [sys.executable, "-m", "edge.web.trial", game, kind]
    worker = await asyncio.create_subprocess_exec(
        *("nice", "-n", "19", *command),
        stdin=file,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    assert worker.stdout
    warden = asyncio.create_task(_keep_in_bounds(worker, LIMITS[kind]))
    try:
        while piece := await worker.stdout.read(2**16):
            yield piece
        if await worker.wait():
            yield f"\n{json.dumps({'error': await warden})}\n".encode()
    finally:
        warden.cancel()
        with suppress(ProcessLookupError):
            worker.kill()


async def _keep_in_bounds(worker: asyncio.subprocess.Process, limit: Limit) -> str:
    """Returns what to say if the worker fails."""
    try:
        async with asyncio.timeout(limit.seconds):
            while worker.returncode is None and _megabytes(worker.pid) <= MEMORY_MB:
                await asyncio.sleep(WATCH_S)
        cause = f"needs more than {MEMORY_MB} MB of memory"
    except TimeoutError:
        cause = f"takes more than {limit.seconds // 60} minutes"
    if worker.returncode is not None:
        return "The file could not be read."
    worker.kill()
    return f"Reading this file {cause}. Try a smaller one."


def _megabytes(pid: int) -> float:
    """Not counting the libraries, which it shares with the daemon."""
    with suppress(OSError):
        _, resident, shared, *_ = map(int, Path(f"/proc/{pid}/statm").read_text().split())
        return (resident - shared) * mmap.PAGESIZE / 10**6
    return 0
