// "This is wrong" and "Record the reason": the text of a note to paste, and a link to the file on the forge.
"use strict";
window.wikigen ??= {};

(() => {
  const element = (...parts) => wikigen.element(...parts);
  const SHORT_COMMIT = 12;

  // A JSON string is a TOML string, but for the delete character and for halves of surrogate pairs.
  const quoted = (text) => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");

  function noteText(target, text, ref) {
    const table = wikigen.meta("notes-file").endsWith("pyproject.toml") ? "tool.wikigen.notes" : "notes";
    const lines = [`[[${table}]]`, `target = ${quoted(target.trim())}`];
    if (text.trim() || !ref) lines.push(`text = ${quoted(text.trim())}`);
    if (ref) lines.push(`retracts = [${quoted(ref)}]`);
    return `\n${lines.join("\n")}\n`;
  }

  /** A file may hold many reasons, so one of them is named with its line. */
  function refOf({ kind, ref, place }) {
    if (kind === "commit") return ref.slice(0, SHORT_COMMIT);
    return place?.startsWith(`${ref}:`) ? place : ref;
  }

  function forgeLink() {
    const [file, url] = [wikigen.meta("notes-file"), wikigen.meta("notes-url")];
    const verb = wikigen.meta("notes-new") ? "Create" : "Edit";
    return url && element("a", { href: url, target: "_blank", rel: "noreferrer" }, `${verb} ${file} on ${new URL(url).host} ↗`);
  }

  function show(title, content, input = () => {}) {
    const dialog = element("dialog", { class: "wg-correction", "aria-label": title, input, close: () => dialog.remove() },
      element("header", {},
        element("strong", {}, title),
        element("button", { type: "button", "aria-label": "Close", click: () => dialog.close() }, "✕")),
      content);
    document.body.append(dialog);
    dialog.showModal();
  }

  const editNote = (place) => show("Correct this note", [
    element("div", {}, "The team wrote it. Change or remove it at ", element("code", {}, place), "."),
    element("footer", {}, forgeLink())]);

  function writeNote({ target, code, commit }, ref) {
    const targetField = element("input", { value: target, spellcheck: "false", placeholder: "path:line, or a name" });
    const textField = element("textarea", { rows: 3, autofocus: "" });
    const result = element("textarea", { rows: 5, readonly: "", class: "wg-toml" });
    const copy = element("button", { type: "button", click: copyNote }, "Copy");
    const content = [
      element("label", {}, "Code that it is about", targetField),
      /:\d+(-\d+)?$/.test(target) && element("p", {},
        code && [element("code", {}, code.slice(0, 120)), " "],
        `If the file has changed since ${commit ? `commit ${commit}` : "this wiki was built"}, give today’s line.`),
      element("label", {}, ref ? "The true reason, if you know it" : "The reason", textField),
      element("label", {}, `Paste this at the end of ${wikigen.meta("notes-file")}, and commit it`, result),
      element("footer", {}, copy, forgeLink())];

    function update() {
      result.value = noteText(targetField.value, textField.value, ref).trimStart();
      copy.textContent = "Copy";
    }

    /** Where there is no clipboard, as on plain HTTP, the text is left selected. */
    async function copyNote() {
      result.select();
      try {
        await navigator.clipboard.writeText(noteText(targetField.value, textField.value, ref));
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Selected: copy it by hand";
      }
    }

    update();
    show(ref ? "Correct this reason" : "Record the reason", content, update);
  }

  const button = (label, click) => element("button", { type: "button", class: "wg-correct", click }, label);

  /** `subject` is `{ target, code, commit }`, of which only the target is needed. */
  wikigen.recordButton = (subject) => button("Record the reason", () => writeNote(subject));
  wikigen.wrongButton = (source, subject) => button("This is wrong", () => (
    source.kind === "note" ? editNote(refOf(source)) : writeNote(subject, refOf(source))));

  document.addEventListener("DOMContentLoaded", () => {
    for (const quote of document.querySelectorAll("figure > blockquote[data-target]")) {
      const caption = quote.parentElement.querySelector("figcaption");
      const source = { ...quote.dataset, place: caption.querySelector("a")?.textContent };
      caption.append(wikigen.wrongButton(source, { target: quote.dataset.target }));
    }
    for (const place of document.querySelectorAll("[data-unexplained]")) {
      place.append(wikigen.recordButton({ target: place.dataset.unexplained }));
    }
  });
})();
