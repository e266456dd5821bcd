// Labelled fields, and forms that say why they were refused.

/** @import { Child } from "./dom.js" */
import { messageOf } from "../api/problem.js";
import { h } from "./dom.js";

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * @param {string} label
 * @param {HTMLInputElement} checkbox
 */
export function toggle(label, checkbox) {
  Object.assign(checkbox, { type: "checkbox", role: "switch" });
  return h("label", { class: "toggle" }, h("span", {}, label), checkbox);
}

/**
 * Returns a row of radio buttons.
 * @param {string} legend
 * @param {Record<string, string>} labels By value.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function segments(legend, labels, chosen, choose) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("label", {}, h("input", { type: "radio", name: legend, checked: value === chosen, onchange: () => choose(value) }), h("span", {}, label)),
  );
  return h("fieldset", { class: "segments" }, h("legend", {}, legend), h("div", {}, ...options));
}

/**
 * Returns a form that runs one submission at a time, and keeps what was typed if that fails.
 * @param {string} className
 * @param {() => Promise<void>} submit
 * @param {Child[]} children
 */
export function form(className, submit, ...children) {
  const alert = h("p", { class: "error", role: "alert" });
  const element = h("form", { class: className }, ...children, alert);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.classList.contains("busy")) return;
    element.classList.add("busy");
    alert.textContent = "";
    await submit().catch((error) => (alert.textContent = messageOf(error)));
    element.classList.remove("busy");
  });
  return element;
}
