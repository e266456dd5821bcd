// A list that fetches its next page as its end comes near.

/** @import { Page } from "../api/types.js" */
import { fill, h } from "./dom.js";
import { loadInto, notice } from "./notice.js";

/**
 * Returns a button that also presses itself when it is scrolled towards.
 * @param {() => void} more
 * @param {AbortSignal} signal
 */
export function moreButton(more, signal) {
  const button = h("button", { class: "button quiet", onclick: press }, "Show more");
  const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && press(), { rootMargin: "400px" });
  function press() {
    observer.disconnect();
    more();
  }
  observer.observe(button);
  signal.addEventListener("abort", () => observer.disconnect());
  return notice(button);
}

/**
 * Items are merged by id, since a page can repeat what another or an event has brought.
 * @template {{ id: string }} T
 * @param {object} list
 * @param {(after: string | null) => Promise<Page<T> | null | undefined>} list.load
 * @param {(node: T, depth?: number) => HTMLElement} list.draw
 * @param {string} list.empty What to say if there is nothing.
 * @param {AbortSignal} list.signal
 */
export function pagedList({ load, draw, empty, signal }) {
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  const body = h("div", { class: "rows" });
  const foot = h("div");

  /** @param {string} id */
  function remove(id) {
    rows.get(id)?.remove();
    rows.delete(id);
  }

  /**
   * A row that is there already keeps its place, unless it is prepended.
   * @param {T} node
   * @param {"append" | "prepend" | "replace"} how
   * @param {number} [depth]
   */
  function put(node, how, depth) {
    const row = draw(node, depth);
    const old = rows.get(node.id);
    if (how === "prepend") body.prepend(row);
    else if (old) old.before(row);
    else if (how === "append") body.append(row);
    else return;
    old?.remove();
    rows.set(node.id, row);
  }

  /** @param {string | null} after */
  async function more(after) {
    const page = await loadInto(foot, async () => (await load(after)) ?? null, signal);
    if (page === undefined) return;
    for (const { node, depth } of page?.edges ?? []) if (node && !rows.has(node.id)) put(node, "append", depth);
    const next = page?.pageInfo.hasNextPage && page.pageInfo.endCursor;
    fill(foot, next ? moreButton(() => more(next), signal) : h("div", { class: "if-empty" }, notice(empty)));
  }

  return { element: h("div", { class: "list" }, body, foot), loaded: more(null), put, remove };
}
