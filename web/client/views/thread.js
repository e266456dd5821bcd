// A post, between what it answers and its replies. Its counts and direct replies are live.

/** @import { Events, Post } from "../api/types.js" */
/** @import { View } from "../router.js" */
import { hasCode } from "../api/problem.js";
import { request, viewer } from "../api/session.js";
import { follow } from "../api/streams.js";
import { postCounted } from "../state/changes.js";
import { bar } from "../ui/bar.js";
import { composer } from "../ui/composer.js";
import { fill, h } from "../ui/dom.js";
import { pagedList } from "../ui/list.js";
import { failure, notice, spinner } from "../ui/notice.js";
import { postCard } from "../ui/post.js";

const deepestIndent = 4;

/** @type {View} */
export function threadView(id, signal) {
  const body = h("div", {}, spinner());
  const subject = h("div", { class: "subject rows" });
  /** @type {ReturnType<typeof pagedList<Post>> | undefined} */
  let replies;

  const gone = () => fill(body, notice("This post does not exist, or you may not see it."));

  /** @param {Post} reply */
  function replyCard(reply, depth = 1) {
    const card = postCard({ ...reply, replyTo: depth > 1 ? reply.replyTo : null }, signal);
    card.style.setProperty("--indent", String(Math.min(depth - 1, deepestIndent)));
    return card;
  }

  async function load() {
    // The cursor is taken first, so that each reply is either in the list or in the stream.
    const { liveCursor } = (await request("LiveCursor")).page;
    const { post } = await request("Thread", { id });
    if (!post) return void gone();
    const loadReplies = async (/** @type {string | null} */ after) => (await request("Replies", { id, after })).post?.page;
    replies = pagedList({ load: loadReplies, draw: replyCard, empty: "No replies yet.", signal });
    fill(subject, postCard(post, signal));
    fill(
      body,
      h("div", { class: "rows" }, ...(post.ancestors ?? []).map((ancestor) => postCard(ancestor, signal))),
      subject,
      !viewer ? notice(h("a", { href: "#/sign-in" }, "Sign in"), " to reply.") : post.viewerCanReply ? composer(signal, post) : notice("Its author has limited who can reply."),
      replies.element,
    );
    if (post.ancestors?.length) subject.scrollIntoView({ block: "nearest" });
    await replies.loaded;
    return liveCursor;
  }

  /** @param {Events["PostEvents"]} event */
  function apply({ kind, post, reply, replyId }) {
    if (kind === "REMOVED") gone();
    else if (post && kind === "COUNTED") postCounted.send(post);
    else if (post) fill(subject, postCard(post, signal));
    else if (reply) replies?.put(reply, kind === "REPLY_ADDED" ? "append" : "replace");
    else if (replyId) replies?.remove(replyId);
  }

  /**
   * @param {unknown} error
   * @returns {never}
   */
  function fail(error) {
    if (!replies) fill(body, failure(error));
    throw error;
  }

  follow("PostEvents", { variables: { id }, load: () => load().catch(fail), apply, signal }).catch((error) => hasCode(error, "NOT_FOUND") && gone());
  return { title: "Post", content: [bar("Post", { back: true }), body] };
}
