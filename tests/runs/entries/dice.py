def act(view, rng):
    return rng.choice(view.legal_actions)
