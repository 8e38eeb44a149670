// Reports what the participant sees to the proxy, which answers this address itself.
// Back, cached pages and in-page routes never reach the proxy in any other way. See studies/trail.py for the kinds.
((additions) => {
  const script = document.currentScript;
  const facts = { ...script.dataset };
  script.remove();
  // The site's own scripts run later, and may replace these.
  const send = fetch.bind(window), later = setTimeout.bind(window), now = Date.now;
  const { parse, stringify } = JSON;
  const navigation = window.Navigation && window.navigation instanceof Navigation ? window.navigation : null;
  const endpoint = location.origin + "/__navlab__/events";
  const newKey = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

  // The queue is shared by the pages of this origin in this tab, so the next page sends what this one could not.
  const memory = {};
  const recall = (name) => {
    try { return parse(sessionStorage.getItem("navlab." + name)) ?? memory[name]; } catch { return memory[name]; }
  };
  const keep = (name, value) => {
    try { sessionStorage.setItem("navlab." + name, stringify(value)); } catch { memory[name] = value; }
  };
  const post = (events) => send(endpoint, {
    method: "POST", keepalive: true, credentials: "omit", body: stringify({ sent: now(), events }),
  });
  // Takes back a view that the proxy logged: this page's by its key, or one of its frames' by its address.
  const takeBack = (which) => post([{ key: newKey(), kind: "frame", at: now(), url: location.href, ...which }]).catch(() => {});
  const retract = () => facts.served && takeBack({ served: facts.served });

  // The proxy takes a frame's request for a view on plain http, and just after any click. Only the page knows better.
  const filled = new WeakSet();
  document.addEventListener("load", ({ target }) => {
    if (!target.matches?.("iframe, frame, embed, object")) return;
    const shown = target.contentDocument?.URL ?? target.src ?? target.data;
    const mayBeChosen = filled.has(target) && navigator.userActivation?.hasBeenActive;
    filled.add(target);
    if (!mayBeChosen && shown.startsWith("http")) takeBack({ referrer: shown, at: performance.timeOrigin });
  }, true);
  if (window !== top) {
    // A click inside a frame stays as the proxy logged it. Back inside one may never reach the proxy.
    const { from, entry, navigationType } = navigation?.activation ?? {};
    if (from && navigationType === "traverse") {
      const kind = entry.index < from.index ? "back" : "forward";
      post([{ key: newKey(), kind, at: now(), url: location.href, served: facts.served }]).catch(() => {});
    } else if (!from || navigationType !== "push") retract();
    return;
  }

  const inFlight = new Set();
  let untitled = null;
  const flush = () => {
    const events = (recall("queue") || []).filter((event) => !inFlight.has(event.key)).slice(0, 10);
    if (!events.length) return;
    events.forEach((event) => inFlight.add(event.key));
    const settle = (isStored) => {
      events.forEach((event) => inFlight.delete(event.key));
      if (isStored) keep("queue", (recall("queue") || []).filter((left) => !events.some((event) => event.key === left.key)));
      later(flush, isStored ? 0 : 1000);
    };
    post(events).then((response) => settle(response.status < 500), () => settle(false));
  };
  const release = () => {
    if (!untitled) return;
    keep("queue", [...(recall("queue") || []), { ...untitled, title: document.title.slice(0, 300) }]);
    untitled = null;
    flush();
  };

  let tab, lastAt = 0;
  const note = (kind, more) => {
    release();
    lastAt = Math.max(now(), lastAt + 0.01);
    untitled = {
      key: newKey(), kind, at: lastAt, url: location.href.slice(0, 4000), tab, entry: navigation?.currentEntry?.key,
      blocked: facts.blocked, fault: facts.fault, ...more,
    };
  };
  const noteNow = (kind) => { note(kind); release(); };

  const showAdditions = additions?.(
    (kind, targets) => {
      const at = now();
      targets.forEach((referrer) => note(kind, { referrer, at }));
      release();
    },
    () => send(`${endpoint}?${encodeURIComponent(location.href)}`).then((response) => response.json()).catch(() => ({ links: [] })),
  );

  // A search that answers inside the page changes no address, so only its box can tell what was asked.
  let lookup = null;
  const noteLookup = () => {
    if (lookup?.query) note("lookup", lookup);
    lookup = null;
    release();
  };
  const isSearchBox = (box) => box instanceof HTMLInputElement && (box.type === "search" || box.type === "text" &&
    (box.closest("[role=search], search") || /search/i.test([box.id, box.name, box.className, box.role, box.placeholder])));
  const watchTyping = (event) => {
    const box = event.composedPath()[0];
    if (!event.isTrusted || !isSearchBox(box)) return;
    const typed = lookup = { query: box.value.trim().slice(0, 300), url: location.href.slice(0, 4000) };
    later(() => lookup === typed && noteLookup(), 1000);
  };

  let shownUrl = location.href, lastClick = 0;
  const noteRoute = (kind) => {
    if (kind === "replace" && location.href === shownUrl) return;
    noteLookup();
    if (shownUrl.split("#")[0] !== location.href.split("#")[0]) later(() => showAdditions?.(), 200);
    shownUrl = location.href;
    note(kind);
    // A router sets the title after the address.
    const event = untitled;
    later(() => untitled === event && release(), 150);
  };

  const begin = () => {
    const type = performance.getEntriesByType("navigation")[0]?.type;
    // A tab opened by a page starts with a copy of its opener's storage.
    const opensTab = history.length === 1 && type !== "reload" && navigation?.activation?.from == null;
    tab = (!opensTab && recall("tab")) || newKey();
    keep("tab", tab);
    let kind = document.referrer ? "link" : "typed";
    if (type === "reload") kind = "reload";
    else if (type === "back_forward") kind = "history";
    else if (document.referrer && !opensTab && navigation?.activation?.navigationType === "replace") kind = "redirect";
    note(kind, { served: facts.served, referrer: document.referrer.slice(0, 4000), opens_tab: opensTab });
    if (document.readyState === "loading") {
      document.addEventListener("readystatechange", release, { once: true });
      later(release, 3000);
    } else release();
    showAdditions?.();

    for (const [method, routeKind] of [["pushState", "route"], ["replaceState", "replace"]]) {
      History.prototype[method] = new Proxy(History.prototype[method], {
        apply(original, self, values) {
          const result = Reflect.apply(original, self, values);
          noteRoute(routeKind);
          return result;
        },
      });
    }
    // popstate also fires for a link to a fragment, which the Navigation API tells apart.
    // It never hears of a typed address, so a click that it did not follow led nowhere.
    let isTraversal = true, leftByPage = !navigation;
    navigation?.addEventListener("navigate", (event) => {
      isTraversal = event.navigationType === "traverse";
      leftByPage = !isTraversal && !event.destination.sameDocument;
    });
    navigation?.addEventListener("navigatesuccess", () => location.href !== shownUrl && noteRoute(isTraversal ? "within" : "route"));
    addEventListener("popstate", () => noteRoute((navigation ? isTraversal : now() - lastClick > 500) ? "within" : "route"), true);
    addEventListener("pageshow", (event) => {
      if (!event.persisted) return;
      shownUrl = location.href;
      inFlight.clear();
      noteNow("history");
      showAdditions?.();
    }, true);
    addEventListener("click", (event) => { if (event.target.closest?.("a[href], area[href], button, input[type=submit]")) lastClick = now(); }, true);
    addEventListener("submit", () => { lastClick = now(); }, true);
    addEventListener("input", watchTyping, true);
    addEventListener("beforeunload", () => {
      noteLookup();
      noteNow(leftByPage && now() - lastClick < 1000 ? "click" : "leave");
      lastClick = 0;
      leftByPage = !navigation;
    }, true);
    addEventListener("pagehide", release, true);
    let wasHidden = document.hidden;
    addEventListener("pagehide", () => { wasHidden = false; }, true);
    document.addEventListener("visibilitychange", () => {
      if (wasHidden && !document.hidden) noteNow("focus");
      wasHidden = document.hidden;
    });
  };
  if (document.prerendering) document.addEventListener("prerenderingchange", begin, { once: true });
  else if (document.hidden && document.referrer && history.length === 1) {
    // A link opened in a background tab is not a view until someone looks at it.
    retract();
    const whenShown = () => document.hidden ? document.addEventListener("visibilitychange", whenShown, { once: true }) : begin();
    whenShown();
  } else begin();
})
