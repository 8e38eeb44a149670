// Has Firefox follow a link that is marked `download` as it does any other. It asks for both alike, so it would save
// the page that holds a PDF in the PDF's place. What it cannot show is still downloaded.
({ later }) => {
  if (!CSS.supports("-moz-appearance", "none")) return;

  function unmark(link) {
    if (!link?.matches("[download]") || link.protocol !== "https:") return;
    const name = link.download;
    link.removeAttribute("download");
    later(() => link.setAttribute("download", name));
  }

  function onClick(event) {
    unmark(event.composedPath().find((node) => node.matches?.("a[href], area[href]")));
  }

  addEventListener("click", onClick, true);
  // A script may click a link that is in no document.
  for (const method of ["click", "dispatchEvent"]) {
    HTMLAnchorElement.prototype[method] = function (...values) {
      unmark(this);
      return HTMLElement.prototype[method].apply(this, values);
    };
  }
};
