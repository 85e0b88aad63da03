// What the rules did, from the journal, and what they would have done, from the agents' history.

import { ask, byId, make, prose } from "./common.js";

/**
 * @typedef {object} Entry
 * @property {string} time
 * @property {string} agent
 * @property {string} event
 * @property {string?} tool
 * @property {string?} subject
 * @property {string} decision
 * @property {string[]} rules
 */

const HEADINGS = ["Time", "Agent", "Decision", "Call", "Rules"];
const TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

const onlyActed = byId("acted", HTMLInputElement);

export async function showActivity() {
  /** @type {{ recent: Entry[], acted: Entry[] }} */
  const { recent, acted } = await ask("activity");
  const entries = onlyActed.checked ? acted : recent;
  const head = make("thead", {}, make("tr", {}, ...HEADINGS.map((heading) => make("th", {}, heading))));
  const table = make("table", {}, head, make("tbody", {}, ...entries.map(entryElement)));
  const emptiness = recent.length ? "No rule has acted yet." : "No agent has called hookwright here yet. `hookwright doctor` checks the set-up.";
  byId("journal", HTMLElement).replaceChildren(entries.length ? table : empty(emptiness));
}

/** @param {Entry} entry */
function entryElement({ time, agent, event, tool, subject, decision, rules }) {
  const call = tool && event === "PreToolUse" ? tool : `${event} ${tool ?? ""}`;
  return make(
    "tr",
    {},
    make("td", { className: "faint" }, TIME.format(new Date(time))),
    make("td", {}, agent),
    make("td", {}, make("span", { className: `tag ${decision}` }, decision)),
    make("td", { className: "call" }, make("span", { className: "faint" }, `${call} `), make("code", {}, subject ?? "")),
    make("td", {}, rules.join(", ")),
  );
}

export async function showReach() {
  const replay = byId("replay", HTMLElement);
  replay.replaceChildren(empty("Replaying past sessions…"));
  // hookwright escapes all text in this fragment, and the page's policy runs no inline script.
  await ask("reach").then(
    ({ html }) => (replay.innerHTML = html),
    (error) => replay.replaceChildren(empty(error.message)),
  );
}

/** @param {string} text */
function empty(text) {
  return make("p", { className: "empty" }, prose(text));
}

onlyActed.addEventListener("input", showActivity);
