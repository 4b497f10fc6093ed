"""Imports point one way, also those inside functions."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [  # lowest first; a new module of `edge` needs a place here
    "events errors arrays native shapes storage",
    "vision capture",
    "games commands config identity state",
    "pipeline inbox log journal numbering archive keepsakes questions service",
    "daemon links match robot lichess public hub web doctor",
    "cli __main__",
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


def imports_in(package):
    for path in (ROOT / package).rglob("*.py"):
        own = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                home = [node.module] if isinstance(node, ast.ImportFrom) else []
                yield from ((own, ".".join([*home, each.name]).split(".")) for each in node.names)


def test_no_layer_imports_a_higher_one():
    """The config gathers every part's settings, and `values` checks values for all of them."""
    pairs = [
        (own, other)
        for own, other in imports_in("edge")
        if other[0] == "edge" and "values" not in (own[1], other[1])
        if not (own[1] == "config" and "settings" in other)
    ]
    assert len(pairs) > 1000
    assert not [(own, other) for own, other in pairs if HEIGHT[own[1]] < HEIGHT[other[1]]]


def test_the_product_keeps_its_packages_apart():
    bridge, edge = ({other[0] for _, other in imports_in(at)} for at in ("firmware_bridge", "edge"))
    assert "serial" in bridge and not bridge & {"edge", "cv2"}
    assert not (bridge | edge) & {"tools", "tests"}
