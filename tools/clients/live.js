// Runs the code of docs/live.md as it stands there, for the end-to-end tests.
//
//   node live.js GRAPHQL_URL ACCESS_TOKEN graphql-ws|graphql-sse
//
// The token is for plain requests. For each connection it prints "token?" and reads one. It prints the
// texts of the feed whenever that is drawn.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { token, url } from "./site.js";

const library = process.argv[4];
const page = readFileSync(new URL("../../docs/live.md", import.meta.url), "utf8");
const blocks = Array.from(page.matchAll(/^```js\n(.*?)^```$/gms), ([, code]) => code);
const code = [`from "${library}"`, "function follow(", "function showHomeFeed("]
  .map((part) => blocks.find((block) => block.includes(part)))
  .join("\n")
  .replaceAll(/^import (.+) from (.+);$/gm, "const $1 = await load($2);");

const tokens = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const app = {
  url,
  /** @param {string} name */
  load: (name) => import(name),
  async accessToken() {
    console.log("token?");
    return (await tokens.next()).value;
  },
  /** @param {string} query */
  async request(query) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify({ query }) });
    return /** @type {{ data: unknown }} */ (await response.json()).data;
  },
  /** @param {{ post: { text: string } }[]} items */
  draw: (items) => console.log(items.map((item) => item.post.text).join(" ")),
};

const run = new Function(...Object.keys(app), `return (async () => { ${code}; await showHomeFeed(draw, new AbortController().signal); })()`);
await run(...Object.values(app));
