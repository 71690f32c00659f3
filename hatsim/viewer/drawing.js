// The parts of a frame as elements. The arrays are the named tuples of frames.py and beliefs.py.

const SHORT_NAME = 12; // the longest that fits beside a score sheet's numbers
const NARROW = 380; // pixels; on a narrower screen none does

// Strings become text nodes, so nothing from a record is ever read as markup.
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

function drawName([source, name, isFalse]) {
  const verdict = isFalse && element("span", "unseen", " (false)");
  return element("span", isFalse ? "name false" : "name", `${source} `, name && element("b", "", name), verdict);
}

function drawCard([label, faceUp, note, names]) {
  const face = element(
    "div",
    faceUp ? "card" : "card down",
    !faceUp && element("span", "unseen", "face down: "),
    element("b", "", label || "?"),
    note && element("small", "", note),
  );
  return element("li", "", face, names.length && element("div", "names", ...names.map(drawName)));
}

function drawPlace([title, isActive, rows], kind) {
  const drawn = rows.map(([name, cards]) =>
    element("div", "row", element("h3", "", name), element("ul", "cards", ...cards.map(drawCard))),
  );
  const heading = element("h2", kind === "middle" ? "unseen" : "", title);
  if (isActive) heading.append(" ", element("span", "turn", "to move"));
  return element("div", isActive ? `${kind} active` : kind, heading, element("div", "rows", ...drawn));
}

function drawTable([middle, ...seats], ring) {
  const drawn = [drawPlace(middle, "middle"), ...seats.map((seat) => drawPlace(seat, "seat"))];
  drawn.forEach((place, at) => (place.style.gridArea = ring[at]));
  return drawn;
}

function drawTrail([truth, earlier, stops]) {
  const items = stops.map(([who, said, believed, intent]) => {
    const aside = element("span", "aside", believed && drawName(believed), intent && ` (${intent})`);
    return element("li", "", `${who} `, drawName(said), " ", aside);
  });
  const list = element("ol", "", ...items);
  list.start = earlier + 1;
  return [element("h2", "", "This card's trail", truth && `: it is ${truth}`), list];
}

function drawSheet([header, ...rows], seats) {
  const head = element("tr", "", ...header.map((text) => element(text ? "th" : "td", "", text)));
  const body = rows.map((row) =>
    element("tr", seats.includes(row[0]) ? "" : "total", ...row.map((text, at) => element(at ? "td" : "th", "", text))),
  );
  const kind = innerWidth < NARROW || rows.some(([name]) => name.length > SHORT_NAME) ? "stacked" : "";
  return element("table", kind, element("thead", "", head), element("tbody", "", ...body));
}

function drawEnding({ ending, sheet, scoreNotes, seats }) {
  return [
    element("h2", "", "Result"),
    ...ending.map((line) => element("p", "", line)),
    ...(sheet.length ? [drawSheet(sheet, seats)] : []),
    ...scoreNotes.map((line) => element("p", "aside", line)),
  ];
}

function drawTexts(texts) {
  return texts.flatMap(([heading, text]) => [element("h2", "", heading), element("p", "", text)]);
}

function drawEntry({ lines, declared, marks }, step) {
  const told = element(
    "div",
    "",
    ...lines.map((line) => element("p", "", line)),
    declared && element("p", "aside", declared),
    marks.length && element("p", "marked", marks.map((mark) => mark.join(" ")).join("  ")),
  );
  return element("li", "", element("span", "number", String(step)), told);
}

function drawLane([symbol, meaning], steps, last) {
  const drawn = steps.map((step) => {
    const mark = element("span", "mark", symbol);
    mark.title = `Move ${step}: ${meaning}`;
    mark.dataset.step = step;
    mark.style.left = `${(100 * step) / Math.max(last, 1)}%`;
    return mark;
  });
  return element("div", "lane", ...drawn);
}

