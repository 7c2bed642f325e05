// Finds lines again after a rebuild has moved them. `answer/moved_lines.py` computes the same, and explains it.
"use strict";
window.wikigen ??= {};

(() => {
  const IGNORED = /[^!-~\u00a1-\u1fff\u3001-\ud7ff]+/g;
  const LONGEST_LINE = 200;
  const REACHES = [0, 1, 2, 4, 8];
  const GROWTH = 10;

  const digest = (numbers) => numbers.reduce((sum, number) => Math.imul(sum ^ number, 0x01000193) >>> 0, 0x811c9dc5);

  /** Null unless the text is `COMMIT.FIRST-LAST.HEAD.TAIL`. */
  wikigen.readStamp = (text) => {
    const found = text?.match(/^([0-9a-f]{7,64})\.(\d+)-(\d+)\.(\d[0-9a-f]{8})\.(\d[0-9a-f]{8})$/);
    return found ? { commit: found[1], lines: [Number(found[2]), Number(found[3])], head: found[4], tail: found[5] } : null;
  };

  wikigen.fingerprints = (texts) => {
    const digests = texts.map((text) => (
      digest([...text.replace(IGNORED, "").slice(0, LONGEST_LINE)].map((letter) => letter.charCodeAt(0)))));
    const numbers = digests.map((_, at) => at + 1);

    function of(line, reach, direction) {
      const near = Array.from({ length: reach + 1 }, (_, step) => digests[line - 1 + direction * step] ?? 0);
      return `${reach}${digest(near).toString(16).padStart(8, "0")}`;
    }

    const matching = (fingerprint, direction, among = numbers) => (
      among.filter((line) => of(line, Number(fingerprint[0]), direction) === fingerprint));

    function unique(line, direction) {
      const alike = numbers.filter((other) => digests[other - 1] === digests[line - 1]);
      const all = REACHES.map((reach) => of(line, reach, direction));
      return all.find((fingerprint) => matching(fingerprint, direction, alike).length === 1) ?? all.at(-1);
    }

    const stamp = (commit, [first, last]) => `${commit}.${first}-${last}.${unique(first, 1)}.${unique(last, -1)}`;

    /** Where the stamp's lines are now. Null if they were changed, or cannot be told from others. */
    function follow({ lines, head, tail }) {
      const [firsts, lasts] = [matching(head, 1), matching(tail, -1)];
      if (firsts.includes(lines[0]) && lasts.includes(lines[1])) return lines;
      if (lines[0] === lines[1]) {
        const only = [...new Set([firsts, lasts].filter((found) => found.length === 1).flat())];
        return only.length === 1 ? [only[0], only[0]] : null;
      }
      if (firsts.length !== 1 && lasts.length !== 1) return null;
      const longest = 2 * (lines[1] - lines[0]) + GROWTH;
      const pairs = firsts.flatMap((first) => (
        lasts.filter((last) => last > first && last - first <= longest).map((last) => [first, last])));
      return pairs.length === 1 ? pairs[0] : null;
    }

    return { stamp, follow };
  };
})();
