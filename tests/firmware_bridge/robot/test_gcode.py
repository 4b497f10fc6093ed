import os
import select
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

import chess
import pytest
import serial

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.operate import execute, make_driver
from firmware_bridge.robot.planner import Planner
from tools.robot.rig import simulate
from tools.robot.table import Build

KINDS = ["grbl", "marlin", "arm"]
CAPTURE = chess.Board("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1")


@pytest.fixture
def robot(tmp_path):
    """`robot.guard` can be replaced. It runs between the driver's own actions."""

    def start(kind, magnet=False, home=True, **changes):
        rig = stack.enter_context(simulate(tmp_path / "port", kind, Build(magnet=magnet), 5000))
        settings = replace(rig.settings, **{"segment": 100} | changes)
        it = SimpleNamespace(table=rig.table, firmware=rig.firmware, saved=[Graveyard.empty()])
        it.guard = lambda: "go"
        it.driver = stack.enter_context(closing(make_driver(settings, lambda: it.guard())))
        it.planner = Planner(settings, rig.geometry)

        def play(board, uci):
            it.table.arrange(board)
            steps = it.planner.move(board, chess.Move.from_uci(uci), it.saved[-1])
            return execute(it.driver, steps, it.saved[-1], it.saved.append)

        it.play = play
        if home:
            it.driver.home()
        return it

    with ExitStack() as stack:
        yield start


def in_mid_carry(robot, then):
    """Slows a carried piece to a crawl, and from there on lets `then` be the guard."""

    def guard():
        if robot.table.carried:
            robot.firmware.speed = 0.01
            if robot.firmware.moving:
                robot.guard = then
        return "go"

    robot.guard = guard


def once(robot, action):
    def guard():
        robot.guard = lambda: "go"
        action()
        return "go"

    return guard


@pytest.mark.parametrize(
    ("kind", "magnet"), [("grbl", False), ("marlin", False), ("marlin", True), ("arm", False)]
)
def test_a_capture_and_its_take_back(robot, kind, magnet):
    robot = robot(kind, magnet)
    assert robot.play(CAPTURE, "e4d5") is None
    after = robot.table.placement()
    assert after.board_fen() == "4k3/8/8/3P4/8/8/8/4K3"
    assert [saved.to_data().get("L13") for saved in robot.saved] == ["", None, "p"]
    steps = robot.planner.arrange(after, CAPTURE, robot.saved[-1])
    execute(robot.driver, steps, robot.saved[-1], robot.saved.append)
    assert robot.table.placement().board_fen() == CAPTURE.board_fen()
    assert robot.saved[-1] == Graveyard.empty()
    assert robot.table.head[:2] == pytest.approx((-20, -20))
    assert not robot.table.problems


@pytest.mark.parametrize("kind", KINDS)
def test_a_hold_stops_a_carried_piece_and_outlasts_the_timeout(robot, kind):
    robot = robot(kind)
    heads, clock = [], time.monotonic

    def hold():
        if kind != "grbl":  # the segment under way runs out
            robot.firmware.speed = 5000
        if not robot.firmware.moving:
            robot.firmware.speed = 5000
            heads.append(robot.table.head)
            patch.setattr("firmware_bridge.robot.driver.monotonic", lambda: clock() + skipped())
        if len(heads) < 12:
            return "hold"
        assert robot.table.carried
        robot.guard = lambda: "go"
        return "go"

    def skipped():
        return 1000 * (len(heads) >= 12)

    in_mid_carry(robot, hold)
    with pytest.MonkeyPatch.context() as patch:
        robot.play(chess.Board(), "e2e4")
    assert len(set(heads[6:])) == 1
    assert robot.table.placement().piece_at(chess.E4)
    assert not robot.table.problems


@pytest.mark.parametrize("kind", KINDS)
def test_an_abort_leaves_nothing_to_resume_and_the_slot_unknown(robot, kind):
    robot = robot(kind)
    in_mid_carry(robot, lambda: "abort")
    with pytest.raises(RobotError, match="was stopped"):
        robot.play(CAPTURE, "e4d5")
    assert robot.saved[-1].unknown == ["L13"]
    assert kind != "grbl" or not robot.firmware.moving
    robot.guard, robot.firmware.speed = lambda: "go", 5000
    with pytest.raises(RobotError, match="not homed"):
        robot.driver.park()
    robot.driver.home()
    robot.driver.park()
    assert robot.table.head == pytest.approx((-20, -20, -10))
    assert (-3, 4) not in robot.table.pieces()


@pytest.mark.parametrize(
    ("kind", "fault", "message"),
    [
        ("grbl", "alarm", "ALARM:1 .a limit switch"),
        ("grbl", "reset", "was reset"),
        ("grbl", "unplug", "was lost"),
        ("marlin", "alarm", "halted"),
        ("marlin", "reset", "was reset"),
        ("arm", "alarm", "reported E24"),
        ("arm", "reset", "was reset"),
    ],
)
def test_after_a_fault_only_homing_moves_it(robot, kind, fault, message):
    robot = robot(kind)
    robot.firmware.is_hal = True  # answers during an alarm, which spares the driver a wait
    in_mid_carry(robot, once(robot, getattr(robot.firmware, fault)))
    with pytest.raises(RobotError, match=message):
        robot.play(chess.Board(), "e2e4")
    with pytest.raises(RobotError, match="not homed"):
        robot.play(CAPTURE, "e4d5")
    assert len(robot.saved) == 1
    robot.firmware.speed = 5000
    if fault == "unplug":
        robot.firmware.plug_in()
    elif (kind, fault) == ("marlin", "alarm"):
        robot.firmware.reset()
    robot.driver.home()
    assert robot.driver.position() == pytest.approx(robot.table.head, abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_a_reset_between_moves_is_noticed_before_any_motion(robot, kind):
    robot = robot(kind)
    robot.firmware.reset()
    head = robot.table.head
    port = os.open(robot.driver.settings.port, os.O_RDONLY | os.O_NOCTTY)
    assert select.select([port], [], [], 10)[0]  # the greeting has arrived
    os.close(port)
    with pytest.raises(RobotError, match="was reset"):
        robot.play(chess.Board(), "e2e4")
    assert robot.table.head == head


def test_silence_times_out_and_the_guard_is_asked_meanwhile(robot):
    robot, asked = robot("marlin"), []
    robot.driver.settings = replace(robot.driver.settings, timeout=0.3)
    robot.firmware.stalled, robot.guard = True, lambda: asked.append(1) or "go"
    with pytest.raises(RobotError, match="did not answer"):
        robot.driver.position()
    assert len(asked) > 1
    assert not robot.driver.homed


def test_a_whole_plan_is_checked_before_its_first_motion(robot):
    robot = robot("marlin")
    first, second = robot.planner.move(CAPTURE, chess.Move.from_uci("e4d5"), Graveyard.empty())
    stray = replace(second, path=(second.path[0], Point(10, -100, -190)))
    sent = len(robot.firmware.received)
    with pytest.raises(RobotError, match="outside the limits"):
        execute(robot.driver, [first, stray], Graveyard.empty(), robot.saved.append)
    with pytest.raises(RobotError, match="outside the limits"):
        robot.driver.move_to(Point(-5, -5, 1))
    assert len(robot.firmware.received) == sent
    assert robot.driver.jog(dx=-10) == (-15, -5, -5)


def test_without_a_grip_command_it_can_be_taught_but_does_not_play(robot):
    robot = robot("marlin", grip_commands=())
    assert robot.driver.jog(dz=-1).z == -6
    with pytest.raises(RobotError, match="set grip_commands"):
        robot.play(chess.Board(), "e2e4")


def test_a_dropped_piece_is_missing_from_the_board(robot):
    robot = robot("marlin")
    robot.table.drop_next = True
    robot.play(chess.Board(), "e2e4")
    assert len(robot.table.placement().piece_map()) == 31
    assert robot.table.fallen == [chess.Piece.from_symbol("P")]


def test_slots_stay_unknown_while_their_piece_stands_aside(robot):
    robot, queen = robot("marlin", magnet=True), chess.Piece.from_symbol("Q")
    rook = chess.Piece.from_symbol("r")
    robot.saved[:] = [Graveyard({"L4": rook, "L12": queen})]
    robot.table.put(-2, 3, rook)
    robot.table.put(-3, 3, queen)
    goal = CAPTURE.copy()
    goal.set_piece_at(chess.D1, queen)
    robot.table.arrange(CAPTURE)
    steps = robot.planner.arrange(CAPTURE, goal, robot.saved[0])
    execute(robot.driver, steps, robot.saved[0], robot.saved.append)
    assert [saved.to_data() for saved in robot.saved[1:]] == [
        {"L12": "Q"},
        {},
        {"L4": "r", "L12": ""},
    ]
    assert not robot.table.problems


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("$32", "1", "laser mode"), ("$13", "1", "inches"), ("$22", "0", "homing is off")],
)
def test_unsuitable_grbl_settings_are_refused(robot, key, value, message):
    robot = robot("grbl", home=False)
    robot.firmware.settings[key] = value
    head = robot.table.head
    with pytest.raises(RobotError, match=message):
        robot.driver.home()
    assert robot.table.head == head


def test_grblhal_with_a_blank_eeprom_that_reports_work_positions(robot):
    robot = robot("grbl", home=False)
    robot.firmware.is_hal = True
    robot.firmware.blank_eeprom, robot.firmware.settings["$10"] = True, "0"
    assert robot.driver.connect() == "GRBL 1.1h.20190830"
    robot.driver.home()
    assert robot.driver.position() == robot.table.head == (-5, -5, -5)


def test_a_hold_while_grbl_homes_stops_it(robot):
    robot = robot("grbl", home=False)
    robot.firmware.speed = 0.001
    robot.guard = lambda: "hold" if robot.firmware.moving else "go"
    with pytest.raises(RobotError, match="Homing cannot be held"):
        robot.driver.home()
    assert not robot.firmware.moving


def test_marlin_gets_damaged_lines_again_but_not_for_ever(robot):
    robot = robot("marlin")
    robot.firmware.garble = 3
    robot.driver.move_to(Point(-30, -5, -5))
    assert robot.table.head == (-30, -5, -5)
    robot.firmware.garble = 99
    with pytest.raises(RobotError, match="could not read"):
        robot.driver.park()


@pytest.mark.parametrize(
    ("kind", "message"), [("grbl", "error:20"), ("marlin", "Unknown command"), ("arm", "E20")]
)
def test_a_command_that_the_firmware_lacks_is_a_fault(robot, kind, message):
    robot = robot(kind, grip_commands=("M280 P0 S90",))
    with pytest.raises(RobotError, match=message):
        robot.play(chess.Board(), "e2e4")


def test_failed_homing_and_a_missing_port(robot):
    robot = robot("marlin", home=False)
    robot.firmware.homing_fails = True
    with pytest.raises(RobotError, match="halted"):
        robot.driver.home()
    robot.driver.close()
    robot.firmware.unplug()
    with pytest.raises(RobotError, match="cannot be opened"):
        robot.driver.home()


@pytest.mark.parametrize(
    ("kind", "dialogue"),
    [
        (
            "grbl",
            [
                (b"G21\n", b"error:9\r\n"),
                (b"$X\r\n", b"ok\r\nok\r\n"),
                (b"G1 X1\n", b"error:22\r\n"),
                (b"M400\n", b"error:23\r\n"),
                (b"G53 G1 X-200 F0.1\n", b"ok\r\n"),
                (b"?", b"<Run|"),
                (b"\x18", b"ALARM:3\r\n\r\nGrbl 1.1h"),
            ],
        ),
        (
            "marlin",
            [
                (b"N1 G90*17\n", b"ok\n"),
                (b"N2 G90*17\n", b"Resend: 2\nok\n"),
                (b"G1 X-50 F0.1\nM114\n", b"X:-50.00"),
                (b"M400\n", b"echo:busy: processing\n"),
            ],
        ),
    ],
)
def test_the_fakes_have_the_habits_of_real_firmware(tmp_path, kind, dialogue):
    with (
        simulate(tmp_path / "port", kind, speed=100) as rig,
        serial.Serial(rig.settings.port, timeout=10) as port,
    ):
        port.read_until(b"unlock]" if kind == "grbl" else b"Loaded")
        for sent, expected in dialogue:
            port.write(sent)
            assert port.read_until(expected).endswith(expected)
