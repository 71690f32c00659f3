// A `TextBox`: a move in free text, with phrases that can be picked from a list.

import { TOUCH_SCREEN, textField } from "./picker.js";
import { announce, button } from "./screen.js";

const MOST_CHARACTERS = 900; // With its verb, the text must fit in a record's move.

// A phrase is found by its meaning too.
function drawPhrases({ phrases, phrases_label, needs_phrases }, onPick) {
  const search = textField();
  const buttons = phrases.map(drawPhrase);
  const list = element("div", "phrases", ...buttons);
  const field = element("label", "field", "Find", search);
  const details = element("details", "", element("summary", "", phrases_label), field, list);
  details.open = needs_phrases;

  function drawPhrase(phrase) {
    const node = button(phrase.label, () => onPick(phrase));
    if (phrase.meaning) node.append(" ", element("small", "", phrase.meaning));
    node.tabIndex = -1; // The arrow keys reach it, so that Tab need not pass through the whole list.
    return node;
  }

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const node of buttons) node.hidden = !node.textContent.toLowerCase().includes(wanted);
  }

  // Enter takes a phrase whose own name fits before one whose meaning does.
  function bestMatch() {
    const wanted = search.value.trim().toLowerCase();
    const shown = phrases.filter((_, index) => !buttons[index].hidden);
    const named = shown.filter((phrase) => phrase.label.toLowerCase().startsWith(wanted));
    return named[0] ?? shown[0];
  }

  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const stops = [search, ...buttons.filter((node) => !node.hidden)];
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === search && search.value.trim()) {
      event.preventDefault();
      const phrase = bestMatch();
      if (!phrase) return;
      onPick(phrase);
      search.value = "";
      filter();
    }
  }

  search.placeholder = "Enter adds it; ↓ browses";
  search.addEventListener("input", filter);
  details.addEventListener("keydown", onKey);
  return details;
}

export function drawTextBox(box, turn) {
  const input = textField();
  input.maxLength = MOST_CHARACTERS;
  input.enterKeyHint = "send";
  const submit = element("button", "primary", "Send");
  const entry = element("div", "entry", element("label", "field", box.label, input), submit);
  const node = element("form", "text-box", entry);

  function add(phrase) {
    input.value = `${input.value.trim()} ${phrase.text} `.trimStart();
    announce(`Added ${phrase.label}.`);
  }

  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (text) turn.send(`${box.verb} ${text}`);
    else turn.problem.textContent = `${box.label} is still empty.`;
  }

  function focus() {
    if (box.needs_phrases && TOUCH_SCREEN.matches) return false;
    const first = box.needs_phrases ? node.querySelector("details input") : input;
    first.focus({ preventScroll: true });
    return true;
  }

  if (box.phrases.length > 0) node.append(drawPhrases(box, add));
  node.addEventListener("submit", send);
  node.addEventListener("input", () => turn.problem.replaceChildren());
  return { node, focus };
}
