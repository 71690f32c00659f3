// Talks to the server. A request that gets no answer is sent again until it does, which the protocol makes harmless.

import { byId, sleep } from "./screen.js";

const ANSWER_WITHIN = 120_000; // In milliseconds. An opponent may be a slow language model.
const RETRY_AFTER = 1000;
const PROXY_FAILURES = [502, 503, 504]; // A proxy answers with these while the server behind it is down.

// The server answered, and said no.
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// Returns the server's answer. With a `body` the request is a POST. `path` is relative to the link.
export async function ask(path, body) {
  let answer = await attempt(path, body);
  while (answer === null) {
    showOffline(true);
    await sleep(RETRY_AFTER);
    answer = await attempt(path, body);
  }
  showOffline(false);
  if (!answer.response.ok) throw new Refusal(reasonIn(answer), answer.response.status);
  return JSON.parse(answer.text);
}

// Returns null if the server could not be reached.
async function attempt(path, body) {
  const request = { cache: "no-store", signal: AbortSignal.timeout(ANSWER_WITHIN) };
  if (body !== undefined) {
    request.method = "POST";
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify(body);
  }
  try {
    const response = await fetch(path, request);
    if (PROXY_FAILURES.includes(response.status)) return null;
    return { response, text: await response.text() };
  } catch {
    return null;
  }
}

function reasonIn({ response, text }) {
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  return isJson ? JSON.parse(text).error : text;
}

function showOffline(isOffline) {
  const banner = byId("offline");
  const message = isOffline ? "The connection is lost. Your game is saved, and goes on as soon as it is back." : "";
  if (banner.textContent !== message) banner.textContent = message;
}
