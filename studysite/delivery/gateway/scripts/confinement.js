// A frame without the worker would ask other hosts directly. The page's content policy, which it inherits, keeps it
// from every host that is not allowed. This gives it a second policy, which keeps it from the allowed ones too.
// The gateway never sees a request that a policy stops, so this tells it of them.
({ parse, local, withRealScheme }, endpoint) => {
  const MARK = "navlab.invalid"; // as in content_policies.py
  const SOURCES = `${location.origin} ${MARK} data: blob: 'unsafe-inline' 'unsafe-eval'`;
  const SEAL = `default-src ${SOURCES}; frame-src * data: blob:`;
  const MARKUP = `<!doctype html><meta http-equiv="content-security-policy" content="${SEAL}">`;
  const DATA_PAGE = /^data:\s*text\/html[^,]*,/i;
  const RESOURCE = /^(script|style|img|font|media|connect|manifest|worker)-src/;
  const send = fetch.bind(window);
  const later = setTimeout.bind(window);
  // It does not share a page's worker with a `srcdoc` frame. To ask a frame would cost its next page the worker.
  const isFirefox = CSS.supports("-moz-appearance", "none");
  const stoppedBySite = new Set();
  const watched = new WeakSet();

  function report(url, page) {
    if (stoppedBySite.has(url)) return;
    const { pathname, search } = new URL(local(withRealScheme(url), "from"));
    const headers = { "navlab-stopped": pathname + search, "navlab-page": page };
    send(endpoint, { headers, cache: "no-store", keepalive: true }).catch(() => {});
  }

  // What the site's own policy stops too is missing at home as well. Its event may come second.
  function onViolation({ blockedURI, effectiveDirective, originalPolicy }) {
    if (!/^https?:/.test(blockedURI) || !parse(blockedURI) || !RESOURCE.test(effectiveDirective)) return;
    if (originalPolicy.includes(MARK)) later(report, 0, blockedURI, location.href);
    else stoppedBySite.add(blockedURI);
  }

  // The policy outlasts its element, and document.open() too.
  function seal(page) {
    const meta = Object.assign(page.createElement("meta"), { httpEquiv: "content-security-policy", content: SEAL });
    page.head?.appendChild(meta).remove();
  }

  function isBare(view) {
    try {
      return view.location.protocol === "about:";
    } catch {
      return false; // It has another origin, or has been removed.
    }
  }

  function watchFrame(view) {
    if (!isBare(view) || watched.has(view.document)) return;
    if (!view.frameElement?.hasAttribute("srcdoc")) seal(view.document);
    watch(view);
  }

  function watch(view) {
    const page = view.document;

    function watchFrames() {
      for (let index = 0; index < view.length; index += 1) watchFrame(view[index]);
    }

    // document.open() removes the listeners. A blank frame's load comes before a script can write into it.
    // A `srcdoc` page takes over its frame's first window, but Chromium may skip that window's capturing listeners.
    function listen() {
      view.addEventListener("securitypolicyviolation", onViolation);
      page.addEventListener("load", watchFrames, true);
      watchFrames();
    }

    watched.add(page);
    new MutationObserver(listen).observe(page, { childList: true, subtree: true });
    listen();
  }

  function sealedAddress(address) {
    const [start] = DATA_PAGE.exec(address) ?? [];
    if (!start) return address;
    const inWholeGroups = MARKUP.padEnd(3 * Math.ceil(MARKUP.length / 3));
    const added = /;\s*base64\s*,/i.test(start) ? btoa(inWholeGroups) : encodeURIComponent(MARKUP);
    return address.startsWith(start + added) ? address : start + added + address.slice(start.length);
  }

  // No script can reach into these in time, so the policy goes into their content.
  // A sandboxed frame that has a process of its own may have begun to load by then.
  function sealContent(frame) {
    if (sealedAddress(frame.src) !== frame.src) frame.src = sealedAddress(frame.src);
    const isForeign = frame.hasAttribute("sandbox") && !frame.sandbox?.contains("allow-same-origin");
    const lacksWorker = isForeign || isFirefox;
    if (!lacksWorker || !frame.srcdoc || frame.srcdoc.startsWith(MARKUP)) return;
    try {
      frame.srcdoc = MARKUP + frame.srcdoc;
    } catch {
      frame.removeAttribute("srcdoc"); // The site demands Trusted Types.
    }
  }

  // A frame in a shadow tree is not among its window's.
  function confineFrame(frame) {
    sealContent(frame);
    watchFrame(frame.contentWindow);
  }

  if (window.origin === "null") seal(document);
  watch(window);
  return { confineFrame };
};
