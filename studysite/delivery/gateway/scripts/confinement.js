// A frame without the worker would ask other hosts directly. The page's content policy, which it inherits, keeps it
// from every host that is not allowed. A second policy, the seal, keeps it from the allowed ones too.
// The gateway never sees a request that a policy stops, so this tells it of them.
(settings, { parse, local, withRealScheme }, endpoint, sealing, intercept, wrapping) => {
  const MARK = "navlab.invalid"; // as in content_policies.py
  const RESOURCE = /^(script|style|img|font|media|connect|manifest|worker)-src/;
  const send = fetch.bind(window);
  const later = setTimeout.bind(window);
  const stoppedBySite = new Set();
  const watched = new WeakSet();
  const intercepted = new WeakSet();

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
    const policy = { httpEquiv: "content-security-policy", content: settings.seal };
    const meta = Object.assign(page.createElement("meta"), policy);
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
    if (!intercepted.has(view.Node)) intercept(view, sealing, wrapping, watchFrame);
    intercepted.add(view.Node);
    new MutationObserver(listen).observe(page, { childList: true, subtree: true });
    listen();
  }

  // A frame in a shadow tree is not among its window's.
  function confineFrame(frame) {
    sealing.sealElement(frame);
    watchFrame(frame.contentWindow);
  }

  // A sandboxed frame may throw at the mere mention of the worker.
  const isControlled = window.origin !== "null" && Boolean(navigator.serviceWorker?.controller);
  if (!isControlled) seal(document);
  watch(window);
  return { confineFrame, isControlled };
};
