// Subscriptions, and how one is resumed so that nothing is missed.

/** @import { Events, Variables } from "./types.js" */
/** @import { GraphQLError } from "./problem.js" */
/** @import { Message } from "./socket.js" */
import { persisted, unknownHash } from "./persisted.js";
import { hasCode, Problem } from "./problem.js";
import { retry } from "./retry.js";
import { viewer } from "./session.js";
import { connect } from "./socket.js";

let lastId = 0;

/**
 * Applies every event that follows a page, across any number of dropped connections.
 * @template {"HomeEvents" | "PostEvents" | "NotificationEvents"} Name
 * @param {Name} name
 * @param {object} stream
 * @param {Variables} [stream.variables]
 * @param {() => Promise<string | undefined>} stream.load Reads the page, at first and after a GAP. It returns its liveCursor, if there is anything to follow.
 * @param {(event: Events[Name]) => void} stream.apply
 * @param {AbortSignal} stream.signal
 */
export function follow(name, { variables, load, apply, signal }) {
  /** @type {string | undefined} */
  let after;
  return retry(async () => {
    after ??= await load();
    if (!after) return;
    for await (const event of subscribe(name, { ...variables, after }, signal)) {
      if (event.kind === "GAP") await load();
      else apply(event);
      after = event.cursor; // Only now, so that an event that could not be applied comes again.
    }
  }, signal);
}

/**
 * Yields events until the stream completes, and throws if it breaks.
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {Variables} variables
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Events[Name]>}
 */
export async function* subscribe(name, variables, signal) {
  const { byHash, withText } = persisted(name, variables);
  try {
    yield* run(byHash, signal);
  } catch (error) {
    if (!hasCode(error, unknownHash)) throw error;
    yield* run(withText, signal);
  }
}

/**
 * @template Event
 * @param {object} operation
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Event>}
 */
async function* run(operation, signal) {
  const { send, listeners } = await connect();
  const id = String(++lastId);
  /** @type {Message[]} */
  const queue = [];
  let arrival = Promise.withResolvers();
  const wake = () => arrival.resolve(undefined);
  listeners.set(id, (message) => {
    queue.push(message);
    wake();
  });
  signal.addEventListener("abort", wake);
  try {
    send({ type: "subscribe", id, payload: operation });
    for (;;) {
      signal.throwIfAborted();
      const message = queue.shift();
      if (!message) await (arrival = Promise.withResolvers()).promise;
      else if (message.type === "complete") return;
      else if (message.type === "lost") throw Problem.offline();
      else if (message.type === "error") throw refusal(/** @type {GraphQLError[]} */ (message.payload));
      else {
        const { data, errors } = /** @type {{ data?: { event: Event }, errors: GraphQLError[] }} */ (message.payload);
        if (!data) throw refusal(errors);
        yield data.event;
      }
    }
  } finally {
    signal.removeEventListener("abort", wake);
    listeners.delete(id);
    send({ type: "complete", id });
  }
}

/**
 * A token that has just expired is no reason to stop: the socket is about to close, and the next will have a new one.
 * @param {GraphQLError[]} errors
 */
function refusal(errors) {
  const problem = Problem.from(errors);
  return viewer && hasCode(problem, "UNAUTHENTICATED") ? Problem.offline() : problem;
}
