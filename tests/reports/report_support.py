"""Awkward text, and a reader of HTML."""

from html.parser import HTMLParser

# Each label, and how it is shown on one line.
LABELS = {
    text: text
    for text in (
        "</script><img src=x>&amp;",
        "=1+1",
        "+cmd",
        "-2",
        "@SUM(A1)",
        r"$\frac{$ 5% #1",
        "_under_ *a* `b`",
        "a|b\\|c\\",
        "[x](y) ~~z~~ ^\"'",
        "机器人 Жук",
    )
} | {"two\nlines\x1b": r"two\nlines\x1b"}


class Element:
    def __init__(self, tag, attributes=()):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    @property
    def text(self):
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def all(self, *tags):
        found = []
        for child in self.children:
            if isinstance(child, Element):
                found += [child] * (not tags or child.tag in tags) + child.all(*tags)
        return found

    def by_id(self, name):
        return next((element for element in self.all() if element.attributes.get("id") == name), None)

    @property
    def rows(self):
        return [[cell.text for cell in row.all("th", "td")] for row in self.all("tr")]


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("")]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, attrs)
        self.open[-1].children.append(element)
        if tag not in ("meta", "link", "img"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    reader = _Reader()
    reader.feed(html)
    (root,) = reader.open
    return root


def page_in(folder):
    return parse((folder / "report.html").read_text(encoding="utf-8"))
