// Talking to hookwright, and building elements. Text only ever enters the page as text nodes.

const STATUS_MS = 6000;
const TYPING_PAUSE_MS = 120;

/** Control characters, and those that turn the direction of text, could disguise a command. */
const DISGUISING = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/**
 * @param {string} name
 * @param {object} [body] With one, it is a POST.
 * @returns {Promise<any>}
 */
export async function ask(name, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(new URL(name, import.meta.url), options).catch(() => {
    throw new Error("hookwright has stopped. Run `hookwright hooks --web` again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} text */
function plain(text) {
  return text.replace(DISGUISING, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.map((child) => (typeof child === "string" ? plain(child) : child)));
  return element;
}

/**
 * A sentence of ours, in which backticks mark code.
 * @param {string} text
 */
export function prose(text) {
  const pieces = text.split("`").map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
  return make("span", {}, ...pieces);
}

let statusTimer = 0;

/**
 * @param {string} message
 * @param {"done" | "error"} kind
 */
export function say(message, kind = "done") {
  const status = byId("status", HTMLOutputElement);
  status.className = kind;
  status.replaceChildren(prose(message));
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => status.replaceChildren(), kind === "error" ? 2 * STATUS_MS : STATUS_MS);
}

/**
 * Asks once the typing pauses, and drops an answer that later typing has made stale.
 * @template T
 * @param {() => Promise<T>} question
 * @param {(answer: T) => void} show
 * @returns {() => void}
 */
export function asTyped(question, show) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    const mine = setTimeout(async () => {
      const answer = await question();
      if (timer === mine) show(answer);
    }, TYPING_PAUSE_MS);
    timer = mine;
  };
}
