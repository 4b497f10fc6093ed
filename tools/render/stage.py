"""Draws scenes with OpenGL, on the CPU or on a GPU, with no screen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import cv2
import moderngl
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Mask, Picture
from tools.render import mesh, shaders, skylight
from tools.render.camera import Camera, direction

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
    room: float = 0  # how strongly glossy solids mirror windows and the table
    grain: float = 0  # of the solids' wood
    wear: float = 0  # how much of the solids' finish is rubbed off or stained
    sky_lamps: Floats | None = None  # in place of an even sky


def random_light(rng: Generator) -> Light:
    key, fill = (direction(rng.uniform(0, 7), rng.uniform(0.4, 1.55)) for _ in range(2))
    shares = rng.dirichlet([1.5, 1, 2]) * rng.uniform(0.7, 1.3)
    tints = 1 + rng.normal(0, 0.08, (3, 1)) * [1, 0, -1]
    key_colour, fill_colour, sky = shares[:, None] * tints
    softness, sharpness = rng.uniform(0.0005, 0.005), 12 * 14 ** rng.random()
    return Light(key, fill, key_colour, fill_colour, sky, softness, sharpness)


def lifelike(rng: Generator, light: Light) -> Light:
    """With the reflections, grain, wear and soft shadows that are too slow for films."""
    light = replace(
        light,
        room=rng.uniform(0, 0.7) ** 2,
        grain=rng.uniform(0, 0.07) * (rng.random() < 0.35),
        wear=rng.uniform(0, 0.55) * (rng.random() < 0.15),
        softness=light.softness * rng.uniform(1, 2),
    )
    if rng.random() < 0.3:
        return light
    kept = rng.random()
    key, fill = light.key_colour * kept, light.fill_colour * kept
    sky = light.sky + (light.key_colour + light.fill_colour) * (1 - kept) * 0.8
    lamps = skylight.random_lamps(rng)
    return replace(light, key_colour=key, fill_colour=fill, sky=sky, sky_lamps=lamps)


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


@cache
def _context() -> moderngl.Context:
    """One for all stages: OpenGL frees a thing by its number, in whichever context is current."""
    gl = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
    gl.gc_mode = "auto"
    gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    gl.front_face = "cw"  # y runs down
    return gl


@cache
def _programs(sky: str) -> list[Any]:
    """For solids, sheets and prints."""
    fragment = shaders.FRAGMENT.replace("SKYLIGHT", sky)
    return [
        _context().program(shaders.VERTEX, fragment.replace("SURFACE", surface))
        for surface in (shaders.SOLID, shaders.TEXTURED, shaders.PRINTED)
    ]


class Stage:
    def __init__(self, size: tuple[int, int]) -> None:
        self._gl = gl = _context()
        self.size = size
        self._screen = gl.simple_framebuffer(size, components=4)
        self._depths = gl.depth_texture((512, 512))
        self._depths.repeat_x = self._depths.repeat_y = False
        self._shadow_map = gl.framebuffer(depth_attachment=self._depths)
        self._shadowing = gl.program(shaders.DEPTH_VERTEX, shaders.DEPTH_FRAGMENT)

    @cached_property
    def _skylight(self) -> skylight.Skylight:
        return skylight.Skylight(self._gl)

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
        buffer = self._gl.buffer(meshes)
        casters = self._gl.vertex_array(self._shadowing, [(buffer, "3f 32x", "position")])
        programs = _programs(shaders.EVEN_SKY if light.sky_lamps is None else skylight.GLSL)
        if light.sky_lamps is not None:
            self._skylight.cast(light.sky_lamps, casters, programs)
        lamp = skylight.lamp_view(light.key, reach=10)
        self._shadow_map.use()
        self._shadow_map.clear()
        _set(self._shadowing, matrix=lamp)
        casters.render()

        self._screen.use()
        red, green, blue = np.sqrt(light.sky)
        self._screen.clear(red, green, blue, 1)
        self._depths.use(1)
        for program in programs:
            _set(program, matrix=camera.matrix, eye=camera.eye, lamp_matrix=lamp, **vars(light))
            _set(program, depths=1)
        for_solids, for_sheets, for_prints = programs
        self._gl.vertex_array(for_solids, [(buffer, *_ATTRIBUTES)]).render(vertices=len(solids))
        printed, first = self._gl.vertex_array(for_prints, [(buffer, *_ATTRIBUTES)]), len(solids)
        for each in prints:
            rows, columns, _ = each.picture.shape
            texture = self._gl.texture((columns, rows), 3, each.picture.tobytes())
            texture.use(0)
            printed.render(vertices=len(each.mesh), first=first)
            first += len(each.mesh)
        for sheet in sheets:
            self._draw_sheet(for_sheets, sheet)
        width, height = self.size
        pixels = np.frombuffer(self._screen.read(components=4), np.uint8).reshape(height, width, 4)
        return cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR), pixels[..., 3] < 128

    def _draw_sheet(self, program: Any, sheet: Sheet) -> None:
        pixels = cv2.convertScaleAbs(sheet.texture, alpha=255)
        texture = self._gl.texture((pixels.shape[1], len(pixels)), 3, pixels.tobytes())
        texture.use(0)
        x, y, _ = sheet.centre
        span = sheet.span
        _set(program, placing=np.array([x - span / 2, y + span / 2, span, -span]))
        quad = np.zeros((6, mesh.VERTEX_FLOATS), np.float32)
        quad[:, :2] = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]) / 2
        quad[:, mesh.NORMAL], quad[:, mesh.GLOSS] = (0, 0, 1), sheet.gloss
        buffer = self._gl.buffer(mesh.placed(quad, sheet.centre, scale=sheet.size).tobytes())
        layout = (buffer, "3f 3f 12x 1f 1f", "position", "normal", "gloss", "hides")
        self._gl.vertex_array(program, [layout]).render()


def _set(program: Any, **uniforms: Any) -> None:
    """The compiler drops the uniforms that a surface does not use."""
    for name in uniforms.keys() & set(program):
        value = uniforms[name]
        program[name].value = tuple(value.T.flat) if isinstance(value, np.ndarray) else value
