// An answer as elements: its text, then a card for each quotation. All of it is text, whatever it holds.
"use strict";
window.wikigen ??= {};

(() => {
  const element = (...parts) => wikigen.element(...parts);

  function webAddress(url) {
    return /^https?:\/\/[^\s/]/.test(url ?? "") && URL.canParse(url) ? new URL(url) : null;
  }

  function pageOf({ page, url, quote, at }) {
    if (!/^\w[\w./~-]*(#[\w-]*)?$/.test(page ?? "")) return webAddress(url)?.href;
    // A thread's page holds many messages; the browser can scroll to the quoted words.
    const words = /^threads[^#]*$/.test(page) && String(quote).match(/\p{L}+(?: \p{L}+){2,7}/u);
    const address = new URL(wikigen.address(page));
    if (wikigen.readStamp(at)) address.searchParams.set("at", at);
    return address.href + (words ? `#:~:text=${encodeURIComponent(words[0])}` : "");
  }

  function withCode(text, plain = (part) => part) {
    return String(text ?? "").split(/(?<!`)`{1,2}([^`\n]{1,200})`{1,2}(?!`)/).flatMap((part, at) => (
      at % 2 ? element("code", {}, part) : plain(part)));
  }

  /** Markdown's links to the web become links, and its bold type plain words. */
  function withLinks(text) {
    const parts = text.split(/(?<!!)\[([^[\]]{1,200})\]\((https?:\/\/[^\s()]{1,500})\)/);
    return parts.map((part, at) => {
      if (at % 3 === 0) return withCode(part, (words) => words.replace(/(?<![\w*])\*\*([^\s*][^*]{0,200})\*\*(?![\w*])/g, "$1"));
      return at % 3 === 1 && element("a", { href: parts[at + 1], rel: "nofollow noreferrer" }, withCode(part));
    });
  }

  // A line that was wrapped by its author runs on; paragraphs, lists and indented code keep their breaks.
  const unwrapped = (text) => String(text ?? "").replace(/(?<=\S)\n(?![ \t]*(\n|[-*+>] |\d+[.)] ))[ \t]*/g, " ");

  function quotation({ kind, ref, quote }) {
    const bare = kind === "comment" ? String(quote).replace(/^[ \t]*(\/\/[/!]?|#+:?|\*)(?=\s|$)[ \t]?/gm, "") : quote;
    const content = kind === "code" ? element("pre", {}, String(quote)) : withLinks(unwrapped(bare));
    return element("blockquote", { "data-kind": kind, "data-ref": ref }, content);
  }

  function card(citation, number, target) {
    // A server of an earlier release sends neither `card` nor `lines`.
    const { label = citation.kind, place = citation.ref, title = citation.title, facts = [] } = citation.card ?? {};
    const page = pageOf(citation);
    const link = (...content) => (page ? element("a", { href: page }, ...content) : element("span", {}, ...content));
    const original = webAddress(citation.url);
    return element("article", { class: "wg-card", tabindex: -1 },
      element("header", {},
        number && element("span", { class: "wg-number" }, String(number)),
        element("span", { class: "wg-kind" }, String(label)),
        link(String(place))),
      title && element("cite", {}, link(withCode(title))),
      citation.quote && quotation({ ...citation, quote: citation.card?.quote ?? citation.quote }),
      element("footer", {},
        facts.map((fact) => element("span", {}, String(fact))),
        original && element("a", { href: original.href, rel: "noreferrer" }, `${original.host} ↗`),
        target !== null && citation.kind !== "code" && wikigen.wrongButton({ ...citation, place }, { target })));
  }

  /** A piece of an answer's line is some words, or the number of a card. */
  function piece(value, cards) {
    if (typeof value === "string") return withCode(value);
    const attributes = { type: "button", class: "wg-number", "aria-label": `Source [${value}]`, click: () => cards[value - 1].focus() };
    return element("button", attributes, String(value));
  }

  wikigen.answerElements = (answer) => {
    const target = answer.note_target ?? null; // Only an answer about a reason has one.
    const cards = answer.citations.map((citation, at) => card(citation, at + 1, target));
    const leads = (answer.leads ?? []).map((lead) => card(lead, 0, null));
    const label = (text) => element("p", { class: "wg-label" }, text);
    return [
      answer.status === "not_recorded" && label("Not recorded"),
      answer.by_model && label("Written by a model, from the sources below"),
      ...(answer.lines ?? [[answer.answer]]).map((line) => (
        element("p", { class: "wg-answer" }, line.map((value) => piece(value, cards))))),
      answer.status === "not_recorded" && target !== null && element("p", { class: "wg-answer" }, wikigen.recordButton({ target })),
      ...cards,
      leads.length && label("Nearest things worth reading"),
      ...leads,
    ].filter(Boolean);
  };
})();
