// Builds elements. A string only ever becomes a text node or an attribute's value, so what users write stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An attribute that is false, null or undefined is left out, and a function listens to the event that it is named for.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * As fill, but leaves alone the children that are in place, so that they keep their focus and go on playing.
 * @param {Element} element
 * @param {Element[]} children
 */
export function arrange(element, children) {
  const wanted = new Set(children);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => element.children[i] !== child && element.insertBefore(child, element.children[i] ?? null));
}

/**
 * Text for screen readers alone.
 * @param {string} text
 */
export const spoken = (text) => h("span", { class: "spoken" }, text);

/**
 * Returns the address of a view.
 * @param {string} view
 * @param {string} argument
 */
export const to = (view, argument) => `#/${view}/${encodeURIComponent(argument.toWellFormed())}`;
