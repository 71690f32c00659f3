// Draws a person's recall by delay beside the bots': a bar chart, and the same figures as a table.
// The data is the `Recall` of recall.py.

const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 360;
const HEIGHT = 200;
const LEFT = 38;
const TOP = 8;
const BASELINE = 148;
const WIDEST_BAR = 20;
const THINNEST_BAR = 1; // A share of zero still shows that it was measured.

function shape(tag, attributes, text = "") {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

function heightOf(share) {
  return BASELINE - share * (BASELINE - TOP);
}

function drawGridLine(share) {
  const y = heightOf(share);
  return [
    shape("line", { class: "grid", x1: LEFT, x2: WIDTH, y1: y, y2: y }),
    shape("text", { x: LEFT - 5, y: y + 4, "text-anchor": "end" }, percent(share)),
  ];
}

// Series 0 is the person's, and the bots' follow.
function drawGroup(row, centre, groupWidth) {
  const shares = [row.right / row.cases, ...row.slots];
  const barWidth = Math.min(WIDEST_BAR, groupWidth / (shares.length + 1));
  const left = centre - (barWidth * shares.length) / 2;
  const bars = shares.map((share, series) => {
    const y = Math.min(heightOf(share), BASELINE - THINNEST_BAR);
    const x = left + series * barWidth;
    return shape("rect", { class: `series-${series}`, x, y, width: barWidth - 1, height: BASELINE - y });
  });
  const x = left + (barWidth - 1) / 2;
  const cases = row.cases === 1 ? "1 case" : `${row.cases} cases`;
  return [
    ...bars,
    shape("line", { class: "interval", x1: x, x2: x, y1: heightOf(row.low), y2: heightOf(row.high) }),
    shape("text", { class: "delay", x: centre, y: BASELINE + 15 }, row.delay),
    shape("text", { x: centre, y: BASELINE + 29 }, cases),
  ];
}

function drawBars(rows) {
  const chart = shape("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "A bar chart of recall by delay. The table after it has the same figures.",
    "text-anchor": "middle",
  });
  chart.append(...[0, 0.5, 1].flatMap(drawGridLine));
  const groupWidth = (WIDTH - LEFT) / rows.length;
  for (const [index, row] of rows.entries()) {
    chart.append(...drawGroup(row, LEFT + (index + 0.5) * groupWidth, groupWidth));
  }
  chart.append(shape("text", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 4 }, "Delay, in your decisions"));
  return chart;
}

export function drawRecallChart({ columns, rows }) {
  const keys = ["You, with the range", ...columns].map((name, series) =>
    element("span", "", element("i", `series-${series}`), name),
  );
  const legend = element("div", "legend", ...keys);
  legend.setAttribute("aria-hidden", "true");
  return element("div", "recall-chart", legend, drawBars(rows));
}

// Returns rows of text, the first of which is the header.
export function recallFigures({ columns, rows, total }) {
  const figures = [...rows, total].map((row) => [
    row.delay,
    `${row.right} of ${row.cases}`,
    `${Math.round(100 * row.low)}–${percent(row.high)}`,
    ...row.slots.map(percent),
  ]);
  return [["Delay", "You", "Range", ...columns], ...figures];
}
