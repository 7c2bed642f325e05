// What the ask panel says in place of an answer.
"use strict";
window.wikigen ??= {};

(() => {
  const PAGES_OFFERED = 5;

  const element = (...parts) => wikigen.element(...parts);
  const button = (label, click) => element("button", { type: "button", click }, label);

  wikigen.howToGetAnswers = () => (
    element("p", {}, "This copy of the wiki is a static site, so a question here only searches it. To get answers, run ",
      element("code", {}, "wikigen serve"), " where the wiki was built and open the address that it prints, " +
      "or build the site with ", element("code", {}, "endpoint"), " set to such a server."));

  function staticHost(turn) {
    const list = element("ol", {});
    const notice = element("div", {}, wikigen.howToGetAnswers());
    wikigen.search(turn.why ? turn.target.replace(/:[\d-]+$/, "") : turn.question, PAGES_OFFERED).then((found) => {
      list.append(...found.results.map((result) => wikigen.searchResult(result, [])));
      if (found.total) notice.append(element("p", { class: "wg-label" }, "Meanwhile, search finds"), list);
    }, () => {});
    return notice;
  }

  function tokenForm({ hadToken, useToken }) {
    const token = element("input", { type: "password", "aria-label": "Access token", required: "", pattern: "[ -~]+" });
    const submit = (event) => {
      event.preventDefault();
      useToken(token.value.trim());
    };
    return element("form", { submit },
      element("p", {}, hadToken ? "That access token was refused." : "This wiki’s answers need an access token."),
      token, element("button", {}, "Use token"));
  }

  /** `panel` has `retry`, `remove`, `useToken` and `hadToken`. */
  wikigen.failureNotice = (turn, panel) => {
    const { kind, message } = turn.failure;
    if (kind === "held") return element("p", { class: "wg-hint" }, "Not asked yet. ", button("Ask now", panel.retry));
    const special = { static: () => staticHost(turn), token: () => tokenForm(panel) }[kind];
    return element("div", { class: "wg-notice", role: "alert" }, special?.() ?? [
      element("p", {}, `${message} Your question is kept.`),
      // The proxy sends a request for a page to its sign-in, and from there back to this address.
      kind === "signIn" && [button("Sign in", () => location.reload()), " "],
      button("Try again", panel.retry), " ", button("Remove", panel.remove),
    ]);
  };
})();
