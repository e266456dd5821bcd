// Whether the site can be reached. That is learnt by trying, since navigator.onLine often errs.

import { Channel } from "./channel.js";
import { stored } from "./storage.js";

const unplugged = stored("unplugged", false, "sessionStorage");

export const link = {
  /** The user has switched the client offline. */
  unplugged: unplugged.get(),
  reachable: true,
  get online() {
    return this.reachable && !this.unplugged;
  },
};

export const linkChanged = new Channel();

/** @param {boolean} value */
export function setUnplugged(value) {
  unplugged.set(value);
  Object.assign(link, { unplugged: value, reachable: true });
  linkChanged.send();
}

/** @param {boolean} value */
export function setReachable(value) {
  if (link.reachable === value) return;
  link.reachable = value;
  linkChanged.send();
}
