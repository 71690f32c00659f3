// The main script. It shows each `Screen` of hatsim/web/protocol.py until it has the next one.

import { forgetSaid, playBeat, showTips } from "./beats.js";
import { Refusal, ask } from "./connection.js";
import { showControls, showStanding } from "./controls.js";
import { showEnding } from "./ending.js";
import { setPaused, untilWatching } from "./pace.js";
import { announce, button, byId, focusOn, paragraphs, pressed } from "./screen.js";
import { clearTable, showTable } from "./table.js";

const page = byId("page");
const panel = byId("panel");
const menu = byId("menu");

// Each stage's function shows its screen, and returns a promise of the next screen.
const STAGES = { welcome, watching, belief, move, over, done };

function showHeader({ game, games, number, stage }) {
  const title = game?.title ?? "hatsim";
  byId("title").textContent = title;
  document.title = title;
  let progress = "";
  if (game?.is_guided) progress = "Guided game";
  else if (games > 1 && stage !== "done") progress = `Game ${number} of ${games}`;
  byId("progress").textContent = progress;
}

// Changes from the table to a page of text.
function openPage() {
  byId("game").hidden = true;
  byId("tools").hidden = true;
  page.hidden = false;
  clearTable();
  forgetSaid();
  setPaused(false);
  window.scrollTo(0, 0);
}

// Shows all that surrounds the table.
function openGame({ game, table, stage }) {
  page.hidden = true;
  page.replaceChildren();
  panel.replaceChildren();
  byId("game").hidden = false;
  byId("tools").hidden = false;
  byId("history").hidden = game.fades;
  byId("own-settings").hidden = !game.may_leave;
  byId("leave").hidden = stage === "over";
  byId("open-menu").textContent = game.may_leave ? "Rules and pace" : "Rules";
  if (!menu.open) byId("rules").replaceChildren(...paragraphs(game.rules));
  // A caption may repeat what was just said, which must fade.
  byId("caption").textContent = game.fades && stage === "watching" ? "" : table.caption;
  if (table.standing) showStanding(byId("standing"), table.standing);
  else byId("standing").replaceChildren();
}

// Shows the table as it stands, with no beat.
function showStill(screen) {
  openGame(screen);
  showTable(screen.table, screen.game.seat);
  showTips(screen.tips);
}

function showNotice(notice, buttons) {
  openPage();
  const heading = element("h2", "", notice.title);
  const choices = element("div", "choices", ...buttons);
  page.replaceChildren(element("section", "notice", heading, ...paragraphs(notice.paragraphs), choices));
  focusOn(heading);
}

async function welcome({ notice, offers_guide: offersGuide, step }) {
  const guided = await new Promise((choose) => {
    const buttons = [button(notice.button ?? "Start", () => choose(false), "primary")];
    if (offersGuide) buttons.push(button("New here? Learn in a short guided game", () => choose(true)));
    showNotice(notice, buttons);
  });
  return ask("start", { step, guided });
}

async function watching(screen) {
  if (screen.beat) {
    openGame(screen);
    await untilWatching();
    await playBeat(screen);
  } else {
    // After a reload or a lost answer, nothing moves until the person is looking.
    showStill(screen);
    panel.append(element("p", "", "The game goes on from here. What was shown before is not shown again."));
    await pressed(panel, "I am ready");
    panel.replaceChildren();
  }
  await untilWatching();
  return ask("next", { step: screen.step });
}

// On a phone the controls lie over the foot of the page, where they must not hide the person's cards.
function showOwnSeat() {
  const seat = byId("table").querySelector(".own");
  const dock = byId("dock");
  const isCovering = getComputedStyle(dock).position === "sticky";
  seat.style.scrollMarginBottom = `${isCovering ? dock.offsetHeight : 0}px`;
  seat.scrollIntoView({ block: "nearest" });
}

// Shows the controls until `send` has had the person's choice accepted.
function decide(screen, send, advice) {
  showStill(screen);
  announce(`Your turn. ${screen.table.caption}`);
  const turn = new AbortController();
  return new Promise((resolve) => {
    async function play(choice) {
      const next = await send(choice);
      turn.abort();
      resolve(next);
    }
    showControls(panel, screen.controls, { play, advice, signal: turn.signal });
    showOwnSeat();
  });
}

function belief(screen) {
  return decide(screen, (answer) => ask("belief", { step: screen.step, answer }));
}

function move(screen) {
  const send = (text) => ask("move", { step: screen.step, move: text });
  return decide(screen, send, screen.game.has_advice ? () => ask("advice") : null);
}

// The promise is fulfilled when the person leaves the ending.
function readEnding(number, nextLabel) {
  openPage();
  return new Promise((resolve, reject) => showEnding(page, resolve, number, nextLabel).catch(reject));
}

async function over(screen) {
  const hasEnding = screen.endings.includes(screen.number);
  showStill(screen);
  announce("The game is over.");
  await pressed(panel, hasEnding ? "See the result" : "Continue");
  const isFreeGame = screen.games === null && !screen.game.is_guided;
  if (hasEnding) await readEnding(screen.number, isFreeGame ? "Play again" : "Continue");
  return ask("next", { step: screen.step });
}

async function done(screen) {
  const number = await new Promise((choose) => {
    const buttons = screen.endings.map((game) => button(`Look back at game ${game}`, () => choose(game)));
    showNotice(screen.notice, buttons);
  });
  await readEnding(number, "Back");
  return screen;
}

// Says what went wrong, and waits until the person wants to go on.
async function showTrouble(error) {
  const trouble = byId("trouble");
  const message = error instanceof Refusal ? error.message : `The page has a fault: ${error.message}`;
  trouble.append(element("p", "", message));
  await pressed(trouble, "Try again");
  trouble.replaceChildren();
}

// The menu stays open meanwhile, which holds the game at its step.
async function leave() {
  try {
    const { step } = await ask("state");
    await ask("leave", { step });
    location.reload();
  } catch (error) {
    menu.close();
    await showTrouble(error);
  }
}

async function run() {
  let screen = null;
  while (true) {
    try {
      screen ??= await ask("state");
      document.body.dataset.stage = screen.stage;
      document.body.dataset.step = screen.step;
      showHeader(screen);
      screen = await STAGES[screen.stage](screen);
    } catch (error) {
      await showTrouble(error);
      screen = null;
    }
  }
}

byId("open-menu").addEventListener("click", () => menu.showModal());
byId("leave").addEventListener("click", leave);
run();
