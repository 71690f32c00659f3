"""The deck's objects. Observations and actions depend on this order; a smaller deck uses a prefix."""

_NAMES = """
duck hourglass football clock hat acorn anchor apple backpack balloon banana banjo basket bell bicycle book
boot bottle bowl broom brush bucket button cactus cake camera candle carrot chair cheese cherry comb compass
cookie crayon crown cup dice doll drum envelope feather flag flute fork glove globe guitar hammer harp
helmet jigsaw kettle key kite ladder lamp lantern leaf lemon magnet map mirror mitten mushroom needle
notebook onion paddle padlock pear pencil piano pillow pineapple pizza plate pretzel pumpkin radio ribbon
ring robot rocket rope ruler saddle sandwich scarf scissors shovel skateboard sled snowman sock sponge spoon
suitcase teapot telescope tent toaster trumpet umbrella urn vase violin wagon whistle zipper
"""
OBJECTS = tuple(_NAMES.split())
