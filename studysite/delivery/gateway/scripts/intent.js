// Tells the gateway, in a cookie, why the page might send data now. permissions.py acts on it.
// "loading": the participant has done nothing since they came to this address. "search": they are using a search box.
// After any other press, on a link too, what the page sends may be an order or a complaint.
(cookies, isSearchBox, { after }) => {
  const FIELD = "input, textarea, select, [contenteditable]";
  const CONTROL_TYPES = ["hidden", "submit", "button", "reset", "image", "radio", "checkbox"];
  const HAS_HELD_A_PAGE = Symbol.for("navlab.hasHeldAPage");
  const ACT_MILLISECONDS = 1000;
  let hasEntered = false;
  let actedAt = -Infinity;
  let awaitedRoute = null; // that of the link just followed, until the page has moved there or has sent something

  function say(intent) {
    cookies.setOwn("navlab_intent", intent);
  }

  function typedFields(form) {
    const fields = [...Element.prototype.querySelectorAll.call(form, "input, textarea")];
    return fields.filter((field) => !CONTROL_TYPES.includes(field.type));
  }

  // Some sites put the whole page in one form, so a link is part of a search only once there are words to search for.
  function isPartOfSearch(element, link) {
    const form = element.closest?.("form");
    if (!form) return isSearchBox(element);
    const fields = typedFields(form);
    return fields.length > 0 && fields.every(isSearchBox) && (!link || fields.some((field) => field.value));
  }

  function routeOf({ pathname = "", search, hash }) {
    return pathname.replace(/\/$/, "") + search + (/^#[/!]./.test(hash) ? hash : "");
  }

  function onAct(event) {
    if (!event.isTrusted) return;
    const path = event.composedPath();
    const link = path.find((node) => node.matches?.("a[href], area[href]"));
    const isSearch = isPartOfSearch(path[0], link);
    if (!isSearch && event.type === "input" && path[0].matches?.(FIELD)) hasEntered = true;
    const leadsOn = link && !hasEntered && routeOf(link) !== routeOf(location);
    awaitedRoute = leadsOn ? routeOf(link) : null;
    actedAt = performance.now();
    say(isSearch ? "search" : "");
  }

  // A router shows that it is loading a page by moving to the address that the link names.
  function onMove() {
    if (awaitedRoute !== routeOf(location)) return;
    awaitedRoute = null;
    say("loading");
  }

  // A link to a fragment, and a script's own step back, fire this event too.
  function onPopState() {
    const isByParticipant = performance.now() - actedAt > ACT_MILLISECONDS;
    if (isByParticipant && !hasEntered) say("loading");
    else onMove();
  }

  // The browser adds the cookie a little later, so a move just after this must not change it.
  function onSend(method, url) {
    const isForRecorder = String(url).includes("/__navlab__/events");
    if (!/^(GET|HEAD)$/i.test(method ?? "GET") && !isForRecorder) awaitedRoute = null;
  }

  // A frame shares the cookie with a parent at the same label, whose script may have opened it in the course of an act.
  function onNewPage() {
    if (!frameElement || frameElement[HAS_HELD_A_PAGE]) say("loading");
    if (frameElement) frameElement[HAS_HELD_A_PAGE] = true;
  }

  after(History.prototype, "pushState", () => {
    hasEntered = false; // What was entered belongs to the route that is left.
    onMove();
  });
  after(History.prototype, "replaceState", onMove);
  after(window, "fetch", ({ values: [request, options] }) => onSend(options?.method ?? request?.method, request));
  after(XMLHttpRequest.prototype, "open", ({ values: [method, url] }) => onSend(method, url));
  after(Navigator.prototype, "sendBeacon", ({ values: [url] }) => onSend("POST", url));
  for (const type of ["pointerdown", "click", "input", "submit"]) addEventListener(type, onAct, true);
  addEventListener("popstate", onPopState, true);
  window.navigation?.addEventListener("currententrychange", onMove);
  onNewPage();
};
