// The controls. The page runs this after drawing.js, in one script.

const LOG_LENGTH = 200;
const byId = (id) => document.getElementById(id);

// The reverse of packing.py.
function unpack(parts) {
  parts.forEach((part, place) => {
    if (Array.isArray(part)) parts[place] = part.map((member) => parts[member]);
  });
  return parts.at(-1);
}

const films = unpack(JSON.parse(byId("data").textContent)).map(([title, seats, note, ending, sheet, steps]) => (
  { title, seats, note, ending, sheet, steps, last: steps.length - 1 }
));

let film = films[0];
let view = 0; // the truth, or 1 + a seat
let step = 0;
let frames = [];
let timer = null;

const within = (number, highest) => Math.max(0, Math.min(highest, Math.trunc(number) || 0));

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
  frames = film.steps.map((views) => {
    const [caption, places, lines, declared, marks, trail] = views[view];
    return { caption, places, lines, declared, marks, trail };
  });
  byId("note").textContent = view ? "" : film.note; // a note may give anything away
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
  byId("table").replaceChildren(...drawTable(frame.places));
  fill("trail", frame.trail && drawTrail(frame.trail));
  fill("ending", step === film.last && drawEnding(film.ending, film.sheet));
  showLog();
  showMarks();
  for (const id of ["first", "back-mark", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["next", "next-mark", "last"]) byId(id).setAttribute("aria-disabled", step === film.last);
  byId("spoken").textContent = timer ? "" : [...frame.lines, frame.caption].join(" ");
}

function fill(id, children) {
  byId(id).hidden = !children;
  byId(id).replaceChildren(...(children || []));
}

function showLog() {
  const entries = [];
  for (let at = step; at >= 0 && entries.length < LOG_LENGTH; at--) {
    if (frames[at].lines.length || frames[at].declared) entries.push(drawEntry(frames[at], at));
  }
  byId("log").replaceChildren(...entries);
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

function onKey(event) {
  const { key, shiftKey, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("select")) return;
  // A focused control keeps the keys that work it.
  if (key === " " && target.matches("button")) return;
  if (key.startsWith("Arrow") && target.matches("[type=radio]")) return;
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
  action();
}

// For example #record=2&move=14&seat=0
function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  openFilm(within(asked.get("record") - 1, films.length - 1));
  setView(asked.has("seat") ? 1 + within(asked.get("seat"), film.seats.length - 1) : 0);
  show(asked.get("move"));
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("timeline").addEventListener("input", (event) => go(event.target.value));
byId("lanes").addEventListener("click", ({ target }) => target.dataset.step && go(target.dataset.step));
byId("views").addEventListener("change", (event) => setView(Number(event.target.value)));
// After a click the arrow keys go on stepping. Someone who came by keyboard keeps the focus.
byId("views").addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
byId("game").addEventListener("change", (event) => openFilm(Number(event.target.value)));
byId("game").append(...films.map(({ title, seats }, at) => new Option(`${at + 1}. ${title}: ${seats.join(", ")}`, at)));
byId("chooser").hidden = films.length === 1;
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", openAddress);
openAddress();
