// What the scenario of every stock client shares. The end-to-end tests run each as
//
//   node CLIENT.js GRAPHQL_URL ACCESS_TOKEN
//
// for an account with the handle "reader" and three posts: "one", "two" and "three".
import WebSocket from "ws";

export const [url, token] = process.argv.slice(2);

/** @type {{ summary: string, type: string }[]} */
const exchanges = [];
const send = fetch;

// Node 20 has no WebSocket of its own. Requests are noted, and pass unchanged.
Object.assign(globalThis, {
  WebSocket,
  /** @type {typeof fetch} */
  async fetch(address, options = {}) {
    const { query, extensions } = options.body ? JSON.parse(String(options.body)) : searchOf(String(address));
    const response = await send(address, options);
    exchanges.push({
      summary: [options.method, extensions?.persistedQuery && "hash", query && "query"].filter(Boolean).join(" "),
      type: response.headers.get("content-type")?.split(";")[0] ?? "",
    });
    return response;
  },
});

/** @param {string} address */
function searchOf(address) {
  const search = new URL(address).searchParams;
  return { query: search.get("query"), extensions: JSON.parse(search.get("extensions") ?? "null") };
}

/** Returns what each request since the last call carried, such as "GET hash", and the last answer's media type. */
export function traffic() {
  const taken = exchanges.splice(0);
  return { requests: taken.map(({ summary }) => summary), type: taken.at(-1)?.type };
}

export const operations = {
  profile: `query Profile($handle: String!) { user(handle: $handle) { id handle } }`,
  liveCursor: `query Cursor { homeFeed(first: 1) { liveCursor } }`,
  createPost: `mutation Publish($text: String!) { createPost(input: {text: $text}) { post { id text } } }`,
  events: `subscription Events($after: String) { homeFeedEvents(after: $after) { kind item { id post { id text author { id handle } } } } }`,
  deferred: `query Deferred { me { id handle ... @defer(label: "counts") { followerCount } } }`,
};

/**
 * What the operations give.
 * @typedef {object} Data
 * @property {{ handle: string }} [user]
 * @property {{ liveCursor: string }} [homeFeed]
 * @property {{ post: { text: string } }} [createPost]
 * @property {{ item: { post: { text: string, author: { handle: string } } } }} [homeFeedEvents]
 * @property {{ handle: string, followerCount?: number }} [me]
 */
