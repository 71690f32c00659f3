// Draws the parts of a frame as elements, which table.css styles. Nothing here reads or changes the page.
// The arrays that these functions take are the named tuples of frames.py and beliefs.py.

const SHORT_NAME = 12; // The longest name that fits beside a score sheet's numbers.
const NARROW_SCREEN = 380; // In pixels. On a narrower screen no name fits.

// Makes an element, leaving out any child that is empty or false.
// Strings become text nodes, so nothing from a record is ever read as markup.
function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...children.filter(Boolean));
  return node;
}

function forScreenReaders(text) {
  return element("span", "unseen", text);
}

function drawName([source, name, isFalse]) {
  const node = element("span", "name", `${source} `);
  if (name) node.append(element("b", "", name));
  if (isFalse) {
    node.classList.add("false");
    node.append(forScreenReaders(" (false)"));
  }
  return node;
}

function drawCard([label, isFaceUp, note, names]) {
  const card = element("div", "card");
  if (!isFaceUp) {
    card.classList.add("down");
    card.append(forScreenReaders("face down: "));
  }
  card.append(element("b", "", label || "?"));
  if (note) card.append(element("small", "", note));

  const item = element("li", "", card);
  if (names.length > 0) item.append(element("div", "names", ...names.map(drawName)));
  return item;
}

function drawRow([title, cards]) {
  const list = element("ul", "cards", ...cards.map(drawCard));
  return element("div", "row", element("h3", "", title), list);
}

// `kind` is "middle" or "seat".
function drawArea([title, isActive, rows], kind) {
  const heading = element("h2", kind === "middle" ? "unseen" : "", title);
  const area = element("div", kind, heading, element("div", "rows", ...rows.map(drawRow)));
  if (isActive) {
    area.classList.add("active");
    heading.append(" ", element("span", "turn", "to move"));
  }
  return area;
}

// Returns the children for an element of the class "table". `gridAreas` comes from ringLayout in layout.js.
function drawTable(areas, gridAreas) {
  return areas.map((area, index) => {
    const node = drawArea(area, index === 0 ? "middle" : "seat");
    node.style.gridArea = gridAreas[index];
    return node;
  });
}

function drawTrailStop([player, said, believed, intent]) {
  const aside = element("span", "aside");
  if (believed) aside.append(drawName(believed));
  if (intent) aside.append(` (${intent})`);
  return element("li", "", `${player} `, drawName(said), " ", aside);
}

function drawTrail([trueName, stopsLeftOut, stops]) {
  const heading = element("h2", "", "This card's trail");
  if (trueName) heading.append(`: it is ${trueName}`);
  const list = element("ol", "", ...stops.map(drawTrailStop));
  list.start = stopsLeftOut + 1;
  return [heading, list];
}

// A row that does not start with a seat's name is a total.
function drawSheetRow([name, ...numbers], seats) {
  const cells = numbers.map((number) => element("td", "", number));
  return element("tr", seats.includes(name) ? "" : "total", element("th", "", name), ...cells);
}

function drawSheet([headings, ...rows], seats) {
  const headingCells = headings.map((text) => element(text ? "th" : "td", "", text));
  const head = element("thead", "", element("tr", "", ...headingCells));
  const body = element("tbody", "", ...rows.map((row) => drawSheetRow(row, seats)));
  const sheet = element("table", "sheet", head, body);
  const hasLongName = rows.some(([name]) => name.length > SHORT_NAME);
  if (hasLongName || window.innerWidth < NARROW_SCREEN) sheet.classList.add("stacked");
  return sheet;
}

function drawEnding({ ending, sheet, scoreNotes, seats }) {
  const parts = [element("h2", "", "Result")];
  for (const line of ending) parts.push(element("p", "", line));
  if (sheet.length > 0) parts.push(drawSheet(sheet, seats));
  for (const line of scoreNotes) parts.push(element("p", "aside", line));
  return parts;
}

// Draws the mover's reasoning and notepad.
function drawTexts(texts) {
  return texts.flatMap(([heading, text]) => [element("h2", "", heading), element("p", "", text)]);
}

// Returns an item for a list of the class "log".
function drawLogEntry({ lines, declared, marks }, step) {
  const entry = element("div", "", ...lines.map((line) => element("p", "", line)));
  if (declared) entry.append(element("p", "aside", declared));
  if (marks.length > 0) {
    const labels = marks.map(([symbol, meaning]) => `${symbol} ${meaning}`);
    entry.append(element("p", "marked", labels.join("  ")));
  }
  return element("li", "", element("span", "number", String(step)), entry);
}
