// `CardChoice`s: a card is picked on the table as it is drawn, and then a place or a button says what it does.

import { announce } from "./screen.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const KEYS = "The arrow keys go through the cards, Enter picks one, and Escape puts it back.";

// Finds the card at a `Place`, in what drawing.js drew.
function cardAt({ area, row, index }) {
  const drawnArea = document.querySelectorAll(".table .middle, .table .seat")[area];
  const rows = [...drawnArea.querySelectorAll(".row")];
  const drawnRow = rows.find((node) => node.querySelector("h3").textContent === row);
  return drawnRow.querySelectorAll(".card")[index];
}

// Makes a card on the table act as a button, until the signal fires.
function makePressable(card, label, onPress, signal) {
  function onKey(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) onPress(event);
  }

  function restore() {
    card.classList.remove("pressable");
    for (const name of ["role", "tabindex", "aria-label", "aria-pressed", "aria-describedby"]) {
      card.removeAttribute(name);
    }
  }

  card.classList.add("pressable");
  card.tabIndex = -1;
  card.setAttribute("role", "button");
  card.setAttribute("aria-label", label);
  card.addEventListener("click", onPress, { signal });
  card.addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", restore);
}

export function drawCardChoices(choices, turn) {
  const cards = choices.map((choice) => cardAt(choice.place));
  const buttons = element("div", "choices picked");
  const help = element("p", "hint keys", KEYS);
  help.id = "card-keys";
  let picked = null;
  let pickEnded = new AbortController();

  // Tab stops at one card only.
  function goTo(index) {
    for (const card of cards) card.tabIndex = -1;
    cards[index].tabIndex = 0;
    cards[index].focus();
  }

  function putBack() {
    pickEnded.abort();
    buttons.replaceChildren();
    cards[picked]?.setAttribute("aria-pressed", "false");
    picked = null;
  }

  function pick(index) {
    const wasPicked = picked === index;
    putBack();
    goTo(index);
    if (wasPicked) return;
    picked = index;
    pickEnded = new AbortController();
    cards[index].setAttribute("aria-pressed", "true");
    const signal = AbortSignal.any([pickEnded.signal, turn.signal]);
    const choice = choices[index];
    buttons.append(element("b", "", `${choice.label}:`));
    for (const action of choice.buttons) {
      const node = turn.button(action);
      buttons.append(node);
      if (!action.place) continue;
      node.classList.add("on-table");
      makePressable(cardAt(action.place), action.label, (event) => turn.send(action.move, event), signal);
    }
    const spoken = choice.buttons.map(({ label, key }) => (key ? `${label}, key ${key}.` : `${label}.`));
    announce(spoken.join(" "));
  }

  function onArrow(event, index) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    // Otherwise a key would play the picked card while another has the focus.
    putBack();
    goTo((index + STEPS[event.key] + cards.length) % cards.length);
  }

  function onEscape(event) {
    if (event.key !== "Escape" || picked === null) return;
    goTo(picked);
    putBack();
  }

  function focus() {
    goTo(0);
    cards.at(-1).scrollIntoView({ block: "nearest" });
    return true;
  }

  for (const [index, card] of cards.entries()) {
    makePressable(card, choices[index].label, () => pick(index), turn.signal);
    card.setAttribute("aria-pressed", "false");
    card.addEventListener("keydown", (event) => onArrow(event, index), { signal: turn.signal });
  }
  cards[0].setAttribute("aria-describedby", `prompt ${help.id}`);
  document.addEventListener("keydown", onEscape, { signal: turn.signal });
  return { node: element("div", "card-choice", buttons, help), focus };
}
