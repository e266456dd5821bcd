// Passing messages, which screen readers also say.

import { messageOf } from "../api/problem.js";
import { fill, h } from "./dom.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} message */
export function toast(message) {
  const element = h("p", {}, message);
  fill(toasts, element);
  setTimeout(() => element.remove(), 2000 + 60 * message.length);
}

/** @param {unknown} error */
export const report = (error) => toast(messageOf(error));
