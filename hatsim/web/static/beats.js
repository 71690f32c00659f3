// Plays one beat: the table changes, a card may be shown and turned over, and what was said fades.

import { beatLength, waitsForKey, watchFor } from "./pace.js";
import { announce, byId, forgetAnnounced, paragraphs, pressed } from "./screen.js";
import { showBubble, showTable } from "./table.js";

// The parts of a beat, as shares of its length. The cards move while the beat is on show.
const MOVING = 0.3;
const ON_SHOW = 0.8;
const FADING = 0.2;
const LONGEST_MOVE = 600; // In milliseconds.
// A longer log would do a person's remembering for them, as of the words that were won earlier.
const LOG_LINES = 12;

// Puts a guided game's steps in the coach's box, or empties it.
export function showTips(tips) {
  byId("coach").replaceChildren(...paragraphs(tips));
  for (const tip of tips) announce(tip);
}

// Takes everything that was said off the page.
export function forgetSaid() {
  byId("said").replaceChildren();
  byId("log").replaceChildren();
}

function addToLog(text) {
  const log = byId("log");
  log.prepend(element("li", "", text));
  if (log.children.length > LOG_LINES) log.lastElementChild.remove();
}

// Returns the elements that show the beat's words.
function say(beat, game) {
  const text = beat.aside ? `${beat.line} ${beat.aside}` : beat.line;
  const line = element("p", "", text);
  byId("said").replaceChildren(line);
  if (!game.fades) addToLog(text);
  announce(text);
  if (beat.remark && beat.speaker !== null) return [line, showBubble(beat.speaker, beat.remark)];
  return [line];
}

async function fade(nodes, duration) {
  for (const node of nodes) node.animate({ opacity: 0 }, { duration, fill: "forwards" });
  await watchFor(duration);
  for (const node of nodes) node.remove();
  forgetAnnounced();
}

async function hold(label) {
  const panel = byId("panel");
  await pressed(panel, label);
  panel.replaceChildren();
}

// Plays the beat of a `Screen`. The promise is fulfilled when the game may go on.
export async function playBeat({ beat, game, table, tips }) {
  const length = beatLength(game);
  const moving = Math.min(length * MOVING, LONGEST_MOVE);
  const turnDown = showTable(table, game.seat, beat.event, moving);
  const words = say(beat, game);
  showTips(tips);
  // What fades must happen in sight, wherever the page was scrolled to for the last move.
  if (game.fades) byId("table").scrollIntoView({ block: "nearest" });

  if (tips.length > 0) {
    await hold("Got it");
    showTips([]);
  } else if (waitsForKey(game)) {
    await hold("Next");
  } else if (beat.is_turn_next && !game.fades) {
    // The log keeps the sentence, so the person's turn comes as soon as the cards lie still.
    await watchFor(moving);
  } else {
    await watchFor(length * ON_SHOW);
  }

  // A card that gets no arrow stays face up, as a refused gift does.
  if (beat.event.arrow) turnDown();
  if (game.fades) await fade(words, length * FADING);
  else await watchFor(length * FADING);
}
