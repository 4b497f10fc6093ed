"""What the page needs to draw a board and to offer moves on it, at a table or at the hub."""

import chess
import chess.svg
from aiohttp import web

from edge.errors import InputError
from edge.web.guard import open_to


def rules_routes() -> list[web.RouteDef]:
    return [
        web.get("/pieces/{colour:[wb]}{kind:[pnbrqk]}.svg", _piece),
        web.get("/api/chess/moves", _legal_moves),
    ]


@open_to("anyone")
async def _piece(request: web.Request) -> web.Response:
    colour, kind = request.match_info["colour"], request.match_info["kind"]
    drawing = chess.svg.piece(chess.Piece(chess.PIECE_SYMBOLS.index(kind), colour == "w"))
    # The drawings have inline styles, which the pages' own policy forbids.
    headers = {
        "Cache-Control": "max-age=86400",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    return web.Response(text=drawing, content_type="image/svg+xml", headers=headers)


async def _legal_moves(request: web.Request) -> web.Response:
    """The position that `moves` reach from `fen`, and the moves that are legal there."""
    query = request.query
    try:
        board = chess.Board(query.get("fen", ""), chess960=query.get("variant") == "chess960")
        for uci in query.get("moves", "").split():
            board.push_uci(uci)
    except ValueError as error:
        raise InputError(str(error)) from error
    moves = [{"uci": move.uci(), "san": board.san(move)} for move in board.legal_moves]
    moves.sort(key=lambda move: move["san"].swapcase())
    return web.json_response({"fen": board.fen(), "moves": moves})
