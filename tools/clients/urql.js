// urql against a site, set up as in docs/clients.md.
import assert from "node:assert/strict";
import { cacheExchange, Client, fetchExchange } from "@urql/core";
import { persistedExchange } from "@urql/exchange-persisted";
import { operations, token, traffic, url } from "./site.js";

const client = new Client({
  url,
  fetchOptions: { headers: { Authorization: `Bearer ${token}` } },
  fetchSubscriptions: true, // Over server-sent events.
  exchanges: [cacheExchange, persistedExchange({ enableForMutation: true }), fetchExchange],
});

/** @typedef {import("./site.js").Data} Data */

/**
 * Collects results up to the last, or up to a number of them.
 * @param {import("@urql/core").OperationResultSource<import("@urql/core").OperationResult<Data>>} source
 * @returns {Promise<(Data | undefined)[]>}
 */
const results = (source, most = Infinity) =>
  new Promise((resolve, reject) => {
    /** @type {(Data | undefined)[]} */
    const seen = [];
    const subscription = source.subscribe(({ data, error, hasNext }) => {
      if (seen.push(structuredClone(data)) < most && hasNext && !error) return;
      // Ending a stream from within its callback makes urql leave its own abort unhandled.
      setImmediate(() => {
        subscription.unsubscribe();
        if (error) reject(error);
        else resolve(seen);
      });
    });
  });

/** @param {string} query @param {Record<string, string>} [variables] */
const read = (query, variables) => results(client.query(query, variables, { requestPolicy: "network-only" }));

// A query misses by its hash, is registered, and then hits. Its answer is plain JSON, which caches can keep.
for (const requests of [["GET hash", "GET hash query"], ["GET hash"]]) {
  const [data] = await read(operations.profile, { handle: "reader" });
  assert.equal(data?.user?.handle, "reader");
  assert.deepEqual(traffic(), { requests, type: "application/graphql-response+json" });
}

// So does a mutation, by POST.
const after = (await read(operations.liveCursor))[0]?.homeFeed?.liveCursor;
traffic();
for (const requests of [["POST hash", "POST hash query"], ["POST hash"]]) {
  const [data] = await results(client.mutation(operations.createPost, { text: "from urql" }));
  assert.equal(data?.createPost?.post.text, "from urql");
  assert.deepEqual(traffic().requests, requests);
}

const [event] = await results(client.subscription(operations.events, { after }), 1);
assert.equal(event?.homeFeedEvents?.item.post.text, "from urql");
assert.equal(event?.homeFeedEvents?.item.post.author.handle, "reader");
assert.equal(traffic().type, "text/event-stream");

const states = (await read(operations.deferred)).map((data) => [data?.me?.handle, data?.me?.followerCount]);
assert.deepEqual([states[0], states.at(-1)], [["reader", undefined], ["reader", 0]]);
assert.equal(traffic().type, "multipart/mixed");
