// Hides a tab in which no recorder runs while the clock is stopped: a file, a page's source, or a page without scripts.
// chromium.py runs this through the debugging port. It is an animation, which no content policy forbids.
(isOn) => {
  const ID = "navlab-cover";
  const root = document.documentElement;
  const isFile = !/html|svg/.test(document.contentType);
  const isSource = document.querySelector("body > table td.line-content") !== null;
  if (!(isFile || isSource || matchMedia("(scripting: none)").matches)) return;
  for (const animation of root.getAnimations()) {
    if (animation.id === ID) animation.cancel();
  }
  root.inert = isOn;
  if (isOn) root.animate({ opacity: [0, 0] }, { id: ID, fill: "forwards" });
};
