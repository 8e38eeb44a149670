// A search that answers inside the page changes no address, so only its box can tell what was asked: a lookup.
// Until the page has done something with what was typed, nobody has searched.
// `onPause` is called when the typing of a lookup pauses. `take` gives the lookup, once.
({ later, pageUrl, isSearchBox }, onPause) => {
  const TYPING_PAUSE_MS = 1000;
  const ANY_CHANGE = { childList: true, characterData: true, attributes: true, subtree: true };
  const BUTTON = "button, [role=button], input:is([type=submit], [type=button], [type=image])";
  const observer = new MutationObserver(onChanges);
  let box = null;
  let hasAnswered = false;
  let lookup = null;

  function take() {
    const taken = lookup?.query && hasAnswered ? lookup : null;
    lookup = null;
    return taken;
  }

  function awaitPause() {
    const typed = lookup;
    later(() => {
      if (typed && lookup === typed && hasAnswered) onPause();
    }, TYPING_PAUSE_MS);
  }

  function answer() {
    if (!box || hasAnswered) return;
    hasAnswered = true;
    observer.disconnect();
    awaitPause();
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

  function onInput(event) {
    const typedIn = event.composedPath()[0];
    if (!event.isTrusted || !isSearchBox(typedIn)) return;
    lookup = { query: typedIn.value.trim(), url: pageUrl() };
    watch(typedIn);
    awaitPause();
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
  addEventListener("input", onInput, true);
  return { take };
};
