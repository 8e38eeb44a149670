// Has a frame or a hint sealed before the script that makes it goes on. An observer hears of it only afterwards.
// `view` is the page's window, or that of a frame with no script of navlab's. `onReach` is given each frame's window
// before a script gets it.
(view, { sealElement, sealMarkup, noteBlob }, { wrap, after }, onReach) => {
  const { Node, Element, CharacterData, Document, DocumentFragment, ShadowRoot, Range, HTMLIFrameElement } = view;
  const SEALED = "iframe, link";
  const WITHIN = ["append", "prepend", "replaceChildren"];
  const BESIDE = ["before", "after", "replaceWith"];
  const INSERTING = new Map([
    [Node, ["appendChild", "insertBefore", "replaceChild"]],
    [Element, [...WITHIN, ...BESIDE, "insertAdjacentElement"]],
    [DocumentFragment, WITHIN],
    [CharacterData, BESIDE],
    [Range, ["insertNode"]],
  ]);
  const PARSING = new Map([
    [Element, ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"]],
    [ShadowRoot, ["innerHTML", "setHTMLUnsafe"]],
  ]);
  const WRITING = new Map([[Document, ["write", "writeln"]]]);
  const LOADING = new Map([
    [Element, ["setAttribute", "setAttributeNS"]],
    [HTMLIFrameElement, ["src", "srcdoc"]],
  ]);
  const REACHING = new Map([[HTMLIFrameElement, ["contentWindow", "contentDocument"]]]);
  const windowOf = Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, "contentWindow").get;

  function wrapAll(members, apply) {
    for (const [kind, names] of members) {
      for (const name of names) wrap(kind.prototype, name, apply);
    }
  }

  function sealTree(node) {
    if (!node?.querySelectorAll || (node.isConnected && node.ownerDocument === view.document)) return;
    if (node.localName === "iframe" || node.localName === "link") sealElement(node);
    else if (node.firstElementChild) node.querySelectorAll(SEALED).forEach(sealElement);
  }

  // Trusted markup cannot be changed once it is made.
  function sealingRules(rules) {
    const make = rules?.createHTML;
    if (!make) return rules;
    return Object.create(rules, { createHTML: { value: (...values) => sealMarkup(make(...values)) } });
  }

  wrapAll(INSERTING, (original, self, values) => {
    values.forEach(sealTree);
    return Reflect.apply(original, self, values);
  });
  wrapAll(PARSING, (original, self, values) => Reflect.apply(original, self, values.map(sealMarkup)));
  wrapAll(WRITING, (original, self, values) => {
    const isText = values.every((value) => typeof value === "string");
    return Reflect.apply(original, self, isText ? [sealMarkup(values.join(""))] : values.map(sealMarkup));
  });
  wrapAll(LOADING, (original, self, values) => {
    if (self?.localName === "iframe" && self.isConnected) sealElement(self);
    return Reflect.apply(original, self, values);
  });
  wrapAll(REACHING, (original, self) => {
    onReach(windowOf.call(self));
    return original.call(self);
  });
  if (view.trustedTypes) {
    wrap(view.TrustedTypePolicyFactory.prototype, "createPolicy", (original, self, [name, rules]) =>
      original.call(self, name, sealingRules(rules)),
    );
  }
  after(view.URL, "createObjectURL", ({ values: [blob], result }) => noteBlob(result, blob));

  // These pass through no server, and no content policy covers them. A site takes them to be switched off.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete view[name];
};
