// A post, as every list shows it.

/** @import { Content, FeedItem, Post } from "../api/types.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { postCounted, postDeleted } from "../state/changes.js";
import { fill, h, to } from "./dom.js";
import { time } from "./format.js";
import { icon } from "./icons.js";
import { gallery } from "./media.js";
import { avatar, nameLink } from "./person.js";
import { ballot, canVote, results } from "./poll.js";
import { postActions } from "./post-actions.js";
import { postText } from "./text.js";

/** @type {Record<string, string>} */
const audiences = { FOLLOWERS: "Followers", MENTIONED: "Mentioned", LIST: "List" };

/**
 * Returns the line above a post that says why it is there.
 * @param {IconName} name
 * @param {Child[]} words
 */
export const because = (name, ...words) => h("p", { class: "because" }, icon(name), h("span", {}, ...words));

/** @param {Content} post */
const byline = ({ id, author, createdAt, editedAt, visibility }) =>
  h(
    "div",
    { class: "byline" },
    author && nameLink(author),
    h("a", { href: to("post", id) }, time(createdAt), editedAt && " · edited"),
    visibility in audiences && h("span", { class: "audience" }, icon("lock"), audiences[visibility]),
  );

/**
 * @param {Content} post
 * @param {Child[]} more
 */
function body(post, ...more) {
  const content = [post.text !== "" && postText(post), gallery(post.media), ...more];
  return post.contentWarning ? [h("details", {}, h("summary", { dir: "auto" }, post.contentWarning), ...content)] : content;
}

/**
 * A click on a post opens it. Its time is the link for keyboards.
 * @param {Content} post
 * @returns {(event: Event) => void}
 */
const opening = (post) => (event) => {
  event.stopPropagation();
  const control = event.composedPath().some((target) => target instanceof Element && target.matches("a, button, form, summary, video"));
  if (!control && getSelection()?.isCollapsed) location.assign(to("post", post.id));
};

/**
 * @param {Post} post
 * @param {AbortSignal} signal
 * @param {Child} [reason]
 */
export function postCard(post, signal, reason) {
  const { quote, replyTo } = post;
  const actions = postActions(post);
  const poll = h("div");
  const card = h(
    "article",
    { class: "post", "aria-label": `Post by @${post.author?.handle ?? "someone"}`, onclick: opening(post) },
    reason,
    avatar(post.author),
    h(
      "div",
      {},
      byline(post),
      replyTo?.author && h("p", { class: "replying" }, `Replying to @${replyTo.author.handle}`),
      ...body(post, post.poll && poll, quote && h("blockquote", { onclick: opening(quote) }, byline(quote), ...body(quote))),
      actions.element,
    ),
  );

  function update() {
    actions.update();
    if (post.poll && !canVote(post.poll)) fill(poll, results(post.poll));
    else if (post.poll && !poll.firstChild) fill(poll, ballot(post.id, post.poll));
  }

  postCounted.listen((counts) => {
    if (counts.id !== post.id) return;
    Object.assign(post, counts);
    update();
  }, signal);
  postDeleted.listen((id) => id === post.id && card.remove(), signal);
  update();
  return card;
}

/**
 * @param {FeedItem} item
 * @param {AbortSignal} signal
 */
export const feedCard = ({ post, repostedBy }, signal) =>
  postCard(post, signal, repostedBy && because("repost", h("bdi", {}, repostedBy.displayName), " reposted"));
