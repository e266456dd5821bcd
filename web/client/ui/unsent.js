// The posts that are waiting in the outbox, with their progress.

/** @import { Entry } from "../state/outbox.js" */
/** @import { Draft } from "../state/outbox-store.js" */
import { discard, outbox, outboxChanged } from "../state/outbox.js";
import { arrange, h } from "./dom.js";
import { icon } from "./icons.js";
import { report } from "./toast.js";

/**
 * @param {Entry} entry
 * @param {((draft: Draft) => void) | null} edit
 */
function unsentRow(entry, edit) {
  const { text, attachments, replyToId } = entry.post;
  const status = h("span", { role: "status" });
  const progress = h("progress", { "aria-label": "Progress" });
  const takeBack = () => discard(entry).then(() => edit?.(entry.post), report);
  const editButton = h("button", { class: "button quiet", onclick: takeBack }, "Edit");
  const element = h(
    "div",
    { class: "unsent" },
    icon("clock"),
    h("div", {}, h("p", { dir: "auto" }, text || attachments.map(({ file }) => file.name).join(", ")), h("small", {}, replyToId && "Reply · ", status), progress),
    editButton,
    h("button", { class: "round", "aria-label": "Discard", onclick: () => discard(entry).catch(report) }, icon("cross")),
  );

  function update() {
    const { step, share, refusal } = entry;
    const words = refusal ? `Not sent. ${refusal}` : step ? `${step}…` : "Waiting to be sent";
    if (status.textContent !== words) status.textContent = words;
    element.classList.toggle("refused", Boolean(refusal));
    progress.hidden = share === undefined || Boolean(refusal);
    progress.value = share ?? 0;
    // One that may have arrived is not edited, since under a new key it would be published twice.
    editButton.hidden = !refusal || !edit;
  }

  return { element, update };
}

/**
 * A thread lists its own replies, and the home feed everything.
 * @param {string | undefined} replyToId
 * @param {(draft: Draft) => void} edit
 * @param {AbortSignal} signal
 */
export function unsentList(replyToId, edit, signal) {
  const element = h("div");
  /** @type {WeakMap<Entry, ReturnType<typeof unsentRow>>} */
  const rows = new WeakMap();

  function draw() {
    const shown = [...outbox].filter(({ post }) => !replyToId || post.replyToId === replyToId);
    arrange(element, shown.map((entry) => {
      const row = rows.get(entry) ?? unsentRow(entry, entry.post.replyToId === replyToId ? edit : null);
      rows.set(entry, row);
      row.update();
      return row.element;
    }));
  }

  outboxChanged.listen(draw, signal);
  draw();
  return element;
}
