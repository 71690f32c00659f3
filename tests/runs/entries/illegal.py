def act(view, rng):
    return "no such move"
