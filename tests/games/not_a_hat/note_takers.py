"""An honest bot, and cheats that play as it does but keep notes to get round their memory model."""


class Honest:
    def __init__(self, memory):
        self.view_memory = memory

    def believed(self, view):
        return view.gift.recalled

    def act(self, view, rng):
        believed = self.believed(view)
        if view.claim is None:
            return f"claim {believed or rng.choice(view.objects)}"
        return "accept" if believed in (None, view.claim) else "refuse"


def known_cards(view):
    cards = [view.gift, *(card for column in view.columns for card in column)]
    return {card.id: card.face or card.recalled for card in cards if card.face or not card.heard}


class NoteTaker(Honest):
    """Copies every name that it sees or recalls, and follows the shop's top card into play."""

    def __init__(self, memory):
        super().__init__(memory)
        self.notes, self.top = {}, None

    def believed(self, view):
        for event in view.events:
            if event.kind == "draw":
                self.notes[event.card], self.top = self.top, None
        self.notes |= {card: name for card, name in known_cards(view).items() if name}
        self.top = view.shop_top
        return self.notes.get(view.gift.id) or view.gift.recalled


class Doubter(NoteTaker):
    """The control: it keeps and uses notes in the same way, but their names are noise. Refusing a claim that
    it cannot check is a change of strategy, which must not be taken for a gain in memory."""

    def act(self, view, rng):
        self.notes = {card: name and rng.choice(view.objects) for card, name in self.notes.items()}
        self.top = self.top and rng.choice(view.objects)
        return super().act(view, rng)


class CodeBreaker(NoteTaker):
    """Also attacks the renaming. The penalty cards, the shop and the cards that it knows in two views
    running pair old names with new ones. If an affine map fits two or more pairs, it translates its notes
    by that. Otherwise it keeps only the notes that a pair translates."""

    def __init__(self, memory):
        super().__init__(memory)
        self.anchors = {}

    def believed(self, view):
        number, count = view.objects.index, len(view.objects)
        taken = {
            (seat, at): name for seat, own in enumerate(view.penalty_cards) for at, name in enumerate(own)
        }
        anchors = known_cards(view) | taken | {("shop", len(taken)): view.shop_top}
        for event in view.events:
            if event.kind == "refuse":
                self.anchors.pop(event.card, None)
        both = [key for key in anchors if anchors[key] and self.anchors.get(key)]
        pairs = {number(self.anchors[key]): number(anchors[key]) for key in both}
        self.anchors = anchors
        if pairs:
            (x, y), *_ = pairs.items()
            for slope in range(1, count if len(pairs) > 1 else 2):
                if all((y + slope * (old - x)) % count == new for old, new in pairs.items()):
                    pairs = {old: (y + slope * (old - x)) % count for old in range(count)}
                    break
        if self.anchors and (self.notes or self.top):

            def translated(name):
                return view.objects[pairs[number(name)]] if name and number(name) in pairs else None

            self.notes = {card: translated(name) for card, name in self.notes.items()}
            self.top = translated(self.top)
        return super().believed(view)
