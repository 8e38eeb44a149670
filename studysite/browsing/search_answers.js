// Tells whether a page has done anything with what was typed into its search box. Until it has, nobody has searched.
// `onAnswer` is called when it first does.
(onAnswer) => {
  const ANY_CHANGE = { childList: true, characterData: true, attributes: true, subtree: true };
  const BUTTON = "button, [role=button], input:is([type=submit], [type=button], [type=image])";
  const observer = new MutationObserver(onChanges);
  let box = null;
  let hasAnswered = false;

  function answer() {
    if (!box || hasAnswered) return;
    hasAnswered = true;
    observer.disconnect();
    onAnswer();
  }

  function onChanges(changes) {
    if (changes.some((change) => change.target !== box)) answer();
  }

  function watch(typedIn) {
    if (hasAnswered) return;
    box = typedIn;
    // In a shadow tree, the results may appear where no observer sees them.
    if (box.getRootNode() === document) observer.observe(document, ANY_CHANGE);
    else answer();
  }

  function onKey(event) {
    if (event.key === "Enter" && event.target === box) answer();
  }

  // No observer sees results in a frame or a shadow tree, so going on to one counts.
  function onBlur() {
    if (document.activeElement?.matches("iframe, frame")) answer();
  }

  function onClick(event) {
    const isInShadowTree = event.composedPath()[0] !== event.target;
    if (isInShadowTree || event.target.closest?.(BUTTON)) answer();
    else if (event.target !== box) box = null; // The participant has turned to something else.
  }

  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
  addEventListener("blur", onBlur);
  addEventListener("submit", answer, true);
  addEventListener("focusout", () => observer.disconnect(), true);
  return { watch, hasAnswered: () => hasAnswered };
};
