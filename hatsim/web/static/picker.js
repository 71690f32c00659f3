// A `Picker`: one name out of many, by typing its first letters or by two taps.
// It knows only the list and what is typed. It keeps no history, which would help a player's memory.

import { button } from "./screen.js";

// Here an on-screen keyboard would hide the table, so the picker starts with a button for each first letter.
export const TOUCH_SCREEN = matchMedia("(pointer: coarse)");

// Returns the names that hold the typed text: itself, then those that start with it, then the rest.
function matching(names, typed) {
  const wanted = typed.trim().toLowerCase();
  const equal = [];
  const starting = [];
  const holding = [];
  for (const name of names) {
    const lowered = name.toLowerCase();
    if (lowered === wanted) equal.push(name);
    else if (lowered.startsWith(wanted)) starting.push(name);
    else if (lowered.includes(wanted)) holding.push(name);
  }
  return [...equal, ...starting, ...holding];
}

// Makes a text field for which the browser offers nothing that was typed before.
export function textField() {
  const input = element("input");
  input.type = "text";
  input.autocomplete = "off";
  input.spellcheck = false;
  input.setAttribute("autocapitalize", "none");
  input.setAttribute("autocorrect", "off");
  return input;
}

function drawManners({ manners, manner_label }) {
  const group = element("div", "manners");
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-label", manner_label);
  for (const manner of manners) {
    const radio = element("input");
    radio.type = "radio";
    radio.name = "manner";
    radio.value = manner;
    radio.checked = manner === manners[0];
    group.append(element("label", "", radio, manner));
  }
  return group;
}

function drawInitials(names, onPick) {
  const initials = new Set(names.map((name) => name[0].toUpperCase()));
  const buttons = [...initials].map((initial) => button(initial, () => onPick(initial)));
  const group = element("div", "initials", ...buttons);
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", "First letter");
  return group;
}

function keysInWords({ manners }) {
  const keys = "Type the first letters, then Enter. The arrow keys choose among the matches.";
  return manners.length > 1 ? `${keys} Shift+Enter says it as ${manners[1]}.` : keys;
}

export function drawPicker(picker, turn) {
  const list = element("ul", "options");
  list.id = "options";
  list.tabIndex = -1;
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", picker.label);
  const help = element("p", "hint keys", keysInWords(picker));
  help.id = "picker-keys";
  const input = textField();
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-describedby", help.id);
  const manners = picker.manners.length > 0 ? drawManners(picker) : null;
  const initials = drawInitials(picker.names, pickInitial);
  const back = button("Other letter", backToInitials, "back");
  const top = element("div", "entry", element("label", "field", picker.label, input), manners);
  const node = element("div", "picker", top, initials, list, back, help);
  let shown = [];
  let current = -1;

  function send(name, event) {
    let manner = manners?.querySelector(":checked").value;
    if (event.shiftKey && picker.manners.length > 1) manner = picker.manners[1];
    turn.send([picker.verb, name, manner].filter(Boolean).join(" "), event);
  }

  function drawOption(name, index) {
    const option = element("li", "", name);
    option.id = `option-${index}`;
    option.setAttribute("role", "option");
    option.addEventListener("click", (event) => send(name, event));
    return option;
  }

  function highlight(index) {
    list.children[current]?.removeAttribute("aria-selected");
    input.removeAttribute("aria-activedescendant");
    current = index;
    const option = list.children[index];
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    option.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", option.id);
  }

  function show(names) {
    const isBlank = input.value.trim() === "";
    shown = names;
    list.replaceChildren(...names.map(drawOption));
    node.classList.toggle("blank", isBlank);
    input.setAttribute("aria-expanded", String(names.length > 0));
    turn.problem.textContent = names.length > 0 ? "" : `Nothing in the list matches "${input.value}".`;
    // With nothing typed, nothing is proposed.
    highlight(isBlank ? -1 : 0);
  }

  function filter() {
    show(matching(picker.names, input.value));
  }

  function pickInitial(initial) {
    input.value = initial.toLowerCase();
    show(picker.names.filter((name) => name[0].toUpperCase() === initial));
    list.focus({ preventScroll: true });
  }

  function backToInitials() {
    input.value = "";
    filter();
    initials.firstChild.focus();
  }

  function onKey(event) {
    if (event.target.matches("button") || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && !event.repeat && current in shown) {
      send(shown[current], event);
    } else if (event.key === "Escape") {
      input.value = "";
      filter();
    } else if (step && event.target.type !== "radio") {
      event.preventDefault();
      highlight(Math.max(0, Math.min(current + step, shown.length - 1)));
    }
  }

  function focus() {
    if (TOUCH_SCREEN.matches) return false;
    input.focus({ preventScroll: true });
    return true;
  }

  input.addEventListener("input", filter);
  node.addEventListener("keydown", onKey);
  node.classList.toggle("touch", TOUCH_SCREEN.matches);
  filter();
  return { node, focus };
}
