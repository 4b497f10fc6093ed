"""The board's answers, byte for byte."""

import random
import time
from contextlib import closing

import chess
import pytest

from firmware_bridge.dgt import Board, ClockText, Lights, Times
from firmware_bridge.dgt.playback import MAX_BACKLOG
from firmware_bridge.port import Port
from tests.firmware_bridge.support import Adapter, after, open_client, until

START = "08 09 0a 0c 0b 0a 09 08" + " 07" * 8 + " 00" * 32 + " 01" * 8 + " 02 03 04 06 05 04 03 02"
VERSION = "93 00 05 03 01"
E4 = "8e 00 05 34 00 8e 00 05 24 01"
KINGS = chess.BaseBoard("k7/8/8/8/8/8/8/7K")


def bus(kind, data=None, address="08 01"):
    """A command, or with data a reply."""
    length = "" if data is None else f"00 {len(bytes.fromhex(data)) + 6:02x}"
    frame = bytes.fromhex(f"{kind} {length} {address} {data or ''}")
    return f"{frame.hex(' ')} {sum(frame) & 0x7F:02x} "


class Rig:
    def __init__(self, port, client, **options):
        self.port, self.client, self.signs = port, client, []
        self.board = Board(port, 1025, **{"spacing": 0, "dwell": 0, "patience": 600} | options)

    def poll(self):
        self.signs += self.board.poll(0.002)

    def check(self, command, reply):
        self.client.write(bytes.fromhex(command))
        expected = bytes.fromhex(reply)
        until(lambda: len(self.client.read()) >= len(expected), self.poll)
        assert self.client.take(10**6).hex(" ") == expected.hex(" ")

    def check_silent(self, command):
        self.check(f"{command} 4d", VERSION)

    def play(self, *positions):
        for position in positions:
            self.board.show(position)
        until(lambda: self.board.is_idle, self.poll)


@pytest.fixture
def rig(tmp_path):
    path = tmp_path / "dgt"
    with closing(Port(path, 9600, make_pty=True)) as port, closing(open_client(path)) as client:
        yield Rig(port, client)


def test_single_board_questions(rig):
    rig.check("42", f"86 00 43 {START}")
    rig.check("41", "8d 00 0a 00 00 00 00 00 00 20")
    rig.check("45 46", f"91 00 08 {b'01025'.hex()} 90 00 05 08 01")
    rig.check("55", f"a2 00 0d {b'0000001025'.hex()}")
    rig.check("47", f"92 00 1a {b'Tablesight camera board'.hex()}")
    rig.check("4c", "a0 00 0c 64 7f 7f 00 00 00 00 00 00")
    rig.check_silent("40 4e 50 51 52 53 54 44 4b 4a")


@pytest.mark.parametrize(("mode", "updates"), [("", ""), ("44 40", ""), ("44", E4), ("4b", E4)])
def test_only_update_modes_send_updates(rig, mode, updates):
    rig.check_silent(mode)
    rig.play(after("e4"))
    rig.check("4d", updates + VERSION)


def test_times_come_on_change_or_every_second(rig):
    times = "8d 00 0a 00 00 59 01 02 03 11"
    rig.board.set_times(Times(3723, 59, "left"))
    rig.check_silent("44")
    rig.check("4b", times)
    rig.check_silent("")
    rig.check("43", times)
    rig.check("", times)


def test_the_clock_is_a_dgt_3000_that_runs(rig):
    rig.check("4b 2b 03 03 09 00", "8d 00 0a 0a 10 09 0a 22 00 00")
    rig.check(f"2b 0c 03 0c {b' BBC@E  '.hex()} 00 00", "8d 00 0a 0a 10 0c 0a 00 00 00")
    rig.check("2b 03 03 03 00 60 04 00 40 40 00", "8d 00 0a 0a 10 03 0a 00 00 00")
    rig.check("2b 04 03 0a 01 00", "8d 00 0a 0a 40 0a 0a 00 00 00")
    rig.client.write(bytes.fromhex("2b 0a 03 0a 00 0f 00 00 00 01 02 00"))
    right_has_run_out = bytes.fromhex("8d 00 0a 00 00 00 00 15 00 09")
    until(lambda: right_has_run_out in rig.client.read(), rig.poll)
    assert rig.signs == [ClockText("BBC@E"), ClockText(""), Lights(())]


def test_a_client_of_fields_alone_gets_no_acknowledgement(rig):
    rig.check_silent("44 2b 03 03 09 00")
    time.sleep(0.15)
    rig.check_silent("")
    rig.check_silent("")


def test_bus_questions_and_changes_of_mode(rig):
    ping, everyone = "87 00 06 08 01 16", bus("87", address="00 00")
    rig.check(everyone, ping)
    rig.check(bus("8a") + everyone + bus("8b") + everyone, ping + bus("89", "03 01") + ping)
    ignored = bus("82", address="42 42") + bus("82", address="00 00") + "82 08 01 42" + bus("92")
    rig.check(ignored + bus("82"), bus("83", START))
    rig.check("4d" + bus("82") + bus("87"), VERSION + ping)
    rig.check(bus("88") + bus("82") + bus("87"), ping)
    rig.check("44 4a" + bus("87"), ping)


def test_the_log(rig):
    rig.board.start_from(KINGS)
    kings = "4b 00 45 3f"
    rig.check(bus("83") + bus("85"), bus("85", f"6a {kings}") + bus("88", ""))
    rig.check(bus("83") + bus("84"), bus("85", f"7b {kings}") * 2)
    rig.play(chess.BaseBoard("k7/8/8/8/8/8/8/8"))
    rig.board.set_times(Times(61, 30, "left"))
    rig.board.set_times(Times(60, 30, "right"))
    changes, dump = "40 3f 70 01 00", "0b" + " 00" * 63
    rig.check(bus("86"), bus("86", f"7b {kings}"))
    rig.check(bus("8d"), bus("85", changes) + bus("84", "00 00 30 00 01 00 0b") + bus("83", dump))
    rig.check(bus("86") + bus("83"), bus("86", f"7b {kings} {changes}") + bus("85", ""))
    rig.check(bus("89") + "49 49", "8f 00 07 6a 4b 00 6b 8f 00 08 6a 4b 00 6e 6b")


@pytest.mark.parametrize(
    ("fen", "tag"),
    [
        (chess.STARTING_BOARD_FEN, 0x6F),
        ("RNBKQBNR/PPPPPPPP/8/8/8/8/pppppppp/rnbkqbnr", 0x7A),
        (chess.Board.from_chess960_pos(0).board_fen(), 0x6C),
        ("8/8/8/8/8/8/8/8", 0x6D),
    ],
)
def test_the_log_tags_positions(rig, fen, tag):
    rig.board.start_from(KINGS)
    rig.play(chess.BaseBoard(fen))
    rig.client.write(b"\x49")
    until(lambda: rig.client.read().endswith(b"\x6b"), rig.poll)
    assert rig.client.received[-2] == tag


def test_split_frames(rig):
    for byte in bytes.fromhex(f"{bus('87')} 2b 0c 03 0c {b'BBBBBBBB'.hex()} 00 00"):
        rig.client.write(bytes([byte]))
        rig.poll()
    rig.check("4d", "87 00 06 08 01 16" + VERSION)
    assert rig.signs == [ClockText("BBBBBBBB")]


@pytest.mark.parametrize("truncated", ["2b 0c 03 0c 42", "60 04", "82"])
def test_garbage_and_a_truncated_frame(rig, truncated):
    rig = Rig(rig.port, rig.client, patience=0.02)
    noise = random.Random(truncated).randbytes(1000)
    for junk in (noise, b"\x40", bytes.fromhex(truncated)):
        rig.client.write(junk)
        for _ in range(30):
            rig.poll()
            rig.client.take(len(rig.client.read()))
    rig.check("42", f"86 00 43 {START}")


def test_a_shutdown_position_is_withheld_unless_allowed(rig):
    shutdown = chess.BaseBoard("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQQBNR")
    rig.board.start_from(shutdown)
    rig.play(shutdown)
    rig.check("42", f"86 00 43 {START}")
    rig = Rig(rig.port, rig.client, allow_shutdown=True)
    rig.check_silent("44")
    rig.board.start_from(shutdown)
    rig.check("", "8e 00 05 3c 00 8e 00 05 3c 06")


def test_a_stalled_client_loses_old_positions_but_never_an_update(rig):
    rig.check_silent("44")
    for _ in range(2000):
        rig.board.show(after("e4"))
        rig.board.show(chess.Board())
        for _ in range(0 if rig.port.trouble else 4):
            rig.poll()
            time.sleep(0.001)
    assert rig.port.trouble
    until(lambda: rig.board.is_idle, rig.poll, rig.client.read)
    rig.client.write(b"\x42")
    until(lambda: rig.client.read().endswith(bytes.fromhex(START)), rig.poll)
    there_and_back = bytes.fromhex(f"{E4} 8e 00 05 24 00 8e 00 05 34 01")
    rounds = rig.client.received.count(there_and_back)
    assert rig.client.received[:-67] == there_and_back * rounds
    assert MAX_BACKLOG // 2 < rounds < 200


def test_a_replugged_adapter_gets_the_moves_it_missed(tmp_path):
    path = tmp_path / "usb"
    with closing(Adapter(path)) as adapter:
        rig = Rig(Port(path, 9600), adapter)
        rig.check_silent("44")
    until(lambda: rig.port.trouble, rig.poll)
    rig.board.show(after("e4"))
    rig.poll()
    with closing(Adapter(path)) as rig.client, closing(rig.port):
        rig.check("", E4)


def test_a_new_client_of_the_pty_finds_a_quiet_board_in_the_present(tmp_path):
    with closing(Port(tmp_path / "dgt", 9600, make_pty=True)) as port:
        with closing(open_client(port.path)) as client:
            rig = Rig(port, client)
            rig.check_silent("44")
        rig.play(KINGS)
        with closing(open_client(port.path)) as rig.client:
            rig.check(bus("82"), bus("83", "0b" + " 00" * 62 + " 05"))


def test_a_serial_number_must_fit_the_bus(rig):
    with pytest.raises(ValueError, match="1 to 16383"):
        Board(rig.port, 16384)
