// The replay's state and its controls. page.py joins the other scripts and this one, which comes last.

const TRUTH = 0; // The number of a seat's view is 1 more than the seat's.
const LOG_LENGTH = 200;
const ADDRESS_DELAY = 500; // In milliseconds. Browsers refuse an address that changes with every frame.

const replays = readReplays(byId("data").textContent);

let replay = replays[0];
let view = TRUTH;
let frames = []; // The current view's frame for each step.
let step = 0;
let playTimer = null;
let shownAddress = "";
let focusCameByPointer = false;

function byId(id) {
  return document.getElementById(id);
}

// Returns a whole number from 0 to `highest`, whatever the address or a control gave.
function clamp(value, highest) {
  const number = Math.trunc(value) || 0;
  return Math.max(0, Math.min(highest, number));
}

// Replaces the children of an element, and hides it if there are none.
function fill(id, children) {
  byId(id).hidden = children.length === 0;
  byId(id).replaceChildren(...children);
}

// Choosing what to show

function openReplay(index) {
  replay = replays[index];
  byId("game").value = index;
  byId("title").textContent = replay.title;
  byId("timeline").max = replay.lastStep;
  byId("view-options").replaceChildren(...["Truth", ...replay.seats].map(drawViewOption));
  selectView(view <= replay.seats.length ? view : TRUTH);
  goTo(0);
}

function drawViewOption(name, number) {
  const radio = element("input");
  radio.type = "radio";
  radio.name = "view";
  radio.value = number;
  return element("label", "", radio, name);
}

function selectView(number) {
  view = number;
  frames = replay.steps.map((framesByView) => readFrame(framesByView[view]));
  const options = byId("view-options");
  const option = options.children[view];
  option.control.checked = true;
  // On a phone the options are one row that scrolls.
  options.scrollLeft = option.offsetLeft - (options.clientWidth - option.offsetWidth) / 2;
}

function changeView(number) {
  keepRoom();
  selectView(number);
  showFrame();
}

function showStep(wantedStep) {
  step = clamp(wantedStep, replay.lastStep);
  releaseRoom();
  showFrame();
}

// Holds the parts of the page at their present heights, so that a smaller view moves nothing.
// Only a view that was on the screen is measured: room kept for an unseen one would give away its secrets.
function keepRoom() {
  const tableRows = [];
  for (const area of byId("table").children) {
    tableRows[area.style.gridRowStart - 1] = `minmax(${heightOf(area)}, auto)`;
  }
  const style = document.documentElement.style;
  style.setProperty("--table-rows", tableRows.join(" "));
  style.setProperty("--note-height", heightOf(byId("note")));
  style.setProperty("--trail-height", heightOf(byId("trail")));
}

function heightOf(node) {
  return `${node.getBoundingClientRect().height}px`;
}

function releaseRoom() {
  document.documentElement.removeAttribute("style");
}

// Showing a frame

function showFrame() {
  const frame = frames[step];
  byId("caption").textContent = frame.caption;
  byId("note").textContent = view === TRUTH ? replay.note : ""; // A note may give anything away.
  fill("ending", step === replay.lastStep ? drawEnding(replay) : []);
  fill("trail", frame.trail ? drawTrail(frame.trail) : []);
  fill("texts", drawTexts(frame.texts));
  showPosition();
  showTable();
  showLog();
  showMarks();
  byId("spoken").textContent = playTimer ? "" : [...frame.lines, frame.caption].join(" ");
}

function showPosition() {
  const position = `Move ${step} of ${replay.lastStep}`;
  const meanings = frames[step].marks.map(([, meaning]) => meaning);
  byId("position").textContent = position;
  byId("timeline").value = step;
  byId("timeline").setAttribute("aria-valuetext", [position, ...meanings].join(", "));
  for (const id of ["first", "back-mark", "back"]) {
    byId(id).setAttribute("aria-disabled", step === 0);
  }
  for (const id of ["next", "next-mark", "last"]) {
    byId(id).setAttribute("aria-disabled", step === replay.lastStep);
  }
}

function showTable() {
  const table = byId("table");
  const gridAreas = ringLayout(replay.seats.length, table.clientWidth);
  table.replaceChildren(...drawTable(frames[step].areas, gridAreas));
}

function showLog() {
  const entries = [];
  const cutNotice = [];
  for (let earlier = step; earlier >= 0; earlier--) {
    const frame = frames[earlier];
    if (frame.lines.length === 0 && !frame.declared) continue;
    if (entries.length === LOG_LENGTH) {
      cutNotice.push(`The log shows the latest ${LOG_LENGTH} entries. Go back to move ${earlier} for earlier ones.`);
      break;
    }
    entries.push(drawLogEntry(frame, earlier));
  }
  byId("log").replaceChildren(...entries);
  byId("log").scrollTop = 0;
  fill("log-cut", cutNotice);
}

// A seat does not know what is to come, so its marks appear as they happen.
function showMarks() {
  const knownFrames = view === TRUTH ? frames : frames.slice(0, step + 1);
  const lanes = lanesOf(knownFrames);
  byId("lanes").replaceChildren(...lanes.map((lane) => drawLane(lane, step, replay.lastStep)));
  byId("legend").replaceChildren(...lanes.map(drawLegendItem));
}

// Moving through the game

function goTo(wantedStep) {
  pause();
  showStep(wantedStep);
}

function goToEnd() {
  goTo(replay.lastStep);
  byId("ending").firstChild.scrollIntoView({ block: "nearest" });
}

function goToNextStep() {
  if (step + 1 < replay.lastStep) goTo(step + 1);
  else goToEnd();
}

// `direction` is 1 or -1. With no mark left that way, it goes to the end or the start.
function goToMark(direction) {
  let candidate = step + direction;
  while (frames[candidate] && frames[candidate].marks.length === 0) candidate += direction;
  goTo(candidate);
}

function pause() {
  clearTimeout(playTimer);
  playTimer = null;
  byId("play").textContent = "Play";
}

function play() {
  byId("play").textContent = "Pause";
  playTimer = setTimeout(playNextStep, Number(byId("speed").value));
}

function playNextStep() {
  if (step + 1 >= replay.lastStep) {
    goToEnd();
    return;
  }
  showStep(step + 1);
  play();
}

function playOrPause() {
  if (playTimer) {
    goTo(step);
    return;
  }
  if (step === replay.lastStep) showStep(0);
  play();
}

// The buttons and the keys

const buttonActions = {
  first: () => goTo(0),
  "back-mark": () => goToMark(-1),
  back: () => goTo(step - 1),
  play: playOrPause,
  next: goToNextStep,
  "next-mark": () => goToMark(1),
  last: goToEnd,
};

function actionForKey({ key, shiftKey }) {
  switch (key) {
    case "ArrowLeft":
      return buttonActions[shiftKey ? "back-mark" : "back"];
    case "ArrowRight":
      return buttonActions[shiftKey ? "next-mark" : "next"];
    case "Home":
      return buttonActions.first;
    case "End":
      return buttonActions.last;
    case " ":
      return buttonActions.play;
    case "v":
    case "V":
      return () => changeView((view + 1) % (replay.seats.length + 1));
    default:
      return null;
  }
}

function controlUsesKey(control, key) {
  if (control.matches("select")) return true;
  if (key === " ") return control.matches("button");
  return key.startsWith("Arrow") && control.matches("[type=radio]");
}

function onKey(event) {
  if (event.key === "Tab") focusCameByPointer = false;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // A control that was reached by keyboard keeps its usual keys. One that was clicked does not.
  if (!focusCameByPointer && controlUsesKey(event.target, event.key)) return;
  const action = actionForKey(event);
  if (!action) return;
  event.preventDefault();
  if (focusCameByPointer) event.target.blur(); // Otherwise some browsers work the control all the same.
  action();
}

function onLaneClick(event) {
  if (event.target.matches(".mark")) goTo(event.target.dataset.step);
}

// The address, such as #record=2&move=14&seat=0

function openAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  openReplay(clamp(fields.get("record") - 1, replays.length - 1));
  const seat = clamp(fields.get("seat"), replay.seats.length - 1);
  selectView(fields.has("seat") ? seat + 1 : TRUTH);
  showStep(fields.get("move"));
  shownAddress = currentAddress();
}

function currentAddress() {
  const fields = new URLSearchParams();
  if (replays.length > 1) fields.set("record", replays.indexOf(replay) + 1);
  fields.set("move", step);
  if (view !== TRUTH) fields.set("seat", view - 1);
  return `#${fields}`;
}

// The address is replaced, not pushed, so that Back leaves the page.
function updateAddress() {
  if (shownAddress === currentAddress()) return;
  shownAddress = currentAddress();
  try {
    history.replaceState(null, "", shownAddress);
  } catch {
    // A page embedded in a notebook has no address of its own.
  }
}

// Starting

for (const [index, { title, seats }] of replays.entries()) {
  byId("game").append(new Option(`${index + 1}. ${title}: ${seats.join(", ")}`, index));
}
byId("chooser").hidden = replays.length === 1;

for (const [id, action] of Object.entries(buttonActions)) byId(id).addEventListener("click", action);
byId("timeline").addEventListener("input", (event) => goTo(event.target.value));
byId("lanes").addEventListener("click", onLaneClick);
byId("views").addEventListener("change", (event) => changeView(Number(event.target.value)));
byId("game").addEventListener("change", (event) => openReplay(Number(event.target.value)));
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", () => {
  focusCameByPointer = true;
});
for (const type of ["click", "change", "keyup"]) document.addEventListener(type, updateAddress);
setInterval(updateAddress, ADDRESS_DELAY);
window.addEventListener("hashchange", openAddress);
window.addEventListener("resize", () => {
  releaseRoom();
  showTable();
});
openAddress();
