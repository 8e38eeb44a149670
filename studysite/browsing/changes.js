// Gives the function that renames links and hides elements, in the page and in each of its shadow trees.
// It starts before the page is parsed, and an observer runs before the browser draws, so nothing old is ever shown.
// `orders` come from changes.py, and `hidingRule` from scripts.py, with "SELECTOR" in it.
({ makeRenaming, pageKey, hidingRule }) =>
  ({ renames, hidden }, { real }, links, { wrap, after }) => {
    const OWN_HOSTS = "navlab-additions, navlab-cover";
    const roots = new WeakMap(); // by their hosts, closed ones too
    const shadowOf = (host) => roots.get(host) ?? host.shadowRoot;
    const renaming = makeRenaming(renames, { real, shadowOf, pageKey }, links);
    const observer = new MutationObserver(onChanges);
    const sheet = new CSSStyleSheet();

    function keepSheet(root) {
      if (!hidden.length || root.adoptedStyleSheets.includes(sheet)) return;
      // A tree of another document, such as a template's, cannot take it yet.
      if ((root.ownerDocument ?? root) === document) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    }

    function watch(root) {
      keepSheet(root);
      const changes = { childList: true, characterData: true, subtree: true, attributeFilter: renaming.attributes };
      observer.observe(root, changes);
    }

    function visit(element) {
      if (renames.length && element.matches(links.LINK)) renaming.consider(element);
      const root = shadowOf(element);
      if (!root || element.matches(OWN_HOSTS)) return;
      watch(root);
      visitAllIn(root);
    }

    function visitAllIn(parent) {
      for (const element of parent.querySelectorAll("*")) visit(element);
    }

    function onChanges(changes) {
      const added = new Set(changes.flatMap((change) => [...change.addedNodes]));
      for (const node of added) {
        // The parser reports every node, so one whose parent is new too is visited with that.
        if (node.nodeType !== Node.ELEMENT_NODE || added.has(node.parentNode)) continue;
        visit(node);
        visitAllIn(node);
      }
      for (const change of changes) {
        if (change.attributeName === "href") visit(change.target);
      }
      renaming.updateAll();
    }

    function sweep() {
      visitAllIn(document);
      renaming.updateAll();
    }

    // Nothing reports a shadow tree that the parser gives to an element which it has reported already.
    function findParsedTrees() {
      for (const element of document.querySelectorAll("*")) {
        if (element.shadowRoot) visit(element);
      }
      renaming.updateAll();
    }

    function watchParser() {
      findParsedTrees();
      if (document.readyState === "loading") requestAnimationFrame(watchParser);
    }

    // A router may put a page in place before its address, against which its links are resolved.
    function watchAddress() {
      for (const method of ["pushState", "replaceState"]) {
        wrap(History.prototype, method, (original, self, values) => {
          const before = location.href;
          Reflect.apply(original, self, values);
          if (location.href !== before) sweep();
        });
      }
      addEventListener("popstate", sweep, true);
    }

    function watchNewShadowTrees() {
      after(Element.prototype, "attachShadow", ({ self: host, result: root }) => {
        roots.set(host, root);
        if (!host.matches(OWN_HOSTS)) watch(root);
      });
    }

    // Component libraries replace a tree's whole list of sheets.
    function outlastNewSheets(prototype) {
      after(prototype, "adoptedStyleSheets", ({ self }) => keepSheet(self));
    }

    // A modal dialog that cannot be seen, such as a hidden cookie banner, would still lock the page.
    function keepHiddenDialogsShut() {
      wrap(HTMLDialogElement.prototype, "showModal", (original, dialog, values) => {
        const isHidden = getComputedStyle(dialog).getPropertyValue("--navlab-hidden");
        if (!isHidden) Reflect.apply(original, dialog, values);
      });
    }

    function startHiding() {
      for (const selector of hidden) sheet.insertRule(hidingRule.replace("SELECTOR", () => selector));
      outlastNewSheets(Document.prototype);
      outlastNewSheets(ShadowRoot.prototype);
      keepHiddenDialogsShut();
    }

    if (hidden.length) startHiding();
    watchNewShadowTrees();
    watch(document);
    watchParser();
    document.addEventListener("readystatechange", findParsedTrees);
    if (renames.length) watchAddress();
  };
