// Finds a text in files, commits and threads, reading only the likeliest of the files that
// render/views/search_texts.py writes.
"use strict";
window.wikigen ??= {};

(() => {
  const NAME_WEIGHT = 1000; // of a commit's id, a ticket or a whole subject, beside a word's rarity
  const LEAST_PROMISE = 0.3; // of the likeliest file's
  const FILES_FOR_A_RESULT = 0.8;
  const FEW_WORDS = 8; // A longer text is found by its pairs of words alone.
  const HITS_IN_A_FILE = 5;
  const PLACE_DISCOUNT = 0.04;
  const STRONG_SHARE = 0.5; // Such a partial hit comes before a page that has the words far apart.
  const SHORT_ID = 7;
  const LONGEST_TITLE = 160;
  const [BEFORE, MATCHED, AFTER] = [40, 240, 80]; // characters of an excerpt

  function crc32(text) {
    let crc = -1;
    for (const byte of new TextEncoder().encode(text)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc >>> 0;
  }

  async function filesWith(key, { chunks, shards, width }, load) {
    const isName = /^[=#@]/.test(key);
    const slot = ((crc32(key) >>> 1) * 2 + isName) % (shards * width);
    const found = new Set();
    let posting = 0;
    for (const step of await load(`keys-${Math.floor(slot / width)}`)) {
      posting += step;
      if (Math.floor(posting / chunks) === slot % width) found.add(posting % chunks);
    }
    return found;
  }

  /** The files that may hold the text, the likeliest first. */
  async function candidates({ phrase, ticket, commit }, manifest, load) {
    const names = [`=${phrase.allWords.join(" ")}`, ticket && `#${ticket}`, commit && `@${commit.slice(0, SHORT_ID)}`];
    const pairs = phrase.words.slice(1).map((word, at) => `${phrase.words[at]} ${word}`);
    const keys = new Set([...names.filter(Boolean), ...pairs, ...(phrase.words.length > FEW_WORDS ? [] : phrase.telling)]);
    const found = await Promise.all([...keys].map(async (key) => [key, await filesWith(key, manifest, load)]));
    const [promise, named] = [new Map(), new Set()];
    for (const [key, files] of found) {
      for (const file of files) {
        if (names.includes(key)) named.add(file);
        const weight = names.includes(key) ? 0 : Math.log(1 + manifest.chunks / files.size);
        promise.set(file, (promise.get(file) ?? 0) + weight);
      }
    }
    const best = [...promise.values()].reduce((a, b) => Math.max(a, b), 0);
    return [...promise]
      .filter(([file, own]) => named.has(file) || own >= LEAST_PROMISE * best)
      .map(([file, own]) => ({ file, weight: own + NAME_WEIGHT * named.has(file), hasAll: own === best }))
      .sort((a, b) => b.weight - a.weight || a.file - b.file);
  }

  function fullHits({ phrase, ticket, commit }, text) {
    const named = { start: 0, end: 0, fit: "full", share: 1, isNamed: true };
    const id = text.kind === "commit" ? text.address.split("#")[1] : "";
    if ((commit && id.startsWith(commit)) || text.ref.toLowerCase() === phrase.text.toLowerCase()) return [named];
    const [start, end, isNamed] = (ticket && text.tickets[ticket]) || [];
    const hits = end === undefined ? [] : [{ ...named, start, end, isNamed, isTicket: true }];
    const isSubject = (match) => !text.line && !match.start && phrase.text.includes(" ")
      && phrase.wordsOf(text.body.split("\n", 1)[0]).join(" ") === phrase.allWords.join(" ");
    return [...hits, ...phrase.fullMatches(text.body).map((match) => ({ ...match, isNamed: isSubject(match) }))];
  }

  /** Must agree with `_ranked` in answer/lookup.py. */
  function ranked(full, nearAll) {
    const most = (hits) => hits.reduce((share, hit) => Math.max(share, hit.share), 0);
    const best = full.length ? 1 : most(nearAll);
    const near = nearAll.filter((hit) => hit.share >= best / 2 || hit.words >= wikigen.Phrase.MANY_WORDS);
    const messages = near.filter((hit) => hit.fit === "message");
    if (full.length) {
      const place = (hit) => (hit.isTicket ? -hit.text.place : hit.text.place);
      return [...full, ...messages].sort((a, b) => !a.isNamed - !b.isNamed || !a.isTicket - !b.isTicket
        || !b.isLoose - !a.isLoose || place(a) - place(b) || b.share - a.share);
    }
    const toBeat = most(messages);
    const worth = (hit) => hit.share * (1 - PLACE_DISCOUNT * hit.text.place);
    const partial = near.filter((hit) => hit.fit === "partial" && hit.share > toBeat);
    return [...messages, ...partial].sort((a, b) => worth(b) - worth(a) || !b.isLoose - !a.isLoose);
  }

  function distinct(hits) {
    const shown = new Map();
    return hits.flatMap((hit) => {
      const { line, body, address } = hit.text;
      const earlier = shown.get(address) ?? [];
      if (earlier.length >= HITS_IN_A_FILE) return [];
      const [first, last] = [hit.start, hit.end].map((offset) => line && line + body.slice(0, offset).split("\n").length - 1);
      if (earlier.some((other) => other.first <= first && first <= other.last)) return [];
      shown.set(address, [...earlier, { first, last }]);
      return [{ ...hit, first, last }];
    });
  }

  /** The match, with what stands before and after it on its lines. */
  function excerpt({ text: { body }, start, end }) {
    const [before, after] = [body.slice(0, start).split("\n").at(-1).trimStart(), body.slice(end).split("\n", 1)[0]];
    const cut = (part, most) => (part.length > most ? `${part.slice(0, most)}…` : part);
    const lead = before.length > BEFORE ? `…${before.slice(-BEFORE)}` : before;
    return [lead, cut(body.slice(start, end).replace(/\s+/g, " "), MATCHED), cut(after, AFTER)];
  }

  function result(hit) {
    const { text, first, last, fit, isNamed } = hit;
    const shared = { kind: text.kind, fit, isNamed, isStrong: hit.share >= STRONG_SHARE || hit.words >= wikigen.Phrase.MANY_WORDS };
    if (text.line) {
      const address = `${text.address}#L${first}${last > first ? `-L${last}` : ""}`;
      return { ...shared, title: `${text.title}:${first}`, address, excerpt: excerpt(hit) };
    }
    const title = text.title || text.body.split("\n", 1)[0].slice(0, LONGEST_TITLE) || "(no message)";
    const detail = text.kind === "commit" ? `${text.address.split("#")[1].slice(0, 8)} · ${text.detail}` : text.detail;
    const isInTitle = !text.title && hit.end <= title.length;
    return { ...shared, title, detail, address: text.address, excerpt: isInTitle ? undefined : excerpt(hit) };
  }

  /** The hits in the likeliest files, and whether others that were not read may have more. */
  wikigen.searchTexts = async (query, limit, manifest, load) => {
    const phrase = new wikigen.Phrase(query, manifest);
    if (!phrase.words.length) return { hits: [], hasMore: false };
    const ticket = phrase.text.match(new RegExp(manifest.patterns.ticket, "i"))?.[1];
    const asked = { phrase, ticket, commit: phrase.text.toLowerCase().match(/^[0-9a-f]{7,64}$/)?.[0] };
    const likely = await candidates(asked, manifest, load);
    const count = Math.ceil(limit * FILES_FOR_A_RESULT);
    const files = likely.slice(0, count).map(({ file }) => file).sort((a, b) => a - b);
    const texts = (await Promise.all(files.map((file) => load(`texts-${file}`)))).flat()
      .map(([place, title, detail, line, body, ref, tickets, address]) => {
        const kind = { product: "code", support: "code", doc: "docs" }[manifest.places[place]] ?? manifest.places[place];
        return { place, kind, title, detail, line, body, ref, tickets, address };
      });
    const inAll = (find) => texts.flatMap((text) => find(text).map((match) => ({ ...match, text })));
    const full = inAll((text) => fullHits(asked, text));
    const isSettled = full.some((hit) => hit.isNamed || hit.isTicket);
    const near = isSettled ? [] : inAll((text) => phrase.nearMatches(text.body, text.line > 0));
    const hits = distinct(ranked(full, near)).map(result);
    return { hits, hasMore: hits.length > 0 && likely.slice(count).some(({ hasAll }) => hasAll) };
  };
})();
