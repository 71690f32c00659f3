"""Studies: a file that describes a tournament, or a grid of them."""
