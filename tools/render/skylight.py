"""A sky of many lamps, each with a shadow of its own, so that hollows and corners are dark."""

from typing import Any

import moderngl
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render.camera import axes, direction

ACROSS, DOWN, TILE = 4, 3, 768  # the lamps' shadow maps, side by side
LAMPS = ACROSS * DOWN
REACH = 6  # squares from the middle of the board

GLSL = f"""
uniform sampler2DShadow sky_depths;
uniform vec4 lamps[{LAMPS}];
uniform mat4 lamp_views[{LAMPS}];
vec2 skylight(vec3 at, vec3 n, vec3 v, float sharpness) {{
    vec2 total = vec2(0.16 - 0.12 * n.z, 0) * 1.5;  // what the table throws back
    for (int i = 0; i < {LAMPS}; i++) {{
        vec3 s = (lamp_views[i] * vec4(at + n * 0.03, 1)).xyz * 0.5 + 0.5;
        vec2 tile = (clamp(s.xy, 0.002, 0.998) + vec2(i % {ACROSS}, i / {ACROSS}));
        float lit = texture(sky_depths, vec3(tile / vec2({ACROSS}, {DOWN}), s.z - 0.0002));
        lit = max(lit, step(0.5, max(abs(s.x - 0.5), abs(s.y - 0.5))));
        float glint = pow(max(dot(n, normalize(lamps[i].xyz + v)), 0), sharpness * 2);
        total += lamps[i].w * lit * vec2(max(dot(n, lamps[i].xyz), 0), glint);
    }}
    return total;
}}
"""


def random_lamps(rng: Generator) -> Floats:
    """Rows of a direction and a strength: from an even sky to a few bulbs or one window."""
    turns = (np.arange(LAMPS) + rng.random(LAMPS)) * 2 * np.pi / LAMPS
    heights = np.arcsin(rng.permutation(np.linspace(0.25, 0.99, LAMPS)))
    rays = np.array([direction(*each) for each in zip(turns, heights, strict=True)])
    window = direction(rng.uniform(0, 7), rng.uniform(0.4, 1.5)) * 3 * rng.random() ** 2
    rays = (rays + window) / np.linalg.norm(rays + window, axis=1, keepdims=True)
    strengths = rng.dirichlet(np.full(LAMPS, 0.2 * 100 ** rng.random()))
    return np.column_stack([rays, strengths / (strengths @ rays[:, 2] + 0.1)])


def lamp_view(ray: Floats, reach: float) -> Floats:
    view = np.eye(4)
    view[:3, :3] = axes(ray) / np.array([[reach], [reach], [-30]])
    view[:3, 3] = -view[:3, :3] @ [4, 4, 0]
    return view


class Skylight:
    def __init__(self, gl: moderngl.Context) -> None:
        self._depths = gl.depth_texture((ACROSS * TILE, DOWN * TILE))
        self._maps = gl.framebuffer(depth_attachment=self._depths)

    def cast(self, lamps: Floats, casters: Any, programs: list[Any]) -> None:
        """Draws the shadows of a vertex array, and lights the programs with them."""
        views = np.array([lamp_view(lamp[:3], REACH).T for lamp in lamps], np.float32)
        self._maps.use()
        self._maps.clear()
        for index, view in enumerate(views):
            self._maps.viewport = (index % ACROSS * TILE, index // ACROSS * TILE, TILE, TILE)
            casters.program["matrix"].write(view.tobytes())
            casters.render()
        self._depths.use(2)
        for program in programs:
            program["sky_depths"].value = 2
            program["lamps"].write(lamps.astype(np.float32).tobytes())
            program["lamp_views"].write(views.tobytes())
