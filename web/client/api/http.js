// Sends a query or a mutation. Queries go by GET, so that caches and ETags can answer them.

/** @import { Answers, Variables } from "./types.js" */
import { formats } from "../state/device.js";
import { link, setReachable } from "../state/link.js";
import { count } from "../state/meter.js";
import { persisted, unknownHash } from "./persisted.js";
import { hasCode, Problem } from "./problem.js";

// A refresh gives up sooner, so that it is sent again within the minute in which its token may be used twice.
const patience = { usual: 60_000, refresh: 15_000 };

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Variables} variables
 * @param {string} [token]
 * @returns {Promise<Answers[Name]>}
 */
export async function send(name, variables, token) {
  const { type, byHash, withText } = persisted(name, variables);
  const wait = name === "Refresh" ? patience.refresh : patience.usual;
  try {
    return await exchange(type === "query" ? "GET" : "POST", byHash, wait, token);
  } catch (error) {
    if (!hasCode(error, unknownHash)) throw error;
    return exchange("POST", withText, wait, token);
  }
}

/**
 * @param {"GET" | "POST"} method
 * @param {object} payload
 * @param {number} wait In milliseconds.
 * @param {string} [token]
 */
async function exchange(method, payload, wait, token) {
  if (link.unplugged) throw Problem.offline();
  const headers = new Headers({ Accept: "application/json", "Tidings-Formats": formats.join() });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  let url = "graphql";
  let body;
  if (method === "GET") {
    url += `?${new URLSearchParams(Object.entries(payload).map(([name, value]) => [name, JSON.stringify(value)]))}`;
  } else {
    body = new Blob([JSON.stringify(payload)], { type: "application/json" });
  }

  // What is not JSON, such as a proxy's error page, is no answer from the site.
  const answer = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(wait) })
    .then((response) => response.json())
    .catch(() => null);
  setReachable(answer !== null);
  if (!answer) throw Problem.offline();
  count("sent", url.length + (body?.size ?? 0));
  // An error further down leaves a null, and the rest is still worth showing.
  if (answer.errors && (!answer.data || Object.values(answer.data).includes(null))) throw Problem.from(answer.errors);
  return answer.data;
}
