// In a tree, the browser's Back goes up one level. It would otherwise leave the study, and on a phone it is the usual
// way back.

function isInTree() {
  return document.querySelector(".tree") !== null;
}

function isOnOwnEntry() {
  return history.state?.navlab === "tree";
}

document.addEventListener("navlab:page", () => {
  if (isInTree() && !isOnOwnEntry()) history.pushState({ navlab: "tree" }, "");
});

addEventListener("popstate", () => {
  if (!isInTree() || isOnOwnEntry()) return;
  // Chromium's Back would pass over an entry that was added now, with no tap before it.
  history.forward();
  [...document.querySelectorAll(".tree .breadcrumbs button")].at(-1)?.click();
});
