"""Who may ask for what. Every route needs the token unless it is marked otherwise."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from aiohttp import web

from edge.errors import CommandError, InputError
from edge.web.address import own_name
from edge.web.settings import WebSettings, listen_address

Role = Literal["anyone", "spectator", "owner"]
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

# A WebSocket can carry no Authorization header, so it offers "token.HEX" beside this protocol.
PROTOCOL = "tablesight"

_RANKS: tuple[Role, ...] = ("anyone", "spectator", "owner")
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal")  # nobody can buy these
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def open_to[H: Callable[..., object]](role: Role) -> Callable[[H], H]:
    def mark(handler: H) -> H:
        handler.role = role  # type: ignore[attr-defined]
        return handler

    return mark


class Guard:
    def __init__(self, settings: WebSettings, token: str | None) -> None:
        self._token, self._has_spectators = token, settings.spectators
        named, _ = listen_address(settings.listen) or ("", 0)
        own = [own_name() + domain for domain in _HOME_DOMAINS]
        self._names = {"localhost", named, *own, *settings.hosts}

    def role_of(self, request: web.Request) -> Role:
        if self._token is None:
            # Behind a proxy, everybody seems to come from this machine.
            is_owner = not any(name in request.headers for name in ("Forwarded", "X-Forwarded-For"))
        else:
            is_owner = compare_digest(_offered(request), self._token.encode())
        return "owner" if is_owner else "spectator" if self._has_spectators else "anyone"

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if not self._is_ours(host):
            raise web.HTTPForbidden(text="This name is not the table's. Add it to [web] hosts.")
        if _is_from_another_site(request, host):
            raise web.HTTPForbidden(text="Another site may not use this page.")
        match = request.match_info
        needed = "anyone" if match.http_exception else getattr(match.handler, "role", "owner")
        if _RANKS.index(self.role_of(request)) < _RANKS.index(needed):
            raise web.HTTPUnauthorized(
                text="This needs the access token. `tablesight link` prints the link.",
                headers={"WWW-Authenticate": "Bearer"},
            )
        try:
            return await handler(request)
        except (CommandError, InputError) as error:
            said = str(error).encode(errors="replace").decode()
            raise web.HTTPUnprocessableEntity(text=said) from error

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at us, but it cannot own a bare address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        return False


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _is_from_another_site(request: web.Request, host: str) -> bool:
    headers = request.headers
    if (origin := headers.get("Origin")) is not None:
        return origin.lower() not in (f"http://{host}", f"https://{host}")
    is_foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return is_foreign and headers.get("Sec-Fetch-Mode") != "navigate"  # a link may lead here


def _offered(request: web.Request) -> bytes:
    _, _, in_protocol = request.headers.get("Sec-WebSocket-Protocol", "").partition("token.")
    with suppress(ValueError):
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return bytes.fromhex(in_protocol) or bearer.encode()
    return b""
