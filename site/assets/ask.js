// The ask panel: it draws the conversation, and has its questions answered one after the other.
"use strict";
window.wikigen ??= {};

document.addEventListener("DOMContentLoaded", () => {
  const LONGEST_QUESTION = 2000;
  const TURNS_SENT = 24; // A subject may lie many follow-ups back.
  const ANSWERS_SENT = 3;
  const SLOW_MS = 4000;
  const OWN_FAILURES = ["static", "stopped"]; // Any other would meet the questions behind it too.

  const { element } = wikigen;
  const panel = document.querySelector(".wg-ask");
  if (!panel) return;
  const [log, form, about, others] = [".wg-ask-turns", "form", ".wg-ask-about", ".wg-ask-others"].map((part) => panel.querySelector(part));
  const field = form.elements.question;
  const conversations = wikigen.conversations();
  const { state, save } = conversations;

  let subject = {};
  let asking = null; // the request under way: `{ turn, controller, progress }`
  let focusBefore = null;
  const drawn = new WeakMap(); // by turn: its section, and the outcome that this shows

  const button = (label, click) => element("button", { type: "button", click }, label);
  const isOpen = () => panel.classList.contains("wg-open");
  const isWaiting = (turn) => !turn.answer && !turn.failure;

  function aim(place) {
    subject = place;
    about.hidden = !place.target;
    about.querySelector("span").textContent = place.label ?? "";
  }

  /** The address holds the conversation while the panel is open, unless that would take the page's own hash. */
  function updateAddress() {
    const whole = wikigen.addressWith(isOpen() ? state.turns : []);
    wikigen.noteVisit({ asked: true }, whole.hash === location.hash ? whole : wikigen.addressWith([]));
  }

  function answered(turn) {
    const { answer } = turn;
    const upToHere = () => state.turns.slice(0, state.turns.indexOf(turn) + 1).filter((each) => each.answer);
    const copy = button("Copy link", () => wikigen.copyLink(copy, wikigen.addressWith(upToHere()).href));
    const then = turn.at?.slice(0, 8);
    return [
      answer.subject && element("p", { class: "wg-subject" }, "About ", element("span", {}, String(answer.subject))),
      then && answer.commit && then !== answer.commit && element("p", { class: "wg-rebuilt" },
        `Asked at commit ${then}, and answered from the wiki as it is at ${answer.commit}.`),
      wikigen.answerElements(answer),
      copy,
    ];
  }

  function retry(turn) {
    for (const each of state.turns) {
      if (each === turn || !OWN_FAILURES.includes(each.failure?.kind)) delete each.failure;
    }
    field.focus();
    proceed();
  }

  function remove(turn) {
    save({ turns: state.turns.filter((each) => each !== turn) });
    field.focus();
    proceed();
  }

  function outcomeOf(turn) {
    if (turn.answer) return answered(turn);
    if (asking?.turn === turn) return asking.progress;
    if (!turn.failure) return element("p", { class: "wg-hint" }, "Next in line. ", button("Remove", () => remove(turn)));
    return wikigen.failureNotice(turn, {
      retry: () => retry(turn),
      remove: () => remove(turn),
      hadToken: Boolean(state.token),
      useToken: (token) => (save({ token }), retry(turn)),
    });
  }

  /** A section is kept while its turn is unchanged, or a screen reader would read the whole log again. */
  function sectionOf(turn) {
    const outcome = turn.answer ?? turn.failure ?? (asking?.turn === turn ? asking : null);
    if (!drawn.has(turn) || drawn.get(turn).outcome !== outcome) {
      drawn.set(turn, { outcome, section: element("section", {}, element("p", { class: "wg-question" }, turn.question), outcomeOf(turn)) });
    }
    return drawn.get(turn).section;
  }

  function welcome() {
    const hint = element("p", { class: "wg-hint" },
      "Ask why the code is as it is, where and how it does something, who knows it or what changed. Answers quote " +
      "the project’s own code, commits, discussions and documents. “This” is the page that you are on, or what you select.");
    wikigen.isStatic().then((isStatic) => isStatic && hint.replaceWith(element("div", { class: "wg-notice" }, wikigen.howToGetAnswers())));
    return hint;
  }

  function drawOthers() {
    const resume = (turns) => () => {
      conversations.turnTo(turns);
      field.focus();
      proceed();
    };
    others.hidden = !state.aside.length;
    others.querySelector("ul").replaceChildren(...state.aside.map((turns) => (
      element("li", {}, button(`${turns[0].question}${turns.length > 1 ? ` (and ${turns.length - 1} more)` : ""}`, resume(turns))))));
  }

  /** `shown` is the turn to scroll to. */
  function draw(shown) {
    if (!isOpen()) return;
    const sections = state.turns.length ? state.turns.map(sectionOf) : [welcome()];
    for (const old of [...log.children]) if (!sections.includes(old)) old.remove();
    sections.forEach((section, at) => log.children[at] === section || log.insertBefore(section, log.children[at] ?? null));
    drawOthers();
    log.scrollTop = sections.at(state.turns.indexOf(shown)).offsetTop - sections[0].offsetTop;
    field.placeholder = state.turns.length ? "Ask a follow-up…" : "Ask why…";
    updateAddress();
  }

  function open() {
    if (isOpen()) return;
    panel.classList.add("wg-open");
    draw();
  }

  function close() {
    panel.classList.remove("wg-open");
    updateAddress();
    document.activeElement.blur();
    focusBefore?.focus({ preventScroll: true });
  }

  function historyBefore(turn) {
    const earlier = state.turns.slice(0, state.turns.indexOf(turn)).filter((each) => each.answer).slice(-TURNS_SENT);
    return earlier.map(({ question, why, answer, target, at }, number) => ({
      question: why ? "Why is this so?" : question, // which points at its lines, as its own words do not
      answer: earlier.length - number > ANSWERS_SENT ? "" : answer.answer.slice(0, LONGEST_QUESTION),
      target: target || undefined,
      at: at || undefined,
    }));
  }

  function fail(turn, { kind, message }) {
    turn.failure = { kind, message };
    if (!state.turns.includes(turn)) return;
    if (!OWN_FAILURES.includes(kind)) for (const later of state.turns.filter(isWaiting)) later.failure = { kind: "held" };
    if (!field.value && !turn.why) field.value = turn.question;
  }

  /** Draw the conversation, and ask its first waiting question unless one is under way. */
  async function proceed(shown) {
    const turn = !asking && state.turns.find(isWaiting);
    save({ draft: field.value });
    if (!turn) return draw(shown);
    const controller = new AbortController();
    const steps = element("ol", { class: "wg-steps" });
    const waiting = element("p", { class: "wg-waiting" }, "Looking through the record…");
    const slow = setTimeout(() => waiting.replaceChildren(
      "The server is slow to answer. Still waiting… ", button("Stop", () => controller.abort())), SLOW_MS);
    const own = (asking = { turn, controller, progress: [steps, waiting] });
    draw(shown ?? turn);
    try {
      const onStep = (text) => steps.append(element("li", {}, text));
      turn.answer = await wikigen.fetchAnswer(turn, { history: historyBefore(turn), token: state.token, onStep, controller });
      if (field.value.trim() === turn.question) field.value = "";
    } catch (failure) {
      if (asking === own) fail(turn, failure);
    }
    clearTimeout(slow);
    if (asking !== own) return undefined;
    asking = null;
    return proceed(turn);
  }

  function abandon() {
    asking?.controller.abort();
    asking = null;
  }

  function put(turn) {
    conversations.add(turn);
    field.focus();
    open();
    proceed();
  }

  function ask(question) {
    const isTooLong = question.length > LONGEST_QUESTION;
    field.value = isTooLong ? question : "";
    if (question && !isTooLong) return put(wikigen.turnOf(question, subject));
    field.focus();
    open();
    draw();
    if (!isTooLong) return undefined;
    const message = `A question can have ${LONGEST_QUESTION.toLocaleString("en")} characters; shorten it.`;
    log.append(element("p", { class: "wg-notice", role: "alert" }, message));
    return log.lastChild.scrollIntoView({ block: "nearest" });
  }

  /** A link's turns are taken up once. Back leads to addresses with fewer turns, which must undo nothing. */
  function arrive() {
    const wasHere = history.state?.asked;
    const turns = wikigen.takeTurnsOfAddress();
    if (turns.length && !wasHere) conversations.receive(turns);
    if (turns.length && state.turns.length) open();
    proceed();
  }

  function restart() {
    abandon();
    save({ turns: [] });
    draw();
    field.focus();
  }

  const actions = { close, restart, widen: () => (aim({}), field.focus()) };
  panel.addEventListener("click", (event) => actions[event.target.dataset.do]?.());
  log.addEventListener("click", (event) => {
    // A citation of this very page loads nothing, and the panel may be covering it.
    const link = event.target.closest("a");
    if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey) return;
    const stamp = wikigen.readStamp(new URLSearchParams(link.search).get("at"));
    if (stamp && stamp.commit !== document.querySelector(".wg-source")?.dataset.commit) return;
    event.preventDefault();
    close();
    location.hash = link.hash;
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    event.stopPropagation();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(field.value.trim());
  });
  field.addEventListener("focus", (event) => {
    if (!panel.contains(event.relatedTarget)) focusBefore = event.relatedTarget;
  });
  field.addEventListener("click", open);
  field.addEventListener("input", () => {
    open();
    save({ draft: field.value });
  });
  wikigen.onKey(["a", "?"], () => {
    field.focus();
    open();
  });
  addEventListener("hashchange", () => (location.hash.startsWith("#ask=") ? arrive() : updateAddress()));
  // Back may wake this page as it was left, while other pages have added turns.
  addEventListener("pagehide", abandon);
  addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    conversations.load();
    field.value = state.draft;
    proceed();
  });

  wikigen.ask = ask;
  wikigen.askWhy = (place) => put(wikigen.turnOf("", place));
  field.value = state.draft;
  wikigen.onSubject(aim);
  arrive();
});
