// The form for a new hook, checked as it is typed.

import { ask, asTyped, byId, make, prose, say } from "./common.js";
import { reveal } from "./list.js";

/**
 * @typedef {{ name: string, takesMatcher: boolean, meaning: string }} EventChoice
 * @typedef {{ file: string, reader: string, reach: string, events: EventChoice[], example: string }} Destination
 * @typedef {{ field: string, blocks: boolean, message: string }} Remark
 */

const dialog = byId("adding", HTMLDialogElement);
const form = byId("form", HTMLFormElement);
const file = byId("file", HTMLSelectElement);
const event = byId("event", HTMLSelectElement);
const matcher = byId("matcher", HTMLInputElement);
const command = byId("command", HTMLInputElement);
const blocking = byId("blocking", HTMLInputElement);

/** @type {Record<string, HTMLElement>} */
const FIELDS = { file, event, matcher, command, async: blocking };

/** @type {Destination[]} */
let destinations = [];

/** Until then, nobody is told off for a command that they have yet to type. */
let wasSubmitted = false;

export async function openForm() {
  destinations = await ask("destinations");
  if (destinations.length === 0) throw new Error("Every settings file is read-only.");
  form.reset();
  wasSubmitted = false;
  const groups = [...Map.groupBy(destinations, (to) => to.reader)].map(([label, files]) =>
    make("optgroup", { label }, ...files.map((to) => make("option", { value: to.file }, to.file))),
  );
  file.replaceChildren(...groups);
  offerEvents();
  showRemarks([]);
  dialog.showModal();
}

function destination() {
  return destinations[file.selectedIndex];
}

function offerEvents() {
  const option = (/** @type {EventChoice} */ { name }) => make("option", { selected: name === event.value }, name);
  event.replaceChildren(...destination().events.map(option));
}

function draft() {
  return { file: file.value, event: event.value, matcher: matcher.value, command: command.value, async: !blocking.checked };
}

/** @returns {Record<string, string>} */
function hints() {
  const to = destination();
  const { name, meaning, takesMatcher } = to.events[event.selectedIndex];
  return {
    file: `${to.reader}, for ${to.reach}.`,
    event: meaning ? `It runs ${meaning}.` : `See ${to.reader}'s documentation.`,
    matcher: takesMatcher ? `A matcher, such as \`${to.example}\`.` : `${name} takes no matcher.`,
    command: "A shell command. It gets the event as JSON on standard input.",
    async: blocking.checked ? "The agent waits for its answer." : "It runs in the background, and cannot refuse.",
  };
}

/** @param {Remark[]} remarks */
function showRemarks(remarks) {
  for (const [field, hint] of Object.entries(hints())) {
    const isUntouched = field === "command" && !command.value && !wasSubmitted;
    const remark = remarks.find((it) => it.field === field && !isUntouched);
    const line = byId(`${field}-remark`, HTMLElement);
    line.className = remark ? `remark ${remark.blocks ? "error" : "warning"}` : "remark faint";
    line.replaceChildren(prose(remark?.message ?? hint));
    FIELDS[field].ariaInvalid = String(Boolean(remark?.blocks));
  }
}

/**
 * The dialog covers the status line, so a failure is shown as a remark too.
 * @param {Error} error
 * @returns {Remark[]}
 */
function failure(error) {
  return [{ field: "file", blocks: true, message: error.message }];
}

/** @returns {Promise<Remark[]>} */
function check() {
  return ask("check", draft()).catch(failure);
}

async function submit() {
  wasSubmitted = true;
  const remarks = await check();
  showRemarks(remarks);
  const obstacle = remarks.find((remark) => remark.blocks);
  if (obstacle) return FIELDS[obstacle.field].focus();
  const { id, message } = await ask("add", draft());
  dialog.close();
  await reveal(id);
  say(message);
}

byId("add", HTMLButtonElement).addEventListener("click", openForm);
byId("cancel", HTMLButtonElement).addEventListener("click", () => dialog.close());
file.addEventListener("input", offerEvents);
form.addEventListener("input", asTyped(check, showRemarks));
form.addEventListener("submit", (submission) => {
  submission.preventDefault();
  submit().catch((error) => showRemarks(failure(error)));
});
