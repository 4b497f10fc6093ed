"""What a request carries, and what a command answers."""

import asyncio
from concurrent.futures import Future
from typing import Any

from aiohttp import web

from edge.inbox import MAX_BYTES, arguments_in


def stated_length(request: web.Request, most: int, complaint: str) -> int:
    """Too much is refused before any of it is read."""
    length = request.content_length
    if "Content-Encoding" in request.headers or (length is None and request.body_exists):
        raise web.HTTPLengthRequired(text="Send it as it is, with its length.")
    if length and length > most:
        raise web.HTTPRequestEntityTooLarge(most, length, text=complaint)
    return length or 0


async def arguments_of(request: web.Request) -> dict[str, object]:
    stated_length(request, MAX_BYTES, f"A command holds at most {MAX_BYTES} bytes.")
    return arguments_in(await request.read())


async def outcome_of(future: Future[Any]) -> web.Response:
    # If the browser leaves, whoever obeys must still find a future that it can settle.
    await asyncio.wait([waited := asyncio.wrap_future(future)])
    return web.json_response({"said": waited.result()})
