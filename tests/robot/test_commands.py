"""`tablesight robot`, and a robot that takes its steps over MQTT."""

import json
import subprocess
import sys

import pytest

from edge.robot.store import RobotStore
from edge.storage import DataDir
from firmware_bridge.robot.geometry import CORNERS
from tests.robot.test_loop import MAGNET, READY, settings_of
from tests.support import assert_refused
from tools.robot.firmware import HOME
from tools.robot.rig import simulate


def test_the_corners_are_taught_and_a_dry_run_moves_nothing(tablesight, tmp_path):
    with simulate(tmp_path / "robot", build=MAGNET) as rig:
        settings = settings_of(rig, tmp_path / "elsewhere", 5000)
        (config := tmp_path / "config.toml").write_text(f'data_dir = "data"\n{settings}')
        assert_refused(tablesight("robot", "dry-run", "--config", config), "robot teach")
        lines, head = ["yes", "x+5000", "sideways"], HOME
        for corner in (getattr(rig.geometry, name) for name in CORNERS):
            lines += [f"x{corner.x - head.x:+.2f} y{corner.y - head.y:.2f}", "ok"]
            head = corner
        command = [sys.executable, "-m", "edge", "robot", "teach", "--config", config]
        taught = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
        assert taught.returncode == 0 and "outside the limits" in taught.stderr
        geometry = RobotStore(DataDir(tmp_path / "data")).geometry(rig.settings)
        assert geometry.h8[:2] == pytest.approx(rig.geometry.h8[:2], abs=0.1)
        sent = len(rig.firmware.received)
        motions = tablesight("robot", "dry-run", "--config", config, "e4", "d5", "exd5").stdout
        assert "Carry the black pawn from d5 to L" in motions and "grip: M8" in motions
        assert len(rig.firmware.received) == sent


def test_steps_and_the_opponents_move_go_over_mqtt(bench, mosquitto, listener):
    def obey(_client, _data, message):
        steps.append(step := json.loads(message.payload))
        reply = json.dumps({"status": "done", "id": step["id"]})
        listener.client.publish("tablesight/club/robot/reply", reply)

    steps = []
    listener.client.message_callback_add("tablesight/club/robot/step", obey)
    settings = f'[mqtt]\nurl = "{mosquitto.url}"\ncommands = true\n[robot]\ndriver = "mqtt"\n'
    with bench(settings + '[play]\nopponent = "remote"') as table:
        table.until(lambda: "is connected" in table.says("mqtt"))
        table.command("go")
        table.until(lambda: len(steps) == 2 and table.says("robot") == READY)
        table.plays("e4")
        listener.client.publish("tablesight/club/request/opponent_move", '{"move": "c7c5"}')
        table.until(lambda: len(steps) == 4)
        table.copies()
        assert [step["action"] for step in steps] == ["identify", "home", "carry", "park"]
        assert (steps[2]["origin"], steps[2]["target"]) == ("c7", "c5")
        mosquitto.stop()
        table.until(lambda: "until you say go" in table.says("robot"))
