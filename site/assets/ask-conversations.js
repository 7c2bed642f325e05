// The conversations of a tab, which last from page to page.
// A turn is `{ question, target, at, why }`, with its `answer` or its `failure`. With neither, it is waiting.
"use strict";
window.wikigen ??= {};

wikigen.conversations = () => {
  const MOST_SET_ASIDE = 9;
  const LASTING_FAILURES = ["static", "stopped", "refused"]; // The others may be over by the next page.

  const key = `wikigen-ask ${wikigen.address("")}`;
  const state = { turns: [], aside: [], draft: "", token: "" };
  const isSame = (one, other) => ["question", "target", "why"].every((name) => one[name] === other?.[name]);

  // Storage may be full or forbidden; the panel then merely forgets between pages.
  function load() {
    try {
      Object.assign(state, JSON.parse(sessionStorage.getItem(key)));
    } catch {}
    for (const turn of [state.turns, ...state.aside].flat()) {
      if (!LASTING_FAILURES.includes(turn.failure?.kind)) delete turn.failure;
    }
  }

  function save(changes) {
    Object.assign(state, changes);
    try {
      sessionStorage.setItem(key, JSON.stringify(state));
    } catch {}
  }

  /** Make these turns the conversation, and keep the one that was. */
  function turnTo(turns) {
    const aside = [state.turns, ...state.aside].filter((other) => other.length && other !== turns);
    save({ turns, aside: aside.slice(0, MOST_SET_ASIDE) });
  }

  /** A link's turns: the conversation that already holds them, or else a new one. */
  function receive(turns) {
    const holds = (own) => own.some((_, start) => turns.every((turn, at) => isSame(turn, own[start + at])));
    turnTo([state.turns, ...state.aside].find(holds) ?? turns);
  }

  /** A question that was not answered yet is not put twice. */
  function add(turn) {
    const earlier = state.turns.find((other) => !other.answer && isSame(turn, other));
    if (earlier) delete earlier.failure;
    save({ turns: earlier ? state.turns : [...state.turns, turn] });
  }

  load();
  return { state, load, save, turnTo, receive, add };
};
