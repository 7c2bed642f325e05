// A source view: selected lines, the why gutter and the outline. The address always says what is shown.
"use strict";

// Not on DOMContentLoaded itself: the ask panel must be listening before the first selection is announced.
document.addEventListener("DOMContentLoaded", () => setTimeout(() => {
  const { element } = wikigen;
  const view = document.querySelector(".wg-source");
  const code = view?.querySelector(".wg-code");
  if (!code) return;
  const [bar, selection, outline] = [".wg-bar", ".wg-selection", ".wg-outline"].map((part) => view.querySelector(part));
  const notice = bar.querySelector(".wg-notice");
  const reasons = wikigen.sourceReasons(view);
  const { rangeOf, stops } = reasons;
  const address = wikigen.sourceAddress(view);
  const line = (number) => document.getElementById(`L${number}`);
  const barBottom = () => bar.getBoundingClientRect().bottom;

  let selected = null; // [first, last]
  let opener = null; // the mark, or the "Why?" button, whose note is shown

  const rangeText = ([first, last], dash) => (first === last ? `${first}` : `${first}${dash}${last}`);
  const linesLabel = (range) => `${range[0] === range[1] ? "Line" : "Lines"} ${rangeText(range, "–")}`;

  const shownNow = () => (!opener ? "lines" : opener.matches(".wg-mark") ? "mark" : "note");
  const updateAddress = () => address.write(selected, shownNow());

  function tell(text) {
    notice.hidden = !text;
    notice.textContent = text;
  }

  function select(range) {
    for (const old of code.querySelectorAll(".wg-selected")) old.classList.remove("wg-selected");
    selected = range;
    tell("");
    selection.hidden = !range;
    selection.classList.remove("wg-may-extend");
    if (range) {
      for (let number = range[0]; number <= range[1]; number++) line(number).classList.add("wg-selected");
      selection.firstElementChild.textContent = linesLabel(range);
    }
    const detail = range && { lines: rangeText(range, "-"), at: address.stampOf(range) };
    document.dispatchEvent(new CustomEvent("wikigen:lines", { detail }));
  }

  function selectAndName(range, { mayExtend } = {}) {
    closeNote();
    select(range);
    selection.classList.toggle("wg-may-extend", Boolean(mayExtend));
    updateAddress();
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
    const askMore = () => wikigen.askWhy({ target: `${view.dataset.path}:${rangeText(range, "-")}`, at: address.stampOf(range) });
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

  function showMark(mark) {
    closeNote();
    opener = mark;
    mark.setAttribute("aria-expanded", "true");
    mark.after(note(rangeOf(mark), mark));
    mark.focus({ preventScroll: true });
    reasons.showSameReason(mark);
    select(rangeOf(mark));
  }

  function openMark(mark) {
    showMark(mark);
    updateAddress();
    keepInSight();
  }

  /** The note for any lines, whether or not they have a mark. */
  function showNote() {
    if (opener) return;
    opener = selection.querySelector("[data-do=why]");
    opener.setAttribute("aria-expanded", "true");
    selection.classList.remove("wg-may-extend");
    line(selected[0]).prepend(note(selected));
  }

  function explainSelection() {
    showNote();
    updateAddress();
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

  function followAddress() {
    const isReturning = wikigen.isReturning();
    const { range, shown, near, earlier } = address.read();
    // An address from an earlier build may name a line inside a mark, or one that has none any more.
    const mark = range && shown === "mark" && reasons.within(range)[0];
    closeNote();
    select(range);
    if (mark) showMark(mark);
    else if (range && shown !== "lines") showNote();
    if (!earlier) address.keep(selected, shownNow());
    else if (range) updateAddress();
    if (earlier) {
      const then = `${linesLabel(earlier.lines)} of commit ${earlier.commit.slice(0, 8)}`;
      tell(range ? `${then}: now at ${linesLabel(range).toLowerCase()}.` : `${then}: changed or removed since, so nothing is selected.`);
    }
    if ((isReturning && !earlier) || !(selected || near)) return;
    reveal(selected?.[0] ?? near);
    if (opener) keepInSight();
  }

  function showPlaceInOutline() {
    const links = [...outline.querySelectorAll("a[data-end]")];
    const top = barBottom() + 24;
    const around = links.filter((link) => (
      line(link.hash.slice(2)).getBoundingClientRect().top < top && line(link.dataset.end).getBoundingClientRect().bottom > top));
    outline.querySelector("summary span").textContent = around.map((link) => link.textContent).join(" › ");
  }

  wikigen.onLinesChosen(code, () => ({ range: selected, hasNote: Boolean(opener) }), selectAndName);
  code.addEventListener("click", (event) => {
    const mark = event.target.matches(".wg-mark, .wg-teaser") && event.target.parentElement.firstElementChild;
    if (mark === opener) dismiss();
    else if (mark) openMark(mark);
  });
  const actions = {
    previous: () => step(-1),
    next: () => step(1),
    why: explainSelection,
    copy: (button) => wikigen.copyLink(button, address.of(selected, shownNow()).href),
  };
  bar.addEventListener("click", (event) => actions[event.target.dataset.do]?.(event.target));
  wikigen.onKey(["j"], actions.next);
  wikigen.onKey(["k"], actions.previous);
  wikigen.onKey(["Escape"], () => (outline?.open ? (outline.open = false) : dismiss()));
  addEventListener("hashchange", followAddress);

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
  followAddress();
  view.dataset.ready = "";
}));
