// The panel that switches the device and the network, with its meter of bytes.

import { choice, choose } from "../state/device.js";
import { link, linkChanged, setUnplugged } from "../state/link.js";
import { meterChanged, resetMeter, used } from "../state/meter.js";
import { h, spoken } from "./dom.js";
import { segments, toggle } from "./form.js";
import { bytes } from "./format.js";

/** @type {[keyof typeof used, string][]} */
const kinds = [["media", "Pictures and video"], ["api", "API answers"], ["live", "Live events"], ["sent", "Sent"], ["app", "This app"]];

const total = () => Object.values(used).reduce((sum, part) => sum + part);

/**
 * Returns an element that is drawn now, and again at each change.
 * @param {HTMLElement} element
 * @param {typeof meterChanged} changes
 * @param {(element: HTMLElement) => unknown} draw
 */
function live(element, changes, draw) {
  changes.listen(() => draw(element));
  draw(element);
  return element;
}

const state = () =>
  live(h("span", { class: "state" }), linkChanged, (element) => {
    element.textContent = link.online ? "Online" : link.unplugged ? "Offline" : "Reconnecting";
    element.classList.toggle("down", !link.online);
  });

/** @param {() => number} amount */
const figure = (amount) => live(h("span"), meterChanged, (element) => (element.textContent = bytes(amount())));

function meter() {
  const shares = kinds.map(([kind]) => live(h("i", { class: `spent-${kind}` }), meterChanged, ({ style }) => (style.flexGrow = String(used[kind]))));
  const rows = kinds.map(([kind, label]) => h("div", { class: `spent-${kind}` }, h("dt", {}, label), h("dd", {}, figure(() => used[kind]))));
  return h(
    "div",
    { class: "meter" },
    h("p", {}, h("strong", {}, figure(total)), " used", h("button", { class: "link", onclick: resetMeter }, "Reset")),
    h("div", { class: "shares" }, ...shares),
    h("dl", {}, ...rows),
  );
}

export function connectionPanel() {
  const saveData = h("input", { checked: choice.saveData });
  saveData.onchange = () => choose({ saveData: saveData.checked });
  const offline = h("input", { checked: link.unplugged });
  offline.onchange = () => setUnplugged(offline.checked);
  const device = h(
    "fieldset",
    { "aria-label": "What the server is told" },
    segments("Screen", { auto: "Auto", basic: "Basic", phone: "Phone", desktop: "Large" }, choice.screen, (screen) => choose({ screen })),
    segments("Network", { auto: "Auto", "2g": "2G", "3g": "3G", "4g": "4G" }, choice.network, (network) => choose({ network })),
    toggle("Save data", saveData),
  );
  return h(
    "section",
    { id: "connection", class: "card", popover: true, "aria-label": "Connection" },
    h("div", { class: "heading" }, h("h2", {}, "Connection"), state()),
    meter(),
    live(device, linkChanged, () => (device.disabled = link.unplugged)),
    toggle("Go offline", offline),
  );
}

/** Returns the button that opens the panel, where the screen has no room to show it. */
export const connectionButton = () => h("button", { class: "chip", popovertarget: "connection" }, spoken("Connection"), state(), figure(total));
