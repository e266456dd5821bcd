// graphql-ws and graphql-sse against a site, set up as in docs/clients.md.
import assert from "node:assert/strict";
import { createClient as createSSEClient } from "graphql-sse";
import { createClient as createSocketClient } from "graphql-ws";
import { operations, token, url } from "./site.js";

const headers = { Authorization: `Bearer ${token}` };
const overSocket = createSocketClient({ url: url.replace(/^http/, "ws"), connectionParams: headers });
const overSSE = createSSEClient({ url, headers });

for (const client of [overSocket, overSSE]) {
  /** @param {string} query @param {Record<string, string>} [variables] */
  const run = async (query, variables) => {
    const parts = [];
    for await (const part of client.iterate({ query, variables })) parts.push(part);
    return parts;
  };
  /** @param {{ data?: import("./site.js").Data | null }[]} parts */
  const dataOf = ([first]) => first.data;

  assert.equal(dataOf(await run(operations.profile, { handle: "reader" }))?.user?.handle, "reader");
  assert.equal(dataOf(await run(operations.createPost, { text: "streamed" }))?.createPost?.post.text, "streamed");

  assert.deepEqual(await run(`{ me { handle ... @defer(label: "counts") { followerCount } } }`), [
    { data: { me: { handle: "reader" } }, hasNext: true },
    { incremental: [{ data: { followerCount: 0 }, path: ["me"], label: "counts" }], hasNext: false },
  ]);
}
