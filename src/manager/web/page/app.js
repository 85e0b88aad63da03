// The views, and the keys that work in all of them.

import { showActivity, showReach } from "./activity.js";
import { byId, say } from "./common.js";
import { openForm } from "./form.js";
import { deleteFocused, moveFocus, reload } from "./list.js";
import { showTrial } from "./trying.js";

/** @type {Map<string, () => unknown>} */
const VIEWS = new Map([
  ["hooks", () => {}],
  ["try", showTrial],
  ["activity", showActivity],
  ["reach", showReach],
]);

/** @type {Record<string, () => unknown>} */
const KEYS = {
  a: () => go("hooks").then(openForm),
  "/": () => go("hooks").then(() => byId("search", HTMLInputElement).focus()),
  t: () => go("try"),
  r: () => Promise.all([reload(), showView()]).then(() => say("Reloaded.")),
};

/** @type {Record<string, () => unknown>} */
const LIST_KEYS = {
  ArrowDown: () => moveFocus(1),
  ArrowUp: () => moveFocus(-1),
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  d: deleteFocused,
  Delete: deleteFocused,
};

function currentView() {
  const name = location.hash.slice(1);
  return VIEWS.has(name) ? name : "hooks";
}

async function showView() {
  const current = currentView();
  document.body.dataset.view = current;
  for (const name of VIEWS.keys()) byId(`view-${name}`, HTMLElement).hidden = name !== current;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${current}` ? "page" : null;
  }
  await VIEWS.get(current)?.();
}

/** @param {string} view */
async function go(view) {
  if (view !== currentView()) history.pushState(null, "", `#${view}`);
  await showView();
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const field = document.activeElement?.closest("select, input:not([type=checkbox])");
  const leavesSearch = field?.id === "search" && event.key === "ArrowDown";
  if (field instanceof HTMLElement && !leavesSearch) {
    if (event.key === "Escape" && field.id !== "search") field.blur();
    return;
  }
  const action = KEYS[event.key] ?? (currentView() === "hooks" ? LIST_KEYS[event.key] : undefined);
  if (!action) return;
  event.preventDefault();
  action();
}

addEventListener("unhandledrejection", (event) => say(event.reason.message, "error"));
addEventListener("keydown", press);
addEventListener("hashchange", showView);
// The files may have been edited in the meantime.
addEventListener("focus", () => reload());
await reload().finally(showView);
