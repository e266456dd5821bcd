// Sends a file over tus. Its key finds the same upload again, so after a drop or a reload it carries on
// from the last byte that arrived.

import { link, linkChanged } from "../state/link.js";
import { count } from "../state/meter.js";
import { Problem } from "./problem.js";
import { withToken } from "./session.js";
import { subscribe } from "./streams.js";

/** @typedef {(step: "Uploading" | "Processing", share: number) => void} OnProgress */

/** Returns an idempotency key. Over plain HTTP there is no crypto.randomUUID. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Returns the id of the file's media, once that is ready. It is safe to repeat.
 * @param {File} file
 * @param {string} key
 * @param {OnProgress} onProgress
 * @param {AbortSignal} signal
 */
export async function upload(file, key, onProgress, signal) {
  const created = await call("POST", "uploads/", { "Upload-Length": file.size, "Idempotency-Key": key }, signal);
  const id = String(created.getResponseHeader("Location")?.split("/").pop());
  const offset = Number((await call("HEAD", `uploads/${id}`, {}, signal)).getResponseHeader("Upload-Offset"));
  if (offset < file.size) {
    const rest = file.slice(offset, file.size, "application/offset+octet-stream");
    await call("PATCH", `uploads/${id}`, { "Upload-Offset": offset }, signal, rest, (sent) => onProgress("Uploading", (offset + sent) / file.size));
  }
  for await (const media of subscribe("MediaProgress", { id }, signal)) {
    if (media?.status === "FAILED") throw new Problem("BAD_USER_INPUT", media.failure ?? "the file cannot be read");
    onProgress("Processing", media?.progress ?? 0);
  }
  return id;
}

/**
 * XMLHttpRequest, since fetch tells nothing of an upload's progress.
 * @param {string} method
 * @param {string} url
 * @param {Record<string, string | number>} headers
 * @param {AbortSignal} signal
 * @param {Blob} [body]
 * @param {(sent: number) => void} [onSent]
 */
function call(method, url, headers, signal, body, onSent) {
  return withToken(async (token) => {
    signal.throwIfAborted();
    if (link.unplugged) throw Problem.offline();
    const xhr = new XMLHttpRequest();
    xhr.open(method, url);
    for (const [name, value] of Object.entries({ ...headers, "Tus-Resumable": "1.0.0", Authorization: `Bearer ${token}` })) {
      xhr.setRequestHeader(name, String(value));
    }
    let counted = 0;
    xhr.upload.onprogress = ({ loaded }) => {
      count("sent", loaded - counted);
      onSent?.((counted = loaded));
    };
    const over = new AbortController();
    signal.addEventListener("abort", () => xhr.abort(), { signal: over.signal });
    linkChanged.listen(() => link.unplugged && xhr.abort(), over.signal);
    await new Promise((resolve) => {
      xhr.onloadend = resolve;
      xhr.send(body);
    });
    over.abort();
    if (xhr.status < 200 || xhr.status > 299) throw refusal(xhr);
    return xhr;
  });
}

/** @param {XMLHttpRequest} xhr */
function refusal(xhr) {
  if (xhr.status === 401) return new Problem("UNAUTHENTICATED", "sign in again");
  // With 409, another tab is sending the same file.
  if ([0, 408, 409, 423, 429].includes(xhr.status) || xhr.status >= 500) return Problem.offline();
  if (xhr.getResponseHeader("Content-Type")?.includes("json") && xhr.responseText) return Problem.from(JSON.parse(xhr.responseText).errors);
  return new Problem("BAD_USER_INPUT", `the upload was refused with status ${xhr.status}`);
}
