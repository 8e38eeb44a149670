// Lets a site's scripts give real addresses where the browser wants the page's own origin, or passes the worker by.
({ parse, local, withRealScheme }, { wrap }) => {
  function ownIfReal(address) {
    const url = address ? parse(address) : null;
    if (!url || url.origin === location.origin) return address;
    return local(withRealScheme(url.href), "from");
  }

  function socketAddress(address) {
    return String(ownIfReal(String(address).replace(/^ws/i, "http"))).replace(/^http/, "ws");
  }

  function translateConstructor(name, translate) {
    if (!window[name]) return;
    window[name] = new Proxy(window[name], {
      construct: (original, [address, ...rest], kind) =>
        Reflect.construct(original, [translate(address), ...rest], kind),
    });
  }

  function translateHistory(method) {
    wrap(History.prototype, method, (original, self, [state, title, url]) =>
      Reflect.apply(original, self, [state, title, ownIfReal(url)]),
    );
  }

  // Many sites remove every worker that they find. Their own is refused by the gateway, as it is in the lab.
  function hideWorker() {
    if (!window.ServiceWorkerContainer) return;
    const never = new Promise(() => {});
    Object.defineProperties(ServiceWorkerContainer.prototype, {
      controller: { get: () => null },
      ready: { get: () => never },
      getRegistration: { value: async () => undefined },
      getRegistrations: { value: async () => [] },
    });
  }

  translateConstructor("WebSocket", socketAddress);
  translateConstructor("Worker", ownIfReal);
  translateConstructor("SharedWorker", ownIfReal);
  translateHistory("pushState");
  translateHistory("replaceState");
  hideWorker();
};
