// Trending hashtags, and accounts to follow.

/** @import { Hashtag } from "../api/types.js" */
import { request, viewer } from "../api/session.js";
import { h, to } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";
import { eventually } from "./notice.js";
import { personRow } from "./person.js";
import { report } from "./toast.js";

/** @type {Record<string, string>} */
const reasons = {
  FOLLOWS_YOU: "Follows you",
  FOLLOWED_BY_PEOPLE_YOU_FOLLOW: "Followed by people you follow",
  SIMILAR_INTERESTS: "Has similar interests",
  POPULAR: "Popular here",
};

/**
 * Returns nothing if there are no rows.
 * @param {string} title
 * @param {Node[]} rows
 */
export const group = (title, rows) => rows.length > 0 && h("section", { class: "card group" }, h("h2", {}, title), ...rows);

/** @param {Hashtag[]} tags */
export function tagLinks(tags) {
  const links = tags.map(({ name, accountCount }) =>
    h("a", { href: to("tag", name) }, h("bdi", {}, `#${name}`), h("small", {}, counted(accountCount, "account"))),
  );
  return links.length > 0 ? [h("div", { class: "tags" }, ...links)] : [];
}

/** @param {AbortSignal} signal */
async function suggestions(signal) {
  const { suggestedUsers } = await request("Suggestions");
  return suggestedUsers.flatMap(({ user, reason }) => {
    if (!user) return [];
    const dismiss = () => request("DismissSuggestion", { id: user.id }).then(() => row.remove(), report);
    const extra = h("button", { class: "round", "aria-label": `Dismiss @${user.handle}`, onclick: dismiss }, icon("cross"));
    const row = personRow(user, signal, { note: reasons[reason] ?? "", extra });
    return [row];
  });
}

/** @param {AbortSignal} signal */
export const discover = (signal) =>
  h(
    "div",
    { class: "discover" },
    viewer && eventually(async () => [group("Who to follow", await suggestions(signal))], signal),
    eventually(async () => [group("Trending", tagLinks((await request("TrendingTags")).trendingTags))], signal),
  );
