// The one WebSocket that all subscriptions share. It speaks graphql-transport-ws.

import { currentDevice, deviceChanged, formats } from "../state/device.js";
import { link, linkChanged, setReachable } from "../state/link.js";
import { count } from "../state/meter.js";
import { Problem } from "./problem.js";
import { withToken } from "./session.js";

/**
 * @typedef {{ type: string, id?: string, payload?: unknown }} Message
 * @typedef {{ send(message: Message): void, listeners: Map<string, (message: Message) => void> }} Connection
 */

const refusedToken = 4403;
const quietLimit = 45_000;

/** @type {Promise<Connection> | undefined} */
let current;
let hangUp = () => {};

linkChanged.listen(() => link.unplugged && hangUp());
deviceChanged.listen(() => hangUp());
addEventListener("offline", () => hangUp());

/** Returns the open connection. When it is lost, each of its listeners gets a message of the type "lost". */
export function connect() {
  return (current ??= withToken(open).catch((error) => {
    current = undefined;
    throw error;
  }));
}

/**
 * @param {string} [token]
 * @returns {Promise<Connection>}
 */
function open(token) {
  if (link.unplugged) return Promise.reject(Problem.offline());
  const socket = new WebSocket(new URL("graphql", location.href).href.replace(/^http/, "ws"), "graphql-transport-ws");
  /** @type {Connection["listeners"]} */
  const listeners = new Map();
  let accepted = false;
  let silences = 0;

  /** @param {Message} message */
  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(message);
    count("sent", new Blob([text]).size);
    socket.send(text);
  }

  return new Promise((resolve, reject) => {
    // A link can die without a word, so one that has been quiet is asked for a sign of life.
    const watchdog = setInterval(() => (++silences > 2 ? end() : silences > 1 && send({ type: "ping" })), quietLimit);

    /** @param {CloseEvent} [event] */
    function end(event) {
      clearInterval(watchdog);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      hangUp = () => {};
      if (accepted) current = undefined;
      else if (event?.code === refusedToken) reject(new Problem("UNAUTHENTICATED", event.reason));
      else reject(Problem.offline());
      if (event && !event.wasClean) setReachable(false);
      listeners.forEach((listener) => listener({ type: "lost" }));
    }

    hangUp = socket.onclose = end;
    socket.onopen = () =>
      send({ type: "connection_init", payload: { Authorization: token && `Bearer ${token}`, device: { ...currentDevice(), formats } } });
    socket.onmessage = ({ data }) => {
      silences = 0;
      count("live", new Blob([data]).size);
      /** @type {Message} */
      const message = JSON.parse(data);
      if (message.id) listeners.get(message.id)?.(message);
      if (message.type === "ping") send({ type: "pong" });
      if (message.type === "connection_ack") {
        accepted = true;
        setReachable(true);
        resolve({ send, listeners });
      }
    };
  });
}
