class First:
    def __init__(self, place=0):
        self.place = place

    def act(self, view, rng):
        return view.legal_actions[self.place]
