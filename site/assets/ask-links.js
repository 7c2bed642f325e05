// A conversation in an address: `ask`, `about` and `as-of` for each turn. Nothing is stored on the server.
"use strict";
window.wikigen ??= {};

(() => {
  const NAMES = ["ask", "about", "as-of"];
  // Servers refuse addresses of some 8,000 bytes, and a sign-in page's holds this one, escaped again.
  const LONGEST_QUERY = 2000;

  /** Without a question, it is the Why? of a source view. */
  wikigen.turnOf = (question, { target = "", at = "" }) => (
    { question: question || `Why is ${target} as it is?`, target, at, why: !question });

  /** This page's address with these turns. Many turns go after the `#`, which is not sent to the server. */
  wikigen.addressWith = (turns) => {
    const address = new URL(location.href);
    for (const name of NAMES) address.searchParams.delete(name);
    const query = new URLSearchParams(turns.flatMap((turn) => (
      [["ask", turn.why ? "" : turn.question], ["about", turn.target], ["as-of", turn.at || turn.answer?.commit || ""]])));
    if (String(query).length <= LONGEST_QUERY) {
      for (const [name, value] of query) address.searchParams.append(name, value);
    } else {
      query.append("place", address.hash);
      address.hash = query;
    }
    return address;
  };

  /** The turns in this page's address. Those after the `#` give way to the place in the page. */
  wikigen.takeTurnsOfAddress = () => {
    const isInHash = location.hash.startsWith("#ask=");
    const query = new URLSearchParams(isInHash ? location.hash.slice(1) : location.search);
    if (isInHash) location.replace(`#${(query.get("place") ?? "").slice(1)}`);
    const [questions, targets, stamps] = NAMES.map((name) => query.getAll(name));
    return questions.flatMap((question, at) => (
      question || targets[at] ? wikigen.turnOf(question, { target: targets[at], at: stamps[at] }) : []));
  };
})();
