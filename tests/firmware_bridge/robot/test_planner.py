import json
import math
import random
import subprocess
import sys
from dataclasses import replace

import chess
import pytest

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Geometry, Point
from firmware_bridge.robot.graveyard import SLOTS, Graveyard
from firmware_bridge.robot.motions import dry_run
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.settings import ArmSettings, RobotSettings
from firmware_bridge.robot.steps import Ask
from tools.robot.games import BUILDS, act_out, play_games
from tools.robot.rig import settings_for, teach
from tools.robot.table import Table

GEOMETRY = Geometry.untaught(55)
GRIPPER, MAGNET = RobotSettings(), RobotSettings(effector="magnet")
FENCED = {"x_limits": (-5, 390), "y_limits": (-5, 390)}
QUEEN = chess.Piece.from_symbol("Q")
PROMOTION = "1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1"
CAPTURE = "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1"


def plan(fen, uci, graveyard=None, settings=GRIPPER, chess960=False):
    board, move = chess.Board(fen, chess960=chess960), chess.Move.from_uci(uci)
    return Planner(settings, GEOMETRY).move(board, move, graveyard or Graveyard.empty())


def brief(steps):
    return [str(s) if isinstance(s, Ask) else f"{s.piece} {s.origin} {s.target}" for s in steps]


@pytest.mark.parametrize("name", BUILDS)
def test_random_games_end_in_the_true_position_without_a_collision(name):
    tally = play_games(BUILDS[name], range(4))
    assert not tally.failures
    assert all(tally.counts[kind] for kind in ("captures", "castling", "take-backs", "resets"))


@pytest.mark.parametrize(
    ("name", "lie", "problem"),
    [
        ("magnet, tournament bases", {"base_diameter": 20}, " hit "),
        ("magnet, small bases", {"drag": 0}, "off centre"),
        ("gripper, small bases", {"king_height": 30, "grip_heights": {}}, "hit|gripped"),
    ],
)
def test_the_simulated_table_notices_bad_plans(name, lie, problem):
    tally = play_games(BUILDS[name], range(2), replace(settings_for(BUILDS[name]), **lie))
    assert any(word in failure for word in problem.split("|") for failure in tally.failures)


@pytest.mark.parametrize(
    ("fen", "uci", "expected"),
    [
        (CAPTURE, "e4d5", ["p d5 L13", "P e4 d5"]),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", ["p d5 L13", "P e5 d6"]),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", ["K e1 g1", "R h1 f1"]),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1h1", ["K e1 g1", "R h1 f1"]),
        (PROMOTION, "a7b8q", ["r b8 L16", "P a7 L15", "Q R1 b8"]),
    ],
)
def test_special_moves(fen, uci, expected):
    assert brief(plan(fen, uci, Graveyard.empty().confirm("R1", QUEEN))) == expected


def test_a_chess960_rook_waits_while_the_king_takes_its_square():
    steps = plan("4k3/8/8/8/8/8/8/5KR1 w G - 0 1", "f1g1", chess960=True)
    assert brief(steps) == ["R g1 g2", "K f1 g1", "R g2 f1"]


def test_a_person_is_asked_for_a_missing_piece():
    assert str(plan(PROMOTION, "a7a8n")[-1]) == (
        "Please put a white knight on a8: the robot has no such piece within reach."
    )


@pytest.mark.parametrize("graveyard", [Graveyard(), Graveyard(dict.fromkeys(SLOTS, QUEEN))])
def test_unknown_and_full_slots_are_not_filled(graveyard):
    ask, carry = brief(plan(CAPTURE, "e4d5", graveyard))
    assert ask.startswith("Please take the black pawn off d5: ")
    assert carry == "P e4 d5"


def test_wide_blockers_go_aside_and_back_and_narrow_ones_stay():
    aside, knight, back = plan(chess.STARTING_FEN, "g1f3", settings=replace(MAGNET, **FENCED))
    assert (knight.origin, knight.target) == ("g1", "f3")
    assert back.path == aside.path[::-1]
    assert [step.interim for step in (aside, knight, back)] == [True, True, False]
    narrow = replace(MAGNET, base_diameter=20, **FENCED)
    assert brief(plan(chess.STARTING_FEN, "g1f3", settings=narrow)) == ["N g1 f3"]


@pytest.mark.parametrize("number", range(0, 960, 80))
def test_a_magnet_with_no_room_beside_the_board_still_reorders_full_ranks(number):
    planner = Planner(replace(MAGNET, **FENCED), GEOMETRY)
    steps = planner.arrange(chess.Board.from_chess960_pos(number), chess.Board(), Graveyard())
    assert steps and not any(isinstance(step, Ask) for step in steps)
    assert all(0 <= value <= 385 for step in steps for point in step.path for value in point)


def test_a_magnet_keeps_clear_of_unknown_slots():
    walled_in = Graveyard({"L12": None})
    assert isinstance(plan(CAPTURE, "e4d5", walled_in, MAGNET)[0], Ask)
    assert plan(CAPTURE, "e4d5", walled_in.confirm("L4", QUEEN), MAGNET)[1].target == "L12"


@pytest.mark.parametrize("seed", range(12))
def test_any_placement_is_reached_among_unknown_slots_that_hold_pieces(seed):
    rng, gap, build = random.Random(seed), seed % 2, BUILDS["magnet, tournament bases"]
    men = list(chess.Board().piece_map().values())
    start, goal = chess.BaseBoard.empty(), chess.BaseBoard.empty()
    for board in (start, goal):
        squares = rng.sample(range(rng.randint(32, 64)), 30)
        board.set_piece_map(dict(zip(squares, rng.sample(men, 30), strict=True)))
    table, settings = Table(build, start, seed), replace(settings_for(build), graveyard_gap=gap)
    planner, known = Planner(settings, teach(table)), {}
    for slot, point in planner.slots.items():
        if rng.random() < 0.7:
            known[slot] = rng.choice([None, rng.choice(men)])
        table.put(*map(round, table.locate(point)), known.get(slot, QUEEN))
    for step in planner.arrange(start, goal, Graveyard(known)):
        assert isinstance(step, Ask) or {step.origin, step.target} & set(SLOTS) <= set(known)
        act_out(table, settings, step)
    assert table.placement() == goal
    assert not table.problems


def test_only_slots_within_the_limits_exist():
    assert len(Planner(GRIPPER, GEOMETRY).slots) == 32
    slots = Planner(replace(GRIPPER, x_limits=(-120, 400)), GEOMETRY).slots
    assert set(slots) == {f"L{number}" for number in range(1, 9)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (replace(GRIPPER, x_limits=(0, 380)), "Square h1 is outside"),
        (replace(GRIPPER, reach=500), "outside the limits"),
        (replace(GRIPPER, z_limits=(0, 120)), "needs Z150.0; correct z_limits"),
        (replace(GRIPPER, park=(0, 0, 100)), "set park at least"),
        (replace(MAGNET, base_diameter=50), "can touch their neighbours"),
    ],
)
def test_a_board_that_does_not_suit_the_machine_is_refused(settings, message):
    with pytest.raises(RobotError, match=message):
        Planner(settings, GEOMETRY)


def test_an_illegal_move_is_refused():
    with pytest.raises(RobotError, match="not legal"):
        plan(chess.STARTING_FEN, "e2e5")


def test_a_dry_run_needs_no_port():
    settings = replace(GRIPPER, grip_commands=("M8",), park=(0, 0, 160))
    lines = list(dry_run(settings, plan(chess.STARTING_FEN, "e2e4")))
    assert lines[:4] == [
        "Carry the white pawn from e2 to e4",
        "  move to X220.00 Y55.00 Z160.00 at 1500 mm/min",
        "  move to X220.00 Y55.00 Z25.00 at 500 mm/min",
        "  grip: M8",
    ]
    assert "  release: no command is set" in lines
    assert lines[-1] == "  move to X0.00 Y0.00 Z160.00 at 1500 mm/min"


def test_three_corners_give_a_tilted_board_that_survives_json():
    geometry = Geometry.from_corners({"a1": (0, 0, 0), "h1": (0, 350, 7), "a8": (350, 0, 0)})
    assert math.dist(geometry.point(7, 7), Point(350, 350, 7)) < 1e-9
    assert Geometry.from_corners(json.loads(json.dumps(geometry.to_data()))) == geometry


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ({"h8": (350, 380, 0)}, "lopsided"),
        ({"h8": (0, 350, 0), "a8": (350, 350, 0)}, "lopsided"),
        ({"h8": (350, 350, 30)}, "in height"),
        ({"h8": (350, 0, 0)}, "15 to 150"),
        ({"h8": (math.nan, 0, 0)}, "15 to 150"),
        ({"h8": (1, 2)}, "not x, y and z"),
        ({}, "Too few"),
    ],
)
def test_bad_teaching_is_refused(corners, message):
    with pytest.raises(RobotError, match=message):
        Geometry.from_corners({"a1": (0, 0, 0), "h1": (350, 0, 0)} | corners)


def test_the_graveyard_survives_json_and_refuses_damage():
    graveyard = Graveyard({"L1": QUEEN, "L2": None})
    assert Graveyard.from_data(json.loads(json.dumps(graveyard.to_data()))) == graveyard
    assert len(graveyard.unknown) == 30
    for damaged in ([], {"L17": ""}, {"L1": "X"}, {"L1": []}):
        with pytest.raises(RobotError, match="damaged"):
            Graveyard.from_data(damaged)


@pytest.mark.parametrize(
    ("kind", "key", "value"),
    [
        (RobotSettings, "carry_feed", 0),
        (RobotSettings, "timeout", math.nan),
        (RobotSettings, "x_limits", (5, -5)),
        (RobotSettings, "grip_commands", ("M8\nG0 X0",)),
        (RobotSettings, "wait_command", "G4 P1~"),
        (RobotSettings, "grip_heights", {"horse": 20}),
        (RobotSettings, "park", (math.inf, 0, 0)),
        (ArmSettings, "move_command", "G0 X{x} Y{y} Z{z} A{a}"),
    ],
)
def test_a_bad_setting_is_named(kind, key, value):
    with pytest.raises(ValueError, match=f"^{key}"):
        kind(**{key: value})


def test_every_missing_key_is_named():
    missing = "port, x_limits, y_limits, z_limits, grip_commands, release_commands, park"
    with pytest.raises(RobotError, match=f"set {missing} in"):
        RobotSettings(driver="grbl").require("play")


def test_the_settings_import_nothing_heavy():
    code = "import sys, firmware_bridge.robot.settings; sys.exit('chess' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
