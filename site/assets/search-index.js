// Looks words up in the index that render/views/search_index.py writes, loading only the shards needed.
"use strict";
window.wikigen ??= {};

(() => {
  const LEVEL_WEIGHTS = [1, 3, 8, 9]; // in the text, in the context, in the name, the whole name
  const WHOLE_NAME = 3;
  const PREFIX_DISCOUNT = 0.6;
  const IMPORTANCE_BONUS = 0.6;
  const MOST_SHARDS_FOR_A_WORD = 3;
  const MOST_WORDS = 12;
  const FEW_WORDS = 4; // A longer text that was found in some line needs no search by its words.
  const LEADING_HITS = 3; // Lines with the very words come before names that only hold them.

  class StaleIndex extends Error {}
  const loading = new Map();
  const delivered = new Map();

  // Shards are scripts, because a page that was opened from a folder may not fetch.
  wikigen.searchShard = (name, version, content) => delivered.set(name, { version, content });

  function load(name, tag) {
    if (!loading.has(name)) {
      loading.set(name, new Promise((resolve, reject) => {
        const script = wikigen.element("script", {
          src: wikigen.address(`search/${name}.js?${tag}`),
          load: () => resolve(delivered.get(name)),
          error: () => reject(new StaleIndex()),
        });
        document.head.append(script);
      }));
    }
    return loading.get(name);
  }

  async function shard(name, index) {
    const loaded = await load(name, index.version);
    if (loaded?.version !== index.version) throw new StaleIndex();
    return loaded.content;
  }

  function unsplitWords(text) {
    const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[\u3040-\u30ff\u3400-\u9fff]/g, " $& ");
    return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  const pieces = (word) => word.split(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/).map((piece) => piece.toLowerCase());

  /** Must agree with `words` in search_index.py. */
  const words = (text) => unsplitWords(text).flatMap(pieces);

  /** [entry, level, term] for the terms that start with the word. */
  async function postings(word, index) {
    const starts = index.content.starts;
    const first = Math.max(0, starts.findLastIndex((start) => start <= word));
    const numbers = [first];
    while (numbers.length < MOST_SHARDS_FOR_A_WORD && starts[numbers.at(-1) + 1]?.startsWith(word)) {
      numbers.push(numbers.at(-1) + 1);
    }
    // 666 is not the start of 6667.
    const fits = (term) => term === word || (term.startsWith(word) && !/^\d+$/.test(term));
    const found = [];
    for (const terms of await Promise.all(numbers.map((number) => shard(`terms-${number}`, index)))) {
      for (const [term, steps] of terms.filter(([term]) => fits(term))) {
        let posting = 0;
        for (const step of steps) found.push([(posting += step) >> 2, posting & 3, term]);
      }
    }
    return found;
  }

  /** Each entry's best score for any of the spellings of one word. A plural also finds its singular. */
  async function scores(spellings, index) {
    const best = new Map();
    for (const word of new Set(spellings)) {
      const stem = word.length > 3 ? word.replace(/(?<!s)s$/, "") : word;
      for (const [entry, level, term] of await postings(stem, index)) {
        const fit = term === word ? 1 : term === stem ? 0.9 : PREFIX_DISCOUNT;
        best.set(entry, Math.max(best.get(entry) ?? 0, LEVEL_WEIGHTS[level] * fit));
      }
    }
    return best;
  }

  /** Entries, the best first. Their `fit` is "full" for a name or title, "apart" for a text, or "partial". */
  async function ranked(query, index, byNameOnly) {
    const all = words(query).map((word) => word.slice(0, index.content.longest));
    const telling = all.filter((word) => !index.content.common.includes(word));
    const asked = [...new Set(telling.length ? telling : all)].slice(0, MOST_WORDS);
    if (!asked.length) return [];
    const name = all.join("").slice(0, index.content.longest);
    // So that `GitHub` finds `github`.
    const wholeOf = new Map(unsplitWords(query).flatMap((word) => pieces(word).map((piece) => [piece, word.toLowerCase()])));
    const [named, ...byWord] = await Promise.all([
      postings(name, index),
      ...(byNameOnly ? [] : asked).map((word) => scores([word, wholeOf.get(word) ?? word], index)),
    ]);

    const totals = new Map();
    const add = (entry, matched, score, isInTitle) => {
      const total = totals.get(entry) ?? { entry, matched: 0, inTitle: 0, score: 0 };
      total.inTitle += isInTitle ? matched : 0;
      total.matched = Math.min(asked.length, total.matched + matched);
      total.score += score;
      totals.set(entry, total);
    };
    for (const best of byWord) {
      // Where a word is everywhere, it says little.
      const rarity = 1 - Math.log(1 + best.size) / Math.log(2 + index.content.count) / 2;
      for (const [entry, score] of best) add(entry, 1, score * rarity, score > LEVEL_WEIGHTS[0]);
    }
    for (const [entry, level, term] of named) {
      if (level !== WHOLE_NAME) continue;
      add(entry, asked.length, term === name ? 12 * asked.length : 2, true);
      totals.get(entry).isNamed ||= term === name;
    }

    // Entries are numbered by importance.
    const worth = (total) => total.score * (1 + IMPORTANCE_BONUS * (1 - total.entry / index.content.count));
    const sorted = [...totals.values()].sort((a, b) => b.matched - a.matched || worth(b) - worth(a));
    const complete = sorted.filter((total) => total.matched === asked.length);
    const fitOf = (total) => (total.inTitle >= asked.length ? "full" : complete.length ? "apart" : "partial");
    return (complete.length ? complete : sorted).map((total) => ({ entry: total.entry, isNamed: total.isNamed, fit: fitOf(total) }));
  }

  /** Entries and hits in texts as one list. What has only some of the words is a last resort. */
  function merged(entries, hits, mayBeName) {
    const having = (fit) => entries.filter((entry) => entry.fit === fit);
    const [whole, partial] = [hits.filter((hit) => hit.fit !== "partial"), hits.filter((hit) => hit.fit === "partial")];
    const isFound = whole.length > 0 || having("full").length > 0;
    return [...new Set([
      ...entries.filter((entry) => entry.isNamed),
      ...hits.filter((hit) => hit.isNamed),
      ...(whole.length ? hits : []).slice(0, mayBeName ? 0 : LEADING_HITS),
      ...having("full"),
      ...(whole.length ? hits : partial.filter((hit) => hit.isStrong).slice(0, LEADING_HITS)),
      ...having("apart"),
      ...(isFound ? [] : [...partial, ...having("partial")]),
    ])];
  }

  async function shown(found, index) {
    if (found.address) return found;
    const size = index.content.chunk;
    const chunk = await shard(`entries-${Math.floor(found.entry / size)}`, index);
    const [kind, title, detail, address] = chunk[found.entry % size];
    return { kind, title, detail, address, fit: found.fit, isNamed: found.isNamed };
  }

  async function find(query, limit) {
    const index = await load("index", Date.now());
    if (!index) throw new StaleIndex();
    const { hits, hasMore } = await wikigen.searchTexts(query, limit, index.content.texts, (name) => shard(name, index));
    const isSettled = unsplitWords(query).length > FEW_WORDS && hits.some((hit) => hit.fit !== "partial" || hit.isStrong);
    const all = merged(await ranked(query, index, isSettled), hits, /^[\p{L}\p{N}_./:-]+$/u.test(query.trim()));
    const best = await Promise.all(all.slice(0, limit).map((found) => shown(found, index)));
    // The index knows no case, and `HOOKS` is not `hooks.py`.
    const isSpelled = (found) => Boolean(found.isNamed) && `.${found.title}`.endsWith(`.${query.trim()}`);
    best.sort((a, b) => isSpelled(b) - isSpelled(a));
    // A definition is found both by its name and in its line.
    const isRepeat = (found, at) => best.slice(0, at).some((other) => other.address === found.address && (other.excerpt || found.excerpt));
    const results = best.filter((found, at) => !isRepeat(found, at))
      .map((found) => ({ ...found, excerpt: hits.find(({ address }) => address === found.address)?.excerpt }));
    return {
      results,
      total: all.length - (best.length - results.length),
      hasMore,
      partial: all.every(({ fit }) => fit === "partial" || fit === "apart"),
      words: words(query),
    };
  }

  /** The best entries for a query. If the site was published anew meanwhile, it starts over once. */
  wikigen.search = async (query, limit) => {
    try {
      return await find(query, limit);
    } catch (error) {
      if (!(error instanceof StaleIndex)) throw error;
      loading.clear();
      return find(query, limit);
    }
  };
})();
