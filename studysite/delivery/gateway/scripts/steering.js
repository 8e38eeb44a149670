// Keeps links, forms and scripts that lead to real addresses or to other windows inside the site's frame.
// The page keeps its own addresses. One is changed only at the moment when the browser follows it.
({ parse, local }, outerPage, { wrap }) => {
  const LINK = "a[href], area[href]";
  const OTHER_PROGRAMS = /^(?!https?:|javascript:|blob:|data:|about:)/;
  const { getAttribute, setAttribute, removeAttribute } = Element.prototype;
  const later = setTimeout.bind(window);

  // A null value removes the attribute. A form's field can hide the form's own method of the same name.
  function put(element, name, value) {
    if (value === null) removeAttribute.call(element, name);
    else setAttribute.call(element, name, value);
  }

  function swap(element, name, value) {
    const before = getAttribute.call(element, name);
    if (before === value) return () => {};
    put(element, name, value);
    return () => put(element, name, before);
  }

  function swapForAMoment(element, name, value) {
    later(swap(element, name, value));
  }

  function frameNamed(name, within) {
    for (let index = 0; index < within.length; index += 1) {
      const frame = within[index];
      try {
        if (within[name] === frame) return frame;
      } catch {
        // A frame of another host tells only the names that it has.
      }
      const inner = frameNamed(name, frame);
      if (inner) return inner;
    }
    return null;
  }

  // A new window is the site's frame too, so that the question stays in view and Back returns.
  function windowFor(target) {
    const name = target ?? document.querySelector("base[target]")?.target ?? "";
    if (["", "_self", window.name].includes(name)) return window;
    if (name === "_parent") return parent;
    return frameNamed(name, outerPage.siteWindow()) ?? outerPage.siteWindow();
  }

  // The sandbox lets a frame navigate only itself and the frames inside it, so any other is asked to.
  function mayNavigate(target) {
    for (let frame = target; frame !== top; frame = frame.parent) {
      if (frame === window) return true;
      if (frame.parent === frame) break;
    }
    return false;
  }

  function go(target, address) {
    const url = local(new URL(address, document.baseURI).href, "go");
    if (mayNavigate(target)) target.location.href = url;
    else target.postMessage({ navlab: "go", url }, "*");
  }

  // Calls `act` after the last of the site's own listeners, unless one of them has cancelled the event.
  function beforeDefault(event, act) {
    const done = new AbortController();

    function onReach(reached) {
      if (reached !== event || !(event.cancelBubble || event.currentTarget === window)) return;
      done.abort();
      if (!event.defaultPrevented) act();
    }

    for (const node of event.composedPath()) node.addEventListener(event.type, onReach, { signal: done.signal });
    later(() => done.abort());
  }

  function linkOf(event) {
    return event.composedPath().find((node) => node.matches?.(LINK));
  }

  function follow(event, link) {
    const href = getAttribute.call(link, "href");
    const url = parse(href);
    if (!url) {
      // An address such as mailto: would leave an error in place of the site.
      if (OTHER_PROGRAMS.test(link.protocol)) event.preventDefault();
      return;
    }
    const wantsTab = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
    const target = windowFor(getAttribute.call(link, "target"));
    if (!wantsTab && !mayNavigate(target)) {
      event.preventDefault();
      go(target, url.href);
      return;
    }
    if (target === window) swapForAMoment(link, "target", "_self");
    if (url.origin !== location.origin) swapForAMoment(link, "href", local(url.href, "go"));
    // A file then gets a page of its own, as any other does.
    swapForAMoment(link, "download", null);
    swapForAMoment(link, "ping", null);
  }

  function onClick(event) {
    const link = linkOf(event);
    if (link) beforeDefault(event, () => follow(event, link));
  }

  // The browser's own menu, and dragging, can open a link in a new tab. A phone fires no event for its menu.
  function onMenu(event) {
    const link = linkOf(event);
    const url = link && parse(getAttribute.call(link, "href"));
    if (!url || url.origin === location.origin) return;
    const restore = swap(link, "href", local(url.href, "go"));
    const done = new AbortController();
    for (const type of ["click", "pointerdown", "keydown"]) {
      const undo = () => {
        done.abort();
        restore();
      };
      addEventListener(type, undo, { capture: true, signal: done.signal });
    }
  }

  function aim(form, submitter) {
    for (const [element, prefix] of [
      [form, ""],
      [submitter, "form"],
    ]) {
      if (!element) continue;
      const action = getAttribute.call(element, `${prefix}action`);
      const url = action ? parse(action) : null;
      if (url && url.origin !== location.origin) swapForAMoment(element, `${prefix}action`, local(url.href, "go"));
      const name = getAttribute.call(element, `${prefix}target`);
      if (element === submitter && name === null) continue;
      const target = windowFor(name);
      if (target === window || !mayNavigate(target)) swapForAMoment(element, `${prefix}target`, "_self");
    }
  }

  // Only the Navigation API tells of an address that a script assigns, or that the page refreshes to.
  function onNavigate(event) {
    const url = local(event.destination.url, "go");
    const leavesTheWeb = OTHER_PROGRAMS.test(url);
    if (!event.cancelable || (url === event.destination.url && !leavesTheWeb)) return;
    event.preventDefault();
    if (leavesTheWeb) return;
    if (event.navigationType === "replace") location.replace(url);
    else location.assign(url);
  }

  wrap(HTMLFormElement.prototype, "submit", (original, form) => {
    aim(form, null);
    return Reflect.apply(original, form, []);
  });
  wrap(window, "open", (_original, _self, [address, name]) => {
    // A blank window that a script would fill has no place to be. The script is told so, as by a pop-up blocker.
    if (!address || !parse(address)) return null;
    const target = windowFor(name || "_blank");
    go(target, address);
    return target;
  });
  addEventListener("click", onClick, true);
  addEventListener("auxclick", onClick, true);
  for (const type of ["contextmenu", "dragstart", "touchstart"]) {
    addEventListener(type, onMenu, { capture: true, passive: true });
  }
  addEventListener("submit", (event) => beforeDefault(event, () => aim(event.target, event.submitter)), true);
  window.navigation?.addEventListener("navigate", onNavigate);
  outerPage.listen("go", ({ url }) => {
    if (parse(url)) location.assign(url);
  });
};
