// A source view: selected lines, the why gutter and the outline. The address always says what is shown.
"use strict";

// Not on DOMContentLoaded itself: the ask panel must be listening before the first selection is announced.
document.addEventListener("DOMContentLoaded", () => setTimeout(() => {
  const { element } = wikigen;
  const view = document.querySelector(".wg-source");
  const code = view?.querySelector(".wg-code");
  if (!code) return;
  const [bar, selection, outline] = [".wg-bar", ".wg-selection", ".wg-outline"].map((part) => view.querySelector(part));
  const reasons = wikigen.sourceReasons(view);
  const { rangeOf, stops } = reasons;
  const lineCount = Number(code.dataset.lines);
  const line = (number) => document.getElementById(`L${number}`);
  const barBottom = () => bar.getBoundingClientRect().bottom;

  let selected = null; // [first, last]
  let opener = null; // the mark, or the "Why?" button, whose note is shown
  let pivot = 0; // where a shift-click extends from

  const rangeText = ([first, last], dash) => (first === last ? `${first}` : `${first}${dash}${last}`);
  const linesLabel = (range) => `${range[0] === range[1] ? "Line" : "Lines"} ${rangeText(range, "–")}`;

  function setHash(hash) {
    history.replaceState(history.state, "", location.pathname + location.search + hash);
  }

  function select(range) {
    for (const old of code.querySelectorAll(".wg-selected")) old.classList.remove("wg-selected");
    selected = range;
    selection.hidden = !range;
    if (range) {
      for (let number = range[0]; number <= range[1]; number++) line(number).classList.add("wg-selected");
      selection.firstElementChild.textContent = linesLabel(range);
    }
    document.dispatchEvent(new CustomEvent("wikigen:lines", { detail: range && rangeText(range, "-") }));
  }

  function selectAndName(range) {
    closeNote();
    select(range);
    setHash(range ? `#L${rangeText(range, "-L")}` : "");
  }

  function closeNote() {
    opener?.setAttribute("aria-expanded", "false");
    code.querySelector(".wg-note")?.remove();
    reasons.showSameReason(null);
    opener = null;
  }

  function dismiss() {
    opener?.focus({ preventScroll: true });
    selectAndName(null);
  }

  function note(range, mark) {
    const control = (label, sign, click) => element("button", { type: "button", "aria-label": label, click }, sign);
    const askMore = () => wikigen.askWhy(rangeText(range, "-"));
    return element("div", { class: "wg-note" },
      element("div", { role: "group", "aria-label": "Why these lines are as they are", tabindex: -1 },
        element("div", { class: "wg-note-head" },
          element("strong", {}, linesLabel(range)),
          element("span", {}, mark && `${reasons.numberOf(mark)} of ${stops.length}`),
          mark && stops.length > 1 && [control("Previous reason", "↑", () => step(-1)), control("Next reason", "↓", () => step(1))],
          control("Close the reason", "✕", dismiss)),
        reasons.about(range),
        element("div", { class: "wg-note-foot" }, element("button", { type: "button", click: askMore }, "Ask the wiki for more"))));
  }

  function openMark(mark) {
    closeNote();
    opener = mark;
    mark.setAttribute("aria-expanded", "true");
    mark.after(note(rangeOf(mark), mark));
    mark.focus({ preventScroll: true });
    reasons.showSameReason(mark);
    select(rangeOf(mark));
    setHash(`#${mark.id}`);
    keepInSight();
  }

  /** The note for any lines, whether or not they have a mark. */
  function explainSelection(button) {
    if (!code.querySelector(".wg-note")) {
      opener = button;
      button.setAttribute("aria-expanded", "true");
      line(selected[0]).prepend(note(selected));
    }
    const { top } = line(selected[0]).getBoundingClientRect();
    if (top < barBottom() || top > innerHeight) reveal(selected[0]);
    keepInSight();
    code.querySelector(".wg-note > div").focus({ preventScroll: true });
  }

  /** Scroll as little as will show both the first selected line and the whole note. */
  function keepInSight() {
    const shown = code.querySelector(".wg-note");
    const box = shown.firstElementChild.getBoundingClientRect();
    const row = line(selected[0]).getBoundingClientRect();
    const covers = getComputedStyle(shown).position === "fixed";
    const hidden = covers ? row.bottom + 2 * row.height - box.top : box.bottom - document.querySelector(".wg-ask-form").getBoundingClientRect().top + 12;
    if (hidden > 0) scrollBy(0, Math.min(hidden, row.top - barBottom() - 8));
  }

  function reveal(number) {
    scrollBy(0, line(number).getBoundingClientRect().top - Math.max(innerHeight / 4, 160));
  }

  /** Open the next or previous reason, counting from the selection, or else from the top of the window. */
  function step(direction) {
    const side = (mark) => (selected ? rangeOf(mark)[0] - selected[0] : mark.getBoundingClientRect().bottom - barBottom());
    const beyond = stops.filter((mark) => side(mark) * direction > 0);
    const mark = (beyond.length ? beyond : stops).at(direction > 0 ? 0 : -1);
    if (!mark) return;
    reveal(rangeOf(mark)[0]);
    openMark(mark);
  }

  function followHash() {
    const [, form, from, to] = location.hash.match(/^#(L|why-)(\d+)(?:-L?(\d+))?$/) ?? [];
    const range = [from, to ?? from].map((end) => Math.min(Math.max(Number(end), 1), lineCount)).sort((a, b) => a - b);
    // An address from an earlier build may name a line inside a mark, or one that has none any more.
    const mark = form === "why-" && reasons.within(range)[0];
    closeNote();
    select(form ? range : null);
    pivot = selected?.[0] ?? 0;
    if (selected) reveal(selected[0]);
    if (mark) openMark(mark);
  }

  function clickNumber(number, extend) {
    const again = !extend && selected?.every((end) => end === number) && !opener;
    if (!extend || !selected || opener) pivot = extend && selected ? selected[0] : number;
    selectAndName(again ? null : [Math.min(pivot, number), Math.max(pivot, number)]);
  }

  /** The number of the line whose number the pointer is on, which is drawn in the line's left padding. */
  function numberAt(event) {
    const row = event.target;
    const onNumber = /^L\d+$/.test(row.id) && event.offsetX < parseFloat(getComputedStyle(row, "::before").width);
    return onNumber ? Number(row.id.slice(1)) : 0;
  }

  /** Text that was selected by dragging counts as its lines. */
  function selectDraggedLines() {
    const dragged = getSelection();
    if (dragged.isCollapsed) return;
    const { startContainer, endContainer, endOffset } = dragged.getRangeAt(0);
    const [first, last] = [startContainer, endContainer].map((node) => {
      const row = (node.closest ? node : node.parentElement).closest(".wg-note, .wg-code [id^=L]");
      return Number(row?.id.slice(1));
    });
    if (first && last) selectAndName([first, last > first && !endOffset && endContainer.id ? last - 1 : last]);
  }

  function showPlaceInOutline() {
    const links = [...outline.querySelectorAll("a[data-end]")];
    const top = barBottom() + 24;
    const around = links.filter((link) => (
      line(link.hash.slice(2)).getBoundingClientRect().top < top && line(link.dataset.end).getBoundingClientRect().bottom > top));
    outline.querySelector("summary span").textContent = around.map((link) => link.textContent).join(" › ");
  }

  code.addEventListener("mousedown", (event) => event.shiftKey && numberAt(event) && event.preventDefault());
  code.addEventListener("click", (event) => {
    const mark = event.target.matches(".wg-mark, .wg-teaser") && event.target.parentElement.firstElementChild;
    if (mark === opener) dismiss();
    else if (mark) openMark(mark);
    else if (numberAt(event)) clickNumber(numberAt(event), event.shiftKey);
    else selectDraggedLines();
  });
  const actions = {
    previous: () => step(-1),
    next: () => step(1),
    why: explainSelection,
    copy: (button) => wikigen.copyLink(button, location.href),
  };
  bar.addEventListener("click", (event) => actions[event.target.dataset.do]?.(event.target));
  wikigen.onKey(["j"], actions.next);
  wikigen.onKey(["k"], actions.previous);
  wikigen.onKey(["Escape"], () => (outline?.open ? (outline.open = false) : dismiss()));
  addEventListener("hashchange", followHash);

  if (outline) {
    let resting;
    addEventListener("scroll", () => {
      clearTimeout(resting);
      resting = setTimeout(showPlaceInOutline, 60);
    }, { passive: true });
    document.addEventListener("click", (event) => event.target.closest(".wg-outline summary") || (outline.open = false));
  }
  const header = document.querySelector(".md-header");
  if (header) new ResizeObserver(() => view.style.setProperty("--wg-top", `${header.offsetHeight}px`)).observe(header);
  reasons.addTeasers();
  followHash();
  view.dataset.ready = "";
}));
