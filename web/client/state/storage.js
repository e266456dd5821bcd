// Small values that outlast a reload. The number in their keys is that of their format.

/**
 * Where storage is blocked or full, a value reads as its fallback.
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @param {"localStorage" | "sessionStorage"} [area] The second is this tab's own.
 */
export function stored(name, fallback, area = "localStorage") {
  const key = `tidings.1.${name}`;
  return {
    /** @returns {T} */
    get() {
      try {
        return JSON.parse(window[area].getItem(key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {T} value */
    set(value) {
      try {
        if (value) window[area].setItem(key, JSON.stringify(value));
        else window[area].removeItem(key);
      } catch (error) {
        console.warn(`Cannot store ${name}:`, error);
      }
    },
  };
}
