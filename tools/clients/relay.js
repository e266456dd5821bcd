// Relay's compiler on schema.graphqls, and what it writes against a site, set up as in docs/clients.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Relay from "relay-runtime";
import { token, url } from "./site.js";

const { createOperationDescriptor, Environment, fetchQuery, getSingularSelector, Network } = Relay;
const require = createRequire(import.meta.url);

const project = mkdtempSync(join(tmpdir(), "relay-"));
process.on("exit", () => rmSync(project, { recursive: true }));
mkdirSync(join(project, "src"));
copyFileSync(new URL("../../schema.graphqls", import.meta.url), join(project, "schema.graphql"));
copyFileSync(new URL("relay-operations.js", import.meta.url), join(project, "src/operations.js"));
const config = { src: "src", schema: "schema.graphql", language: "javascript", eagerEsModules: false };
writeFileSync(join(project, "relay.config.json"), JSON.stringify(config));
execFileSync(require("relay-compiler"), ["--output", "quiet-with-errors"], { cwd: project, stdio: "inherit" });

const environment = new Environment({
  network: Network.create(async ({ text }, variables) => {
    const response = await fetch(url, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ query: text, variables }),
    });
    return response.json();
  }),
});

/** @param {string} name */
const compiled = (name) => require(join(project, `src/__generated__/${name}.graphql.js`));

/**
 * Fetches a query, and reads from the store the fragment that it spreads: at the root, or under a field.
 * @param {string} query @param {Record<string, unknown>} variables @param {string} fragment @param {string} [field]
 */
async function load(query, variables, fragment, field) {
  await fetchQuery(environment, compiled(query), variables).toPromise();
  const root = environment.lookup(createOperationDescriptor(compiled(query), variables).fragment).data;
  const { data, isMissingData } = environment.lookup(getSingularSelector(compiled(fragment), field ? root[field] : root));
  assert.equal(isMissingData, false, query);
  return JSON.parse(JSON.stringify(data));
}

/** @param {{ edges: { node: { text?: string, post?: { text: string } } }[] }} connection */
const texts = ({ edges }) => edges.map(({ node }) => (node.post ?? node).text);

// The next page of a connection on a Node joins the first in the store.
const { id, posts } = await load("ProfileQuery", {}, "Posts_user", "me");
assert.deepEqual([texts(posts), posts.pageInfo.hasNextPage], [["three", "two"], true]);
const more = await load("PostsPageQuery", { id, after: posts.pageInfo.endCursor }, "Posts_user", "node");
assert.deepEqual([texts(more.posts), more.posts.pageInfo.hasNextPage], [["three", "two", "one"], false]);

// The home feed pages both ways, here from its middle.
/** @param {Record<string, unknown>} variables */
const home = async (variables) => (await load("HomePageQuery", variables, "Home_query")).homeFeed;
const top = (await load("TopQuery", {}, "Top_query")).homeFeed;
const { pageInfo } = await home({ first: 1, after: top.pageInfo.endCursor });
assert.deepEqual(texts(await home({ first: 1, after: pageInfo.endCursor })), ["two", "one"]);
assert.deepEqual(texts(await home({ last: 1, before: pageInfo.startCursor })), ["three", "two", "one"]);

const card = await load("CardRefetchQuery", { id: posts.edges[0].node.id }, "Card_post", "node");
assert.deepEqual([card.text, card.likeCount, card.author.handle], ["three", 0, "reader"]);
