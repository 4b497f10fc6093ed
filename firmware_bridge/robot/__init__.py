"""Plans how to move chess pieces, and drives the machine that moves them."""
