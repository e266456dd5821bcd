// Numbers and times as they are shown.

import { h } from "./dom.js";

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${compact(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} count */
export function bytes(count) {
  if (count < 1000) return `${count} B`;
  return count < 1e6 ? `${(count / 1000).toFixed(count < 1e5 ? 1 : 0)} kB` : `${(count / 1e6).toFixed(1)} MB`;
}

/** @param {string} instant */
function age(instant) {
  const minutes = Math.floor((Date.now() - Date.parse(instant)) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return new Date(instant).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {string} instant */
export const time = (instant) => h("time", { datetime: instant, title: new Date(instant).toLocaleString() }, age(instant));

setInterval(() => document.querySelectorAll("time").forEach((element) => (element.textContent = age(element.dateTime))), 30_000);
