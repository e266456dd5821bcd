// The heading at the top of a view.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @param {string} title
 * @param {{ back?: boolean }} [options]
 */
export function bar(title, { back = false } = {}) {
  const goBack = () => (history.length > 1 ? history.back() : location.assign("#/"));
  return h(
    "div",
    { class: "bar" },
    back && h("button", { class: "round", "aria-label": "Back", onclick: goBack }, icon("back")),
    h("h1", {}, h("bdi", {}, title)),
  );
}
