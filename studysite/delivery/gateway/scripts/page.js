// Makes a page work at a label as it does at its real address. It runs before the recorder and the site's own scripts.
// It leaves the recorder a `place`, which recorder.js describes.
({
  makeAddresses,
  makeOuterPage,
  keepCookies,
  steer,
  confine,
  makeSealing,
  intercept,
  mendInterfaces,
  watchElements,
  watchIntent,
  isSearchBox,
  wrapping,
}) => {
  const script = document.currentScript;
  const settings = JSON.parse(script.dataset.gateway);
  const addresses = makeAddresses(settings);
  const home = new URL(addresses.real(location.href)).origin;
  const endpoint = addresses.local(`${home}/__navlab__/events`, "from");
  // This comes first, since what follows may throw in a sandboxed frame.
  const confinement = confine(settings, addresses, endpoint, makeSealing(settings, addresses), intercept, wrapping);
  const cookies = keepCookies(settings);
  const outerPage = makeOuterPage(settings);

  // The browser has dropped the worker, or a forced reload has passed it by. Without its cookie, the gateway
  // installs it again. A page that answers a form cannot be asked for twice.
  function reinstall() {
    const hasJustTried = Date.now() - Number(sessionStorage.getItem("navlab.reinstalled")) < 10_000;
    if (hasJustTried || settings.isPosted) return false;
    sessionStorage.setItem("navlab.reinstalled", Date.now());
    cookies.setOwn("navlab_ready", "");
    stop();
    location.reload();
    return true;
  }

  function isLeaving() {
    if (window === top) {
      location.replace(`${settings.gateway}/#site=${encodeURIComponent(addresses.real(location.href))}`);
      return true;
    }
    // A sandboxed frame has no origin, and so no worker.
    if (settings.isWithoutWorker || window.origin === "null") return false;
    return !confinement.isControlled && reinstall();
  }

  const isPage = !isLeaving() && outerPage.isSiteFrame;
  script.place = {
    isPage,
    arrival: isPage ? outerPage.takeArrival() : null,
    endpoint,
    credentials: "same-origin",
    real: addresses.real,
    announce: outerPage.announce,
    onFlush: outerPage.onFlush,
    makeCover: outerPage.makeCover,
  };
  steer(addresses, outerPage, wrapping);
  mendInterfaces(addresses, wrapping);
  watchElements(settings, addresses, confinement, wrapping);
  watchIntent(cookies, isSearchBox, wrapping);
};
