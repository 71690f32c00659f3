// Works out where the seats go around the table. Nothing here reads or changes the page.

const SEAT_WIDTH = 140; // In pixels, with its gap.
const MIDDLE_AREA = 0; // The seats' areas follow it.

// The seats go clockwise, so that each has the next on its left: in two rows, or else in two columns.
function seatRows(seatCount, tableWidth) {
  const seats = [...Array(seatCount).keys()];
  const half = Math.ceil(seatCount / 2);
  if (half <= 2 || half * SEAT_WIDTH <= tableWidth) {
    return [seats.slice(0, half), seats.slice(half).reverse()];
  }
  const rows = [[0, 1]];
  for (let row = 1; row < half; row++) {
    const left = seatCount - row;
    const right = row + 1;
    rows.push(left === right ? [left] : [left, right]);
  }
  return rows;
}

// Returns the CSS grid-area of the middle, and then that of each seat.
function ringLayout(seatCount, tableWidth) {
  const rows = seatRows(seatCount, tableWidth).map((seats) => seats.map((seat) => seat + 1));
  rows.splice(Math.ceil(rows.length / 2), 0, [MIDDLE_AREA]);

  // Every row must be able to share the columns evenly.
  let columnCount = 1;
  for (const length of new Set(rows.map((row) => row.length))) columnCount *= length;

  const gridAreas = [];
  for (const [rowIndex, row] of rows.entries()) {
    const span = columnCount / row.length;
    for (const [position, area] of row.entries()) {
      gridAreas[area] = `${rowIndex + 1} / ${position * span + 1} / auto / span ${span}`;
    }
  }
  return gridAreas;
}
