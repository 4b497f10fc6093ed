import threading
from dataclasses import replace

import chess
import pytest

from firmware_bridge.lines import Channel
from firmware_bridge.port import Port
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Geometry
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.operate import make_driver
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.settings import RobotSettings

SETTINGS = RobotSettings(driver="mqtt")
(E4,) = Planner(SETTINGS, Geometry.untaught(50)).move(
    chess.Board(), chess.Move.from_uci("e2e4"), Graveyard()
)


class Device:
    """A transport whose far end answers with `statuses[action]`, or else "done"."""

    def __init__(self):
        self.heard, self.replies, self.statuses = [], [], {}
        self.guard = lambda: "go"
        self.driver = make_driver(replace(SETTINGS, timeout=0.2), lambda: self.guard(), self)
        self.driver.home()

    @property
    def actions(self):
        return [message["action"] for message in self.heard[2:]]

    def send(self, message):
        self.heard.append(message)
        self.replies.append(
            {"id": message["id"], "status": self.statuses.get(message["action"], "done")}
        )
        if message["action"] == "resume":
            self.replies.append({"id": self.heard[2]["id"], "status": "done"})

    def receive(self, timeout):
        if not self.replies:
            threading.Event().wait(timeout)
        replies, self.replies = self.replies, []
        return replies


def test_a_carry_is_one_message_with_an_id_of_its_own():
    device = Device()
    device.driver.carry(E4)
    assert device.heard[-1] | {"id": ""} == {
        "action": "carry",
        "id": "",
        "piece": "P",
        "origin": "e2",
        "target": "e4",
        "path": [[200, 50, 0], [200, 150, 0]],
    }
    assert len({message["id"] for message in device.heard + Device().heard}) == 5


def test_a_hold_outlasts_the_timeout_and_resumes():
    device, verdicts = Device(), iter(["go", "go", *["hold"] * 10])
    device.statuses["park"], device.guard = "accepted", lambda: next(verdicts, "go")
    device.driver.park()
    assert device.actions == ["park", "hold", "resume"]


@pytest.mark.parametrize(
    ("statuses", "verdict", "message"),
    [
        ({"park": "error"}, "go", "reported an error"),
        ({"park": "reset"}, "go", "was reset"),
        ({"park": "nonsense"}, "go", "did not acknowledge"),
        ({"park": "accepted"}, "go", "did not finish"),
        ({"park": "accepted"}, "abort", "was stopped"),
        ({"park": "accepted", "hold": "accepted"}, "hold", "did not confirm a hold"),
    ],
)
def test_a_fault_aborts_and_repeats_nothing(statuses, verdict, message):
    device = Device()
    device.statuses, device.guard = statuses, lambda: verdict if device.actions else "go"
    with pytest.raises(RobotError, match=message):
        device.driver.park()
    with pytest.raises(RobotError, match="not homed"):
        device.driver.park()
    assert device.actions.count("park") == 1
    assert device.actions[-1] == "abort"


def test_an_old_reply_does_not_finish_a_new_step():
    device = Device()
    device.statuses["park"] = "accepted"
    old = {"id": device.heard[-1]["id"], "status": "done"}
    device.guard = lambda: device.replies.append(old) or "go"
    with pytest.raises(RobotError, match="did not finish"):
        device.driver.park()


def test_steps_over_a_serial_line_until_it_is_unplugged(tmp_path):
    port, heard, unplug = Port(tmp_path / "port", 115200, make_pty=True), [], threading.Event()

    def sketch():
        channel = Channel(port, resend_after=0.1)
        while not unplug.is_set():
            for words in channel.poll(0.02):
                heard.append(words)
                channel.send(len(heard), ["done", words[1], "name=Test arm", "position=1,2.5,3"])
        port.close()

    thread = threading.Thread(target=sketch)
    thread.start()
    driver = make_driver(RobotSettings(driver="serial", port=str(port.path)), lambda: "go")
    try:
        assert driver.connect() == "Test arm"
        driver.home()
        assert driver.position() == (1, 2.5, 3)
        driver.carry(E4)
    finally:
        unplug.set()
        thread.join()
    path = "path=200.0,50.0,0.0,200.0,150.0,0.0"
    assert heard[-1][2:] == ["piece=P", "origin=e2", "target=e4", path]
    with pytest.raises(RobotError, match="disconnected"):
        driver.park()
    assert not driver.homed
    driver.close()
