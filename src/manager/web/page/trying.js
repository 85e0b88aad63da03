// Trying a command, path or prompt against the rules.

import { ask, asTyped, byId, make } from "./common.js";

const attempt = byId("attempt", HTMLSelectElement);
const tried = byId("tried", HTMLInputElement);

/** @returns {Promise<{ text: string }>} */
async function judge() {
  const text = tried.value.trim();
  if (!text) return { text };
  return ask("try", { attempt: attempt.value, text }).catch((error) => ({ text: error.message }));
}

/** @param {{ text: string }} verdict Each of its headings starts with a word in capitals. */
function show({ text }) {
  const pieces = text.trimEnd().split(/^([A-Z]+)(?= {2})/m).filter(Boolean);
  const mark = (/** @type {string} */ piece) =>
    /^[A-Z]+$/.test(piece) ? make("b", { className: `tag ${piece.toLowerCase()}` }, piece) : piece;
  byId("verdict", HTMLElement).replaceChildren(...make("span", {}, ...pieces.map(mark)).childNodes);
}

const update = asTyped(judge, show);

function changeKind() {
  tried.placeholder = attempt.selectedOptions[0].dataset.example ?? "";
  update();
}

export function showTrial() {
  changeKind();
  tried.focus();
}

attempt.addEventListener("input", changeKind);
tried.addEventListener("input", update);
