// Names an operation by its hash. Its text is sent only to a gateway that has not seen it yet.

/** @import { Variables } from "./types.js" */
import { currentDevice } from "../state/device.js";

/** @type {{ operations: { id: string, name: string, type: string, body: string }[] }} */
const manifest = await (await fetch(new URL("../operations.json", import.meta.url))).json();
const operations = Object.fromEntries(manifest.operations.map((operation) => [operation.name, operation]));

export const unknownHash = "PERSISTED_QUERY_NOT_FOUND";

/**
 * @param {string} name
 * @param {Variables} variables
 */
export function persisted(name, variables) {
  const { id, type, body } = operations[name];
  const byHash = {
    variables: body.includes("$device") ? { ...variables, device: currentDevice() } : variables,
    extensions: { persistedQuery: { version: 1, sha256Hash: id } },
  };
  return { type, byHash, withText: { ...byHash, query: body } };
}
