// Apollo Client against a site, set up as in docs/clients.md.
import assert from "node:assert/strict";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { Defer20220824Handler } from "@apollo/client/incremental";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { filter, firstValueFrom, takeWhile, toArray } from "rxjs";
import { operations, token, traffic, url } from "./site.js";

/** @param {string} text */
const sha256 = async (text) =>
  Array.from(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))))
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

const headers = { Authorization: `Bearer ${token}` };
const client = new ApolloClient({
  cache: new InMemoryCache({ possibleTypes: { Node: ["User", "Post", "Media", "Notification"] } }),
  incrementalHandler: new Defer20220824Handler(),
  link: ApolloLink.split(
    ({ operationType }) => operationType === "subscription",
    new GraphQLWsLink(createClient({ url: url.replace(/^http/, "ws"), connectionParams: headers })),
    new PersistedQueryLink({ sha256, useGETForHashedQueries: true }).concat(new HttpLink({ uri: url, headers })),
  ),
});

/** @param {string} query @param {Record<string, string>} [variables] */
const read = async (query, variables) => (await client.query({ query: typed(query), variables, fetchPolicy: "network-only" })).data;
/** @param {string} text */
const publish = async (text) => (await client.mutate({ mutation: typed(operations.createPost), variables: { text } })).data;
/** @type {(source: string) => import("@apollo/client").TypedDocumentNode<import("./site.js").Data>} */
const typed = gql;

// A query misses by its hash, is registered, and then hits.
for (const requests of [["GET hash", "POST hash query"], ["GET hash"]]) {
  assert.equal((await read(operations.profile, { handle: "reader" }))?.user?.handle, "reader");
  assert.deepEqual(traffic(), { requests, type: "application/graphql-response+json" });
}

// So does a mutation, by POST.
const after = (await read(operations.liveCursor))?.homeFeed?.liveCursor;
traffic();
for (const requests of [["POST hash", "POST hash query"], ["POST hash"]]) {
  assert.equal((await publish("from Apollo"))?.createPost?.post.text, "from Apollo");
  assert.deepEqual(traffic().requests, requests);
}

const event = await firstValueFrom(client.subscribe({ query: typed(operations.events), variables: { after } }));
assert.ifError(event.error);
assert.equal(event.data?.homeFeedEvents?.item.post.text, "from Apollo");
assert.equal(event.data?.homeFeedEvents?.item.post.author.handle, "reader");

const states = await firstValueFrom(
  client.watchQuery({ query: typed(operations.deferred), fetchPolicy: "network-only" }).pipe(
    takeWhile(({ loading }) => loading, true),
    filter(({ data, error }) => Boolean(data ?? error)),
    toArray(),
  ),
);
assert.deepEqual(
  states.map(({ data, error }) => error ?? [data?.me?.handle, data?.me?.followerCount]),
  [["reader", undefined], ["reader", 0]],
);
assert.equal(traffic().type, "multipart/mixed");
