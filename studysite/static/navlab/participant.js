// The question window's live clock, drafts and resending. Pages are swapped in place, never loaded afresh, so that an
// outage cannot replace the participant's input with the browser's error page. `lab_window.js` and
// `remote_window.js` each start it with their own way of showing and sending.

import { setUpSort } from "./sort_board.js";
import "./tree_history.js";

// All times are in milliseconds, except those of the clock, which are in seconds.
const LOADING_POLL_INTERVAL = 200;
const TICK_INTERVAL = 250;
const RETRY_DELAY = 1000;
const DRAFT_DELAY = 400;
const REQUEST_TIMEOUT = 15000;

let way; // see `start`
let clock = null; // the time used and allowed, as the server last gave them, and when that was
let isBusy = false; // the next page is on its way
let isOffline = false;
let drafting = Promise.resolve(); // settles once every draft so far has been sent, or has failed
let draftTimer;
let swaps = 0; // how often the page has been replaced

export function byId(id) {
  return document.getElementById(id);
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function setOffline(offline) {
  isOffline = offline;
  byId("offline").hidden = !offline;
}

// Gives the text of the reply. With a body, the request is a POST.
export async function request(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body,
    headers: { "Navlab-Script": "1" },
    signal: AbortSignal.timeout(REQUEST_TIMEOUT),
  });
  if (response.status >= 500 || response.headers.has("Retry-After")) throw new Error("The server failed");
  return response.text();
}

// Sending twice is safe: each form names its step, and the server applies a step once.
export async function requestUntilAnswered(body) {
  for (;;) {
    try {
      await way.beforeSending?.(body);
      const text = await request(way.pageUrl, body);
      setOffline(false);
      return text;
    } catch {
      setOffline(true);
      await sleep(RETRY_DELAY);
    }
  }
}

function fieldsOf(form, action) {
  const body = new URLSearchParams(new FormData(form));
  if (action) body.set("action", action);
  return body;
}

function toSend(form, action) {
  const body = fieldsOf(form, action);
  way.addFields?.(body);
  return body;
}

function swapPage(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  // This parser runs no scripts, so it builds what <noscript> holds.
  for (const node of next.querySelectorAll("noscript")) node.remove();
  if (!next.body.classList.contains("seat")) {
    location.reload();
    return;
  }
  const isSameStep = next.body.dataset.step === document.body.dataset.step;
  document.title = next.title;
  document.documentElement.lang = next.documentElement.lang;
  document.body.className = next.body.className;
  Object.assign(document.body.dataset, next.body.dataset);
  byId("page").replaceWith(next.getElementById("page"));
  swaps += 1;
  isBusy = false;
  setUpPage();
  const heading = byId("error") ?? document.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  // After a move within a question, such as in a tree, the reader goes on from there and not from the top.
  if (isSameStep && !byId("error")) document.querySelector("[data-focus]")?.focus();
}

// Shows the page that fetchPage gives, once any draft on its way has arrived.
export async function advance(fetchPage) {
  isBusy = true;
  clearTimeout(draftTimer);
  document.querySelector("main").setAttribute("aria-busy", "true");
  await drafting;
  swapPage(await fetchPage());
}

// The session's storage holds what was entered at this step under one key, and marks it as unsent under the other.
function inputKey() {
  return `navlab ${document.body.dataset.who} ${document.body.dataset.step}`;
}

function unsentKey() {
  return `${inputKey()} unsent`;
}

function draftForm() {
  return document.querySelector("form[data-drafts]");
}

// The server keeps a question's input as a draft. Any other input has only the browser to keep it.
function inputStorage() {
  return draftForm() ? sessionStorage : way.inputStorage();
}

// `questionEnds` is the time used at which the question's own limit runs out, if it has one.
function setClock(used, allowed, questionEnds) {
  clock = { used, allowed, questionEnds: questionEnds || Infinity, at: Date.now() };
}

function setUpPage() {
  const face = byId("clock");
  clock = null;
  if (face) setClock(Number(face.dataset.used), Number(face.dataset.allowed), Number(face.dataset.questionEnds));
  if (document.body.dataset.step?.endsWith("-loading")) awaitStartPage();
  restoreInput();
  setUpSort();
  document.dispatchEvent(new Event("navlab:page"));
}

function restoreInput() {
  if (!document.body.dataset.who) return;
  const kept = inputStorage().getItem(inputKey());
  if (!kept) return;
  const values = new URLSearchParams(kept);
  for (const input of document.querySelectorAll("form input:not([type=hidden]), form textarea")) {
    if (input.type === "radio" || input.type === "checkbox") {
      input.checked = values.getAll(input.name).includes(input.value);
    } else {
      input.value = values.get(input.name) ?? "";
    }
  }
}

// The clock starts when the server learns that the start page has loaded, which it does as it is asked.
async function awaitStartPage() {
  const swapsBefore = swaps;
  while (swaps === swapsBefore) {
    await sleep(LOADING_POLL_INTERVAL);
    await poll();
  }
}

// Input counts as unsent until the server has answered for exactly that input, so an outage or a reload loses none.
async function sendUnsentInput() {
  const form = draftForm();
  const key = unsentKey();
  if (!form || isBusy || !sessionStorage.getItem(key)) return;
  const input = String(fieldsOf(form));
  await request(way.pageUrl, toSend(form, "draft"));
  if (input === String(fieldsOf(form))) sessionStorage.removeItem(key);
}

function queueDraft() {
  drafting = drafting.then(sendUnsentInput).catch(() => setOffline(true));
}

// The server has moved on, as at the deadline or a pause. It is sent the latest input before the page is left.
function followServer() {
  // A second tab that nobody touched must not overwrite what was chosen in the first.
  const form = sessionStorage.getItem(inputKey()) ? draftForm() : null;
  return advance(async () => {
    if (form) await requestUntilAnswered(toSend(form, "draft"));
    return requestUntilAnswered();
  });
}

export async function poll() {
  if (document.hidden && !way.pollsWhenHidden) return;
  if (document.querySelector("[data-attends]")) {
    // The withdrawal page stays as it is, but tells the server that the browser is still there.
    await way.pulse().catch(() => {});
    return;
  }
  const step = document.body.dataset.step;
  if (isBusy || !step || step === "none" || step.startsWith("done")) return;
  const swapsBefore = swaps;
  let state;
  try {
    state = JSON.parse(await way.pulse());
  } catch {
    setOffline(true);
    return;
  }
  if (isBusy || swaps !== swapsBefore) return;
  setOffline(false);
  if (state.step !== step) {
    await followServer();
    return;
  }
  queueDraft();
  if (clock) setClock(state.used, state.allowed, state.question_ends);
  const openPage = byId("open-page");
  if (openPage) openPage.textContent = state.page || "–";
}

function asMinutes(seconds) {
  const rest = String(Math.floor(seconds % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 60)}:${rest}`;
}

// Setting even the same text makes the browser lay the page out again.
function showTime(face, seconds) {
  if (face && face.textContent !== asMinutes(seconds)) face.textContent = asMinutes(seconds);
}

function tick() {
  if (!clock) return;
  if (isOffline && way.stopsClockOffline) {
    clock.at = Date.now();
    return;
  }
  // Unlike performance.now(), the date goes on while a phone sleeps.
  const since = Math.max(Date.now() - clock.at, 0) / 1000;
  const limit = Math.min(clock.allowed, clock.questionEnds);
  const used = Math.min(clock.used + since, limit);
  showTime(byId("clock"), used);
  showTime(byId("allowed"), clock.allowed);
  showTime(byId("question-clock"), Math.ceil(limit - used));
  const bar = byId("elapsed");
  bar.max = clock.allowed;
  bar.value = Math.floor(used);
  if (used >= limit) poll();
}

document.addEventListener("input", (event) => {
  const form = event.target.form;
  if (!form) return;
  if (document.body.dataset.who) inputStorage().setItem(inputKey(), fieldsOf(form));
  if (!form.matches("[data-drafts]")) return;
  sessionStorage.setItem(unsentKey(), "yes");
  clearTimeout(draftTimer);
  draftTimer = setTimeout(queueDraft, DRAFT_DELAY);
});

// The second click of a double click would land on the next question's button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  if (event.target.matches("[data-native]")) return;
  event.preventDefault();
  const body = toSend(event.target, event.submitter?.value);
  if (!isBusy) advance(() => requestUntilAnswered(body));
});

// Starts the window. The document gets the event "navlab:page" for this page and for each later one. The way has:
//   pageUrl                where pages are fetched from, and forms are sent to
//   pulse()                asks for the server's state, and gives the reply's text
//   inputStorage()         gives the storage for input that the server keeps no draft of
//   pollsWhenHidden        whether a hidden window still tells the server that it is there
//   stopsClockOffline      whether an unreachable server means that the clock has stopped
//   addFields(body)        optional; adds to a form's fields as it is submitted
//   beforeSending(body)    optional; is awaited before each try at the next page, with a form's fields or without
export function start(given) {
  way = given;
  addEventListener("focus", poll);
  setInterval(tick, TICK_INTERVAL);
  setUpPage();
}
