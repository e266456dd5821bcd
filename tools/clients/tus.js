// Uploads a file with tus-js-client over a link that breaks halfway, and prints the media's id.
//
//   node tus.js FIRST_SITE_URL SECOND_SITE_URL ACCESS_TOKEN FILE
//
// The upload starts at the first URL, which is plain HTTP, and is resumed at the second.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { setTimeout } from "node:timers/promises";
import { Upload } from "tus-js-client";

const [first, second, token, path] = process.argv.slice(2);
const file = readFileSync(path);
const headers = { Authorization: `Bearer ${token}` };

/**
 * Resolves once the upload has ended, one way or the other.
 * @param {ConstructorParameters<typeof Upload>[1]} options
 * @returns {Promise<{ id?: string, error?: Error }>}
 */
function send(options) {
  return new Promise((resolve) => {
    const end = (/** @type {Error | undefined} */ error) => resolve({ id: upload.url?.split("/").pop(), error });
    const upload = new Upload(file, { headers, ...options, onSuccess: () => end(undefined), onError: end });
    upload.start();
  });
}

let allowance = Math.floor(file.length / 2);
const link = net.createServer((client) => {
  const site = net.connect(Number(new URL(first).port), new URL(first).hostname);
  site.on("error", () => client.destroy()).pipe(client);
  client.on("error", () => site.end());
  client.on("data", (data) => {
    site.write(data.subarray(0, allowance));
    allowance = Math.max(0, allowance - data.length);
    if (allowance === 0) {
      site.end();
      client.destroy();
    }
  });
});
await once(link.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {net.AddressInfo} */ (link.address());

const created = await fetch(`${first}/uploads/`, {
  method: "POST",
  headers: { ...headers, "Tus-Resumable": "1.0.0", "Upload-Length": String(file.length) },
});
const id = created.headers.get("location")?.split("/").pop();
const broken = await send({ uploadUrl: `http://127.0.0.1:${port}/uploads/${id}`, retryDelays: null });
assert.ok(broken.error, "the link did not break");

const uploadUrl = `${second}/uploads/${id}`;
const offset = async () => Number((await fetch(uploadUrl, { method: "HEAD", headers })).headers.get("upload-offset"));
while ((await offset()) < file.length * 0.45) await setTimeout(20);

/** @type {number[]} */
const offsets = [];
const resumed = await send({
  uploadUrl,
  onBeforeRequest(request) {
    if (request.getMethod() === "PATCH") offsets.push(Number(request.getHeader("Upload-Offset")));
  },
});
assert.ifError(resumed.error);
assert.ok(offsets[0] >= file.length * 0.45 && offsets[0] < file.length / 2, `it resumed at ${offsets}`);

// A fresh upload, with its first chunk in the request that creates it.
const chunked = await send({ endpoint: `${second}/uploads/`, uploadDataDuringCreation: true, chunkSize: Math.ceil(file.length / 3) });
assert.ifError(chunked.error);

process.stdout.write(`${resumed.id} ${chunked.id}`, () => process.exit());
