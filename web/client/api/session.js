// Keeps the login session, and makes requests as its account. A page has one viewer for all its life:
// signing in or out, in any tab, loads it again.

/** @import { Answers, Grant, Person, Variables } from "./types.js" */
import { stored } from "../state/storage.js";
import { send } from "./http.js";
import { hasCode } from "./problem.js";

const session = stored("session", /** @type {Grant | null} */ (null));

export const viewer = session.get()?.user;

addEventListener("storage", () => session.get()?.user.id !== viewer?.id && location.reload());

/**
 * Begins a session, or with null ends it.
 * @param {Grant | null} grant
 */
export function switchSession(grant) {
  session.set(grant);
  if (grant && !session.get()) throw new Error("Signing in needs this site to be allowed to store data in your browser.");
  history.replaceState(null, "", "#/");
  location.reload();
}

/** @param {Person} user */
export function updateViewer(user) {
  const grant = session.get();
  if (grant && viewer) session.set({ ...grant, user: Object.assign(viewer, user) });
}

/** @type {Promise<void> | undefined} */
let refreshing;

/**
 * Tabs that race here do no harm: for a minute, one refresh token gives them all the same answer.
 * @param {string} token
 */
async function refresh(token) {
  try {
    const { grant } = await send("Refresh", { token });
    if (session.get()?.refreshToken === token) session.set(grant);
  } catch (error) {
    if (hasCode(error, "UNAUTHENTICATED") && session.get()?.refreshToken === token) switchSession(null);
    throw error;
  } finally {
    refreshing = undefined;
  }
}

/**
 * Calls act with the access token, and once more with a new one if that has expired.
 * @template T
 * @param {(token?: string) => Promise<T>} act
 */
export async function withToken(act) {
  const grant = session.get();
  try {
    return await act(grant?.accessToken);
  } catch (error) {
    if (!grant || !hasCode(error, "UNAUTHENTICATED")) throw error;
    if (session.get()?.refreshToken === grant.refreshToken) await (refreshing ??= refresh(grant.refreshToken));
    return act(session.get()?.accessToken);
  }
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Variables} [variables]
 */
export const request = (name, variables = {}) => withToken((token) => send(name, variables, token));
