// The ways to select lines in a source view: by their numbers, with a mouse or a finger, and by dragging.
"use strict";
window.wikigen ??= {};

/** `current` gives the selected range, and whether its note is open. `choose` is given a range, or null. */
wikigen.onLinesChosen = (code, current, choose) => {
  const HANDLES_REST_MS = 400;

  const rows = [...code.querySelectorAll("[id^=L]")];
  const between = (one, other) => [Math.min(one, other), Math.max(one, other)];
  let pivot = 0; // where a range extends from
  let tapped = 0; // the line that a second tap extends from
  let pressed = null; // where the pointer last went down

  /** The number of the line whose number the pointer is on, which is drawn in the line's left padding. */
  function numberAt(event) {
    const row = event.target;
    const onNumber = /^L\d+$/.test(row.id) && event.offsetX < parseFloat(getComputedStyle(row, "::before").width);
    return onNumber ? Number(row.id.slice(1)) : 0;
  }

  function clickNumber(number, withShift) {
    const { range, hasNote } = current();
    const isOnly = (line) => !hasNote && range?.every((end) => end === line);
    const byFinger = pressed?.pointerType === "touch";
    const extending = range && (withShift || (byFinger && tapped !== number && isOnly(tapped)));
    if (!extending) pivot = number;
    else if (!range.includes(pivot)) [pivot] = range;
    const clears = !extending && isOnly(number);
    tapped = byFinger && !extending && !clears ? number : 0;
    choose(clears ? null : between(pivot, number), { mayExtend: Boolean(tapped) });
  }

  /** The lines of which some text is selected. Either end of the selection may lie outside the code. */
  function selectedText() {
    const selection = getSelection();
    const start = selection.anchorNode?.closest ? selection.anchorNode : selection.anchorNode?.parentElement;
    if (selection.isCollapsed || start?.closest(".wg-note")) return null;
    const range = selection.getRangeAt(0);
    const touched = rows.filter((row) => range.intersectsNode(row));
    if (touched.length > 1 && touched.at(-1).contains(range.endContainer)) {
      const inLast = range.cloneRange();
      inLast.setStart(touched.at(-1), 0);
      if (!inLast.toString()) touched.pop();
    }
    return touched.length ? [touched[0], touched.at(-1)].map((row) => Number(row.id.slice(1))) : null;
  }

  /** The line at this height in the window, or else the first or the last. */
  const lineAt = (y) => rows.findIndex((row) => row.getBoundingClientRect().bottom > y) + 1 || rows.length;

  // A margin holds no text, so the browser's selection may stop short of where the pointer went.
  function endDrag(event) {
    if (event.button || pressed?.pointerType === "touch" || !pressed?.line) return;
    const range = between(pressed.line, lineAt(event.clientY));
    const endsOnText = event.target.closest?.(".wg-code [id^=L]") && !numberAt(event);
    const moved = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 4;
    const isDrag = pressed.onNumber ? range[0] < range[1] : moved;
    const chosen = (!pressed.onNumber && (endsOnText || !moved) && selectedText()) || (isDrag && range);
    pressed.wasDrag = Boolean(chosen);
    if (chosen) choose(chosen);
  }

  document.addEventListener("pointerdown", (event) => {
    const inCode = code.contains(event.target) && !event.target.closest(".wg-note, .wg-mark, .wg-teaser, a");
    const { pointerType, clientX: x, clientY: y } = event;
    pressed = { pointerType, x, y, line: inCode && lineAt(y), onNumber: numberAt(event) > 0 };
  });
  document.addEventListener("mouseup", endDrag);
  code.addEventListener("mousedown", (event) => {
    if (!numberAt(event)) return;
    event.preventDefault(); // or the browser selects the text between two numbers
    getSelection().removeAllRanges();
    document.activeElement.blur();
  });
  code.addEventListener("click", (event) => {
    if (numberAt(event) && !pressed?.wasDrag) clickNumber(numberAt(event), event.shiftKey);
  });

  // A finger selects text by holding it and moving handles, of which a page hears nothing else.
  let resting;
  document.addEventListener("selectionchange", () => {
    clearTimeout(resting);
    if (pressed?.pointerType === "touch") resting = setTimeout(() => selectedText() && choose(selectedText()), HANDLES_REST_MS);
  });
};
