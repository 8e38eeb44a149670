// Gives `seal`, a policy that names no real host, to each frame that the worker does not serve, and removes hints to
// connect early. markup.py has done what it can of this in the page's own markup, and supplies the `patterns`.
(patterns) =>
  ({ seal }, { sealed }) => {
    const META = `<!doctype html><meta http-equiv="content-security-policy" content="${seal}">`;
    const ATTRIBUTE = `csp=${seal.replace(/[ ']/g, (letter) => `&#${letter.charCodeAt(0)};`)}`;
    const DATA_PAGE = /^data:\s*text\/html[^,]*,/i;
    const TAG = /<(iframe|link)(\s(?:=\s*"[^"]*"|=\s*'[^']*'|=(?!\s*["'])|[^>=])*>)/gi;
    const FOREIGN = new RegExp(patterns.foreign, "i");
    const HINT = new RegExp(patterns.hint, "gi");
    const FIRST_TO_SERVE_SRCDOC = 135;
    // To ask a frame would cost its next page the worker.
    const servesSrcdoc = Number(/Chrome\/(\d+)/.exec(navigator.userAgent)?.[1]) >= FIRST_TO_SERVE_SRCDOC;
    const { setAttribute } = Element.prototype;
    const { createObjectURL } = URL;
    const blobPages = new Map();

    function isForeign(frame) {
      return frame.hasAttribute("sandbox") && !frame.sandbox?.contains("allow-same-origin");
    }

    function lacksWorker(frame) {
      if (isForeign(frame)) return true;
      // No script of navlab's reads the markup of a `srcdoc` page before the frames in it have begun to load.
      if (frame.hasAttribute("srcdoc")) return !servesSrcdoc || FOREIGN.test(frame.srcdoc);
      return /^(data|blob):/.test(frame.src);
    }

    function loadAgain(frame) {
      const name = ["srcdoc", "src"].find((each) => frame.hasAttribute(each));
      if (!name || !frame.isConnected) return;
      try {
        setAttribute.call(frame, name, frame.getAttribute(name));
      } catch {
        frame.parentNode.insertBefore(frame, frame.nextSibling); // The site demands Trusted Types.
      }
    }

    // Chromium runs a sandboxed frame in a process of its own, so only an attribute that is there at the start is in time.
    function sealByAttribute(frame) {
      const isNeeded = lacksWorker(frame);
      if (isNeeded === (frame.csp === seal)) return;
      frame.csp = isNeeded ? seal : "";
      loadAgain(frame);
    }

    function sealedData(address) {
      const [start] = DATA_PAGE.exec(address);
      const inWholeGroups = META.padEnd(3 * Math.ceil(META.length / 3));
      const added = /;\s*base64\s*,/i.test(start) ? btoa(inWholeGroups) : encodeURIComponent(META);
      return address.startsWith(start + added) ? address : start + added + address.slice(start.length);
    }

    function sealedAddress(address) {
      if (DATA_PAGE.test(address)) return sealedData(address);
      const blob = blobPages.get(address);
      return blob ? createObjectURL(new Blob([META, blob], { type: blob.type })) : sealed(address);
    }

    // Other browsers lack that attribute, but cannot begin a frame's page while this script runs.
    function sealByContent(frame) {
      if (!lacksWorker(frame)) return;
      const address = sealedAddress(frame.src);
      if (address !== frame.src) setAttribute.call(frame, "src", address);
      if (!frame.srcdoc || frame.srcdoc.startsWith(META)) return;
      try {
        setAttribute.call(frame, "srcdoc", META + frame.srcdoc);
      } catch {
        frame.removeAttribute("srcdoc"); // The site demands Trusted Types.
      }
    }

    function withoutHints(text) {
      return text.replace(HINT, "$1no-hint");
    }

    function sealElement(element) {
      if (element.localName !== "link") {
        if ("csp" in element) sealByAttribute(element);
        else sealByContent(element);
      } else if (element.rel && withoutHints(element.rel) !== element.rel) {
        element.rel = withoutHints(element.rel);
      }
    }

    function sealTag(tag, name, rest) {
      if (name.toLowerCase() === "link") return withoutHints(tag);
      return FOREIGN.test(rest) && !/\scsp=/.test(rest) ? `<${name} ${ATTRIBUTE}${rest}` : tag;
    }

    function sealMarkup(markup) {
      return typeof markup === "string" ? markup.replace(TAG, sealTag) : markup;
    }

    function noteBlob(address, blob) {
      if (blob.type?.startsWith("text/html")) blobPages.set(address, blob);
    }

    return { sealElement, sealMarkup, noteBlob };
  };
