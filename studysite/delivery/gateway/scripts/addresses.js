// Turns real addresses into the gateway's, and back. addresses.py does the same on the server.
// `origin` is the real origin that this label stands for, and `labels` gives that of each label of the site.
({ origin, labels }) => {
  const ROUTED = /^\/__navlab__\/\w+\/(https?)\/(.*)$/s;
  const SEALED = /[?&]navlab-sealed(?=#|$)/;
  const here = location.origin;
  const site = new URL(origin);

  // Gives null for anything but a web address.
  function parse(address) {
    try {
      const url = new URL(address, globalThis.document?.baseURI);
      return /^https?:$/.test(url.protocol) ? url : null;
    } catch {
      return null;
    }
  }

  function afterHost(url) {
    return url.href.slice(url.href.indexOf("/", `${url.protocol}//`.length));
  }

  function real(address) {
    const url = address ? parse(address) : null;
    if (!url || !labels[url.origin]) return address;
    const path = afterHost(url).replace(SEALED, "");
    const routed = ROUTED.exec(path);
    return routed ? `${routed[1]}://${routed[2]}` : labels[url.origin] + path;
  }

  // The page at such an address gets the policy for a frame without the worker.
  function sealed(address) {
    const url = address ? parse(address) : null;
    if (!url || SEALED.test(url.search)) return address;
    url.search += url.search ? "&navlab-sealed" : "navlab-sealed";
    return url.href;
  }

  // Another origin is reached through this label, by a route that says what it is wanted for.
  function local(address, route) {
    const url = parse(address);
    if (!url || labels[url.origin]) return address;
    if (url.origin === origin) return here + afterHost(url);
    return `${here}/__navlab__/${route}/${url.protocol.slice(0, -1)}/${url.host}${afterHost(url)}`;
  }

  // Where the label and the site differ in scheme, the browser has given the label's to addresses that had none.
  function withRealScheme(address) {
    const url = new URL(address);
    const isLabelsScheme = url.protocol === location.protocol && !labels[url.origin];
    if (isLabelsScheme && (site.protocol === "https:" || url.host === site.host)) url.protocol = site.protocol;
    return url.href;
  }

  return { parse, real, local, sealed, withRealScheme };
};
