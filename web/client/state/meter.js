// Counts the bytes that the client uses. For HTTP they are what the browser says crossed the network:
// compressed, and none for what its cache had.

import { Channel } from "./channel.js";
import { deviceChanged } from "./device.js";

const nothing = { media: 0, api: 0, live: 0, sent: 0, app: 0 };

export const used = { ...nothing };
export const meterChanged = new Channel();

/**
 * @param {keyof typeof used} kind
 * @param {number} bytes
 */
export function count(kind, bytes) {
  used[kind] += bytes;
  meterChanged.send();
}

export function resetMeter() {
  Object.assign(used, nothing);
  meterChanged.send();
}

deviceChanged.listen(resetMeter);

new PerformanceObserver((list) => {
  for (const { name, transferSize } of /** @type {PerformanceResourceTiming[]} */ (list.getEntries())) {
    const { pathname } = new URL(name);
    count(pathname.includes("/media/") ? "media" : pathname.includes("/client/") ? "app" : "api", transferSize);
  }
}).observe({ type: "resource", buffered: true });
