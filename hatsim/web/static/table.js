// Draws the table with the viewer's drawing.js, and shows its cards move and turn over.

import { byId } from "./screen.js";
import { seating } from "./seating.js";

const table = byId("table");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

// Plays an animation, unless the person has asked for less motion.
function animate(node, keyframes, duration) {
  if (!reducedMotion.matches) node.animate(keyframes, { duration, easing: "ease-in-out" });
}

function cardWithKey(key) {
  return table.querySelector(`.card[data-key="${key}"]`);
}

// Returns null for a card that the person cannot read.
function labelOf(card) {
  const label = card.querySelector("b").textContent;
  return label === "?" ? null : label;
}

// A card is recognised by its face if that can be read, and else by its key. The best clue comes first.
function cluesTo(card) {
  const clues = [];
  if (labelOf(card)) clues.push(`face ${labelOf(card)}`);
  if (card.dataset.key) clues.push(`key ${card.dataset.key}`);
  return clues;
}

// Maps each clue to where its card is. A clue that fits several cards maps to null.
function cardPositions() {
  const positions = new Map();
  for (const card of table.querySelectorAll(".card")) {
    const position = card.getBoundingClientRect();
    for (const clue of cluesTo(card)) positions.set(clue, positions.has(clue) ? null : position);
  }
  return positions;
}

// Moves each card from where it was `before` to where it is now drawn.
function glide(before, duration) {
  const after = cardPositions();
  for (const card of table.querySelectorAll(".card")) {
    const clue = cluesTo(card).find((candidate) => before.get(candidate) && after.get(candidate));
    if (!clue) continue;
    const across = before.get(clue).left - after.get(clue).left;
    const down = before.get(clue).top - after.get(clue).top;
    if (across === 0 && down === 0) continue;
    const start = { transform: `translate(${across}px, ${down}px)`, zIndex: 3 };
    animate(card, [start, { transform: "none", zIndex: 3 }], duration);
  }
}

// Gives the tracked cards their keys, and lays a card that is being passed in front of its seat.
function placeTracked(tracked) {
  const areas = table.children;
  for (const [area, rowNumber, place, key] of tracked) {
    const row = areas[area].querySelectorAll(".row")[rowNumber];
    row.querySelectorAll(".card")[place].dataset.key = key;
  }
  for (const [, , , key, beside] of tracked) {
    if (beside === null) continue;
    const row = cardWithKey(key).closest(".row");
    row.classList.add("held");
    areas[beside + 1].append(row);
  }
}

// The person's own cards are hidden from the others only, so they are drawn with their faces.
function markHand(ownArea) {
  for (const card of ownArea.querySelectorAll(".card.down:not([data-key])")) {
    if (labelOf(card)) card.classList.add("known");
  }
}

// Puts the card with this key face up, and keeps its back to turn it down again.
function turnUp(key, label) {
  const back = cardWithKey(key);
  if (!back) return null;
  const face = drawCard([label, true, "", []]).firstChild;
  face.dataset.key = key;
  face.classList.add("shown");
  back.replaceWith(face);
  return { face, back };
}

function flip(card, duration) {
  animate(card, [{ scale: "0 1" }, { scale: "1 1" }], duration);
}

// Draws a `TableNow`. Cards take `duration` milliseconds to move. If the beat's `event` shows a card, it is
// drawn face up, and the function that is returned turns it face down. Otherwise that function does nothing.
export function showTable({ areas, tracked }, ownSeat, event = {}, duration = 0) {
  const before = cardPositions();
  const seatCount = areas.length - 1;
  table.replaceChildren(...drawTable(areas, seating(seatCount, ownSeat)));
  table.children[ownSeat + 1].classList.add("own");
  table.classList.toggle("passing", tracked.length > 0);
  placeTracked(tracked);
  markHand(table.children[ownSeat + 1]);

  const shown = event.shown ? turnUp(event.card, event.shown) : null;
  glide(before, duration);
  if (shown && !before.has(`face ${event.shown}`)) flip(shown.face, duration);

  return () => {
    if (!shown) return;
    shown.face.replaceWith(shown.back);
    flip(shown.back, duration);
  };
}

// Puts a speech bubble at a seat, and returns it.
export function showBubble(seat, text) {
  const bubble = element("div", "bubble", text);
  bubble.setAttribute("aria-hidden", "true");
  table.children[seat + 1].append(bubble);
  return bubble;
}

export function clearTable() {
  table.replaceChildren();
}
