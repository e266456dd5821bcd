// The feeds that are read page by page: ranked, public and by hashtag.

/** @import { Reason, Variables } from "../api/types.js" */
/** @import { View } from "../router.js" */
import { request, viewer } from "../api/session.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { pagedList } from "../ui/list.js";
import { because, feedCard, postCard } from "../ui/post.js";
import { welcome } from "./sign-in.js";

/**
 * @param {"Public" | "Tag" | "PostsBy"} name
 * @param {Variables} variables
 * @param {AbortSignal} signal
 */
export const feed = (name, variables, signal) =>
  pagedList({
    load: async (after) => (await request(name, { ...variables, after })).page,
    draw: (item) => feedCard(item, signal),
    empty: "No posts to show.",
    signal,
  }).element;

/** @type {View} */
export const publicView = (_, signal) => ({
  title: "Public posts",
  content: [...(viewer ? [bar("Public posts")] : [welcome(), h("h2", { class: "bar" }, "Public posts")]), feed("Public", {}, signal)],
});

/** @type {View} */
export const tagView = (tag, signal) => ({ title: `#${tag}`, content: [bar(`#${tag}`, { back: true }), feed("Tag", { tag }, signal)] });

/** @param {Reason} reason */
function explain({ kind, tag, account }) {
  const who = h("bdi", {}, account?.displayName ?? "someone");
  const what = h("bdi", {}, `#${tag}`);
  /** @type {Record<string, Parameters<typeof because>>} */
  const lines = {
    FOLLOWED_AUTHOR: ["person", "You follow ", who],
    REPOSTED_BY_FOLLOWEE: ["repost", "Reposted by ", who],
    LIKED_BY_FOLLOWEE: ["heart", "Liked by ", who],
    FOLLOWED_TAG: ["spark", "You follow ", what],
    FAMILIAR_AUTHOR: ["spark", "You have responded to ", who],
    FAMILIAR_TAG: ["spark", "You have shown interest in ", what],
    POPULAR: ["trend", "Popular now"],
    RECENT: ["clock", "New on this site"],
  };
  return kind in lines && because(...lines[kind]);
}

/** @type {View} */
export function forYouView(_, signal) {
  const { element } = pagedList({
    load: async (after) => (await request("ForYou", { after })).page,
    draw: ({ post, reason }) => postCard(post, signal, explain(reason)),
    empty: "Nothing to suggest yet.",
    signal,
  });
  return { title: "For you", content: [bar("For you"), element] };
}
