"""A strict client for a DGT board. It shares no code with the product."""

import threading
import time

import chess
import serial

from tests.firmware_bridge.support import until

SYMBOLS = ".PRNBKQprnbkq"
SINGLE_SIZES = {0x86: 64, 0x8D: 7, 0x8E: 2, 0x91: 5, 0x93: 2}
BUS_SIZES = {0x83: 64, 0x84: 7, 0x85: None, 0x87: 0}
SHUTDOWNS = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQQBNR",
    "RNBQQBNR/PPPPPPPP/8/8/8/8/pppppppp/rnbkqbnr",
    "8/8/8/8/8/8/8/3QQ3",
    "3QQ3/8/8/8/8/8/8/8",
    "rnbqqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
    "RNBKQBNR/PPPPPPPP/8/8/8/8/pppppppp/rnbqqbnr",
    "8/8/8/8/8/8/8/3qq3",
    "3qq3/8/8/8/8/8/8/8",
}
RESULTS = {  # by ranks 5 and 4
    **dict.fromkeys(["3k4/4K3", "3K4/4k3"], "1-0"),
    **dict.fromkeys(["4k3/3K4", "4K3/3k4"], "0-1"),
    **dict.fromkeys(["3kK3/8", "3Kk3/8", "8/3kK3", "8/3Kk3"], "1/2-1/2"),
}


def piece(code):
    return chess.Piece.from_symbol(SYMBOLS[code]) if code else None


class DgtClient:
    """Follows a board from a thread of its own. Use it in a `with`, and `wait_for` what you expect.

    Like picochess, it asks for the position after `debounce` seconds without an update. With
    `debounce=0`, and on the bus, it judges every update instead, and so misses nothing under load.
    `seen` has each placement judged; `moves` (UCI) and `result` are the present game's.
    """

    def __init__(self, path, bus=False, debounce=0.25):
        until(path.exists)
        self.seen, self.result, self.times, self.acks = [], None, None, []
        self._game, self._pieces, self._asked_at = chess.Board(), None, []
        self._bus, self._debounce, self._address = bus, 0 if bus else debounce, b"\0\0"
        self._serial = serial.Serial(str(path), timeout=0.002)
        self._input, self._dump_at, self._error, self._is_open = b"", None, None, True
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        self.wait_for(lambda: self.seen and (bus or self.acks))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._is_open = False
        self._thread.join()
        self._serial.close()
        self._check()

    @property
    def moves(self):
        with self._lock:
            return [move.uci() for move in self._game.move_stack]

    @property
    def placement(self):
        return self.seen[-1]

    def wait_for(self, condition):
        until(lambda: self._check() or condition())

    def show_text(self, text):
        self._ask_clock(b"\x0c" + text.ljust(8).encode() + b"\0")

    def light(self, uci):
        move = chess.Move.from_uci(uci)
        self._serial.write(bytes([0x60, 4, 1, move.from_square ^ 56, move.to_square ^ 56, 0]))

    def _check(self):
        if self._error:
            raise self._error

    def _run(self):
        try:
            self._ask_bus(0x87) if self._bus else self._serial.write(b"\x4b\x4d")
            while self._is_open:
                self._input += self._serial.read(self._serial.in_waiting or 1)
                while frame := self._next_frame():
                    (self._hear_bus if self._bus else self._hear)(frame)
                if self._dump_at and time.monotonic() > self._dump_at:
                    self._dump_at = None
                    self._serial.write(b"\x42")
        except Exception as error:
            self._error = error

    def _next_frame(self):
        if len(self._input) < 3 or len(self._input) < (end := self._input[1] << 7 | self._input[2]):
            return None
        frame, self._input = self._input[:end], self._input[end:]
        assert end > 3 and frame[0] >= 0x80 > max(frame[1:]), f"bad frame {frame.hex(' ')}"
        return frame

    def _hear(self, frame):
        kind, data = frame[0], frame[3:]
        assert SINGLE_SIZES[kind] == len(data)
        if kind == 0x93:
            self._serial.write(b"\x42\x45")
            self._ask_clock(b"\x09")
        elif kind == 0x86:
            self._hear_dump(data)
        elif kind == 0x8E and self._pieces is not None:
            self._hear_field(*data)
        elif kind == 0x8D:
            self._hear_clock(data)

    def _ask_clock(self, data):
        self._asked_at.append(time.monotonic())
        self._serial.write(bytes([0x2B, len(data) + 2, 3, *data, 0]))

    def _hear_clock(self, data):
        if data[0] & 0x0F == 0x0A:
            assert data[1] == 0x10, "the clock refused a command"
            assert time.monotonic() - self._asked_at.pop(0) > 0.05, "picochess misses instant acks"
            self.acks.append(data[2])
            return
        assert not data[6] & 0x02, "picochess changes sides when the lever moves"
        hms = [int(f"{byte:x}") for byte in data[:6]]
        self.times = tuple(3600 * h + 60 * m + s for h, m, s in (hms[3:], hms[:3]))

    def _ask_bus(self, command):
        frame = bytes([command]) + self._address
        self._serial.write(frame + bytes([sum(frame) & 0x7F]))

    def _hear_bus(self, frame):
        kind, data = frame[0], frame[5:-1]
        assert frame[-1] == sum(frame[:-1]) & 0x7F and BUS_SIZES[kind] in (None, len(data))
        if kind == 0x87:
            self._address = frame[3:5]
        assert frame[3:5] == self._address
        if kind == 0x85 and self._pieces is not None:
            self._hear_log(data)
        elif kind == 0x83:
            self._hear_dump(data)
        if kind in (0x83, 0x87):
            time.sleep(0.002)
            self._ask_bus(0x8D)  # changes, clock and position of one moment

    def _hear_log(self, data):
        while data:
            if 0x40 <= data[0] < 0x60:
                self._hear_field(data[1], data[0] & 0x0F)
                data = data[2:]
            else:
                assert data[0] >= 0x60
                data = data[3 if data[0] & 0x0F <= 9 else 1 :]

    def _hear_dump(self, data):
        dumped = chess.BaseBoard.empty()
        dumped.set_piece_map({index ^ 56: piece(code) for index, code in enumerate(data) if code})
        assert self._pieces in (None, dumped), "the dump contradicts the updates"
        self._pieces = dumped
        self._judge()

    def _hear_field(self, index, code):
        assert self._pieces.piece_at(index ^ 56) != piece(code), "an update changed nothing"
        self._pieces.set_piece_at(index ^ 56, piece(code))
        assert self._pieces.board_fen() not in SHUTDOWNS, "picochess would shut down"
        if self._debounce:
            self._dump_at = time.monotonic() + self._debounce
        else:
            self._judge()

    def _judge(self):
        fen = self._pieces.board_fen()
        if self.seen[-1:] != [fen]:
            with self._lock:
                self._follow(fen)
            self.seen.append(fen)

    def _follow(self, fen):
        if result := RESULTS.get("/".join(fen.split("/")[3:5])):
            self.result = result
            return
        for move in list(self._game.legal_moves):
            self._game.push(move)
            if self._game.occupied == self._pieces.occupied and self._game.board_fen() == fen:
                return
            self._game.pop()
        if (number := self._pieces.chess960_pos()) is not None:
            self._game, self.result = chess.Board.from_chess960_pos(number), None
            self._game.chess960 = fen != chess.STARTING_BOARD_FEN
        elif fen in self.seen:
            earlier = self._game.copy()
            while earlier.move_stack and earlier.board_fen() != fen:
                earlier.pop()
            if earlier.board_fen() == fen:
                self._game, self.result = earlier, None
