"""`tablesight calibrate`: finds the board, remembers it, and says how to see it better."""

from argparse import Namespace
from pathlib import Path

from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.capture.sample import sample
from edge.capture.settings import is_live
from edge.cli.settings import settings
from edge.config import Config
from edge.doctor import tabletop, towns
from edge.errors import InputError, UsageError
from edge.events import GameName
from edge.games.chess.advice import advice, elevation
from edge.games.chess.annotate import annotated
from edge.games.chess.calibration import Calibration, corners_of, grid_in
from edge.games.chess.eye import no_board_hint
from edge.games.chess.photo import PhotoReader
from edge.games.tiny_towns import annotate
from edge.storage import DataDir, save, write_whole
from edge.vision.captions import captioned
from edge.vision.chequers import chequering
from edge.vision.finder import MIN_CHEQUERING, Finder
from edge.vision.grid import Grid


def main(options: Namespace) -> int:
    config = settings(options)
    folder = DataDir(config.folder)
    folder.claim()
    picture_file = folder.calibration.with_suffix(".jpg")
    frames = sample(config.source, config.camera)
    if (game := tabletop.game_at(config)) == "tiny-towns":
        return _show_towns(config, frames[-1].picture, picture_file)
    if game != "chess":
        return _show_tabletop(game, frames[-1].picture, picture_file)
    finder = Finder()
    looks = ((frame, finder.find_all(frame.picture)) for frame in frames)
    frame, boards = next((look for look in looks if look[1]), (frames[-1], []))
    write_whole(picture_file, jpeg(frame.picture))
    if config.corners:
        grid = grid_in(frame.picture, config.corners)
        if abs(chequering(grid, frame.picture)) < MIN_CHEQUERING:
            raise InputError(f"those corners hold no chess board; the view is in {picture_file}")
    elif boards:
        grid = _chosen(boards, options.board)
    else:
        hint = no_board_hint(frame.picture)
        raise InputError(f"no board found. {hint} The camera's view is in {picture_file}")

    photo = PhotoReader(config.corners).read_on(grid, frame.picture)
    others = tuple(corners_of(each, frame.size) for each in boards if not grid.overlaps(each))
    corners = corners_of(photo.grid, frame.size)
    save(Calibration(corners, others, is_named=bool(config.corners)), folder.calibration)
    write_whole(picture_file, jpeg(annotated(photo, photo.uncertain)))

    print(
        f"Board found: about {elevation(grid)} degrees above the table, "
        f"{grid.cell_pixels:.0f} pixels a square."
    )
    if others:
        print(f"{len(others) + 1} boards are in view. If this is the wrong one, use --board N.")
    in_a_row = [each.picture for each in frames] if is_live(config.source) else []
    for line in advice(grid, frame.picture, in_a_row) or ["The mounting and the light are good."]:
        print(line)
    print(f"Saved. Check the grid in {picture_file}")
    return 0


def _show_tabletop(game: GameName, picture: Picture, picture_file: Path) -> int:
    things = tabletop.reader_for(game).read(picture)
    captions = [(str(each), each.box, each.sure) for each in things]
    write_whole(picture_file, jpeg(captioned(picture, captions)))
    print(tabletop.verdict(game, picture, things)[1])
    print(f"A table of {game} needs no calibration. Check the view in {picture_file}")
    return 0


def _show_towns(config: Config, picture: Picture, picture_file: Path) -> int:
    reading = towns.reader_for(config)(picture)
    write_whole(picture_file, jpeg(annotate.annotated(picture, reading)))
    print(towns.verdict(picture, reading)[1])
    print(f"Towns are found wherever they lie, so nothing is saved but the view in {picture_file}")
    return 0


def _chosen(boards: list[Grid], number: int | None) -> Grid:
    if number is not None and not 0 < number <= len(boards):
        raise UsageError(f"there is no board {number}: {len(boards)} can be seen")
    return boards[(number or 1) - 1]
