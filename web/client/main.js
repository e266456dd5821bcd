// Starts the client.

import { viewer } from "./api/session.js";
import { watchInbox } from "./state/inbox.js";
import { startOutbox } from "./state/outbox.js";
import { startRouter } from "./router.js";
import { drawShell } from "./ui/shell.js";
import { report } from "./ui/toast.js";

startRouter(drawShell());
if (viewer) {
  watchInbox().catch(report);
  startOutbox().catch(report);
}

// The content security policy takes a script's URL only from this Trusted Types policy.
const rules = { createScriptURL: (/** @type {string} */ url) => url };
const { trustedTypes } = /** @type {{ trustedTypes?: { createPolicy(name: string, policy: typeof rules): typeof rules } }} */ (window);
const policy = trustedTypes?.createPolicy("worker", rules) ?? rules;
// Without a worker, as over plain HTTP, all works but opening the page offline.
navigator.serviceWorker?.register(policy.createScriptURL("client/worker.js"), { scope: "./" }).catch(console.warn);
