// Commit pages take shortened ids, and the list of files can be filtered.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const commits = document.querySelector(".wg-commits");
  if (!commits) return;
  const wholeTitle = document.title;
  const heading = commits.querySelector("h1").textContent;

  function followHash() {
    const id = location.hash.slice(1).toLowerCase();
    // In a very long history, this page only leads to those for longer starts of an id.
    const pages = [...commits.querySelectorAll(".wg-commit-pages a")];
    const onward = pages.find((link) => id.startsWith(link.textContent));
    if (onward) return location.replace(`${onward.href}${location.search}#${id}`);
    const matches = id ? [...commits.querySelectorAll("article")].filter((commit) => commit.id.startsWith(id)) : [];
    const commit = matches.length === 1 ? matches[0] : null;
    if (commit && location.hash !== `#${commit.id}`) location.replace(`#${commit.id}`);
    commits.querySelector(".wg-notice").hidden = !id || matches.length > 0 || pages.some((link) => link.textContent.startsWith(id));
    document.title = commit ? wholeTitle.replace(heading, () => commit.querySelector("h2").textContent) : wholeTitle;
  }
  addEventListener("hashchange", followHash);
  followHash();
});

document.addEventListener("DOMContentLoaded", () => {
  const files = document.querySelector(".wg-files");
  if (!files) return;
  const field = files.querySelector("input");
  const folders = [...files.querySelectorAll("details")];
  const openAtFirst = new Set(folders.filter((folder) => folder.open));
  const rows = [...files.querySelectorAll("li > a")].map((link) => {
    const path = (link.closest("details")?.dataset.path ?? "") + link.textContent;
    return { row: link.parentElement, path: path.toLowerCase() };
  });

  function filter() {
    const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const { row, path } of rows) row.hidden = !words.every((word) => path.includes(word));
    for (const folder of folders) {
      folder.parentElement.hidden = !folder.querySelector("li:not([hidden]) > a");
      folder.open = words.length > 0 || openAtFirst.has(folder);
    }
    const count = rows.filter(({ row }) => !row.hidden).length;
    files.querySelector("[role=status]").textContent = words.length ? `${count} of ${rows.length} files` : "";
  }

  // The filter is kept in the address and the open folders with the visit, so that Back finds both.
  field.addEventListener("input", () => {
    filter();
    const address = new URL(location.href);
    if (field.value) address.searchParams.set("words", field.value);
    else address.searchParams.delete("words");
    wikigen.noteVisit({ open: null }, address);
  });
  files.addEventListener("click", (event) => {
    const noteOpen = () => wikigen.noteVisit({ open: folders.filter((folder) => folder.open).map(({ id }) => id) });
    if (event.target.closest("summary")) setTimeout(noteOpen);
    else if (event.target.closest("a")) noteOpen();
  });

  function followHash() {
    const aimedAt = document.getElementById(location.hash.slice(1));
    for (let folder = aimedAt; folder; folder = folder.parentElement.closest("details")) folder.open = true;
    if (!wikigen.isReturning()) aimedAt?.scrollIntoView();
  }

  field.value = new URLSearchParams(location.search).get("words") ?? "";
  filter();
  const wereOpen = history.state?.open && new Set(history.state.open);
  for (const folder of wereOpen ? folders : []) folder.open = wereOpen.has(folder.id);
  addEventListener("hashchange", followHash);
  followHash();
});
