// The search field in the header, and its list of results.
"use strict";
window.wikigen ??= {};

/** A result as a list item, with the words that were searched for marked in its title or its excerpt. */
wikigen.searchResult = ({ kind, title, detail, address, fit, excerpt }, words) => {
  const { element } = wikigen;
  const note = { message: "gives this message", apart: "words in its text", partial: "partial match" }[fit];
  const longestFirst = (excerpt && !detail ? [] : words).filter((word) => word.length > 1).sort((a, b) => b.length - a.length);
  const parts = longestFirst.length ? title.split(new RegExp(`(${longestFirst.join("|")})`, "iu")) : [title];
  return element("li", { class: "wg-result" },
    element("a", { href: wikigen.address(address) },
      element("strong", {}, parts.map((part, at) => (at % 2 ? element("mark", {}, part) : part))),
      element("span", {}, note && element("em", { class: "wg-fit" }, note), element("span", { class: "wg-kind" }, kind)),
      excerpt && element("samp", {}, excerpt[0], element("mark", {}, excerpt[1]), excerpt[2]),
      detail && element("small", {}, detail)));
};

document.addEventListener("DOMContentLoaded", () => {
  const PAGE_SIZE = 10;
  const TYPING_PAUSE_MS = 80;
  const form = document.querySelector(".wg-search");
  if (!form) return;
  const field = form.querySelector("input");
  const box = form.querySelector(".wg-search-results");
  const [status, list] = box.children;
  let timer;

  function summary({ total, hasMore, partial }) {
    if (!total) return "Nothing found.";
    const count = `${hasMore ? "At least " : ""}${total.toLocaleString("en")} ${total === 1 ? "result" : "results"}`;
    return partial ? `No full match. ${count} with these words or some of them:` : count;
  }

  function action(label, act) {
    return wikigen.element("li", {}, wikigen.element("button", { type: "button", click: act }, label));
  }

  async function showMore(limit) {
    field.focus();
    const listed = list.querySelectorAll("a").length;
    await show(limit + 2 * PAGE_SIZE);
    list.querySelectorAll("a")[listed]?.focus();
  }

  async function show(limit = PAGE_SIZE) {
    clearTimeout(timer);
    const query = field.value.trim();
    if (!query) return close();
    const found = await wikigen.search(query, limit).catch(() => null);
    if (query !== field.value.trim() || !form.contains(document.activeElement)) return;
    status.textContent = found ? summary(found) : "The search index could not be loaded.";
    list.replaceChildren(...(found?.results ?? []).map((result) => wikigen.searchResult(result, found.words)));
    if (found?.hasMore || found?.total > found?.results.length) list.append(action("More results", () => showMore(limit)));
    list.append(action(`Put “${query}” to the wiki as a question`, () => {
      close();
      wikigen.ask(query);
    }));
    box.hidden = false;
  }

  function close() {
    box.hidden = true;
  }

  function focusField() {
    field.focus();
    field.select();
  }

  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => show(), TYPING_PAUSE_MS);
  });
  field.addEventListener("focus", (event) => form.contains(event.relatedTarget) || show());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await show();
    if (!box.hidden) list.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !box.hidden) {
      event.preventDefault();
      const stops = [field, ...list.querySelectorAll("a, button")];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    } else if (event.key === "Escape") {
      event.preventDefault();
      close();
      document.activeElement.blur();
    } else if (event.target !== field && /^(\S|Backspace)$/u.test(event.key)) {
      field.focus();
    }
    event.stopPropagation();
  });
  // Safari gives links no focus on a click, which would close the list before the click lands.
  box.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || close());
  list.addEventListener("click", (event) => event.target.closest("a") && document.activeElement.blur());

  wikigen.onKey(["/"], focusField);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    focusField();
  });
});
