// The filters of the timeline and of the lists of routes, tables and settings.
// They are kept in the address, so that a selection can be linked to.

(() => {
  const form = document.querySelector(".wg-filters");
  if (!form) return;
  const fields = [...form.elements];
  const rows = [...document.querySelectorAll(".wg-timeline li, .wg-table tbody tr, .wg-as-terms > li")];

  function matches(row, { name, value }) {
    if (name !== "words") return !value || row.dataset[name].split(" ").includes(value);
    const text = row.textContent.toLowerCase();
    return value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
  }

  function filter() {
    for (const row of rows) row.hidden = !fields.every((field) => matches(row, field));
    for (const group of document.querySelectorAll(":is(.wg-timeline, .wg-table) section")) {
      group.hidden = !group.querySelector(":is(li, tbody tr):not([hidden])");
    }
    const shown = rows.filter((row) => !row.hidden).length;
    const all = `${rows.length} ${form.dataset.noun}${rows.length === 1 ? "" : "s"}`;
    form.querySelector("[role=status]").textContent = shown === rows.length ? all : `${shown} of ${all}`;
  }

  const given = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = given.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  filter();

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    filter();
    const address = new URL(location);
    for (const { name, value } of fields) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    wikigen.noteVisit({}, address);
  });
})();
