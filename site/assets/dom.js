// What the other scripts share. They start on DOMContentLoaded, so the order of loading does not matter.
"use strict";
window.wikigen ??= {};

wikigen.meta = (name) => document.querySelector(`meta[name="wikigen-${name}"]`)?.content || "";

/** The full address of something in the site. */
wikigen.address = (fromRoot) => new URL(fromRoot, new URL(wikigen.meta("root") || "./", location.href)).href;

// Terminal escapes and marks that reverse the text's direction, as in `visible` of render/markup.py.
wikigen.CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** A new element. Strings among its children become text, never markup; empty ones are left out. */
wikigen.element = (tag, attributes, ...children) => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  const shown = (child) => (typeof child === "string" ? child.replace(wikigen.CONTROL, "\ufffd") : child);
  element.append(...children.flat(Infinity).filter(Boolean).map(shown));
  return element;
};

/** Keep something with this entry of the tab's history, beside what other scripts keep, and change its address. */
wikigen.noteVisit = (changes, address = location.href) => {
  // Browsers limit how often a page may do this, and Safari throws.
  try {
    history.replaceState({ ...history.state, ...changes }, "", address);
  } catch {}
};

/** Whether Back, Forward or a reload led here. The browser then scrolls to where the reader was. Ask once. */
wikigen.isReturning = () => {
  const wasHere = Boolean(history.state?.seen);
  wikigen.noteVisit({ seen: true });
  return wasHere;
};

/** Act on a plain key, unless the reader is typing. */
wikigen.onKey = (keys, act) => {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input:not([type=radio], [type=checkbox]), textarea, select");
    if (typing || event.target.closest?.("dialog") || event.ctrlKey || event.metaKey || event.altKey || !keys.includes(event.key)) return;
    event.preventDefault();
    act();
  });
};

/** Copy an address and say so on the button. Where there is no clipboard, as on plain HTTP, show it. */
wikigen.copyLink = async (button, address) => {
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    prompt("Copy this link:", address);
    return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy link"), 1500);
};
