// Small things that every part of the page uses. `element` comes from the viewer's drawing.js.

const HEARD_FOR = 2500; // In milliseconds: long enough for a screen reader to pick the text up.

export function byId(id) {
  return document.getElementById(id);
}

export function button(label, onClick, classes = "") {
  const node = element("button", classes, label);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

export function paragraphs(texts) {
  return texts.map((text) => element("p", "", text));
}

// Has a screen reader say the text once. It then leaves the page, so that it cannot be read back.
export function announce(text) {
  const sentence = element("p", "", text);
  byId("announcer").append(sentence);
  setTimeout(() => sentence.remove(), HEARD_FOR);
}

// Takes back at once all that `announce` has put on the page.
export function forgetAnnounced() {
  byId("announcer").replaceChildren();
}

// Moves the keyboard's focus to something that is not a control, such as a new screen's heading.
export function focusOn(node) {
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

// Adds a button to `parent` and focuses it. The promise is fulfilled when it is pressed.
export function pressed(parent, label) {
  return new Promise((resolve) => {
    const node = button(label, resolve, "primary");
    parent.append(node);
    node.focus({ preventScroll: true });
  });
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
