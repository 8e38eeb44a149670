// Reports what the participant sees to navlab, which answers this address itself on every host.
// Back, cached pages and in-page routes never reach it in any other way. See events.py for the kinds of event, and
// batches.py for their fields.
// scripts.py supplies the parts. `makeAdditions` and `applyChanges` come only with a treatment that needs them.
(parts) => {
  const { makeStorage, makeOutbox, makeFrames, makeCover, makeStarts, watchPresses, makeAdditions } = parts;
  const { links, isSearchBox, watchLookups, challengeSelector, applyChanges, wrapping } = parts;
  const MAX_URL = 4000;
  const MAX_TEXT = 300;
  const MAX_TITLE_CHANGES = 5;
  const PARSING_WAIT_MS = 3000;
  const ROUTE_TITLE_WAIT_MS = 150;
  const ROUTE_DRAWING_WAIT_MS = 200;
  const CLICK_TO_ROUTE_MS = 500;
  const CLICK_TO_LEAVING_MS = 1000;
  const CLICKABLE = "a[href], area[href], button, input[type=submit]";

  const script = document.currentScript;
  const facts = { ...script.dataset };
  script.remove();

  // The site's own scripts run later, and may replace these.
  const send = fetch.bind(window);
  const later = setTimeout.bind(window);
  const now = Date.now;
  const { parse, stringify } = JSON;
  const navigation = window.Navigation && window.navigation instanceof Navigation ? window.navigation : null;

  // Where the page is shown. The gateway's script has said so. Otherwise it is in a window, at its real address.
  const place = script.place ?? {
    isPage: window === top, // and not a frame inside one
    arrival: null, // its `kind`, `referrer` and `opensTab`, where the browser's own account is wrong
    endpoint: `${location.origin}/__navlab__/events`,
    credentials: "omit",
    real: (url) => url,
    makeCover,
    announce() {}, // hears the address and the title of each view, and the kind of move that led to it
    onFlush() {}, // is given a function that resolves once every event is stored
  };
  const { endpoint, credentials, real } = place;
  const tools = { endpoint, credentials, real, send, later, now, parse, stringify, newKey };

  applyChanges?.(parse(facts.changes), tools, links, wrapping);

  const tabStorage = makeStorage(tools, "sessionStorage");
  const outbox = makeOutbox(tools, tabStorage);
  const frames = makeFrames(tools, outbox, facts);
  let cover = null;
  let showAdditions = null;
  let lookups = null;

  // What this page has reported.
  let tab = null;
  let isInBackground = false; // when it was opened
  let shownUrl = location.href;
  let heldEvent = null;
  let lastEventAt = 0;
  let hasMovedUnseen = false;

  // The title of the view, and how far it may still change.
  let title = "";
  let isTitleInherited = false;
  let titleChangesLeft = 0;

  // What the participant last did.
  let lastClickAt = 0;
  let hasActedSinceMove = false;
  let navigationType = null;
  let isLeftByPage = !navigation;

  function newKey() {
    const parts = crypto.getRandomValues(new Uint32Array(3));
    return Array.from(parts, (part) => part.toString(36)).join("");
  }

  function pageUrl() {
    const url = real(location.href).slice(0, MAX_URL);
    // To docsify, `id` in a route is always a heading of the same page.
    return window.$docsify ? url.replace(/(#.*)[?&]id=[^&]*$/, "$1") : url;
  }

  // Events

  // An event is held for a moment, since a page's title comes after its address.
  function note(kind, details) {
    release();
    lastEventAt = Math.max(now(), lastEventAt + 0.01);
    heldEvent = {
      key: newKey(),
      kind,
      at: lastEventAt,
      url: pageUrl(),
      tab,
      entry: navigation?.currentEntry?.key,
      charset: document.characterSet,
      blocked: cover.isOn() ? "covered" : facts.blocked,
      fault: facts.fault,
      ...details,
    };
  }

  function release() {
    if (!heldEvent) return;
    const event = { ...heldEvent, title };
    if (event.served) event.has_challenge = document.querySelector(challengeSelector) !== null;
    heldEvent = null;
    outbox.add(event);
  }

  function noteNow(kind, details) {
    note(kind, details);
    release();
  }

  function noteMove(kind, details) {
    note(kind, details);
    shownUrl = location.href;
    hasActedSinceMove = false;
    hasMovedUnseen = cover.isOn();
    const present = document.title.slice(0, MAX_TEXT);
    isTitleInherited = present === title;
    title = present;
    titleChangesLeft = MAX_TITLE_CHANGES;
    place.announce(pageUrl(), title, kind);
  }

  function noteUncovering() {
    if (!hasMovedUnseen || document.hidden || cover.isOn()) return;
    hasMovedUnseen = false;
    noteNow("uncover");
  }

  // Titles

  // A router may set the title long after the address, when the new page has been fetched.
  function followTitle() {
    const present = document.title.slice(0, MAX_TEXT);
    if (present === title || !titleChangesLeft || location.href !== shownUrl) return;
    title = present;
    isTitleInherited = false;
    place.announce(pageUrl(), title);
    if (heldEvent) return;
    titleChangesLeft -= 1;
    noteNow("title");
  }

  // Other routers set it first, so a title that follows a click may be the next page's.
  function settleTitle() {
    followTitle();
    if (!isTitleInherited) titleChangesLeft = 0;
  }

  function watchTitle() {
    const changes = { childList: true, characterData: true, subtree: true };
    new MutationObserver(followTitle).observe(document.head ?? document.documentElement, changes);
  }

  // Arriving

  function isNewTab(loadType) {
    return history.length === 1 && loadType !== "reload" && navigation?.activation?.from == null;
  }

  function kindOfArrival(loadType, opensTab) {
    if (loadType === "reload") return "reload";
    if (loadType === "back_forward") return "history";
    if (!document.referrer && !isInBackground) return "typed";
    if (!opensTab && navigation?.activation?.navigationType === "replace") return "redirect";
    return "link";
  }

  function releaseWithTitle() {
    followTitle();
    release();
  }

  function noteArrival() {
    const loadType = performance.getEntriesByType("navigation")[0]?.type;
    const opensTab = place.arrival?.opensTab ?? isNewTab(loadType);
    // A tab opened by a page starts with a copy of its opener's storage.
    const knownTab = opensTab ? null : tabStorage.recall("tab");
    tab = knownTab || newKey();
    tabStorage.keep("tab", tab);
    const referrer = real(place.arrival?.referrer ?? document.referrer).slice(0, MAX_URL);
    const kind = place.arrival?.kind ?? kindOfArrival(loadType, opensTab);
    noteMove(kind, { served: facts.served, referrer, opens_tab: opensTab });
    if (document.readyState === "loading") {
      document.addEventListener("readystatechange", releaseWithTitle, { once: true });
      later(releaseWithTitle, PARSING_WAIT_MS);
    } else {
      release();
    }
  }

  function noteReturnFromCache(event) {
    if (!event.persisted) return;
    outbox.forgetRequests();
    noteMove("history");
    release();
    showAdditions?.();
  }

  // Routes

  // A fragment that is a route stays.
  function withoutAnchor(url) {
    return url.replace(/#(?![/!]).*/, "");
  }

  function noteRoute(kind) {
    if (kind === "replace" && location.href === shownUrl) return;
    noteLookup();
    const isOtherPage = withoutAnchor(shownUrl) !== withoutAnchor(location.href);
    if (isOtherPage) later(() => showAdditions?.(), ROUTE_DRAWING_WAIT_MS);
    const isUnasked = kind === "replace" && !hasActedSinceMove;
    noteMove(isUnasked ? "settle" : kind);
    const event = heldEvent;
    later(() => {
      if (heldEvent === event) releaseWithTitle();
    }, ROUTE_TITLE_WAIT_MS);
  }

  function kindOfRoute() {
    // Without the Navigation API, only a recent click tells a link to a fragment from Back.
    if (!navigation) return now() - lastClickAt > CLICK_TO_ROUTE_MS ? "within" : "route";
    if (navigationType === "push") return "route";
    if (navigationType === "replace" || navigationType === "reload") return "replace";
    return "within";
  }

  function watchRoutes() {
    wrapping.after(History.prototype, "pushState", () => noteRoute("route"));
    wrapping.after(History.prototype, "replaceState", () => noteRoute("replace"));
    // It never hears of a typed address, so a click that it did not follow led nowhere.
    navigation?.addEventListener("navigate", (event) => {
      navigationType = event.navigationType;
      isLeftByPage = navigationType !== "traverse" && !event.destination.sameDocument;
    });
    navigation?.addEventListener("navigatesuccess", () => {
      if (location.href !== shownUrl) noteRoute(kindOfRoute());
    });
    addEventListener("popstate", () => noteRoute(kindOfRoute()), true);
  }

  // Searching

  function noteLookup() {
    const lookup = lookups.take();
    if (lookup) note("lookup", { ...lookup, query: lookup.query.slice(0, MAX_TEXT) });
    release();
  }

  // Leaving

  function rememberClick() {
    lastClickAt = now();
    settleTitle();
  }

  function rememberActivity() {
    hasActedSinceMove = true;
  }

  function rememberClickIfItLeads(event) {
    if (event.target.closest?.(CLICKABLE)) rememberClick();
  }

  function notePress(details) {
    // Words that were typed come before the press on one of their results.
    if (details.link) noteLookup();
    noteNow("press", details);
  }

  function notePressInFrame(details) {
    outbox.sendOnce({ key: newKey(), kind: "press", at: now(), url: pageUrl(), ...details });
  }

  function watchInput() {
    for (const type of ["pointerdown", "click", "keydown", "wheel"]) {
      addEventListener(type, rememberActivity, { capture: true, passive: true });
    }
    addEventListener("click", rememberClickIfItLeads, true);
    addEventListener("submit", rememberClick, true);
    lookups = watchLookups({ later, pageUrl, isSearchBox }, noteLookup);
    watchPresses(tools, links, notePress);
  }

  function noteLeaving() {
    noteLookup();
    const isByClick = isLeftByPage && now() - lastClickAt < CLICK_TO_LEAVING_MS;
    noteNow(isByClick ? "click" : "leave");
    lastClickAt = 0;
    isLeftByPage = !navigation;
  }

  function watchComingAndGoing() {
    addEventListener("pageshow", noteReturnFromCache, true);
    addEventListener("beforeunload", noteLeaving, true);
    addEventListener("pagehide", release, true);
  }

  function watchFocus() {
    let wasHidden = document.hidden;

    function onPageHide() {
      wasHidden = false;
    }

    function onVisibilityChange() {
      if (wasHidden && !document.hidden) {
        noteNow("focus");
        noteUncovering();
      }
      wasHidden = document.hidden;
    }

    addEventListener("pagehide", onPageHide, true);
    document.addEventListener("visibilitychange", onVisibilityChange);
  }

  // Added links

  function noteAdditions(kind, targets) {
    const at = now();
    for (const target of targets) noteNow(kind, { target, at });
  }

  function fetchAdditions() {
    const answer = send(`${endpoint}?${encodeURIComponent(pageUrl())}`);
    return answer.then((response) => response.json()).catch(() => ({ links: [] }));
  }

  function startAdditions() {
    if (!makeAdditions) return;
    showAdditions = makeAdditions(noteAdditions, fetchAdditions);
    showAdditions();
  }

  // Starting

  function flush() {
    noteLookup();
    return outbox.emptied();
  }

  function begin() {
    place.onFlush(flush);
    noteArrival();
    watchTitle();
    watchRoutes();
    watchInput();
    watchFocus();
    watchComingAndGoing();
    startAdditions();
  }

  function beginWhenShown() {
    if (document.hidden) document.addEventListener("visibilitychange", beginWhenShown, { once: true });
    else begin();
  }

  function recordPage() {
    const options = { isStandIn: Boolean(facts.standIn), onUncover: noteUncovering, makeStarts, tabStorage };
    cover = place.makeCover(tools, makeStorage(tools, "localStorage"), options);
    // A link opened in a background tab is not a view until someone looks at it.
    const isByLink = Boolean(document.referrer || facts.linked);
    isInBackground = document.hidden && (place.arrival?.opensTab ?? (isByLink && history.length === 1));
    if (isInBackground) {
      frames.takeBackThisPage();
      beginWhenShown();
    } else {
      begin();
    }
  }

  function recordFrame() {
    frames.recordThisFrame(navigation);
    watchPresses(tools, links, notePressInFrame);
  }

  parts.followDownloads(tools);
  frames.watchEmbedded();
  if (!place.isPage) recordFrame();
  else if (document.prerendering) document.addEventListener("prerenderingchange", recordPage, { once: true });
  else recordPage();
};
