// The controls. The page runs this after drawing.js and layout.js, in one script.

const LOG_LENGTH = 200;
const ADDRESS_DELAY = 500; // browsers refuse an address that changes with every frame
const byId = (id) => document.getElementById(id);

// The reverse of packing.py.
function unpack(parts) {
  parts.forEach((part, place) => {
    if (Array.isArray(part)) parts[place] = part.map((member) => parts[member]);
  });
  return parts.at(-1);
}

const films = unpack(JSON.parse(byId("data").textContent)).map(
  ([title, seats, note, ending, sheet, steps, scoreNotes]) => (
    { title, seats, note, ending, sheet, steps, scoreNotes, last: steps.length - 1 }
  ),
);

let film = films[0];
let view = 0; // the truth, or 1 + a seat
let step = 0;
let frames = [];
let timer = null;
let address = ""; // of the place that the address bar last showed
let cameByPointer = false; // to the focused control

const within = (number, highest) => Math.max(0, Math.min(highest, Math.trunc(number) || 0));

function frameOf([caption, places, lines, declared, marks, trail, texts]) {
  return { caption, places, lines, declared, marks, trail, texts };
}

function openFilm(number) {
  film = films[number];
  byId("game").value = number;
  byId("title").textContent = film.title;
  byId("timeline").max = film.last;
  const options = ["Truth", ...film.seats].map((name, value) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "view", value });
    return element("label", "", radio, name);
  });
  byId("view-options").replaceChildren(...options);
  step = 0;
  pause();
  setView(view <= film.seats.length ? view : 0);
}

function setView(number) {
  view = number;
  byId("view-options").querySelectorAll("input")[view].checked = true;
  frames = film.steps.map((views) => frameOf(views[view]));
  show(step);
}

function show(wanted) {
  step = within(wanted, film.last);
  const frame = frames[step];
  const position = `Move ${step} of ${film.last}`;
  byId("position").textContent = position;
  byId("timeline").value = step;
  byId("timeline").setAttribute("aria-valuetext", [position, ...frame.marks.map((mark) => mark[1])].join(", "));
  byId("caption").textContent = frame.caption;
  fill("ending", step === film.last && drawEnding(film));
  showTable();
  showLog();
  showMarks();
  for (const id of ["first", "back-mark", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["next", "next-mark", "last"]) byId(id).setAttribute("aria-disabled", step === film.last);
  byId("spoken").textContent = timer ? "" : [...frame.lines, frame.caption].join(" ");
}

function showTable() {
  const ring = ringOf(film.seats.length, byId("table").clientWidth);
  const draw = (number) => {
    const { places, trail } = frameOf(film.steps[step][number]);
    byId("note").textContent = number ? "" : film.note; // a note may give anything away
    byId("table").replaceChildren(...drawTable(places, ring));
    fill("trail", trail && drawTrail(trail));
  };
  const { texts } = frameOf(film.steps[step][view]); // no room is kept for them: its size would tell
  fill("texts", texts.length > 0 && drawTexts(texts));
  if (timer) return draw(view); // drawing every view would slow the playback
  const others = [...film.steps[step].keys()].filter((number) => number !== view);
  keepRoom([...others, view], draw); // the last stays on the page
}

function fill(id, children) {
  byId(id).hidden = !children;
  byId(id).replaceChildren(...(children || []));
}

function showLog() {
  const told = [];
  for (let at = step; at >= 0 && told.length <= LOG_LENGTH; at--) {
    if (frames[at].lines.length || frames[at].declared) told.push(at);
  }
  const [cut] = told.splice(LOG_LENGTH);
  byId("log").replaceChildren(...told.map((at) => drawEntry(frames[at], at)));
  fill("log-cut", cut !== undefined && [`The log shows the latest ${LOG_LENGTH} entries. Go back to move ${cut} for earlier ones.`]);
  byId("log").scrollTop = 0;
}

// A seat does not know what is to come, so its marks appear as they happen.
function showMarks() {
  const lanes = new Map();
  frames.slice(0, view ? step + 1 : undefined).forEach((frame, at) => {
    for (const mark of frame.marks) {
      if (!lanes.has(mark)) lanes.set(mark, []);
      lanes.get(mark).push(at);
    }
  });
  byId("lanes").replaceChildren(...[...lanes].map(([mark, steps]) => drawLane(mark, steps, film.last)));
  byId("legend").replaceChildren(
    ...[...lanes].map(([[symbol, meaning], steps]) =>
      element("li", "", element("b", "", symbol), ` ${meaning} (${steps.length})`),
    ),
  );
}

function go(wanted) {
  pause();
  show(wanted);
}

function goToMark(direction) {
  let at = step + direction;
  while (frames[at] && !frames[at].marks.length) at += direction;
  go(at);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  byId("play").textContent = "Pause";
  timer = setTimeout(() => {
    if (step + 1 >= film.last) return go(film.last);
    show(step + 1);
    play();
  }, Number(byId("speed").value));
}

const actions = {
  first: () => go(0),
  "back-mark": () => goToMark(-1),
  back: () => go(step - 1),
  next: () => go(step + 1),
  "next-mark": () => goToMark(1),
  last: () => go(film.last),
  play() {
    if (timer) return go(step);
    if (step === film.last) show(0);
    play();
  },
};

// A control that was reached by keyboard keeps these keys. One that was clicked does not.
function worksControl(key, control) {
  if (control.matches("select")) return true;
  return key === " " ? control.matches("button") : key.startsWith("Arrow") && control.matches("[type=radio]");
}

function onKey(event) {
  const { key, shiftKey, target } = event;
  if (key === "Tab") cameByPointer = false;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (!cameByPointer && worksControl(key, target)) return;
  const action = {
    ArrowLeft: shiftKey ? actions["back-mark"] : actions.back,
    ArrowRight: shiftKey ? actions["next-mark"] : actions.next,
    Home: actions.first,
    End: actions.last,
    " ": actions.play,
    v: () => setView((view + 1) % (film.seats.length + 1)),
  }[key.length === 1 ? key.toLowerCase() : key];
  if (!action) return;
  event.preventDefault();
  if (cameByPointer) target.blur(); // or some browsers work the control all the same
  action();
}

// For example #record=2&move=14&seat=0
function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  openFilm(within(asked.get("record") - 1, films.length - 1));
  setView(asked.has("seat") ? 1 + within(asked.get("seat"), film.seats.length - 1) : 0);
  show(asked.get("move"));
  address = addressNow();
}

function addressNow() {
  const record = films.length > 1 ? `record=${films.indexOf(film) + 1}&` : "";
  return `#${record}move=${step}${view ? `&seat=${view - 1}` : ""}`;
}

// Replaced, not pushed, so that Back leaves the page.
function keepAddress() {
  if (address === addressNow()) return;
  address = addressNow();
  try {
    history.replaceState(null, "", address);
  } catch {
    // A page embedded in a notebook has no address of its own.
  }
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("timeline").addEventListener("input", (event) => go(event.target.value));
byId("lanes").addEventListener("click", ({ target }) => target.dataset.step && go(target.dataset.step));
byId("views").addEventListener("change", (event) => setView(Number(event.target.value)));
byId("game").addEventListener("change", (event) => openFilm(Number(event.target.value)));
byId("game").append(...films.map(({ title, seats }, at) => new Option(`${at + 1}. ${title}: ${seats.join(", ")}`, at)));
byId("chooser").hidden = films.length === 1;
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", () => (cameByPointer = true));
for (const type of ["click", "change", "keyup"]) document.addEventListener(type, keepAddress);
setInterval(keepAddress, ADDRESS_DELAY);
window.addEventListener("hashchange", openAddress);
window.addEventListener("resize", showTable);
openAddress();
