// Search as you type, over people, hashtags and posts. With nothing typed, it shows what is trending.

/** @import { View } from "../router.js" */
import { request } from "../api/session.js";
import { discover, group, tagLinks } from "../ui/discover.js";
import { fill, h, to } from "../ui/dom.js";
import { segments } from "../ui/form.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { pagedList } from "../ui/list.js";
import { eventually } from "../ui/notice.js";
import { personRow } from "../ui/person.js";
import { because, postCard } from "../ui/post.js";

const typingPause = 300;

/** @param {AbortSignal} signal */
function trends(signal) {
  async function posts() {
    const { trendingPosts } = await request("TrendingPosts");
    const cards = trendingPosts.map(({ post, accountCount }) => post && postCard(post, signal, because("trend", `${counted(accountCount, "account")} responded`)));
    return [cards.length > 0 && h("h2", { class: "subhead" }, "Trending posts"), h("div", { class: "rows" }, ...cards)];
  }
  return [discover(signal), eventually(posts, signal), h("p", { class: "notice" }, h("a", { href: "#/public" }, "All public posts"))];
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 */
function results(query, signal) {
  async function names() {
    // The list of posts says what is wrong with a query, and once is enough.
    const found = await request("SearchNames", { query }).catch(() => null);
    const people = found?.searchUsers.edges.flatMap(({ node }) => (node ? [personRow(node, signal)] : []));
    return [group("People", people ?? []), group("Hashtags", tagLinks(found?.searchTags ?? []))];
  }

  const posts = h("div");
  /** @param {string} order */
  function sort(order) {
    const { element } = pagedList({
      load: async (after) => (await request("SearchPosts", { query, order, after })).page,
      draw: (post) => postCard(post, signal),
      empty: "No posts match.",
      signal,
    });
    fill(posts, element);
  }

  sort("RELEVANCE");
  const heading = h("div", { class: "subhead" }, h("h2", {}, "Posts"), segments("Order", { RELEVANCE: "Best", NEWEST: "Newest" }, "RELEVANCE", sort));
  return [eventually(names, signal), heading, posts];
}

/** @type {View} */
export function searchView(initial, signal) {
  const input = h("input", { type: "search", dir: "auto", value: initial, "aria-label": "Search", placeholder: "Words, #tags, people, has:photo", enterkeyhint: "search" });
  const body = h("div");
  let search = new AbortController();
  let timer = 0;

  function draw() {
    const query = input.value.trim();
    search.abort();
    search = new AbortController();
    const life = AbortSignal.any([signal, search.signal]);
    fill(body, ...(query ? results(query, life) : trends(life)));
  }

  function changed() {
    clearTimeout(timer);
    if (!input.isConnected) return;
    history.replaceState(history.state, "", to("search", input.value.trim()));
    draw();
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(changed, typingPause);
  };
  const box = h("form", { class: "bar search", role: "search" }, h("h1", { class: "spoken" }, "Search"), icon("search"), input);
  box.onsubmit = (event) => {
    event.preventDefault();
    changed();
  };
  draw();
  return { title: "Search", content: [box, body] };
}
