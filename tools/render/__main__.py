"""Render labelled stills of any game, or a chess game as a video (with ffmpeg)."""

import argparse
import subprocess
from pathlib import Path

import chess
import numpy as np
from tqdm import tqdm

from tools.dataset import DATA, boardless_photos
from tools.render.camera import aimed
from tools.render.close_stills import render_close_stills
from tools.render.film import Studio
from tools.render.players import Players
from tools.render.script import Script
from tools.render.stage import Stage
from tools.render.stills import render_stills
from tools.render.table_stills import SCENES, photos_without, render_table_stills
from tools.render.town_stills import render_town_stills

# Castling, en passant and promotion in few moves.
DEMO = "e4 Nf6 e5 d5 exd6 e5 Nf3 Be7 dxc7 O-O cxd8=Q Rxd8 Bc4 Nc6 O-O"
FPS, SIZE = 20, (1280, 960)


def render_game(path: Path, moves: str, seed: int, elevation: float) -> None:
    rng, board = np.random.default_rng(seed), chess.Board()
    camera = aimed(SIZE, 0.06, np.radians(elevation), 17, fill=0.8)
    studio, players = Studio(rng, Stage(SIZE), camera), Players(Script(rng, board), board)
    for san in moves.split():
        players.play(board.parse_san(san))
        players.script.wait(rng.uniform(0.3, 0.6))
    players.script.wait(1)
    raw = f"-f rawvideo -pix_fmt bgr24 -s {SIZE[0]}x{SIZE[1]} -r {FPS} -i -"
    h264 = "-vf scale=640:480 -pix_fmt yuv420p -crf 25 -movflags +faststart"
    command = ["ffmpeg", "-v", "error", "-y", *raw.split(), *h264.split(), f"file:{path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for picture in tqdm(
            studio.film(players.script, FPS), total=int(players.script.t * FPS), disable=None
        ):
            encoder.stdin.write(picture.tobytes())
    raise SystemExit(encoder.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.render", description=__doc__)
    parser.add_argument("what", choices=["stills", "close", "game", "towns", *SCENES])
    parser.add_argument("output", type=Path, help="a folder for stills, a video file for a game")
    parser.add_argument("--seed", type=int, default=0, help="picks the set, board and light")
    parser.add_argument("--count", type=int, default=100, help="of stills")
    parser.add_argument("--moves", default=DEMO, help="of the game, in SAN")
    parser.add_argument("--elevation", type=float, default=58, help="of the game's camera")
    options = parser.parse_args()
    if options.what == "stills":
        render_stills(options.output, options.count, options.seed, boardless_photos(DATA / "train"))
    elif options.what == "close":
        photos = boardless_photos(DATA / "train")
        render_close_stills(options.output, options.count, options.seed, photos)
    elif options.what == "towns":
        photos = photos_without(options.what, DATA / "train")
        render_town_stills(options.output, options.count, options.seed, photos)
    elif options.what in SCENES:
        photos = photos_without(options.what, DATA / "train")
        render_table_stills(options.what, options.output, options.count, options.seed, photos)
    else:
        render_game(options.output, options.moves, options.seed, options.elevation)


main()
