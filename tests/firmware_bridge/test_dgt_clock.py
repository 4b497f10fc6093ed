from contextlib import closing

import chess
import pytest

from firmware_bridge.dgt import Clock, Times
from firmware_bridge.port import Port
from tests.firmware_bridge.support import Adapter, after, until

TIMES = "8d 00 0a 00 04 59 01 30 07 11"
NF6 = after("e4"), chess.Move.from_uci("g8f6")


class FakeClock(Adapter):
    """A DGT 3000 behind a board, which takes one frame at a time and no unknown byte."""

    def __init__(self, path, name=b"A plain board"):
        super().__init__(path)
        self.name, self.mode, self.busy_with = name, None, None
        self.texts, self.lights, self.is_prompt = [], None, True

    def say(self, text):
        self.write(bytes.fromhex(text))

    def serve(self):
        while data := self.read():
            if data[0] == 0x43:
                self.mode = self.take(1)
            elif data[0] == 0x47:
                self.take(1)
                self.write(bytes([0x92, 0, len(self.name) + 3]) + self.name)
            else:
                self._take_frame(self.take(data[1] + 2))
        if self.busy_with and self.is_prompt:
            self.say(f"8d 00 0a 0a 10 {self.busy_with:02x} 0a 00 00 00")
            self.busy_with = None

    def _take_frame(self, frame):
        assert frame[-1] == 0 and len(frame) == frame[1] + 2
        if frame[0] == 0x60:
            assert b"Revelation" in self.name and len(frame) == 6
            self.lights = frame[2:5].hex(" ")
            return
        assert frame[:4].hex() in ("2b0c030c", "2b030303") and self.mode and not self.busy_with
        self.busy_with = frame[3]
        self.texts.append(frame[4:-2].decode("ascii"))


class Rig:
    def __init__(self, port, fake, patience=600):
        self.port, self.fake, self.clock = port, fake, Clock(port, patience=patience)
        self.times, self.buttons = None, []

    def poll(self):
        reading = self.clock.poll(0.002)
        self.times, self.buttons = reading.times, [*self.buttons, *reading.buttons]

    def wait(self, condition):
        until(condition, self.poll, self.fake.serve)

    def wait_for_text(self, text):
        self.wait(lambda: self.fake.texts[-1:] == [text])


@pytest.fixture
def rig(tmp_path):
    with closing(FakeClock(path := tmp_path / "usb")) as fake, closing(Port(path, 9600)) as port:
        yield Rig(port, fake)


def test_only_the_newest_text_follows_an_acknowledgement(rig):
    rig.fake.is_prompt = False
    rig.clock.show_move(*NF6)
    rig.wait_for_text("Nf6     ")
    for text in ("skipped", "Échec et mat"):
        rig.clock.show_text(text)
        rig.poll()
        rig.fake.serve()
    rig.fake.is_prompt = True
    rig.wait_for_text("?chec et")
    rig.clock.clear()
    rig.wait_for_text("")
    assert len(rig.fake.texts) == 3 and rig.fake.lights is None and not rig.clock.trouble


def test_a_revelation_lights_the_move(rig):
    rig.fake.name = b"Revelation II"
    rig.clock.show_move(*NF6)
    rig.wait(lambda: rig.fake.lights == "01 06 15")
    rig.clock.clear()
    rig.wait(lambda: rig.fake.lights == "00 40 40")


def test_times_and_buttons_among_garbage(rig):
    blank, garbled, cut = "8d 00 0a" + " 00" * 7, "8d 00 0a 00 7f 00 00 00 00 01", "8d 00 0a 00 01"
    buttons = [f"8d 00 0a 0a 10 08 2a 05 {code} 00" for code in (31, 34, 33, 32, 35)]
    stream = f"12 ff 7f 7f {cut} {TIMES} {blank} {garbled} 8e 00 05 34 00 {' '.join(buttons)}"
    for byte in stream.split():
        rig.fake.say(byte)
        rig.poll()
    rig.wait(lambda: len(rig.buttons) == 5)
    assert (rig.times, rig.buttons) == (Times(5407, 299, "left"), [0, 1, 2, 3, 4])


@pytest.mark.parametrize(
    ("status", "times"),
    [
        ("09", Times(0, 1, "right")),
        ("03", Times(0, 1, "right")),
        ("0a", Times(0, 1, None)),
        ("20", None),
    ],
)
def test_who_runs(rig, status, times):
    rig.fake.say(TIMES)
    rig.wait(lambda: rig.times)
    rig.fake.say(f"8d 00 0a 00 00 01 50 00 00 {status}")
    rig.wait(lambda: rig.times == times)


def test_a_silent_board_and_a_deaf_clock_are_reported_and_tried_again(rig):
    rig = Rig(rig.port, rig.fake, patience=0.05)
    rig.clock.show_text("check")
    until(lambda: "no DGT board answers" in rig.clock.trouble, rig.poll)
    tick = [lambda: rig.fake.say(TIMES), rig.poll, rig.poll]
    until(lambda: "takes no text" in rig.clock.trouble, *tick)
    until(lambda: rig.fake.read().count(b"check") > 1, *tick)
    until(lambda: not rig.clock.trouble, lambda: rig.fake.say("8d000a0a100c0a000000"), *tick)
    assert rig.times


def test_the_display_returns_after_unplugging(tmp_path):
    with closing(FakeClock(tmp_path / "usb")) as fake:
        rig = Rig(Port(tmp_path / "usb", 9600), fake)
        rig.clock.show_move(*NF6)
        fake.say(TIMES)
        rig.wait(lambda: rig.times and fake.texts)
    until(lambda: rig.clock.trouble, rig.poll)
    rig.poll()
    assert rig.times is None
    with closing(FakeClock(tmp_path / "usb")) as rig.fake, closing(rig.port):
        rig.wait_for_text("Nf6     ")
        assert not rig.clock.trouble
