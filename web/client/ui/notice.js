// What stands in for content that is loading, missing or refused.

/** @import { Child } from "./dom.js" */
import { hasCode, isPassing, messageOf } from "../api/problem.js";
import { retry } from "../api/retry.js";
import { viewer } from "../api/session.js";
import { fill, h, spoken } from "./dom.js";

/** @param {Child[]} children */
export const notice = (...children) => h("p", { class: "notice" }, ...children);

export const spinner = () => h("p", { class: "notice spinner" }, spoken("Loading"));

/** @param {unknown} error */
export function failure(error) {
  if (!viewer && hasCode(error, "UNAUTHENTICATED")) return notice(h("a", { href: "#/sign-in" }, "Sign in"), " to see this.");
  return notice(messageOf(error), isPassing(error) && " This will load when it can.");
}

/**
 * Runs load until it works, and meanwhile says in slot how that is going. It returns nothing if load is refused.
 * @template T
 * @param {HTMLElement} slot
 * @param {() => Promise<T>} load
 * @param {AbortSignal} signal
 */
export async function loadInto(slot, load, signal) {
  fill(slot, spinner());
  const attempt = () =>
    load().catch((error) => {
      if (!signal.aborted) fill(slot, failure(error));
      throw error;
    });
  const result = await retry(attempt, signal).catch(() => undefined);
  return signal.aborted ? undefined : result;
}

/**
 * Returns an element that gets its content when that has loaded.
 * @param {() => Promise<Child[]>} load
 * @param {AbortSignal} signal
 */
export function eventually(load, signal) {
  const slot = h("div");
  loadInto(slot, load, signal).then((content) => content && fill(slot, ...content));
  return slot;
}
