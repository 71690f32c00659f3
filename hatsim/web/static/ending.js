// The last screen of a game. The data is the `Ending` of ending.py.

import { ask } from "./connection.js";
import { drawRecallChart, recallFigures } from "./recall_chart.js";
import { button, focusOn, paragraphs } from "./screen.js";

const CLAIMS_SHOWN = 6; // A longer list starts folded.

function section(title, ...children) {
  return element("section", "", element("h3", "", title), ...children);
}

function notes(texts) {
  return texts.map((text) => element("p", "hint", text));
}

function folded(summary, ...children) {
  return element("details", "", element("summary", "", summary), ...children);
}

// The replay opens beside the ending, which a person may not have finished reading.
function replayLink(text, address) {
  const link = element("a", "", text);
  link.href = address;
  link.target = "_blank";
  link.rel = "noreferrer";
  return link;
}

function headerCell(text, scope) {
  const cell = element(text ? "th" : "td", "", text);
  if (text) cell.scope = scope;
  return cell;
}

// A table that is too wide for a phone scrolls by itself, so the keyboard must be able to reach it.
function drawFigures(title, [headings, ...rows]) {
  const head = element("tr", "", ...headings.map((text) => headerCell(text, "col")));
  const body = rows.map(([name, ...figures]) =>
    element("tr", "", headerCell(name, "row"), ...figures.map((text) => element("td", "", text))),
  );
  const table = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  const frame = element("div", "figures", table);
  frame.tabIndex = 0;
  frame.setAttribute("role", "region");
  frame.setAttribute("aria-label", title);
  return frame;
}

function drawOpponents(opponents) {
  const namesByBot = new Map();
  for (const { name, bot } of opponents) namesByBot.set(bot, [...(namesByBot.get(bot) ?? []), name]);
  const items = [...namesByBot].map(([bot, names]) => {
    const { about } = opponents.find((opponent) => opponent.bot === bot);
    const who = `${new Intl.ListFormat("en-GB").format(names)} ${names.length > 1 ? "were" : "was"} `;
    return element("li", "", who, element("b", "", bot), ".", about && element("p", "hint", about));
  });
  return section("Who played", element("ul", "", ...items));
}

function drawClaim(claim, replay) {
  const answer = claim.was_refused ? "refused" : "accepted";
  const story = element(
    "span",
    "",
    `${claim.giver} called the ${claim.truth} “${claim.claim}”. ${claim.receiver} ${answer} it. `,
    replayLink(`Move ${claim.step}`, `${replay}#move=${claim.step}`),
  );
  return element("li", claim.involves_you ? "yours" : "", element("b", "", `${claim.kind} `), story);
}

function drawClaims(claims, replay) {
  const list = element("ol", "claims", ...claims.untrue.map((claim) => drawClaim(claim, replay)));
  const isLong = claims.untrue.length > CLAIMS_SHOWN;
  return section(
    "Which claims were lies",
    ...paragraphs([claims.summary]),
    drawFigures("Claims by player", claims.tally),
    isLong ? folded("See them one by one", list) : list,
    ...notes(claims.notes),
  );
}

function drawRecall(recall) {
  const [source, ...method] = recall.notes;
  return section(
    "Your recall",
    ...paragraphs([recall.summary]),
    drawRecallChart(recall),
    drawFigures("Recall by delay", recallFigures(recall)),
    ...notes([source]),
    folded("How this is measured", ...notes(method)),
  );
}

// `number` is the game's place among the visitor's games. The button that calls `next` says `nextLabel`.
export async function showEnding(panel, next, number, nextLabel = "Play again") {
  const ending = await ask(`ending?game=${number}`);
  const replay = `replay?game=${number}`;
  const heading = element("h2", "", ending.headline);
  const choices = element("div", "choices", button(nextLabel, next, "primary"));
  choices.append(replayLink("Watch the replay", replay));
  const result = element(
    "section",
    "",
    ...paragraphs(ending.outcome),
    ending.sheet.length > 0 && drawFigures("Score sheet", ending.sheet),
    ending.score_notes.length > 0 && folded("How the scores came about", ...notes(ending.score_notes)),
    choices,
  );
  const screen = element(
    "div",
    "ending",
    heading,
    result,
    drawOpponents(ending.opponents),
    ending.claims && drawClaims(ending.claims, replay),
    ending.recall && drawRecall(ending.recall),
  );
  panel.replaceChildren(screen);
  window.scrollTo(0, 0);
  focusOn(heading);
}
