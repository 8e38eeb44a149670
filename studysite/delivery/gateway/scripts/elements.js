// Attends to the elements that cannot work at a label as they are: frames, refreshes and password fields.
({ noPassword }, { parse, local }, { confineFrame }, { after }) => {
  const PASSWORD = "input:is([type=password i], [autocomplete$=-password i])";
  const FRAME = "iframe, frame";
  const HELD = "data-navlab-held";
  const SEALED = "navlab-frame";
  const REFRESH = "meta[http-equiv=refresh i]";
  const WATCHED = `${PASSWORD}, ${FRAME}, ${REFRESH}`;
  const DELAY_AND_ADDRESS = /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)/i;

  function lock(field) {
    if (field.disabled) return;
    field.disabled = true;
    field.value = "";
    field.placeholder = noPassword;
  }

  // The gateway's content policy has stopped its request for the real address.
  function reframe(frame) {
    const url = frame.hasAttribute("src") && parse(frame.getAttribute("src"));
    if (!url) return;
    const routed = local(url.href, "embed");
    if (routed !== url.href) frame.src = routed;
  }

  // Without the Navigation API nothing tells of a refresh, so this gets there just before it.
  function forestall(refresh) {
    const [, seconds, address] = DELAY_AND_ADDRESS.exec(refresh.content) ?? [];
    const url = address ? parse(address) : null;
    if (window.navigation || !url || url.origin === location.origin) return;
    const leave = () => location.replace(local(url.href, "go"));
    if (Number(seconds) === 0) leave();
    else setTimeout(leave, seconds * 1000 - 100);
  }

  // markup.py has kept it from loading until now.
  function release(frame) {
    if (!frame.hasAttribute(HELD)) return;
    frame.removeAttribute(HELD);
    frame.removeAttribute("loading");
  }

  function attendToFrame(frame) {
    confineFrame(frame);
    reframe(frame);
    release(frame);
  }

  // The observer cannot see into a shadow tree that came in the markup, so markup.py gives frames this class.
  class SealedFrame extends HTMLIFrameElement {
    connectedCallback() {
      attendToFrame(this);
    }
  }

  function attend(element) {
    if (element.matches(PASSWORD)) lock(element);
    else if (element.matches(FRAME)) attendToFrame(element);
    else if (element.matches(REFRESH)) forestall(element);
  }

  function onChanges(changes) {
    for (const change of changes) {
      if (change.type === "attributes") attend(change.target);
      for (const node of change.addedNodes) {
        if (node.nodeType !== Node.ELEMENT_NODE) continue;
        attend(node);
        if (node.firstElementChild) node.querySelectorAll(WATCHED).forEach(attend);
      }
    }
  }

  // Some sites hide themselves until a script has found that they are not framed.
  function reveal() {
    for (const element of [document.documentElement, document.body]) {
      if (!element?.style) continue;
      const { display, visibility } = getComputedStyle(element);
      if (display === "none") element.style.setProperty("display", "block", "important");
      if (visibility === "hidden") element.style.setProperty("visibility", "visible", "important");
    }
  }

  const observer = new MutationObserver(onChanges);
  const attributeFilter = ["src", "srcdoc", "sandbox", "type", "autocomplete", "disabled"];
  const changes = { childList: true, subtree: true, attributeFilter };
  observer.observe(document, changes);
  after(Element.prototype, "attachShadow", ({ result }) => observer.observe(result, changes));
  if (!customElements.get(SEALED)) customElements.define(SEALED, SealedFrame, { extends: "iframe" });
  // A shadow tree that came in the markup was made without that call.
  addEventListener("focusin", (event) => attend(event.composedPath()[0]), true);
  addEventListener("load", () => setTimeout(reveal));
};
