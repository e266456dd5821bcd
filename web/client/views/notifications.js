// The viewer's notifications, live. What has been shown is marked as read.

/** @import { Notification } from "../api/types.js" */
/** @import { View } from "../router.js" */
/** @import { IconName } from "../ui/icons.js" */
import { request } from "../api/session.js";
import { following, inboxChanged } from "../state/inbox.js";
import { bar } from "../ui/bar.js";
import { fill, h, spoken, to } from "../ui/dom.js";
import { counted, time } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { pagedList } from "../ui/list.js";
import { spinner } from "../ui/notice.js";
import { avatar } from "../ui/person.js";
import { report } from "../ui/toast.js";

/** @type {Record<string, [IconName, string]>} */
const kinds = {
  FOLLOW: ["person", "followed you"],
  FOLLOW_REQUEST: ["lock", "asked to follow you"],
  FOLLOW_ACCEPTED: ["person", "accepted your request"],
  LIKE: ["heart", "liked your post"],
  REACTION: ["spark", "reacted to your post"],
  REPOST: ["repost", "reposted your post"],
  REPLY: ["reply", "replied to you"],
  QUOTE: ["reply", "quoted your post"],
  MENTION: ["reply", "mentioned you"],
};

/** @param {string} id The account that asked. */
const answers = (id) =>
  h(
    "p",
    { class: "buttons" },
    h("button", { class: "button", onclick: () => request("AcceptFollower", { id }).catch(report) }, "Accept"),
    h("button", { class: "button quiet", onclick: () => request("RejectFollower", { id }).catch(report) }, "Decline"),
  );

/** @param {Notification} notification */
function row({ kind, read, updatedAt, actors, actorCount, post }) {
  const [name, deed] = kinds[kind] ?? ["bell", "did something new"];
  const people = (actors ?? []).filter((actor) => actor !== null);
  const [first] = people;
  return h(
    "article",
    { class: `notification about-${name}${read ? "" : " unread"}` },
    icon(name),
    h(
      "div",
      {},
      h("div", { class: "faces" }, ...people.map(avatar), time(updatedAt)),
      h(
        "p",
        {},
        !read && spoken("Unread: "),
        first ? h("a", { class: "name", href: to("user", first.handle) }, h("bdi", {}, first.displayName)) : "Someone",
        actorCount > 1 && ` and ${counted(actorCount - 1, "other")}`,
        ` ${deed}`,
      ),
      post && h("a", { class: "excerpt", dir: "auto", href: to("post", post.id) }, post.contentWarning || post.text || "See the post"),
      kind === "FOLLOW_REQUEST" && first && answers(first.id),
    ),
  );
}

/** @type {View} */
export function notificationsView(_, signal) {
  const body = h("div", {}, spinner());

  /** @param {string} [upTo] */
  const markRead = (upTo) => signal.aborted || document.hidden || request("MarkRead", { upTo }).catch(console.warn);

  /** @param {string | null} after */
  async function load(after) {
    const { page } = await request("Notifications", { after });
    if (!after && page.pageInfo.startCursor) markRead(page.pageInfo.startCursor);
    return page;
  }

  function open() {
    const opened = pagedList({ load, draw: row, empty: "Likes, replies and new followers will show here.", signal });
    fill(body, opened.element);
    return opened;
  }

  let list = following ? open() : undefined;
  inboxChanged.listen((event) => {
    if (!event) list = open();
    else if (event.notification?.read) list?.put(event.notification, "replace");
    else if (event.notification) {
      list?.put(event.notification, "prepend");
      markRead();
    } else if (event.notificationId) list?.remove(event.notificationId);
  }, signal);
  document.addEventListener("visibilitychange", () => markRead(), { signal });
  return { title: "Notifications", content: [bar("Notifications"), body] };
}
