"""What can stand on a square of a town. A building shows only its colour, not its card."""

EMPTY, MONUMENT = "empty", "monument"
COLOURS = ("blue", "red", "grey", "orange", "green", "yellow", "black")
CUBES = ("wood", "wheat", "brick", "glass", "stone")
PIECES = (EMPTY, *COLOURS, MONUMENT, *CUBES)  # in the order of the reader's outputs

SIDE = 4  # squares
