import random
import re
from contextlib import closing
from pathlib import Path

import pytest

from firmware_bridge.lines import MAX_MESSAGE, Channel, frame, split
from firmware_bridge.port import Port
from tests.firmware_bridge.support import Adapter, open_client, until

FEN = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
MOVE = ["move", "ply=1", "uci=e2e4", "san=e4", f"fen={FEN}"]


class Rig:
    def __init__(self, port, device):
        self.channel, self.device, self.heard = Channel(port, resend_after=600), device, []

    def poll(self):
        self.heard += self.channel.poll(0.002)

    def expect(self, *bodies):
        lines = b"".join(map(frame, bodies))
        until(lambda: len(self.device.read()) >= len(lines), self.poll)
        assert self.device.take(10**6) == lines

    def say(self, *bodies):
        self.device.write(b"".join(map(frame, bodies)))


@pytest.fixture
def rig(tmp_path):
    path = tmp_path / "port"
    with closing(Port(path, 115200, make_pty=True)) as port, closing(open_client(path)) as device:
        yield Rig(port, device)


def test_the_documented_conversation(rig):
    manual = (Path(__file__).parents[2] / "docs/serial.md").read_text()
    conversation = re.findall(r"^(host|device) +\$(.*)\*(\w{4})$", manual, re.MULTILINE)
    rig.channel.send(7, MOVE)
    for speaker, body, crc in conversation:
        assert frame(body) == f"${body}*{crc}\n".encode()
        (rig.expect if speaker == "host" else rig.say)(body)
    assert rig.channel.is_idle and rig.heard == [["take_back", "plies=1"]]


def test_a_repeat_is_acknowledged_but_heard_once(rig):
    rig.say("1.0:go", "1.0:go", "2.0:go", "0.0:", "2.0:go")
    rig.expect("ACK 1.0", "ACK 1.0", "ACK 2.0", "ACK 0.0", "ACK 2.0")
    assert rig.heard == [["go"]] * 3


def test_garbage_is_survived(rig):
    damaged = frame("1.0:go").replace(b"go", b"no")
    rig.device.write(b"booting\r\n" + b"\xff\0" * 1500 + b"\n" + damaged + frame("1.0:" + "x" * 60))
    rig.expect("NAK", "NAK")
    for byte in b"$1.0:cut o" + frame("1.0:go").replace(b"\n", b"\r\n"):
        rig.device.write(bytes([byte]))
        rig.poll()
    rig.expect("ACK 1.0")
    assert rig.heard == [["go"]]


def test_a_part_without_its_start_makes_the_sender_start_over(rig):
    first, second = split(7, MOVE)
    rig.channel.send(7, MOVE)
    for body, answer in [(first, "NAK"), (first, "ACK 7.0"), (second, "NAK 7.1")]:
        rig.expect(body)
        rig.say(answer)
    rig.expect(first)
    rig.say("3.1:orphan")
    rig.expect("NAK 3.1")
    assert not rig.heard


def test_neither_an_echo_nor_an_old_acknowledgement_counts(rig):
    rig.channel.send(7, ["resign"])
    rig.say("7.0:resign", "ACK 6.0", "1.0:go")
    rig.expect("7.0:resign", "ACK 1.0")
    assert rig.heard == [["go"]] and not rig.channel.is_idle


def test_an_endless_message_is_dropped(rig):
    for body in split(1, ["x" * (MAX_MESSAGE + 1)]) + split(2, ["go"]):
        rig.say(body)
        rig.expect("ACK " + re.split("[+:]", body)[0])
    assert rig.heard == [["go"]]


def test_any_text_crosses_a_noisy_line_once_and_in_order(tmp_path):
    rng = random.Random(1)
    texts = ["".join(rng.choices("ab $*%:+\n\r\0é♞", k=rng.randrange(40))) for _ in range(30)]
    messages = [["note", text, ""] for text in texts]
    with (
        closing(Adapter(tmp_path / "a")) as near,
        closing(Adapter(tmp_path / "b")) as far,
        closing(Port(tmp_path / "a", 115200)) as host_port,
        closing(Port(tmp_path / "b", 115200)) as device_port,
    ):
        host, device, heard = Channel(host_port, resend_after=0.01), Channel(device_port), []

        def relay():
            host.poll(0.001)
            for source, sink in ((near, far), (far, near)):
                data = source.take(len(source.read()))
                sink.write(bytes(b if rng.random() > 0.005 else rng.randrange(256) for b in data))
            heard.extend(device.poll(0))

        for number, words in enumerate(messages, 2**32 - len(messages)):
            assert all(len(frame(body)) < 64 for body in split(number, words))
            host.send(number, words)
            until(lambda: host.is_idle, relay)
    assert heard == messages


def test_a_message_waits_for_an_unplugged_device(tmp_path):
    with closing(Port(tmp_path / "port", 115200)) as port:
        channel = Channel(port, resend_after=0.01)
        channel.send(1, ["go"])
        with closing(Adapter(port.path)) as device:
            until(lambda: frame("1.0:go") in device.read(), lambda: channel.poll(0.01))
            device.write(frame("ACK 1.0"))
            until(lambda: channel.is_idle, lambda: channel.poll(0.01))
