// Subscribes with a stock client and prints each event as a line of JSON, for the end-to-end tests.
//
//   node listen.js ws|sse URL QUERY PARAMETERS
//
// PARAMETERS is a JSON object: the connection parameters of a socket, or the headers of an SSE request.
import { createClient as createSSEClient } from "graphql-sse";
import { createClient as createSocketClient } from "graphql-ws";
import WebSocket from "ws";

const [transport, url, query, json] = process.argv.slice(2);
/** @type {Record<string, string>} */
const parameters = JSON.parse(json);
const client =
  transport === "ws"
    ? createSocketClient({ url: url.replace(/^http/, "ws"), connectionParams: parameters, webSocketImpl: WebSocket })
    : createSSEClient({ url, headers: parameters });

for await (const event of client.iterate({ query })) console.log(JSON.stringify(event));
