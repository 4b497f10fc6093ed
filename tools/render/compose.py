"""Joins stills, rendered or real, into video with a drawn hand. Much quicker than filming."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.capture.source import Frame
from edge.vision.grid import project
from tools.render.camera import aimed
from tools.render.film import GRIP_HEIGHT, Studio, arm_turn
from tools.render.hands import random_arm
from tools.render.mesh import placed
from tools.render.script import Change, Script, Spell, centre_of
from tools.render.stage import Stage, random_light

FPS = 30


@dataclass(frozen=True)
class Stills:
    picture_after: Callable[[Change], Picture]  # asked for each change, in order
    pixel_of: Callable[[Floats], Floats]  # of a point on the table, or above it


def rendered_stills(studio: Studio) -> Stills:
    def picture_after(change: Change) -> Picture:
        studio.arrange(change)
        return studio.still()

    return Stills(picture_after, lambda point: studio.camera.fractions(point) * studio.camera.size)


def real_stills(pictures: dict[str, Picture], homography: Floats) -> Stills:
    """`pictures` are by placement, and the homography is that of an oriented grid."""
    return Stills(
        lambda change: pictures[change.after.board_fen()],
        lambda point: project(homography, np.array([point[0], 8 - point[1]])),
    )


class DrawnArm:
    """An arm seen from above, to be pasted at any place and angle with its shadow."""

    def __init__(self, rng: Generator, stage: Stage) -> None:
        camera = aimed(stage.size, -np.pi / 2, np.radians(89.9), 80, fill=0.62)
        tip = np.array([-3.5, 4, 0])
        arm = placed(random_arm(rng, robots=0), tip)
        picture, covered = stage.draw(camera, random_light(rng), arm, [])
        self._sprite = cv2.GaussianBlur(np.dstack([picture, covered * np.uint8(255)]), (3, 3), 0)
        self._tip, beyond = (
            camera.fractions(np.array([tip, tip + np.array([1, 0, 0])])) * stage.size
        )
        self._pixels = beyond[0] - self._tip[0]
        self._shadow = rng.normal(0, 0.5, 2)

    def paste(
        self, picture: Picture, tip: Floats, towards: Floats, pixels: float, light: float
    ) -> None:
        """`pixels` is the size of a square, and `light` the brightness of the scene."""
        cos, sin = (towards - tip) / np.linalg.norm(towards - tip) * pixels / self._pixels
        turn = np.array([[cos, -sin], [sin, cos]])
        reach = (
            np.array([(x, y) for x in (-1.5, 18) for y in (-2.8, 2.8)]) * self._pixels @ turn.T
            + tip
        )
        left, top = reach.min(axis=0).clip(0).astype(int)
        right, bottom = np.minimum(reach.max(axis=0), picture.shape[1::-1]).astype(int)
        if right - left < 8 or bottom - top < 8:
            return
        area, size = picture[top:bottom, left:right], (right - left, bottom - top)
        matrix = np.column_stack([turn, tip - (left, top) - turn @ self._tip])
        arm = cv2.warpAffine(self._sprite, matrix, size, flags=cv2.INTER_NEAREST)
        cover = cv2.extractChannel(arm, 3)
        cast = np.column_stack([np.eye(2), self._shadow * pixels]) / 8
        shade = cv2.blur(cv2.warpAffine(cover, cast, (size[0] // 8, size[1] // 8)), (3, 3))
        lit = cv2.resize(cv2.cvtColor(255 - shade // 4, cv2.COLOR_GRAY2BGR), size)
        cv2.multiply(area, lit, area, 1 / 255)
        cv2.copyTo(
            cv2.convertScaleAbs(cv2.cvtColor(arm, cv2.COLOR_BGRA2BGR), alpha=light),
            (cover > 127).astype(np.uint8),
            area,
        )


def compose(rng: Generator, stage: Stage, script: Script, stills: Stills) -> Iterator[Frame]:
    arms = {side: DrawnArm(rng, stage) for side in script.hands}
    square = np.array(
        [stills.pixel_of(np.array([x, y, 0])) for x, y in ((0, 0), (8, 0), (8, 8), (0, 8))]
    )
    pixels = cv2.contourArea(square.astype(np.float32)) ** 0.5 / 8 * 1.1
    noises: list[Picture] = []
    last_state, clean = None, None
    for t, scene in _scenes(script, stills):
        if not noises:
            light, spread = min(scene.mean() / 110, 1.1), rng.uniform(1, 3)
            noises = [rng.normal(8, spread, scene.shape).clip(0).astype(np.uint8) for _ in range(7)]
        tips = {side: tip for side, hand in script.hands.items() if (tip := hand.at(t)) is not None}
        state = (
            id(scene),
            [tip.tolist() for tip in tips.values()],
            [s.progress(t) for s in script.spells],
        )
        if state != last_state or clean is None:
            clean, last_state = scene.copy(), state
            for side, tip in tips.items():
                grip, turn = tip + np.array([0, 0, GRIP_HEIGHT / 2]), arm_turn(side, tip)
                towards = stills.pixel_of(grip + np.array([np.cos(turn), np.sin(turn), 0]))
                arms[side].paste(clean, stills.pixel_of(grip), towards, pixels, light)
            clean = _under_spells(clean, script.spells, t, pixels)
        yield Frame(t, cv2.add(clean, noises[rng.integers(len(noises))]))


def _scenes(script: Script, stills: Stills) -> Iterator[tuple[float, Picture]]:
    """The table without hands, at each frame's time."""
    scene, frame = stills.picture_after(script.changes[0]), 0
    for change in script.changes[1:]:
        after = stills.picture_after(change)
        for until, picture in (
            (change.lifted_t, scene),
            (change.t, _lifted(change, scene, after, stills)),
        ):
            while frame / FPS < until:
                yield frame / FPS, picture
                frame += 1
        scene = after
    while frame / FPS < script.t:
        yield frame / FPS, scene
        frame += 1


def _lifted(change: Change, before: Picture, after: Picture, stills: Stills) -> Picture:
    """The half of the picture that is nearer the origin has already changed."""
    if change.origin is None or change.target is None:
        return before
    origin, target = (stills.pixel_of(centre_of(at)) for at in (change.origin, change.target))
    rows, columns = np.ogrid[: before.shape[0], : before.shape[1]]
    (x, y), (dx, dy) = (origin + target) / 2, origin - target
    return cv2.copyTo(after, ((columns - x) * dx > (y - rows) * dy).astype(np.uint8), before.copy())


def _under_spells(picture: Picture, spells: list[Spell], t: float, pixels: float) -> Picture:
    height, width = picture.shape[:2]
    gain, shift = 1.0, np.zeros(3)
    for spell in spells:
        progress = spell.progress(t)
        if spell.kind == "lamp":
            gain *= spell.amount[0] ** progress
        elif spell.kind == "nudge":
            shift += spell.amount * progress
        elif spell.kind == "shadow" and 0 < progress < 1:
            across = np.linspace(0, 1, 32) - (progress * 1.8 - 0.4)
            lit = 1 - spell.amount[0] * np.exp(-((across / 0.16) ** 4))
            shade = np.repeat((lit * 255).astype(np.uint8), 3).reshape(1, 32, 3)
            picture = cv2.multiply(picture, cv2.resize(shade, (width, height)), scale=1 / 255)
        elif spell.kind == "blocked" and 0 < progress < 1:
            edge = min(progress, 1 - progress) * 5 * width
            cv2.circle(picture, (-width // 4, height // 2), int(edge * 1.3), (70, 55, 50), -1)
    if shift.any():
        matrix: Floats = cv2.getRotationMatrix2D((width / 2, height / 2), shift[2], 1)
        matrix[:, 2] += shift[:2] * pixels
        picture = cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return picture if gain == 1 else cv2.convertScaleAbs(picture, alpha=gain)
