// What a source view knows of its lines: their marks, the cards behind those, and the commits that wrote them.
"use strict";
window.wikigen ??= {};

wikigen.sourceReasons = (view) => {
  const TEASER_LINES = 3;
  const NEARBY_LINES = 30; // within which a reason is spelled out only once
  const MOST_CARDS = 4;
  const MOST_COMMITS = 4;

  const { element } = wikigen;
  const marks = [...view.querySelectorAll(".wg-mark")];
  const rangesOf = (item) => item.dataset.lines.split(" ").map((range) => range.split("-").map(Number));
  const rangeOf = (mark) => rangesOf(mark)[0];
  const cardsOf = (mark) => mark.dataset.reasons.split(" ").map((id) => document.getElementById(`reason-${id}`));
  const bestOf = (mark) => cardsOf(mark)[0];
  const shared = (item, [first, last]) => (
    rangesOf(item).reduce((sum, [start, end]) => sum + Math.max(0, Math.min(end, last) - Math.max(start, first) + 1), 0));
  const within = (range) => marks.filter((mark) => shared(mark, range));

  const marksByReason = new Map(); // the marks of each best reason
  for (const mark of marks) {
    marksByReason.set(bestOf(mark), [...(marksByReason.get(bestOf(mark)) ?? []), mark]);
  }

  const targetOf = ([first, last]) => `${view.dataset.path}:${first}${last > first ? `-${last}` : ""}`;
  const subjectOf = (range) => ({ target: targetOf(range), code: codeOf(range[0]), commit: view.dataset.commit });
  const codeOf = (line) => [...document.getElementById(`L${line}`).childNodes]
    .filter((part) => !part.matches?.(".wg-note")).map((part) => part.textContent).join("").trim();

  function copy(card, range) {
    const clone = card.cloneNode(true);
    clone.removeAttribute("id");
    const { kind, ref } = card.querySelector("blockquote").dataset;
    const source = { kind, ref, place: card.querySelector("header a")?.textContent };
    clone.querySelector("footer").append(wikigen.wrongButton(source, subjectOf(range)));
    return clone;
  }

  /** The commits that wrote most of these lines, oldest first, but for those that a card already quotes. */
  function commits(range, cards) {
    const quoted = cards.map((card) => `#${card.querySelector("blockquote").dataset.ref}`);
    const all = [...view.querySelector(".wg-origins").content.children].filter((commit) => (
      shared(commit, range) && !quoted.some((id) => commit.firstElementChild.getAttribute("href").endsWith(id))));
    const most = all.toSorted((a, b) => shared(b, range) - shared(a, range)).slice(0, MOST_COMMITS);
    return all.filter((commit) => most.includes(commit)).map((commit) => commit.cloneNode(true));
  }

  /** The content of a note on these lines. */
  function about(range) {
    const found = within(range);
    const all = [...new Set([...found.map(bestOf), ...found.flatMap(cardsOf)])];
    const cards = all.slice(0, MOST_CARDS);
    const written = commits(range, cards);
    return [
      ...cards.map((card) => copy(card, range)),
      all.length > cards.length && element("p", { class: "wg-card" },
        `And ${all.length - cards.length} more; select fewer lines to see them.`),
      !cards.length && element("p", { class: "wg-card" }, "wikigen found no reason for these lines. ",
        wikigen.recordButton(subjectOf(range))),
      written.length && element("div", { class: "wg-card wg-written" },
        element("span", { class: "wg-kind" }, "Written in"), element("ol", {}, written)),
    ];
  }

  /** Tint the other lines that have the same reason as this mark. */
  function showSameReason(mark) {
    for (const old of view.querySelectorAll(".wg-same-reason")) old.classList.remove("wg-same-reason");
    for (const other of mark ? marksByReason.get(bestOf(mark)) : []) {
      other.parentElement.classList.add("wg-same-reason");
    }
  }

  /** The quotation, preceded by its title if it opens with a word such as "this" that refers to it. */
  function gist(card) {
    const shown = [...card.querySelector("blockquote").childNodes].filter((part) => !part.hidden);
    const quote = shown.map((part) => part.textContent).join("");
    const title = card.querySelector("cite")?.textContent;
    return title && /^(this|that|these|it|they|otherwise)\b/i.test(quote) ? `${title} — ${quote}` : quote;
  }

  /** Put the start of each reason in the margin, in as many lines as there is room for. */
  function addTeasers() {
    const lastSaid = new Map();
    const teased = marks.filter((mark) => {
      const [first] = rangeOf(mark);
      const again = first - lastSaid.get(bestOf(mark)) < NEARBY_LINES;
      if (again) mark.classList.add("wg-again");
      else lastSaid.set(bestOf(mark), first);
      return !again && !("inSight" in mark.dataset);
    });
    teased.forEach((mark, at) => {
      const room = teased[at + 1] ? rangeOf(teased[at + 1])[0] - rangeOf(mark)[0] : TEASER_LINES;
      mark.after(element("span", {
        class: "wg-teaser",
        "aria-hidden": "true",
        // Drawn by the style sheet, so that copying the code does not copy the margin.
        "data-kind": bestOf(mark).querySelector(".wg-kind").textContent,
        "data-text": gist(bestOf(mark)),
        style: `--lines: ${Math.min(room, TEASER_LINES)}`,
      }));
    });
  }

  const stops = [...marksByReason.values()].map(([first]) => first);
  const numberOf = (mark) => stops.indexOf(marksByReason.get(bestOf(mark))[0]) + 1;
  return { stops, rangeOf, numberOf, within, about, showSameReason, addTeasers };
};
