// The buttons under a post.

/** @import { Post } from "../api/types.js" */
import { request, viewer } from "../api/session.js";
import { postCounted, postDeleted } from "../state/changes.js";
import { h, spoken, to } from "./dom.js";
import { compact } from "./format.js";
import { icon } from "./icons.js";
import { report, toast } from "./toast.js";

/**
 * Returns the buttons, and a function that brings them up to date with the post.
 * @param {Post} post
 */
export function postActions(post) {
  /** @param {"Like" | "Unlike" | "Repost" | "UndoRepost"} name */
  async function react(name) {
    if (!viewer) return location.assign("#/sign-in");
    const { change } = await request(name, { id: post.id });
    if (change.post) postCounted.send(change.post);
  }

  async function remove() {
    if (!confirm("Delete this post? That cannot be undone.")) return;
    await request("DeletePost", { id: post.id });
    postDeleted.send(post.id);
    toast("Deleted.");
  }

  const [replies, reposts, likes] = [h("span"), h("span"), h("span")];
  const repost = h(
    "button",
    { class: "repost", disabled: post.visibility !== "PUBLIC", onclick: () => react(post.viewerReposted ? "UndoRepost" : "Repost").catch(report) },
    icon("repost"), spoken("Repost"), reposts,
  );
  const like = h("button", { class: "like", onclick: () => react(post.viewerLiked ? "Unlike" : "Like").catch(report) }, icon("heart"), spoken("Like"), likes);
  const element = h(
    "div",
    { class: "actions" },
    h("a", { href: to("post", post.id) }, icon("reply"), spoken("Replies"), replies),
    repost,
    like,
    viewer && post.author?.id === viewer.id && h("button", { class: "delete", onclick: () => remove().catch(report) }, icon("bin"), spoken("Delete")),
  );

  function update() {
    [replies.textContent, reposts.textContent, likes.textContent] = [post.replyCount, post.repostCount, post.likeCount].map((n) => (n ? compact(n) : ""));
    repost.ariaPressed = String(post.viewerReposted);
    like.ariaPressed = String(post.viewerLiked);
  }

  return { element, update };
}
