// Every post is stored before it is sent, with its idempotency key. So it can be sent again after any
// failure, reload or lost answer, or by two tabs at once, and is published only once.

/** @import { Draft, Unsent } from "./outbox-store.js" */
import { hasCode, isPassing, messageOf } from "../api/problem.js";
import { retry } from "../api/retry.js";
import { request, viewer } from "../api/session.js";
import { newKey, upload } from "../api/upload.js";
import { Channel } from "./channel.js";
import { deleteUnsent, isUnsent, putUnsent, readUnsent } from "./outbox-store.js";

/** @typedef {{ post: Unsent, life: AbortController, step?: string, share?: number, refusal?: string }} Entry */

/** @type {Set<Entry>} */
export const outbox = new Set();
export const outboxChanged = new Channel();
export const postSent = new Channel();

/** Posts go one at a time, in the order in which they were written. */
let turn = Promise.resolve();

/** Returns the viewer's unsent posts, from every tab. */
export const ownUnsent = async () => (await readUnsent()).filter(({ owner }) => owner === viewer?.id);

export async function startOutbox() {
  (await ownUnsent()).sort((a, b) => a.writtenAt - b.writtenAt).forEach(enqueue);
}

/** @param {Draft} draft */
export async function submit(draft) {
  const post = { ...draft, key: newKey(), owner: viewer?.id, writtenAt: Date.now() };
  await putUnsent(post);
  enqueue(post);
}

/** @param {Entry} entry */
export async function discard(entry) {
  entry.life.abort();
  await deleteUnsent(entry.post.key);
  outbox.delete(entry);
  outboxChanged.send();
}

/** @param {Unsent} post */
function enqueue(post) {
  /** @type {Entry} */
  const entry = { post, life: new AbortController() };
  outbox.add(entry);
  outboxChanged.send();
  turn = turn.then(async () => {
    try {
      const sent = await retry(() => deliver(entry), entry.life.signal);
      await discard(entry);
      if (sent) postSent.send();
    } catch (error) {
      entry.refusal = messageOf(error); // It stays, for its author to mend or discard.
      outboxChanged.send();
    }
  });
}

/**
 * @param {Entry} entry
 * @returns {Promise<boolean>} False if another tab has sent or discarded it.
 */
async function deliver(entry) {
  const { key, text, visibility, replyToId, attachments } = entry.post;
  /** @type {(step?: string, share?: number) => void} */
  const progress = (step, share) => {
    Object.assign(entry, { step, share });
    outboxChanged.send();
  };
  try {
    const mediaIds = [];
    for (const { file, key, altText } of attachments) {
      const id = await upload(file, key, progress, entry.life.signal).catch((error) => {
        if (hasCode(error, "BAD_USER_INPUT", "LIMIT_EXCEEDED")) error.message = `${file.name}: ${error.message}`;
        throw error;
      });
      if (altText) await request("DescribeMedia", { id, altText });
      mediaIds.push(id);
    }
    entry.life.signal.throwIfAborted();
    if (!(await isUnsent(key))) return false;
    progress("Sending");
    await request("CreatePost", { input: { idempotencyKey: key, text, visibility, replyToId, mediaIds } });
    return true;
  } catch (error) {
    if (isPassing(error)) progress();
    throw error;
  }
}
