// Draws the controls for one decision, from a `Panel` of hatsim/engine/controls.py, and sends the move.

import { drawCardChoices } from "./card_choice.js";
import { drawPicker } from "./picker.js";
import { announce, button, focusOn, paragraphs } from "./screen.js";
import { drawTextBox } from "./text_box.js";

const ADVICE_KEY = "h";

// One decision's link to the table. The parts of the controls make their buttons and send moves through it.
class Turn {
  #table;
  #ended = new AbortController();
  #isSending = false;
  problem = element("p", "problem");

  constructor(table) {
    this.#table = table;
    this.signal = AbortSignal.any([this.#ended.signal, table.signal]);
    this.problem.setAttribute("role", "alert");
  }

  // `event` is the click that sends the move, if there is one.
  async send(move, event) {
    // The second click of a double click may land on the next decision's controls.
    const isSecondClick = event?.detail > 1;
    if (this.#isSending || isSecondClick) return;
    this.#isSending = true;
    this.problem.textContent = "";
    try {
      await this.#table.play(move);
      this.#ended.abort();
    } catch (error) {
      this.problem.textContent = error.message;
      this.#isSending = false;
    }
  }

  // Draws a `Button`.
  button({ label, move, key }) {
    return keyedButton(label, key, (event) => this.send(move, event));
  }
}

function keyedButton(label, key, onClick) {
  const node = button(label, onClick);
  if (key) {
    const shown = element("kbd", "", key.toUpperCase());
    shown.setAttribute("aria-hidden", "true");
    node.append(shown);
    node.setAttribute("aria-keyshortcuts", key);
  }
  return node;
}

function pressByKey(event, root) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
  // A key that is held down must not play the next decision too.
  if (event.repeat) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  const key = event.key.toLowerCase();
  const isTyping = event.target.matches("input[type=text], textarea");
  if (isTyping && /[\p{L}\p{N}]/u.test(key)) return;
  for (const node of root.querySelectorAll("[aria-keyshortcuts]")) {
    if (node.getAttribute("aria-keyshortcuts").toLowerCase() === key) {
      event.preventDefault();
      node.click();
      return;
    }
  }
}

// Names a move as the controls do.
function labelOf(move, controls) {
  for (const card of controls.cards) {
    const found = card.buttons.find((choice) => choice.move === move);
    if (found) return `${card.label}: ${found.label}`;
  }
  return controls.buttons.find((choice) => choice.move === move)?.label ?? move;
}

function drawAdvice(controls, table, turn) {
  const list = element("ol", "advice");
  list.setAttribute("aria-label", "Advice, the best move first");
  let isAsked = false;

  async function show() {
    if (isAsked) return;
    isAsked = true;
    list.replaceChildren(element("li", "hint", "Thinking…"));
    try {
      const advice = await table.advice();
      if (turn.signal.aborted) return;
      list.replaceChildren(...advice.map(drawItem));
      announce(advice.map(({ move, reason }) => `${labelOf(move, controls)} ${reason}.`).join(" "));
    } catch (error) {
      list.replaceChildren();
      turn.problem.textContent = error.message;
      isAsked = false;
    }
  }

  function drawItem({ move, reason }) {
    const play = turn.button({ label: labelOf(move, controls), move });
    return element("li", "", play, element("span", "hint", reason));
  }

  return { ask: keyedButton("Advice", ADVICE_KEY, show), list };
}

// `table.play(move)` sends a move, and is rejected with the reason if the move is refused. `table.signal`
// fires when the turn ends. `table.advice()`, where it is offered, fetches a list of `Advice`.
export function showControls(panel, controls, table) {
  const turn = new Turn(table);
  const prompt = element("h2", "prompt", controls.prompt);
  prompt.id = "prompt";

  // Each part has its `node`, and a `focus()` that says whether it took the keyboard's focus.
  const parts = [];
  if (controls.cards.length > 0) parts.push(drawCardChoices(controls.cards, turn));
  if (controls.picker) parts.push(drawPicker(controls.picker, turn));
  if (controls.text_box) parts.push(drawTextBox(controls.text_box, turn));

  const buttons = element("div", "choices", ...controls.buttons.map((choice) => turn.button(choice)));
  const root = element("div", "controls", prompt, ...parts.map((part) => part.node), turn.problem, buttons);
  root.setAttribute("role", "group");
  root.setAttribute("aria-labelledby", prompt.id);
  if (table.advice) {
    const advice = drawAdvice(controls, table, turn);
    buttons.append(advice.ask);
    root.append(advice.list);
  }
  panel.replaceChildren(root);
  document.addEventListener("keydown", (event) => pressByKey(event, root), { signal: turn.signal });

  // No button starts with the focus, so that a stray Enter plays nothing.
  if (!parts.some((part) => part.focus())) focusOn(prompt);
}

function drawGauge({ label, value, most }) {
  const meter = element("meter");
  meter.max = most;
  meter.value = value;
  return element("label", "gauge", label, meter);
}

// Draws a `Standing`: the running score, or the clock.
export function showStanding(panel, { sheet, totals, notes, gauge }) {
  const root = element("div", "standing");
  if (gauge) root.append(drawGauge(gauge));
  if (sheet.length > 0) {
    const seats = sheet.map(([name]) => name).filter((name) => !totals.includes(name));
    const scores = drawSheet(sheet, seats);
    scores.createCaption().textContent = "Running score";
    root.append(scores);
  }
  root.append(...paragraphs(notes));
  panel.replaceChildren(root);
}
