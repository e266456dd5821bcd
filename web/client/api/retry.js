// Tries again after a failure that may pass.

import { link, linkChanged } from "../state/link.js";
import { isPassing } from "./problem.js";

const longestPause = 30_000;

/**
 * Repeats act until it works, is refused for good, or the signal aborts. It must be safe to repeat.
 * @template T
 * @param {() => Promise<T>} act
 * @param {AbortSignal} signal
 */
export async function retry(act, signal) {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    const began = Date.now();
    try {
      return await act();
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    if (Date.now() - began > longestPause) failures = 0;
    // At random, so that clients that were dropped together do not all return together.
    await pause(Math.random() * Math.min(500 * 2 ** failures, longestPause));
  }
}

/**
 * Waits that long, or until the link is back.
 * @param {number} milliseconds
 */
async function pause(milliseconds) {
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { signal: over.signal });
    linkChanged.listen(() => link.online && resolve(undefined), over.signal);
  });
  over.abort();
}
