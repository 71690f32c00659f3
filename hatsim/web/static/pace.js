// Keeps the game's time. It stands still while the person cannot see the table.

import { byId, sleep } from "./screen.js";

const TICK = 50; // In milliseconds.
const BY_KEY = "key";

const pauseButton = byId("pause");

function isPaused() {
  return pauseButton.getAttribute("aria-pressed") === "true";
}

export function setPaused(paused) {
  pauseButton.setAttribute("aria-pressed", String(paused));
}

pauseButton.addEventListener("click", () => setPaused(!isPaused()));

function canSeeTable() {
  return !document.hidden && !byId("menu").open;
}

// Waits until the table has been in sight for so long.
export async function watchFor(milliseconds) {
  let left = milliseconds;
  while (left > 0) {
    const tick = Math.min(left, TICK);
    await sleep(tick);
    if (canSeeTable()) left -= tick;
  }
}

// Waits until the next beat may be asked for. A pause holds the game here, between two beats, so that
// it gives no longer look at a card.
export async function untilWatching() {
  while (isPaused() || !canSeeTable()) await sleep(TICK);
}

// Whether the person has chosen to ask for each beat. Only a game that they may leave offers the choice.
export function waitsForKey(game) {
  return game.may_leave && byId("pace").value === BY_KEY;
}

// Returns the milliseconds for which a beat stays.
export function beatLength(game) {
  const factor = game.may_leave && !waitsForKey(game) ? Number(byId("pace").value) : 1;
  return game.pace * 1000 * factor;
}
