// Talks to `wikigen serve`, and turns each way of failing into something that the reader can act on.
"use strict";
window.wikigen ??= {};

(() => {
  const SILENCE_LIMIT_MS = 150_000; // longer than a model may take over one step
  const STATIC_HOST_STATUSES = [400, 404, 405, 501];

  /** `kind` is static, token, signIn, down, refused or stopped. */
  class AskFailure extends Error {
    constructor(kind, message = "") {
      super(message);
      this.kind = kind;
    }
  }

  const named = () => wikigen.meta("endpoint").replace(/\/*(api\/ask)?$/, "");
  const route = (path) => (named() ? `${named()}/${path}` : wikigen.address(path));
  const down = (how) => new AskFailure("down", `The answer server at ${new URL(route("")).host} ${how}.`);

  const signIn = () => new AskFailure("signIn", "The sign-in in front of this wiki wants you to sign in again.");
  // A sign-in on another host cannot be read from here, so the redirect to it is not followed.
  const redirect = () => (named() ? "follow" : "manual");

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

  const wantsSignIn = (response) => (
    response.type === "opaqueredirect" || [401, 407, 511].includes(response.status) ||
    (response.ok && response.headers.get("Content-Type")?.startsWith("text/html")));

  /** Who answers at `api/`: static, server, signIn or unknown. Only a static host serves the site's `api/health`. */
  async function host(signal) {
    const response = await fetch(route("api/health"), { cache: "no-store", redirect: "manual", signal });
    const body = await response.json().catch(() => null);
    return { static: "static", ok: "server" }[body?.status] ?? (wantsSignIn(response) ? "signIn" : "unknown");
  }

  async function whole(response, signal) {
    const body = await response.json().catch(() => null);
    if (response.ok && body) return checked(body);
    // A proxy may refuse in JSON too. These words are those of `server/guard.py`.
    const error = typeof body?.error === "string" ? body.error : "";
    if (response.status === 401 && error.includes("its access token")) throw new AskFailure("token");
    if (wantsSignIn(response)) throw signIn();
    if (response.status === 403 && !error.includes("--allow-")) {
      throw new AskFailure("signIn", "The sign-in in front of this wiki refused you (status 403): " +
        "your session has ended, or your account may not ask questions.");
    }
    if (error) throw new AskFailure("refused", error);
    if (!named() && STATIC_HOST_STATUSES.includes(response.status)) {
      const found = await host(signal);
      if (found === "signIn") throw signIn();
      if (found !== "server") throw new AskFailure("static");
    }
    throw down(`is not answering (status ${response.status})`);
  }

  function request({ question, target, at, why }, history, token, signal) {
    const headers = { Accept: "text/event-stream, application/json" };
    if (token) headers.Authorization = `Bearer ${token}`;
    const options = { headers, signal, redirect: redirect() };
    if (why) return fetch(route(`api/why?panel&${new URLSearchParams({ target, at: at ?? "" })}`), options);
    const body = JSON.stringify({
      question, target: target || undefined, at: at || undefined, history: history.length ? history : undefined,
    });
    headers["Content-Type"] = "application/json";
    return fetch(route("api/ask?panel"), { ...options, method: "POST", body });
  }

  let knownHost = null;

  /** Whether the site has no server to ask. */
  wikigen.isStatic = async (signal) => {
    if (named()) return false;
    if (location.protocol === "file:") return true;
    if (!["static", "server"].includes(knownHost)) knownHost = await host(signal).catch(() => null);
    return knownHost === "static";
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
      return await (streams ? streamed(response, onStep, stillThere) : whole(response, controller.signal));
    } catch (error) {
      const { aborted, reason } = controller.signal;
      if (aborted) throw reason instanceof AskFailure ? reason : new AskFailure("stopped", "Stopped.");
      if (error instanceof AskFailure) throw error;
      // A browser does not tell a server that is down from one that refuses this origin.
      throw down(named() ? "cannot be reached: it is down, is behind a sign-in, or does not allow this site" : "cannot be reached");
    } finally {
      clearTimeout(timer);
    }
  };
})();
