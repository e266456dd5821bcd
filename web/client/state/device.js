// What the API is told of the screen and the network. From that it chooses each picture's size and format.

import { Channel } from "./channel.js";
import { stored } from "./storage.js";

/** Every browser that runs this client decodes these. */
export const formats = ["AVIF", "WEBP", "JPEG", "PNG", "H264"];

const widestPicture = 540;

/** @type {Record<string, { viewportWidth: number, pixelRatio: number }>} */
const screens = {
  basic: { viewportWidth: 240, pixelRatio: 1 },
  phone: { viewportWidth: 360, pixelRatio: 2 },
  desktop: { viewportWidth: 1920, pixelRatio: 1 },
};

/** @type {Record<string, string>} */
const networks = { "slow-2g": "SLOW_2G", "2g": "NET_2G", "3g": "NET_3G", "4g": "NET_4G" };

const saved = stored("device", { screen: "auto", network: "auto", saveData: false }, "sessionStorage");

export const choice = saved.get();
export const deviceChanged = new Channel();

/** @param {Partial<typeof choice>} change */
export function choose(change) {
  saved.set(Object.assign(choice, change));
  deviceChanged.send();
}

/** Returns a DeviceInput. What it leaves out, the browser's own Save-Data header may still say. */
export function currentDevice() {
  const { connection } = /** @type {{ connection?: { effectiveType: string } }} */ (navigator);
  return {
    ...(screens[choice.screen] ?? { viewportWidth: Math.min(innerWidth || widestPicture, widestPicture), pixelRatio: devicePixelRatio }),
    network: networks[choice.network] ?? networks[connection?.effectiveType ?? ""],
    saveData: choice.saveData || undefined,
  };
}
