// The live home feed. What the reader is looking at stays where it is, whatever arrives and across reloads.

/** @import { FeedItem } from "../api/types.js" */
/** @import { View } from "../router.js" */
import { loadOlder, position, startTimeline, timeline, timelineChanged } from "../state/timeline.js";
import { bar } from "../ui/bar.js";
import { composer } from "../ui/composer.js";
import { arrange, fill, h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { moreButton } from "../ui/list.js";
import { failure, loadInto, notice, spinner } from "../ui/notice.js";
import { feedCard } from "../ui/post.js";

/** @typedef {{ item: FeedItem, card: HTMLElement, life: AbortController }} Row */

/** @type {View} */
export function homeView(_, signal) {
  /** @type {Map<string, Row>} */
  let rows = new Map();
  /** @type {Set<string>} Items that have arrived above the screen. */
  const unseen = new Set();
  const list = h("div", { class: "rows" });
  const foot = h("div");
  const pill = h("div", { class: "pill", role: "status" });
  /** @type {string | null | undefined} */
  let offered;

  function currentPosition() {
    if (list.getBoundingClientRect().top >= 0) return null;
    const row = [...rows.values()].find(({ card }) => card.getBoundingClientRect().bottom > 0);
    return row ? { sortKey: row.item.sortKey, top: row.card.getBoundingClientRect().top } : null;
  }

  /** @param {ReturnType<typeof currentPosition>} wanted */
  function returnTo(wanted) {
    if (!wanted) return;
    // If that item has gone, the next older one takes its place.
    const row = [...rows.values()].find(({ item }) => item.sortKey <= wanted.sortKey);
    if (row) scrollBy(0, row.card.getBoundingClientRect().top - wanted.top);
  }

  /**
   * @param {FeedItem} item
   * @param {string | undefined} newest The highest sortKey that was shown before.
   */
  function rowFor(item, newest) {
    const old = rows.get(item.id);
    if (old && (old.item === item || JSON.stringify(old.item) === JSON.stringify(item))) return old;
    const life = new AbortController();
    const card = feedCard(item, AbortSignal.any([signal, life.signal]));
    if (newest && item.sortKey > newest) {
      card.classList.add("arrived");
      unseen.add(item.id);
    }
    return { item, card, life };
  }

  function drawPill() {
    for (const id of unseen) if ((rows.get(id)?.card.getBoundingClientRect().bottom ?? 1) > 0) unseen.delete(id);
    const words = unseen.size > 0 ? counted(unseen.size, "new post") : "";
    if (pill.textContent !== words) fill(pill, words && h("button", { class: "button", onclick: toTop }, icon("up"), words));
  }

  function toTop() {
    scrollTo(0, 0);
    list.querySelector("a")?.focus({ preventScroll: true });
  }

  function drawFoot() {
    const { items, next } = timeline;
    if (next && next === offered && !timeline.failure) return;
    offered = next;
    if (timeline.failure) fill(foot, failure(timeline.failure));
    else if (!items) fill(foot, spinner());
    else if (next) fill(foot, moreButton(() => loadInto(foot, loadOlder, signal), signal));
    else fill(foot, items.length === 0 && notice("Nothing here yet. Write a post, or ", h("a", { href: "#/search" }, "find people to follow"), "."));
  }

  function draw() {
    const wanted = rows.size > 0 ? currentPosition() : position.get();
    const [newest] = rows.values();
    const next = new Map(timeline.items?.map((item) => [item.id, rowFor(item, newest?.item.sortKey)]));
    for (const [id, row] of rows) if (next.get(id) !== row) row.life.abort();
    rows = next;
    arrange(list, [...rows.values()].map(({ card }) => card));
    drawFoot();
    returnTo(wanted);
    drawPill();
  }

  function scrolled() {
    if (rows.size === 0) return;
    position.set(currentPosition());
    drawPill();
  }

  startTimeline();
  timelineChanged.listen(draw, signal);
  addEventListener("scroll", scrolled, { signal, passive: true });
  queueMicrotask(draw); // Once the list is on the page, and can be measured.
  return { title: "Home", content: [bar("Home"), pill, composer(signal), list, foot] };
}
