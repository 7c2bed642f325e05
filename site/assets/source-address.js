// The address of a source view: `#L10-L14` for lines, `#why-10` for an open mark, `#why-L10-L14` for any other
// open note. `?at=` says which build's lines they are.
"use strict";
window.wikigen ??= {};

wikigen.sourceAddress = (view) => {
  const { commit } = view.dataset;
  const rows = [...view.querySelectorAll(".wg-code [id^=L]")];
  const textOf = (row) => [...row.childNodes].map((part) => (part.className === "wg-note" ? "" : part.textContent)).join("");
  let known = null;
  const fingerprints = () => (known ??= wikigen.fingerprints(rows.map(textOf)));

  /** Without lines, only the commit. */
  const stampOf = (range) => (range ? fingerprints().stamp(commit, range) : commit);

  /** `shown` is lines, mark or note. */
  function of(range, shown) {
    const address = new URL(location.href);
    address.searchParams.delete("at");
    address.hash = "";
    if (!range) return address;
    const lines = `L${range[0]}${range[1] > range[0] ? `-L${range[1]}` : ""}`;
    address.hash = { lines, mark: `why-${range[0]}`, note: `why-${lines}` }[shown];
    address.searchParams.set("at", stampOf(range));
    return address;
  }

  function write(range, shown) {
    wikigen.noteVisit({ at: range && stampOf(range) }, of(range, shown));
  }

  /** What the address asks for, in this build's lines. `earlier` is its stamp, if those are other lines. */
  function read() {
    const [, why, letter, from, to] = location.hash.match(/^#(why-)?(L)?(\d+)(?:-L?(\d+))?$/) ?? [];
    if (!why && !letter) return { range: null };
    const shown = why ? (letter ? "note" : "mark") : "lines";
    const asked = [from, to ?? from].map(Number).sort((a, b) => a - b);
    // A link within the page changes the hash, and leaves the stamp of other lines in the query.
    const stamp = [new URLSearchParams(location.search).get("at"), history.state?.at].map(wikigen.readStamp)
      .find((each) => each?.lines[0] === asked[0] && (shown === "mark" || each.lines[1] === asked[1]));
    const inFile = asked.map((end) => Math.min(Math.max(end, 1), rows.length));
    if (!stamp || stamp.commit.startsWith(commit)) return { range: inFile, shown };
    const range = fingerprints().follow(stamp);
    return { range, shown, near: inFile[0], earlier: String(range) === String(stamp.lines) ? null : stamp };
  }

  /** A plain address stays plain. The visit keeps the stamp, for a reload after a rebuild. */
  function keep(range, shown) {
    const wasStamped = new URLSearchParams(location.search).has("at");
    if (range && wasStamped) return write(range, shown);
    const address = of(null);
    address.hash = location.hash;
    return wikigen.noteVisit({ at: range && stampOf(range) }, address);
  }

  return { stampOf, of, read, write, keep };
};
