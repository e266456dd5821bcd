// The home feed: some pages, kept current by their stream. A copy is stored, to show before the network
// answers or when it does not.

/** @import { Events, FeedItem, Page } from "../api/types.js" */
import { request } from "../api/session.js";
import { follow } from "../api/streams.js";
import { postCounted, postDeleted } from "./changes.js";
import { Channel } from "./channel.js";
import { deviceChanged } from "./device.js";
import { personal } from "./personal.js";

const mostItems = 200;

const copy = personal("timeline", /** @type {FeedItem[] | null} */ (null));

/** The item at the top of the screen, and how far down the screen it begins. Null at the top of the feed. */
export const position = personal("position", /** @type {{ sortKey: string, top: number } | null} */ (null));

export const timeline = {
  /** Newest first. Null until there is something to show. */
  items: copy.get(),
  /** @type {string | null} The cursor of the next page, if there is one. */
  next: null,
  /** @type {unknown} Why the feed has stopped. */
  failure: null,
};

export const timelineChanged = new Channel();

let items = new Map(timeline.items?.map((item) => [item.id, item]));
/** What sorts below this belongs to a page that has not been read. */
let floor = "";
/** @type {AbortController | undefined} */
let life;
let publishing = 0;

/** A replay brings many events at once, and they are drawn together. */
function publish() {
  publishing ||= setTimeout(() => {
    publishing = 0;
    timeline.items = [...items.values()].sort((a, b) => (a.sortKey < b.sortKey ? 1 : -1));
    copy.set(timeline.items.slice(0, mostItems));
    timelineChanged.send();
    if (items.size > 2 * mostItems && !position.get()) restart();
  }, 30);
}

/** @param {Page<FeedItem>} page */
function addPage({ edges, pageInfo }) {
  for (const { node } of edges) if (node) items.set(node.id, node);
  timeline.next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  floor = timeline.next ? (edges.at(-1)?.node?.sortKey ?? floor) : "";
  publish();
}

/**
 * Reads from the top to a screenful past the reading position.
 * @param {AbortSignal} signal
 */
async function load(signal) {
  let { page } = await request("Home");
  const pages = [page];
  const edges = [...page.edges];
  const wanted = position.get()?.sortKey;
  while (wanted && page.pageInfo.hasNextPage && edges.length < mostItems && (edges.at(-8)?.node?.sortKey ?? wanted) > wanted) {
    ({ page } = await request("Home", { after: page.pageInfo.endCursor, first: 60 }));
    pages.push(page);
    edges.push(...page.edges);
  }
  signal.throwIfAborted();
  items = new Map();
  pages.forEach(addPage);
  return pages[0].liveCursor;
}

/** @param {Events["HomeEvents"]} event */
function apply({ itemId, item }) {
  if (item && item.sortKey >= floor) items.set(itemId, item);
  else items.delete(itemId);
  publish();
}

function restart() {
  life?.abort();
  const { signal } = (life = new AbortController());
  timeline.failure = null;
  follow("HomeEvents", { load: () => load(signal), apply, signal }).catch((error) => {
    if (signal.aborted) return;
    life = undefined;
    timeline.failure = error;
    timelineChanged.send();
  });
}

/** Starts the feed, unless it is running. */
export function startTimeline() {
  if (!life) restart();
}

export async function loadOlder() {
  const after = timeline.next;
  if (!after) return;
  const { page } = await request("Home", { after });
  if (timeline.next === after) addPage(page);
}

deviceChanged.listen(() => life && restart());

postCounted.listen((counts) => {
  for (const { post } of items.values()) if (post.id === counts.id) Object.assign(post, counts);
});

postDeleted.listen((postId) => {
  for (const { id, post } of items.values()) if (post.id === postId) items.delete(id);
  if (life) publish();
});
