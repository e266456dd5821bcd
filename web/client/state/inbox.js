// Follows the viewer's notifications, for the badge and for their page.

/** @import { Events } from "../api/types.js" */
import { request } from "../api/session.js";
import { follow } from "../api/streams.js";
import { Channel } from "./channel.js";

/** @type {Channel<number>} */
export const unreadChanged = new Channel();

/** @type {Channel<Events["NotificationEvents"] | null>} Null says that the list must be read again. */
export const inboxChanged = new Channel();

/** A list that is read once this is true misses nothing. */
export let following = false;

export function watchInbox() {
  return follow("NotificationEvents", {
    async load() {
      const { page } = await request("Unread");
      following = true;
      unreadChanged.send(page.unreadCount);
      inboxChanged.send(null);
      return page.liveCursor;
    },
    apply(event) {
      unreadChanged.send(event.unreadCount);
      inboxChanged.send(event);
    },
    signal: new AbortController().signal,
  });
}
