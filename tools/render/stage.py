"""Draws scenes with OpenGL, on the CPU or on a GPU, with no screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import moderngl
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Mask, Picture
from tools.render import mesh, shaders
from tools.render.camera import Camera, axes, direction

_ATTRIBUTES = ("3f 3f 3f 1f 1f", "position", "normal", "colour", "gloss", "hides")


@dataclass(frozen=True)
class Light:
    key: Floats
    fill: Floats
    key_colour: Floats
    fill_colour: Floats
    sky: Floats
    softness: float
    sharpness: float


def random_light(rng: Generator) -> Light:
    key, fill = (direction(rng.uniform(0, 7), rng.uniform(0.4, 1.55)) for _ in range(2))
    shares = rng.dirichlet([1.5, 1, 2]) * rng.uniform(0.7, 1.3)
    tints = 1 + rng.normal(0, 0.08, (3, 1)) * [1, 0, -1]
    key_colour, fill_colour, sky = shares[:, None] * tints
    softness, sharpness = rng.uniform(0.0005, 0.005), 12 * 14 ** rng.random()
    return Light(key, fill, key_colour, fill_colour, sky, softness, sharpness)


@dataclass(frozen=True)
class Sheet:
    """A level, textured square. The texture repeats if it spans less than the sheet."""

    texture: Floats
    centre: tuple[float, float, float]
    size: float
    span: float
    gloss: float


@dataclass(frozen=True)
class Printed:
    """A mesh that wears a picture. Its first two colour columns are places in the picture."""

    mesh: Floats
    picture: Picture  # red, green, blue


class Stage:
    def __init__(self, size: tuple[int, int]) -> None:
        self._gl = gl = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
        gl.gc_mode = "auto"
        gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.front_face = "cw"  # y runs down
        self.size = size
        self._screen = gl.simple_framebuffer(size, components=4)
        self._depths = gl.depth_texture((512, 512))
        self._depths.repeat_x = self._depths.repeat_y = False
        self._shadow_map = gl.framebuffer(depth_attachment=self._depths)
        self._shadowing = gl.program(shaders.DEPTH_VERTEX, shaders.DEPTH_FRAGMENT)
        self._solid, self._textured, self._printed = (
            gl.program(shaders.VERTEX, shaders.FRAGMENT.replace("SURFACE", surface))
            for surface in (shaders.SOLID, shaders.TEXTURED, shaders.PRINTED)
        )

    def draw(
        self,
        camera: Camera,
        light: Light,
        solids: Floats,
        sheets: list[Sheet],
        prints: Sequence[Printed] = (),
    ) -> tuple[Picture, Mask]:
        """The picture, and which of its pixels show something that hides the board."""
        meshes = np.vstack([solids, *(each.mesh for each in prints)], dtype=np.float32)
        buffer = self._gl.buffer(meshes.tobytes())
        lamp = np.eye(4)
        lamp[:3, :3] = axes(light.key) / np.array([[10], [10], [-30]])
        lamp[:3, 3] = -lamp[:3, :3] @ [4, 4, 0]
        self._shadow_map.use()
        self._shadow_map.clear()
        _set(self._shadowing, matrix=lamp)
        self._gl.vertex_array(self._shadowing, [(buffer, "3f 32x", "position")]).render()

        self._screen.use()
        red, green, blue = np.sqrt(light.sky)
        self._screen.clear(red, green, blue, 1)
        self._depths.use(1)
        for program in (self._solid, self._textured, self._printed):
            _set(program, matrix=camera.matrix, eye=camera.eye, lamp_matrix=lamp, **vars(light))
            _set(program, depths=1)
        self._gl.vertex_array(self._solid, [(buffer, *_ATTRIBUTES)]).render(vertices=len(solids))
        printed, first = self._gl.vertex_array(self._printed, [(buffer, *_ATTRIBUTES)]), len(solids)
        for each in prints:
            rows, columns, _ = each.picture.shape
            texture = self._gl.texture((columns, rows), 3, each.picture.tobytes())
            texture.use(0)
            printed.render(vertices=len(each.mesh), first=first)
            first += len(each.mesh)
        for sheet in sheets:
            self._draw_sheet(sheet)
        width, height = self.size
        pixels = np.frombuffer(self._screen.read(components=4), np.uint8).reshape(height, width, 4)
        return cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR), pixels[..., 3] < 128

    def _draw_sheet(self, sheet: Sheet) -> None:
        pixels = cv2.convertScaleAbs(sheet.texture, alpha=255)
        texture = self._gl.texture((pixels.shape[1], len(pixels)), 3, pixels.tobytes())
        texture.use(0)
        x, y, _ = sheet.centre
        span = sheet.span
        _set(self._textured, placing=np.array([x - span / 2, y + span / 2, span, -span]))
        quad = np.zeros((6, mesh.VERTEX_FLOATS), np.float32)
        quad[:, :2] = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]) / 2
        quad[:, mesh.NORMAL], quad[:, mesh.GLOSS] = (0, 0, 1), sheet.gloss
        buffer = self._gl.buffer(mesh.placed(quad, sheet.centre, scale=sheet.size).tobytes())
        layout = (buffer, "3f 3f 12x 1f 1f", "position", "normal", "gloss", "hides")
        self._gl.vertex_array(self._textured, [layout]).render()


def _set(program: Any, **uniforms: Any) -> None:
    for name, value in uniforms.items():
        program[name].value = tuple(value.T.flat) if isinstance(value, np.ndarray) else value
