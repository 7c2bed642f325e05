// Where some remembered text stands in a source. It must agree with index/phrases.py, which gives the reasons.
"use strict";
window.wikigen ??= {};

wikigen.Phrase = (() => {
  const WORDS_AT_AN_END = 20;
  const LABEL_REACH = 100;
  const FEWEST_LETTERS = 8;
  const LEAST_SHARE = 0.4;
  const MANY_WORDS = 4;
  const SCATTERED_SHARE = 0.5;
  const UNSPACED = "[\\u3040-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af]";
  const LETTER = `(?:(?!${UNSPACED})[\\p{L}\\p{N}])`;
  const WORD = `${LETTER}+|${UNSPACED}`;
  const isLetter = RegExp.prototype.test.bind(new RegExp(LETTER, "u"));

  /** A value may stand for any number of words. */
  function pastValue(runs, size, fresh) {
    const longer = new Map();
    let best = fresh;
    for (let position = 0; position <= size && (runs.size || fresh); position++) {
      const run = runs.get(position);
      if (run && (!best || run.letters > best.letters)) best = { ...run, hasValue: true };
      if (best) longer.set(position, best);
    }
    return longer;
  }

  return class {
    static MANY_WORDS = MANY_WORDS;

    constructor(query, { patterns, common }) {
      this.patterns = patterns;
      this.text = query.trim().match(/^["“`']([^"“”`']+)["”`']$/)?.[1].trim() || query.trim();
      this.allWords = this.wordsOf(this.text);
      const unlabelled = this.wordsOf(this.text.replace(new RegExp(patterns.label), ""));
      this.words = [...unlabelled.slice(0, WORDS_AT_AN_END), ...unlabelled.slice(WORDS_AT_AN_END).slice(-WORDS_AT_AN_END)];
      this.isCut = unlabelled.length > this.words.length;
      this.label = this.allWords[this.allWords.length - unlabelled.length - 1] ?? "";
      this.letters = this.words.join("").length;
      const functionWords = new Set(common.split(" "));
      this.telling = [...new Set(this.words)].filter((word) => !functionWords.has(word));
      const escaped = (piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/["']/g, "\\\\?$&");
      const [first, ...rest] = this.text.split(/\s+/).map(escaped);
      // JavaScript has no atomic groups. A lookahead with a reference to what it found does the same.
      const steps = rest.map((piece, at) => `(?=(${patterns.gap}${piece}))\\${at + 1}`);
      this.pattern = new RegExp(first + steps.join(""), "giu");
    }

    spelledWordsOf(text) {
      this.wordPattern ??= new RegExp(`${this.patterns.noise}|(${WORD})`, "gu");
      return [...text.matchAll(this.wordPattern)].map((found) => found[1]).filter(Boolean);
    }

    wordsOf(text) {
      return this.spelledWordsOf(text).map((word) => word.toLowerCase());
    }

    fullMatches(source) {
      const cased = this.text === this.text.toLowerCase() ? [] : this.spelledWordsOf(this.text);
      return [...source.matchAll(this.pattern)].flatMap((found) => {
        const [start, end] = [found.index, found.index + found[0].length];
        const before = /\\[nrt]/.test(source.slice(Math.max(start - 2, 0), start)) ? "" : source.charAt(start - 1);
        const touching = [isLetter(this.text[0]) ? before : "", isLetter(this.text.at(-1)) ? source.charAt(end) : ""];
        if (touching.some((outer) => isLetter(outer))) return [];
        const isLoose = touching.includes("_") || !cased.every((word) => found[0].includes(word));
        return [{ start, end, fit: "full", share: 1, isLoose }];
      });
    }

    /** The best match that starts on each line. Only a file can hold a message. */
    nearMatches(source, isFile) {
      const best = new Map();
      for (const match of [...this.runs(source, isFile), ...this.scattered(source)]) {
        const line = match.start && source.lastIndexOf("\n", match.start - 1) + 1;
        const rival = best.get(line);
        const gain = rival ? match.share - rival.share || (match.fit === "message") - (rival.fit === "message") : 1;
        if (gain > 0) best.set(line, match);
      }
      return [...best.values()];
    }

    *runs(source, isFile) {
      const { value, noise, opens, closes } = this.patterns;
      const [opening, closing, size] = [new RegExp(opens), new RegExp(closes, "y"), this.words.length];
      let runs = new Map(); // by the position of the word that each needs next
      for (const token of source.matchAll(new RegExp(`(${value})|${noise}|(${WORD})`, "gu"))) {
        const [start, end] = [token.index, token.index + token[0].length];
        let ended = [];
        if (token[1] && isFile) {
          const isFirst = opening.test(source.slice(Math.max(start - 4, 0), start));
          runs = pastValue(runs, size, isFirst ? { letters: 0, words: 0, first: 0, start, hasValue: true } : null);
          closing.lastIndex = end;
          if (runs.size && closing.test(source)) ended = [[size, runs.get(size)]];
        } else if (token[2]) {
          ended = runs = this.pastWord(runs, token[2].toLowerCase(), start);
        }
        for (const [position, run] of ended) yield* this.matchOf(run, source, end, position === size && isFile);
      }
    }

    pastWord(runs, word, start) {
      const longer = new Map();
      this.words.forEach((own, position) => {
        if (own !== word) return;
        const run = runs.get(position) ?? { letters: 0, words: 0, first: position, start, hasValue: false };
        longer.set(position + 1, { ...run, letters: run.letters + word.length, words: run.words + 1 });
      });
      return longer;
    }

    *matchOf({ letters, words, first, start, hasValue }, source, end, mayBeMessage) {
      if (words < 2 || letters < Math.min(FEWEST_LETTERS, this.letters)) return;
      const match = { start, end, share: letters / this.letters, words };
      const signs = () => source.slice(start, end).replace(new RegExp(this.patterns.value, "g"), "").match(/[:=]/g) ?? [];
      const isWhole = mayBeMessage && !first && !this.isCut && (hasValue || this.label);
      if (isWhole && signs().every((sign) => this.text.includes(sign))) {
        const before = source.slice(Math.max(start - LABEL_REACH, 0), start).toLowerCase();
        yield { ...match, fit: "message", isLoose: !before.includes(this.label) };
      } else if (match.share >= LEAST_SHARE || words >= MANY_WORDS) {
        yield { ...match, fit: "partial" };
      }
    }

    *scattered(source) {
      const holdsAll = (within) => this.telling.every((word) => within.includes(word));
      let start = 0;
      for (const line of this.telling.length ? source.split("\n") : []) {
        if (holdsAll(line.toLowerCase()) && holdsAll(this.wordsOf(line))) {
          yield { start, end: start + line.length, fit: "partial", share: SCATTERED_SHARE, words: this.telling.length };
        }
        start += line.length + 1;
      }
    }
  };
})();
