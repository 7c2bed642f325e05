// Talks to `wikigen serve`, and turns each way of failing into something that the reader can act on.
"use strict";
window.wikigen ??= {};

(() => {
  const SILENCE_LIMIT_MS = 150_000; // longer than a model may take over one step
  const STATIC_HOST_STATUSES = [200, 400, 403, 404, 405, 501];

  /** `kind` is static, token, down, refused or stopped. */
  class AskFailure extends Error {
    constructor(kind, message = "") {
      super(message);
      this.kind = kind;
    }
  }

  const named = () => wikigen.meta("endpoint").replace(/\/*(api\/ask)?$/, "");
  const route = (path) => (named() ? `${named()}/${path}` : wikigen.address(path));
  const down = (how) => new AskFailure("down", `The answer server at ${new URL(route("")).host} ${how}.`);

  function checked(answer) {
    const areCitations = (list) => Array.isArray(list) && list.every((citation) => typeof citation?.ref === "string");
    if (typeof answer?.answer !== "string" || !areCitations(answer.citations) || !areCitations(answer.leads ?? [])) {
      throw down("sent something that is not an answer");
    }
    return answer;
  }

  async function* events(response, onBytes) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      onBytes();
      const blocks = (rest + read.value).split(/\r?\n\r?\n/);
      rest = blocks.pop();
      for (const block of blocks) {
        const field = (name) => block.match(new RegExp(`^${name}: ?([^\\r\\n]*)`, "m"))?.[1];
        if (field("data")) yield [field("event"), JSON.parse(field("data"))];
      }
    }
  }

  async function streamed(response, onStep, onBytes) {
    for await (const [name, data] of events(response, onBytes)) {
      if (name === "answer") return checked(data);
      if (name === "error") throw new AskFailure("refused", String(data.error));
      if (name === "step") onStep(String(data.text));
    }
    throw down("broke off before it had answered");
  }

  async function whole(response) {
    if (response.status === 401) throw new AskFailure("token");
    const body = await response.json().catch(() => null);
    if (response.ok && body) return checked(body);
    if (typeof body?.error === "string") throw new AskFailure("refused", body.error);
    if (!named() && STATIC_HOST_STATUSES.includes(response.status)) throw new AskFailure("static");
    throw down(`is not answering (status ${response.status})`);
  }

  function request({ question, target, why }, history, token, signal) {
    const headers = { Accept: "text/event-stream, application/json" };
    if (token) headers.Authorization = `Bearer ${token}`;
    if (why) return fetch(route(`api/why?panel&${new URLSearchParams({ target })}`), { headers, signal });
    const body = JSON.stringify({ question, target: target || undefined, history: history.length ? history : undefined });
    headers["Content-Type"] = "application/json";
    return fetch(route("api/ask?panel"), { method: "POST", headers, body, signal });
  }

  let seenStatic = null;

  /** Whether the site has no server to ask. Only a static host serves the site's own `api/health` file. */
  wikigen.isStatic = async (signal) => {
    if (named()) return false;
    if (location.protocol === "file:") return true;
    const health = () => fetch(route("api/health"), { cache: "no-store", signal }).then((response) => response.json());
    seenStatic ??= await health().then(({ status }) => status === "static", () => null);
    return Boolean(seenStatic);
  };

  /** The answer to one turn. Whatever goes wrong is thrown as an AskFailure. */
  wikigen.fetchAnswer = async (turn, { history, token, onStep, controller }) => {
    let timer;
    const stillThere = () => {
      clearTimeout(timer);
      timer = setTimeout(() => controller.abort(down("took too long")), SILENCE_LIMIT_MS);
    };
    try {
      stillThere();
      if (await wikigen.isStatic(controller.signal)) throw new AskFailure("static");
      const response = await request(turn, history, token, controller.signal);
      const streams = response.ok && response.headers.get("Content-Type")?.startsWith("text/event-stream");
      return await (streams ? streamed(response, onStep, stillThere) : whole(response));
    } catch (error) {
      const { aborted, reason } = controller.signal;
      if (aborted) throw reason instanceof AskFailure ? reason : new AskFailure("stopped", "Stopped.");
      if (error instanceof AskFailure) throw error;
      // A browser does not tell a server that is down from one that refuses this origin.
      throw down(named() ? "cannot be reached: it is down, or it does not allow this site" : "cannot be reached");
    } finally {
      clearTimeout(timer);
    }
  };
})();
