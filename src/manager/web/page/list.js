// The list of hooks and rules, and switching and deleting them.

import { ask, byId, make, prose, say } from "./common.js";

/**
 * @typedef {{ code: string, severity: string, place: string, message: string, fix: string }} Note
 * @typedef {{ name: string, event: string, scope: string, last: string, facts: [string, string][], searchText: string }} Shown
 * @typedef {object} Row
 * @property {string} id
 * @property {string} group
 * @property {string} summary
 * @property {string} state
 * @property {boolean} enabled
 * @property {boolean} async
 * @property {string?} file
 * @property {string?} verdict
 * @property {string?} readOnly
 * @property {string?} undeletable
 * @property {string?} lastDue
 * @property {Note[]} findings
 * @property {Shown} shown
 * @typedef {{ project: string, hooks: Row[], rules: Row[], problems: Note[], notice: string? }} Overview
 */

/** The labels of facts that are spelt as in a file, and not written as a sentence. */
const LITERAL = /^([a-z]|Runs|Matcher|Defined in|Id)/;

const list = byId("list", HTMLElement);
const search = byId("search", HTMLInputElement);
const confirming = byId("confirming", HTMLDialogElement);

/** @type {Overview} */
let overview = { project: "", hooks: [], rules: [], problems: [], notice: null };

/** The rows whose details are open. @type {Set<string>} */
const opened = new Set();

/** Reloads are numbered, so that a slow answer cannot replace a later one. */
const reloads = { asked: 0, shown: 0 };

export async function reload() {
  const number = ++reloads.asked;
  const fresh = await ask("overview");
  if (number < reloads.shown) return;
  reloads.shown = number;
  // Drawing again between the two halves of a click would swallow it.
  if (JSON.stringify(fresh) === JSON.stringify(overview)) return;
  overview = fresh;
  document.title = `hookwright · ${overview.project}`;
  byId("project", HTMLElement).textContent = overview.project;
  const notice = overview.notice ? [make("p", { className: "finding warning" }, prose(overview.notice))] : [];
  byId("notices", HTMLElement).replaceChildren(...notice, ...overview.problems.map(noteElement));
  draw();
}

/** @param {string} id */
export async function reveal(id) {
  search.value = "";
  await reload();
  draw();
  document.getElementById(`open-${id}`)?.focus();
}

/** @param {number} step */
export function moveFocus(step) {
  const rows = [...list.querySelectorAll(".row")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  const next = rows[at < 0 ? 0 : at + step]?.querySelector(".open");
  if (next instanceof HTMLElement) next.focus();
  else if (step < 0) search.focus();
}

export async function deleteFocused() {
  const id = document.activeElement?.closest(".row")?.id;
  const row = allRows().find((it) => `row-${it.id}` === id);
  if (row) await remove(row);
}

function allRows() {
  return [...overview.hooks, ...overview.rules];
}

function draw() {
  const focused = document.activeElement?.id ?? "";
  const words = search.value.toLowerCase().split(/\s+/);
  const rows = allRows().filter((row) => words.every((word) => row.shown.searchText.includes(word)));
  const groups = [...Map.groupBy(rows, (row) => row.group)].map(([name, members]) => groupElement(name, members));
  const hint = search.value ? rows.length === 0 && "Nothing matches." : overview.hooks.length === 0 && "No agent has a hook here yet.";
  list.replaceChildren(...(hint ? [make("p", { className: "card empty" }, hint)] : []), ...groups);
  byId("totals", HTMLElement).textContent = `${count(overview.hooks, "hook")} · ${count(overview.rules, "rule")}`;
  document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {Row[]} rows
 * @param {string} noun
 */
function count(rows, noun) {
  return `${rows.length} ${noun}${rows.length === 1 ? "" : "s"}`;
}

/**
 * @param {string} name
 * @param {Row[]} rows
 */
function groupElement(name, rows) {
  const [title, ...place] = name.split(" · ");
  const heading = make("h2", {}, `${title} `, make("code", { className: "faint" }, place.join(" · ")));
  return make("section", { className: "group" }, heading, make("ul", { className: "card" }, ...rows.map(rowElement)));
}

/** @param {Row} row */
function rowElement(row) {
  const { id, shown } = row;
  const toggle = make("button", {
    id: `switch-${id}`,
    className: "switch",
    role: "switch",
    ariaChecked: String(row.enabled),
    ariaDisabled: String(Boolean(row.readOnly)),
    ariaLabel: shown.name,
    title: row.readOnly ?? (row.enabled ? "Switch off" : "Switch on"),
    onclick: () => change(row, row.enabled ? "disable" : "enable"),
  });
  const details = detailsElement(row);
  const open = make("button", { id: `open-${id}`, className: "open", ariaExpanded: String(opened.has(id)) }, ...cells(row));
  open.addEventListener("click", () => {
    if (!opened.delete(id)) opened.add(id);
    details.hidden = !opened.has(id);
    open.ariaExpanded = String(opened.has(id));
  });
  // Space works the switch, as on the terminal screen, and leaves the details to Enter.
  open.addEventListener("keydown", (event) => event.key === " " && event.preventDefault());
  open.addEventListener("keyup", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    toggle.click();
  });
  const deletion = { className: "delete", ariaLabel: `Delete ${shown.name}`, onclick: () => remove(row) };
  const last = row.undeletable ? make("span", {}) : make("button", { id: `delete-${id}`, ...deletion }, "Delete");
  return make("li", { id: `row-${id}`, className: `row ${row.state}` }, toggle, open, last, details);
}

/** @param {Row} row */
function cells(row) {
  const trouble = row.findings.find((note) => note.severity !== "note");
  const tags = [
    trouble && [trouble.severity, trouble.code],
    row.state === "untrusted" && ["warning", "untrusted"],
    row.readOnly && ["", "read-only"],
    row.async && ["", "async"],
  ].flatMap((tag) => (tag ? [make("span", { className: `tag ${tag[0]}` }, tag[1])] : []));
  const what = row.verdict
    ? [make("b", {}, row.id), make("span", { className: "faint" }, row.summary)]
    : [make("code", {}, row.summary)];
  const title = row.lastDue ? "When hookwright last saw a matching event" : "When it last fired";
  return [
    make("span", { className: "event" }, row.shown.event),
    make("span", { className: `scope ${row.verdict ?? "matcher"}` }, row.shown.scope),
    make("span", { className: "what" }, ...what, ...tags),
    make("span", { className: "last faint", title }, row.shown.last),
  ];
}

/** @param {Row} row */
function detailsElement(row) {
  const facts = row.shown.facts.flatMap(([label, text]) => [make("dt", {}, label), make("dd", { className: LITERAL.test(label) ? "code" : "" }, text)]);
  const properties = { className: "details", hidden: !opened.has(row.id) };
  return make("div", properties, ...row.findings.map(noteElement), make("dl", {}, ...facts));
}

/** @param {Note} note */
function noteElement({ severity, place, message, fix }) {
  const where = make("code", { className: "faint" }, place);
  return make("p", { className: `finding ${severity}` }, prose(message), " ", where, make("br", {}), prose(fix));
}

/**
 * @param {Row} row
 * @param {"enable" | "disable" | "remove"} kind
 */
async function change(row, kind) {
  const { message } = await ask("change", { id: row.id, change: kind }).finally(reload);
  say(message);
}

/** @param {Row} row */
async function remove(row) {
  if (row.undeletable) return say(row.undeletable, "error");
  const question = `It will be gone from \`${row.file}\`. To keep the entry, switch it off instead.`;
  byId("doomed", HTMLElement).replaceChildren(make("code", {}, row.verdict ? row.id : row.summary));
  byId("question", HTMLElement).replaceChildren(prose(question));
  confirming.showModal();
  // Not `close`, which comes late and could answer the next question.
  /** @type {SubmitEvent} */
  const answer = await new Promise((resolve) => (confirming.onsubmit = resolve));
  if (answer.submitter?.getAttribute("value") !== "delete") return;
  const at = [...list.querySelectorAll(".row")].findIndex((element) => element.id === `row-${row.id}`);
  await change(row, "remove");
  const next = list.querySelectorAll(".open")[at];
  if (next instanceof HTMLElement) next.focus();
}

search.addEventListener("input", draw);
