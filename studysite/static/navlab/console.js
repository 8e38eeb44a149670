// Live regions, confirmations and the page picker. Every form also works without this.

const REFRESH_MS = 2000;
const REFRESH_TIMEOUT_MS = 15000;
const JOB_POLL_MS = 700;
const SENDING_PAUSE_MS = 5000;
const MAX_UPLOAD_BYTES = 16 * 2 ** 20;
const IN_BACKGROUND = { "X-In-Background": "1" };

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Marks the tab whose address is the longest start of this page's.
function markTab() {
  const tabs = [...document.querySelectorAll(".tabs a")];
  const matching = tabs.filter((tab) => location.pathname.startsWith(tab.pathname));
  matching.sort((one, other) => other.pathname.length - one.pathname.length);
  matching[0]?.setAttribute("aria-current", "page");
}

// Live regions

// Replacing a button between the press and the release would lose the click.
let isPressing = false;

function startPress() {
  isPressing = true;
}

function endPress() {
  setTimeout(() => {
    isPressing = false;
  });
}

// While a form is on its way, its button must stay what it was, or a second click would be another action.
let sentAt = -Infinity;

function isSending() {
  return performance.now() - sentAt < SENDING_PAUSE_MS;
}

async function fetchThisPage() {
  const response = await fetch(location.href, {
    headers: IN_BACKGROUND,
    redirect: "error",
    signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS),
  });
  if (!response.ok) {
    throw new Error("The server failed");
  }
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function controlsIn(region) {
  return [...region.querySelectorAll("a, button")];
}

function replaceKeepingFocus(region, replacement) {
  const focused = controlsIn(region).indexOf(document.activeElement);
  region.replaceWith(replacement);
  controlsIn(replacement)[focused]?.focus({ preventScroll: true });
}

// Renews each region that has `data-live`. The attribute's value, if any, is the interval in milliseconds.
async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (regions.length === 0) {
    return;
  }
  const offlineNotice = document.getElementById("offline");
  try {
    const page = await fetchThisPage();
    for (const region of regions) {
      const replacement = page.getElementById(region.id);
      if (replacement && !isPressing && !isSending()) {
        replaceKeepingFocus(region, replacement);
      }
    }
    markTab();
    offlineNotice.hidden = true;
  } catch {
    offlineNotice.hidden = isSending();
  }
  setTimeout(refresh, Number(regions[0].dataset.live) || REFRESH_MS);
}

// Goes to the address in `data-await` once a worker has made what it shows.
async function awaitJob(box) {
  const address = box.dataset.await;
  const response = await fetch(address, { method: "HEAD", headers: IN_BACKGROUND }).catch(() => null);
  if (!response || response.status === 202) {
    setTimeout(awaitJob, JOB_POLL_MS, box);
    return;
  }
  if (response.headers.get("Content-Disposition")?.startsWith("attachment")) {
    box.hidden = true;
    document.getElementById("downloaded").hidden = false;
  }
  location.replace(address);
}

// The page picker

function pageButton(page, onPick) {
  const button = createElement("button", { type: "button", className: "plain" });
  button.append(page.title, " ", createElement("code", { className: "soft", textContent: page.url }));
  button.addEventListener("click", () => onPick(page.url));
  return button;
}

// Gives what to show for a search of the crawl: a button for each page, or the reason why there is none.
async function searchCrawl(address, words, onPick) {
  if (!words.trim()) {
    return [];
  }
  const query = new URLSearchParams({ json: 1, q: words });
  const response = await fetch(`${address}?${query}`);
  if (!response.ok) {
    return ["The crawl has not ended yet. Paste the page's address into the box above instead."];
  }
  const { pages } = await response.json();
  if (pages.length === 0) {
    return ["No page matches."];
  }
  return pages.map((page) => pageButton(page, onPick));
}

// Puts a search box under a text area that has `data-pick`. A page that is picked becomes the area's last line.
function addPicker(area) {
  const box = createElement("input", { type: "search", placeholder: "Search the crawl for a page" });
  const found = createElement("div", { className: "found" });
  box.setAttribute("aria-label", box.placeholder);
  area.after(box, found);

  function pick(url) {
    area.value = `${area.value.trim()}\n${url}`.trim();
    box.value = "";
    found.replaceChildren();
    box.focus();
  }

  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      event.preventDefault();
    }
  });
  box.addEventListener("input", async () => {
    const words = box.value;
    const results = await searchCrawl(area.dataset.pick, words, pick);
    // More may have been typed meanwhile.
    if (words === box.value) {
      found.replaceChildren(...results);
    }
  });
}

// Forms and buttons

function confirmSubmission(event) {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
  } else {
    sentAt = performance.now();
  }
}

// The system counts the clicks of a double click, even when it is slow and the page changes between them.
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest("button")?.form) {
    event.preventDefault();
  }
}

function printOrGoBack(event) {
  if (event.target.matches("[data-print]")) {
    print();
  }
  if (event.target.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
}

// A button that has `data-copies` copies the field with that id. The field is selected too, for plain http, where a page
// may not write to the clipboard.
async function copyField({ target }) {
  const field = document.getElementById(target.dataset.copies);
  if (field) {
    field.select();
    await navigator.clipboard.writeText(field.value);
    document.getElementById("copied").textContent = "Copied.";
  }
}

// Changing an input that has `data-selects` also chooses the radio button with that value.
function selectRadioButton({ target }) {
  if (target.dataset.selects) {
    target.form.querySelector(`[type=radio][value=${target.dataset.selects}]`).checked = true;
  }
}

// Refusing a file before it is sent keeps what was typed in its form.
function checkFileSize({ target }) {
  if (target.type !== "file") {
    return;
  }
  const isTooLarge = target.files[0]?.size > MAX_UPLOAD_BYTES;
  target.setCustomValidity(isTooLarge ? "This file is larger than the 16 MB that the console takes." : "");
  target.reportValidity();
}

addEventListener("pointerdown", startPress);
addEventListener("pointerup", endPress);
addEventListener("pointercancel", endPress);
document.addEventListener("submit", confirmSubmission);
document.addEventListener("click", ignoreSecondClick);
document.addEventListener("click", printOrGoBack);
document.addEventListener("click", copyField);
document.addEventListener("change", selectRadioButton);
document.addEventListener("change", checkFileSize);

markTab();
document.querySelector("[aria-invalid=true]")?.focus(); // It may be far down the page.
setTimeout(refresh, REFRESH_MS);
document.querySelectorAll("[data-await]").forEach(awaitJob);
document.querySelectorAll("[data-pick]").forEach(addPicker);
