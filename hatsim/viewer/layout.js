// Where the seats go, and the room that keeps the page still when the view changes.

const SEAT_WIDTH = 140; // pixels, with its gap

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

// The seats go clockwise, so that each has the next on its left: in two rows, or else in two columns.
function seatRows(count, width) {
  const half = Math.ceil(count / 2);
  if (half <= 2 || half * SEAT_WIDTH <= width) return [range(0, half), range(half, count).reverse()];
  const lower = range(1, half).map((row) => [...new Set([count - row, row + 1])]);
  return [[0, 1], ...lower];
}

// The grid areas of the middle and of each seat.
function ringOf(count, width) {
  const rows = seatRows(count, width).map((row) => row.map((seat) => seat + 1));
  rows.splice(Math.ceil(rows.length / 2), 0, [0]);
  const columns = [...new Set(rows.map((row) => row.length))].reduce((product, length) => product * length, 1);
  const areas = [];
  rows.forEach((places, row) => {
    const span = columns / places.length;
    places.forEach((place, at) => (areas[place] = `${row + 1} / ${at * span + 1} / auto / span ${span}`));
  });
  return areas;
}

// Draws each view in turn, and gives the note, the trail and each row of the table the most room that any needs.
function keepRoom(views, draw) {
  const { style } = document.documentElement;
  const [note, trail, table] = ["note", "trail", "table"].map((id) => document.getElementById(id));
  const scrolled = scrollY;
  for (const name of ["--note", "--trail", "--rows"]) style.removeProperty(name);
  const sizes = views.map((view) => {
    draw(view);
    const rows = getComputedStyle(table).gridTemplateRows.split(" ").map(parseFloat);
    return [note.getBoundingClientRect().height, trail.getBoundingClientRect().height, ...rows];
  });
  const [ofNote, ofTrail, ...rows] = sizes[0].map((_, at) => `${Math.ceil(Math.max(...sizes.map((of) => of[at])))}px`);
  style.setProperty("--note", ofNote);
  style.setProperty("--trail", ofTrail);
  style.setProperty("--rows", rows.map((height) => `minmax(${height}, auto)`).join(" "));
  if (scrollY !== scrolled) scrollTo(scrollX, scrolled); // the page was shorter for a moment
}
