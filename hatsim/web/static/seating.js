// Works out where the seats go when the person sits at the bottom. Nothing here reads or changes the page.

const COLUMNS = 6; // One, two or three areas can share them evenly.
const MOST_AT_THE_TOP = 3;
const SIDE = 2; // The columns that a seat at the side takes.

function gridArea(row, column, width, height = 1) {
  return `${row} / ${column} / span ${height} / span ${width}`;
}

// Returns the CSS grid-area of the middle, and then that of each seat. The seats go clockwise from the
// person's: up the left side, along the top and down the right side. So each has the next on its left.
export function seating(seatCount, ownSeat) {
  const sideRows = Math.max(0, Math.ceil((seatCount - 1 - MOST_AT_THE_TOP) / 2));
  const atTheTop = seatCount - 1 - 2 * sideRows;
  const lastSideRow = 1 + sideRows;

  let middle = gridArea(2, 1, COLUMNS);
  let own = gridArea(3, 1, COLUMNS);
  if (sideRows === 1) {
    middle = gridArea(2, SIDE + 1, SIDE);
  } else if (sideRows > 1) {
    middle = gridArea(2, SIDE + 1, SIDE, sideRows - 1);
    own = gridArea(lastSideRow, SIDE + 1, SIDE);
  }

  const clockwise = [own];
  for (let row = lastSideRow; row > 1; row--) clockwise.push(gridArea(row, 1, SIDE));
  const width = COLUMNS / atTheTop;
  for (let place = 0; place < atTheTop; place++) clockwise.push(gridArea(1, place * width + 1, width));
  for (let row = 2; row <= lastSideRow; row++) clockwise.push(gridArea(row, COLUMNS - SIDE + 1, SIDE));

  const gridAreas = [middle];
  for (let seat = 0; seat < seatCount; seat++) {
    gridAreas.push(clockwise[(seat - ownSeat + seatCount) % seatCount]);
  }
  return gridAreas;
}
