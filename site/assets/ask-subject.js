// What "this" is on the page that is open: the page, the entry that its address names, or the selection.
"use strict";
window.wikigen ??= {};

/** `aim` is given `{ target, at, label }`, at once and whenever it changes. */
wikigen.onSubject = (aim) => {
  const content = document.querySelector(".md-content");
  const source = document.querySelector(".wg-source")?.dataset;
  const root = wikigen.address("");
  const words = (node) => node?.textContent.trim().replace(/\s+/g, " ").slice(0, 120) ?? "";
  const nameOf = (entry) => words(entry.querySelector("code, .wg-title, td") ?? entry);

  /** The server knows every page by its address. Some hosts leave the `.html` out. */
  function pageAt({ origin, pathname }, anchor, label) {
    const path = decodeURI(new URL(pathname, origin === "null" ? root : origin).href.slice(root.length)) || "index";
    return { target: `page:${path.replace(/(\.html)?$/, ".html")}${anchor ? `#${anchor}` : ""}`, label };
  }

  function ofPage() {
    if (source) return { target: source.path, at: source.commit, label: source.path };
    const named = document.getElementById(location.hash.slice(1));
    if (named?.matches(".wg-commits article")) return pageAt(location, named.id, `commit ${named.id.slice(0, 8)}`);
    if (named?.matches("tr, li")) return pageAt(location, named.id, nameOf(named));
    const module = wikigen.meta("target");
    return module ? { target: module, label: module } : pageAt(location, "", words(content?.querySelector("h1")));
  }

  /** A name is surer than its line number, which may have moved since the page was made. */
  function ofLink(link) {
    const isSource = link.href.startsWith(`${root}source/`);
    return pageAt(link, isSource ? words(link) : link.hash.slice(1), words(link));
  }

  function ofSelection(range) {
    const around = range.commonAncestorContainer;
    const entry = (around.closest ? around : around.parentElement).closest("tr, li, .wg-commits article");
    const linksIn = (part) => [...part.querySelectorAll("a[href]")].filter((link) => link.href.startsWith(root));
    const chosen = linksIn(content).filter((link) => range.intersectsNode(link));
    if (chosen.length === 1 && words(chosen[0]).includes(String(range).trim())) return ofLink(chosen[0]);
    if (entry?.id) return pageAt(location, entry.id, entry.matches("article") ? `commit ${entry.id.slice(0, 8)}` : nameOf(entry));
    const [head] = entry ? linksIn(entry) : [];
    return head ? ofLink(head) : ofPage();
  }

  if (source) {
    document.addEventListener("wikigen:lines", ({ detail }) => {
      const target = detail && `${source.path}:${detail.lines}`;
      aim(target ? { target, at: detail.at, label: target } : ofPage());
    });
  } else {
    addEventListener("hashchange", () => aim(ofPage()));
    let hadSelection = false;
    // Going to the question's field takes the selection along, and the subject must outlast that.
    document.addEventListener("selectionchange", () => {
      const selection = getSelection();
      if (!content?.contains(selection.anchorNode) || (selection.isCollapsed && !hadSelection)) return;
      hadSelection = !selection.isCollapsed;
      aim(hadSelection ? ofSelection(selection.getRangeAt(0)) : ofPage());
    });
  }
  aim(ofPage());
};
