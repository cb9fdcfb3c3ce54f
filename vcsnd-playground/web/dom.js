// Small helpers for the page. Text only ever enters it as text.

import { Cancelled } from "./compiler.js";

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Shows a message above the editor, or with none hides the last.
 * @param {string} text
 */
export function tell(text, isError = false) {
  byId("message").hidden = !text;
  byId("message").classList.toggle("error", isError);
  byId("message-text").textContent = text.trimEnd();
}

/** @param {Error} error */
export function complain(error) {
  if (!(error instanceof Cancelled)) tell(error.message, true);
}
