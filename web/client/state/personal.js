// Stored values that belong to the viewer, and go when the viewer does.

import { viewer } from "../api/session.js";
import { stored } from "./storage.js";

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 */
export function personal(name, fallback) {
  const entry = stored(name, /** @type {{ owner?: string, value: T } | null} */ (null));
  if (entry.get()?.owner !== viewer?.id) entry.set(null);
  return {
    get() {
      const found = entry.get();
      return found && found.owner === viewer?.id ? found.value : fallback;
    },
    /** @param {T} value */
    set: (value) => entry.set({ owner: viewer?.id, value }),
  };
}
